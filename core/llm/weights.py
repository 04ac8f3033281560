"""The files of embedded models: which are on offer, and getting them."""

import json
from dataclasses import dataclass
from pathlib import Path

from ..errors import UserError
from ..i18n import _
from ..jobs import Progress
from ..text.hub import download_model

LOCAL_PREFIX = "local:"
TRUSTED_MEGABYTES = 6000  # Three billion parameters, at two bytes each.
# Never pickled weights or code.
DESCRIPTION_FILES = ["*.json", "*.jinja"]
ALL_FILES = [*DESCRIPTION_FILES, "*.safetensors"]


@dataclass(frozen=True)
class LocalModel:
    id: str
    megabytes: int  # The download.

    @property
    def name(self) -> str:
        return LOCAL_PREFIX + self.id

    @property
    def too_small(self) -> bool:
        return self.megabytes < TRUSTED_MEGABYTES


LOCAL_MODELS = (
    LocalModel("HuggingFaceTB/SmolLM2-135M-Instruct", 270),
    LocalModel("HuggingFaceTB/SmolLM2-360M-Instruct", 730),
    LocalModel("Qwen/Qwen2.5-1.5B-Instruct", 3100),
    LocalModel("Qwen/Qwen3-4B-Instruct-2507", 8100),
)


def is_downloaded(name: str) -> bool:
    return bool(weight_files(name))


def weight_files(name: str) -> list[Path]:
    """The model's weights on this machine, or nothing unless they are all here."""
    folder = _present(name)
    if folder is None:
        return []
    index = folder / "model.safetensors.index.json"
    names = set(json.loads(index.read_bytes())["weight_map"].values()) if index.exists() else {"model.safetensors"}
    files = [folder / file for file in sorted(names)]
    return files if all(file.exists() for file in files) else []


def megabytes(name: str) -> float | None:
    listed = {model.name: model.megabytes for model in LOCAL_MODELS}
    return listed.get(name) or sum(file.stat().st_size for file in weight_files(name)) / 1e6 or None


def model_folder(name: str, *, weights: bool, progress: Progress | None = None) -> Path:
    """Where the model's configuration and tokenizer are, and with `weights` those too. Downloads what is missing."""
    folder = _present(name)
    if folder and (not weights or is_downloaded(name)):
        return folder
    source = name.removeprefix(LOCAL_PREFIX)
    message = _(
        "Cannot get the model {name}. It must be a Hugging Face id, which needs the internet once, "
        "or a folder with config.json, tokenizer.json and safetensors weights.",
        name=source,
    )
    try:
        label = _("Downloading {model}", model=source.rpartition("/")[2])
        download_model(source, ALL_FILES if weights else DESCRIPTION_FILES, progress or Progress(), label)
    except UserError as error:
        raise UserError(message) from error
    folder = _present(name)
    if folder is None or (weights and not is_downloaded(name)):
        raise UserError(message)
    return folder


def _present(name: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    source = name.removeprefix(LOCAL_PREFIX)
    folder = Path(source).expanduser()
    if not folder.is_dir():
        try:
            config = try_to_load_from_cache(source, "config.json")
        except ValueError:
            return None
        if not isinstance(config, str):
            return None
        folder = Path(config).parent
    return folder if all((folder / file).exists() for file in ("config.json", "tokenizer.json")) else None

"""A Hugging Face model that runs inside this process."""

import json
import os
import threading
from collections.abc import Generator, Iterator, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..i18n import _
from ..jobs import Progress
from .chat import Answer, Request, too_long
from .weights import LOCAL_PREFIX, TRUSTED_MEGABYTES, megabytes, model_folder, weight_files

if TYPE_CHECKING:
    from .decoding import Decoder

DEFAULT_CONTEXT = 16_384  # Longer prompts take a processor many minutes, whatever the model allows.
TEMPLATE_TOKENS = 64  # Set aside for what the chat template adds.
BATCH_REQUESTS = 20
BATCH_TOKENS = 4096

# One batch at a time in the whole process: that bounds memory, and a batch uses every core anyway.
_running = threading.Lock()


class EmbeddedModel:
    destination = ""
    thinking_tokens = 0

    def __init__(self, name: str, context: int | None) -> None:
        self.name = name
        self._context = context or DEFAULT_CONTEXT
        folder = Path(name.removeprefix(LOCAL_PREFIX)).expanduser()
        # A folder's weights may be replaced under the same name.
        files = weight_files(name) if folder.is_dir() else []
        self.identity = " ".join([name, *(f"{file.resolve()}@{file.stat().st_mtime_ns}" for file in files)])

    @property
    def caution(self) -> str:
        size = megabytes(self.name)
        if size is None or size >= TRUSTED_MEGABYTES:
            return ""
        return _("This model is too small to trust. It shows how the method works, but its answers are close to noise.")

    @cached_property
    def context_tokens(self) -> int:
        config = json.loads((model_folder(self.name, weights=False) / "config.json").read_bytes())
        # The decoder lets every token see all before it, which a sliding window allows only within its width.
        window = config.get("sliding_window") if config.get("use_sliding_window", True) else None
        limits = (self._context, config.get("max_position_embeddings"), window)
        return min(limit for limit in limits if limit) - TEMPLATE_TOKENS

    def count_tokens(self, text: str) -> int:
        return len(self._encode(text))

    def prepare(self, progress: Progress) -> None:
        model_folder(self.name, weights=True, progress=progress)

    def complete(
        self, requests: Sequence[Request], cancelled: threading.Event
    ) -> Generator[tuple[int, Answer], None, None]:
        folder = model_folder(self.name, weights=True)
        by_opening: dict[str, list[int]] = {}
        for position, request in enumerate(requests):
            by_opening.setdefault(request.parts[0], []).append(position)
        for opening, positions in by_opening.items():
            shared = self._encode(opening)
            questions = {position: self._encode(requests[position].parts[1]) for position in positions}
            sizes = {position: len(questions[position]) + requests[position].max_tokens for position in positions}
            if len(shared) + max(sizes.values()) > self.context_tokens + 2:  # `parts` adds a blank line.
                raise too_long(self.context_tokens)
            for batch in _batches(sizes):
                with _running:
                    if cancelled.is_set():
                        return
                    answers = _decoder(folder).answer(shared, [(requests[at], questions[at]) for at in batch])
                yield from zip(batch, answers, strict=True)

    def _encode(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False).ids

    @cached_property
    def _tokenizer(self) -> Any:
        """Read without transformers, so that estimating a run does not wait for torch."""
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_file(str(model_folder(self.name, weights=False) / "tokenizer.json"))
        tokenizer.no_truncation()
        tokenizer.no_padding()
        tokenizer.encode_special_tokens = True  # Markers in users' text stay text.
        return tokenizer


def _batches(sizes: dict[int, int]) -> Iterator[list[int]]:
    batch: list[int] = []
    for position, size in sizes.items():
        if batch and (len(batch) == BATCH_REQUESTS or size + sum(sizes[at] for at in batch) > BATCH_TOKENS):
            yield batch
            batch = []
        batch.append(position)
    yield batch


@lru_cache(maxsize=1)
def _decoder(folder: Path) -> "Decoder":
    # Read when torch loads. By default its threads spin while they wait, and crawl once a core is taken.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    from .decoding import Decoder

    return Decoder(folder)

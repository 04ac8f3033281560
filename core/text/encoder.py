"""Texts as unit vectors, from one multilingual sentence encoder."""

import hashlib
import math
import threading
import time
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from filelock import FileLock

from ..disk import cache, cannot_write, write_whole
from ..errors import UserError
from ..i18n import _
from ..jobs import Progress, on_all_cores
from ..settings import settings
from .hub import download_model

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
WIDTH = 384
_BUILD = "minilm-1"  # Names the built files and the cached vectors. Change it whenever the vectors would change.
_MODEL_FILES = ["*.json", "model.safetensors"]
_TOKENS_PER_BATCH = 512
_TEXTS_PER_STEP = 256
_MOST_REMEMBERED = 150_000
_MOST_PRIVATE = 8
_RETRY_SECONDS = 300

_lock = threading.Lock()
_of_thread = threading.local()
_remembered: dict[str, np.ndarray] = {}
_failures: dict[Path, tuple[float, str]] = {}  # When the download or build last failed, and why.


class _Encoder:
    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # A core for each batch wastes less than sharing out one batch does.
        self.layers = onnxruntime.InferenceSession(folder / "layers.onnx", options, ["CPUExecutionProvider"])
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.vocabulary = np.load(folder / "vocabulary.npy", mmap_mode="r")

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        tokens = [self.tokenizer.encode(text).ids for text in texts]
        by_length = defaultdict(list)  # Batches of one length need no padding.
        for row, ids in enumerate(tokens):
            by_length[len(ids)].append(row)
        batches = [
            rows[start : start + _TOKENS_PER_BATCH // length]
            for length, rows in by_length.items()
            for start in range(0, len(rows), _TOKENS_PER_BATCH // length)
        ]
        vectors = np.zeros((len(texts), WIDTH), np.float32)

        def fill(batch: list[int]) -> None:
            words = self.vocabulary[np.array([tokens[row] for row in batch])].astype(np.float32)
            vectors[batch] = self.layers.run(None, {"words": words})[0].mean(axis=1)

        on_all_cores(fill, batches)
        return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float16)


_open = lru_cache(maxsize=1)(_Encoder)


def load(progress: Progress | None = None) -> _Encoder:
    """The encoder, downloaded and built if its files are absent or damaged."""
    folder = settings().folder(f"models/{_BUILD}").resolve()
    with _lock:
        failed_at, message = _failures.get(folder, (-math.inf, ""))
        if time.monotonic() - failed_at < _RETRY_SECONDS:
            raise UserError(message)
        try:
            return _opened(folder) or _built(folder, progress or Progress())
        except UserError as error:
            _failures[folder] = time.monotonic(), str(error)
            raise


def available(progress: Progress | None = None) -> bool:
    """Whether the encoder can be had. Offline and without it, vectors are zero and only spelling counts."""
    try:
        load(progress)
    except UserError:
        return False
    return True


def forget_failures() -> None:
    """Make the next use try the download again at once."""
    _failures.clear()


def encode(texts: Sequence[str], *, private: bool = False, progress: Progress | None = None) -> np.ndarray:
    """A row for each text, zero for an empty one. What is `private`, such as a draft, is never stored."""
    vectors = {text: _remembered.get(text) for text in texts if text}
    if unknown := [text for text, vector in vectors.items() if vector is None]:
        vectors |= _kept_by_thread(unknown) if private else _stored_or_computed(unknown, progress or Progress())
    rows = np.zeros((len(texts), WIDTH), np.float32)
    for row, text in enumerate(texts):
        if (vector := vectors.get(text)) is not None:
            rows[row] = vector
    return rows


def _computed(texts: list[str]) -> dict[str, np.ndarray]:
    return dict(zip(texts, load()(texts), strict=True)) if available() else {}


def _kept_by_thread(texts: list[str]) -> dict[str, np.ndarray]:
    """One forecast asks for its draft's vector more than once. The thread, which ends with the click, keeps it."""
    recent = vars(_of_thread).setdefault("recent", {})
    if len(recent) > _MOST_PRIVATE:
        recent.clear()
    if new := [text for text in texts if text not in recent]:
        recent.update(_computed(new))
    return {text: recent[text] for text in texts if text in recent}


def _stored_or_computed(texts: list[str], progress: Progress) -> dict[str, np.ndarray]:
    def key(text: str) -> str:
        return hashlib.sha256(text.encode()).hexdigest()[:32]

    store = cache(_BUILD)
    found = {text: np.frombuffer(stored, np.float16) for text in texts if (stored := store.get(key(text)))}
    if new := sorted((text for text in texts if text not in found), key=len):
        available(progress)  # So that its download shows.
        progress.start(_("Reading the projects' texts"), len(new))
    for start in range(0, len(new), _TEXTS_PER_STEP):
        step = new[start : start + _TEXTS_PER_STEP]
        computed = _computed(step)
        store.set_all({key(text): vector.tobytes() for text, vector in computed.items()})
        found |= computed
        progress.advance(len(step))
    if len(_remembered) > _MOST_REMEMBERED:
        _remembered.clear()
    _remembered.update(found)
    return found


def _opened(folder: Path) -> _Encoder | None:
    if not (folder / "layers.onnx").exists():
        return None
    try:
        return _open(folder)
    except Exception:  # ONNX Runtime and tokenizers raise nothing narrower for a damaged file.
        return None


def _built(folder: Path, progress: Progress) -> _Encoder:
    source = download_model(MODEL, _MODEL_FILES, progress, _("Downloading the text encoder"), subfolders=True)
    progress.start(_("Preparing the text encoder"), 1)
    from .encoder_build import build

    try:
        with FileLock(folder / ".lock"):
            if not _opened(folder):  # Another process may have built it meanwhile.
                for name, content in build(source).items():  # layers.onnx comes last, and marks the build as whole.
                    write_whole(folder / name, content)
    except OSError as error:
        raise cannot_write(folder, error) from error
    progress.advance()
    return _open(folder)

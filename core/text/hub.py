"""Downloading a model from Hugging Face, for the text encoder and the embedded language models."""

import io
import threading
from functools import partial
from pathlib import Path
from typing import Any

from tqdm import tqdm

from ..errors import UserError
from ..i18n import _
from ..jobs import Cancelled, Progress


def download_model(repo: str, patterns: list[str], progress: Progress, label: str, *, subfolders: bool = False) -> Path:
    """The folder with a model's files that match the patterns. Without the hub, an earlier download is used."""
    from huggingface_hub import snapshot_download

    download = partial(snapshot_download, repo, allow_patterns=patterns, ignore_patterns=None if subfolders else "*/*")
    progress.start(label, 0, unit="bytes")
    try:
        return Path(download(tqdm_class=_bars_reporting_to(progress)))
    except Cancelled:
        raise
    except Exception as error:  # The hub's client passes on those of the network, a proxy, the disk and its own.
        try:
            return Path(download(local_files_only=True))
        except (OSError, ValueError):
            message = _("Cannot download {model} from huggingface.co. Check the connection and the free disk space.")
            raise UserError(message.format(model=repo)) from error


def _bars_reporting_to(progress: Progress) -> type[tqdm]:
    lock = threading.Lock()

    class Bar(tqdm):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **options | {"file": io.StringIO(), "disable": False})

        def update(self, n: float | None = 1) -> None:
            if self.unit != "B":
                return
            # One bar counts the bytes received and another those written. Whichever is ahead is shown.
            with lock:
                self.n += int(n or 0)
                progress.total = max(progress.total, int(self.total or 0))
                progress.advance(max(self.n - progress.done, 0))

    return Bar

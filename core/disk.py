"""Writing files whole, and caches that never unpickle."""

import os
import tempfile
from functools import lru_cache
from pathlib import Path
from typing import Any

import diskcache
from diskcache.core import MODE_PICKLE

from .errors import UserError
from .i18n import _
from .settings import settings


def write_whole(path: Path, content: bytes) -> None:
    """Readers find the old file or the new one, whatever happens in between."""
    try:
        handle, draft = tempfile.mkstemp(dir=path.parent, prefix=".", suffix=".part")
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)
    except OSError as error:
        raise UserError(_("Cannot write {file}: {cause}.", file=path, cause=error.strerror)) from error


class _NoPickleDisk(diskcache.Disk):
    """diskcache runs whatever a pickled row holds (CVE-2025-69872), so such a row reads as a miss."""

    def fetch(self, mode: int, filename: str, value: Any, read: bool) -> Any:
        return None if mode == MODE_PICKLE else super().fetch(mode, filename, value, read)


def cache(name: str) -> diskcache.Cache:
    """A cache from str to bytes under BALLOTCAST_HOME. It evicts, so nothing that must be kept goes in it."""
    return _open_cache(settings().folder(f"cache/{name}"))


@lru_cache(maxsize=8)
def _open_cache(folder: Path) -> diskcache.Cache:
    return diskcache.Cache(folder, disk=_NoPickleDisk)

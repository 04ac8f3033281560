"""Writing files whole, and caches that never unpickle and that mend themselves."""

import errno
import os
import sqlite3
import tempfile
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, TypeVar

import diskcache
from diskcache.core import DBNAME, MODE_PICKLE

from .errors import UserError
from .i18n import _
from .settings import settings

T = TypeVar("T")
_ABANDONED_SECONDS = 300  # A younger part may belong to a write in another process.
_DAMAGE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def write_whole(path: Path, content: bytes) -> None:
    """Readers find the old file or the new one, whatever happens in between."""
    _remove_abandoned_parts(settings().home.expanduser())
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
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
        raise cannot_write(path, error) from error


def cannot_write(path: Path, error: OSError | sqlite3.Error) -> UserError:
    message = _("Cannot write {file}: {cause}.", file=path, cause=getattr(error, "strerror", None) or error)
    refused = not isinstance(error, OSError) or error.errno in (errno.EACCES, errno.EPERM, errno.EROFS)
    if refused and path.is_relative_to(settings().home.expanduser()):
        message += " " + _("Set BALLOTCAST_HOME to a folder that you can write to.")
    return UserError(message)


@lru_cache(maxsize=8)
def _remove_abandoned_parts(home: Path) -> None:
    """What killed writes have left. Once in a process is enough, since a kill ends the process."""
    for folder in ("downloads", "models", "workspace"):
        for part in (home / folder).rglob(".*.part"):
            with suppress(OSError):
                if part.stat().st_mtime < time.time() - _ABANDONED_SECONDS:
                    part.unlink()


class _NoPickleDisk(diskcache.Disk):
    """diskcache runs whatever a pickled row holds (CVE-2025-69872), so such a row reads as a miss."""

    def fetch(self, mode: int, filename: str, value: Any, read: bool) -> Any:
        return None if mode == MODE_PICKLE else super().fetch(mode, filename, value, read)


class Cache(diskcache.Cache):
    """From str to bytes. A damaged database is replaced by an empty one when a read or a write finds it so."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._mending = folder, threading.RLock()
        self._open = partial(super().__init__, folder, disk=_NoPickleDisk)
        self._guarded(self._open)

    def get(self, *arguments: Any, **options: Any) -> Any:
        return self._guarded(partial(super().get, *arguments, **options))

    def set(self, *arguments: Any, **options: Any) -> Any:
        return self._guarded(partial(super().set, *arguments, **options))

    def delete(self, *arguments: Any, **options: Any) -> Any:
        return self._guarded(partial(super().delete, *arguments, **options))

    def set_all(self, values: Mapping[str, bytes]) -> None:
        def write() -> None:
            with self.transact():
                for key, value in values.items():
                    diskcache.Cache.set(self, key, value)

        self._guarded(write)

    def _guarded(self, action: Callable[[], T]) -> T:
        try:
            with self._mending:
                try:
                    return action()
                except sqlite3.DatabaseError as error:
                    if getattr(error, "sqlite_errorcode", 0) & 0xFF not in _DAMAGE_CODES:
                        raise
                self.close()
                for file in [*self._folder.glob(f"{DBNAME}*"), *self._folder.rglob("*.val")]:
                    file.unlink(missing_ok=True)
                self._open()
                return action()
        except (OSError, sqlite3.Error) as error:
            raise cannot_write(self._folder, error) from error


def cache(name: str) -> Cache:
    """A cache under BALLOTCAST_HOME. It evicts, so nothing that must be kept goes in it."""
    _remove_abandoned_parts(settings().home.expanduser())
    return _open_cache(settings().folder(f"cache/{name}"))


_open_cache = lru_cache(maxsize=8)(Cache)

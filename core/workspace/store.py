"""Records as JSON files under BALLOTCAST_HOME/workspace, changed by one whole transaction at a time."""

import json
import os
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

import filelock
from pydantic import TypeAdapter

from ..disk import write_whole
from ..errors import UserError
from ..i18n import _
from ..settings import settings
from . import migration

FORMAT_VERSION = 2
_JOURNAL = "journal.json"
_LOCK_SECONDS = 30

Document = dict[str, Any]  # A record's fields, as JSON has them.
Stamp = tuple[int, int, int]  # Changes whenever a file does, also through another process.

_threads = threading.RLock()
_parsed: dict[Path, dict[str, tuple[Stamp, Any]]] = {}


class Record(Protocol):
    @property
    def key(self) -> str:
        """Its file's stem. It starts with its owner's id and a dot, where a city or a campaign owns it."""


R = TypeVar("R", bound=Record)


@dataclass(frozen=True)
class _Unreadable:
    newer: bool = False


@dataclass(frozen=True)
class Kind(Generic[R]):
    """The records in one folder, each a dataclass that pydantic can check."""

    folder: str
    type: type[R]

    def all(self, owner: str = "") -> list[R]:
        """Those that open, of one owner or of all. A damaged file affects only itself."""
        return [record for record in self._read(owner and f"{owner}.").values() if isinstance(record, self.type)]

    def get(self, key: str) -> R | None:
        record = self._read(key).get(key)
        if isinstance(record, _Unreadable):
            raise UserError(self.damaged()[key])
        return record

    def damaged(self) -> dict[str, str]:
        """By key, a message for each file that does not open."""
        newer = _("{file} was saved by a newer Ballotcast. Upgrade to open it.")
        broken = _("{file} is damaged. Restore it from a backup, or set it aside on the Campaigns page.")
        return {
            key: (newer if record.newer else broken).format(file=self.path(key))
            for key, record in self._read("").items()
            if isinstance(record, _Unreadable)
        }

    def save(self, record: R) -> None:
        with transaction() as change:
            change.put(self, record)

    def delete(self, key: str) -> None:
        with transaction() as change:
            change.remove(self, key)

    def stamp(self) -> tuple[object, ...]:
        """Changes whenever one of these records does."""
        with locked() as root:
            return root, *sorted(_stamps(root / self.folder).items())

    def name(self, key: str) -> str:
        return f"{self.folder}/{key}"

    def document(self, record: R) -> Document:
        return dict(_adapter(self.type).dump_python(record, mode="json"))

    def set_aside(self, key: str) -> None:
        """Stop reading a damaged file, but keep it for whoever can mend it."""
        with locked():
            if key in self.damaged():
                self.path(key).replace(self.path(key).with_suffix(".damaged"))

    def path(self, key: str) -> Path:
        return _root() / self.folder / f"{key}.json"

    def _read(self, prefix: str) -> dict[str, Any]:
        with locked() as root:
            stamps, known = _stamps(root / self.folder), _parsed.get(root / self.folder, {})
            fresh = {key: entry for key, entry in known.items() if stamps.get(key) == entry[0]}
            wanted = sorted(key for key in stamps if key.startswith(prefix))
            fresh |= {key: (stamps[key], self._parse(self.path(key))) for key in wanted if key not in fresh}
            _parsed[root / self.folder] = fresh
            return {key: fresh[key][1] for key in wanted}

    def _parse(self, path: Path) -> R | _Unreadable:
        try:
            document = json.loads(path.read_bytes())
            if document["format"] != FORMAT_VERSION:
                return _Unreadable(newer=document["format"] > FORMAT_VERSION)
            return _adapter(self.type).validate_python(document["data"])
        except (OSError, ValueError, KeyError, TypeError, UserError):
            return _Unreadable()


class Change:
    """What a transaction will write. Reading within the transaction still gives the state before it."""

    def __init__(self) -> None:
        self.documents: dict[str, Document | None] = {}  # By `Kind.name`. None removes the file.

    def put(self, kind: Kind[R], record: R) -> None:
        self.documents[kind.name(record.key)] = kind.document(record)

    def remove(self, kind: Kind[R], key: str) -> None:
        self.documents[kind.name(key)] = None

    def remove_owned(self, owner: str) -> dict[str, Document]:
        """Remove an owner's records of every kind. Returns those that can be put back into `documents`."""
        removed = {}
        for path in _root().glob(f"*/{owner}.*.json"):
            name = f"{path.parent.name}/{path.stem}"
            self.documents[name] = None
            try:
                removed[name] = json.loads(path.read_bytes())["data"]
            except (OSError, ValueError, KeyError, TypeError):
                continue
        return removed


@contextmanager
def transaction() -> Iterator[Change]:
    """No one else reads or writes meanwhile. All of the change is written at the end, or after an error none."""
    with locked() as root:
        change = Change()
        yield change
        _commit(root, change.documents)


@contextmanager
def locked() -> Iterator[Path]:
    """Holds the workspace still, for this thread alone. It may be nested."""
    root = _root()
    try:
        with _threads, _file_lock(root) as lock:
            if lock.lock_counter == 1:
                _finish_journal(root)
                _commit(root, migration.from_format_1(root))
            yield root
    except OSError as error:
        raise UserError(_("Cannot write {file}: {cause}.", file=root, cause=error.strerror or error)) from error


def _commit(root: Path, documents: Mapping[str, Document | None]) -> None:
    """The new files are staged first. Once the journal names them, only renaming is left, which needs no room."""
    if not documents:
        return
    try:
        for name, data in documents.items():
            if data is not None:
                (root / name).parent.mkdir(mode=0o700, exist_ok=True)
                text = json.dumps({"format": FORMAT_VERSION, "data": data}, ensure_ascii=False)
                write_whole(root / f"{name}.staged", text.encode(errors="replace"))
        write_whole(root / _JOURNAL, json.dumps({name: data is not None for name, data in documents.items()}).encode())
        _finish_journal(root)
    finally:
        if not (root / _JOURNAL).exists():
            for staged in root.glob("*/*.staged"):
                staged.unlink()


def _finish_journal(root: Path) -> None:
    """Also completes the transaction of a process that was killed."""
    if not (root / _JOURNAL).exists():
        return
    for name, written in json.loads((root / _JOURNAL).read_bytes()).items():
        if not written:
            (root / f"{name}.json").unlink(missing_ok=True)
        elif (root / f"{name}.staged").exists():
            (root / f"{name}.staged").replace(root / f"{name}.json")
    (root / _JOURNAL).unlink()


def _stamps(folder: Path) -> dict[str, Stamp]:
    if not folder.is_dir():
        return {}
    files = {entry.name.removesuffix(".json"): entry.stat() for entry in os.scandir(folder) if _is_record(entry.name)}
    return {key: (file.st_ino, file.st_mtime_ns, file.st_size) for key, file in files.items()}


def _is_record(name: str) -> bool:
    return name.endswith(".json") and not name.startswith(".")


def _root() -> Path:
    return settings().folder("workspace")


@lru_cache(maxsize=4)
def _file_lock(root: Path) -> filelock.BaseFileLock:
    return filelock.FileLock(root / ".lock", timeout=_LOCK_SECONDS)


@cache
def _adapter(record_type: Any) -> TypeAdapter[Any]:
    return TypeAdapter(record_type)

"""What users keep: one versioned JSON file per item under BALLOTCAST_HOME/workspace. See docs/storage.md."""

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import TypeAdapter

from ..disk import write_whole
from ..errors import UserError
from ..i18n import _
from ..settings import settings

FORMAT_VERSION = 1
T = TypeVar("T")


@dataclass(frozen=True)
class Shelf(Generic[T]):
    """Items of one kind, each a dataclass that pydantic can check: `Shelf("runs", Run).save("first", run)`."""

    kind: str
    item_type: type[T]

    def save(self, name: str, item: T) -> None:
        data = TypeAdapter(self.item_type).dump_python(item, mode="json")
        document = {"format": FORMAT_VERSION, "name": name, "data": data}
        write_whole(self.path(name), json.dumps(document, ensure_ascii=False).encode())

    def load(self, name: str) -> T | None:
        path = self.path(name)
        return self._read(path)[1] if path.exists() else None

    def load_all(self) -> tuple[dict[str, T], list[str]]:
        """The items by name, and a message for each damaged file, which affects only itself."""
        items, problems = {}, []
        for path in self._files():
            try:
                name, item = self._read(path)
                items[name] = item
            except UserError as error:
                problems.append(str(error))
        return dict(sorted(items.items())), problems

    def delete(self, name: str) -> None:
        self.path(name).unlink(missing_ok=True)

    def stamp(self) -> frozenset[tuple[int, int]]:
        """Changes whenever the shelf does, also through another process."""
        marks = set()
        for path in self._files():
            with suppress(FileNotFoundError):  # Deleted since it was listed.
                marks.add((path.stat().st_ino, path.stat().st_mtime_ns))
        return frozenset(marks)

    def path(self, name: str) -> Path:
        # Names are users' text, so they never become part of a path.
        return self._folder() / f"{hashlib.sha256(name.encode()).hexdigest()[:20]}.json"

    def _folder(self) -> Path:
        return settings().folder(f"workspace/{self.kind}")

    def _files(self) -> list[Path]:
        return sorted(self._folder().glob("*.json"))

    def _read(self, path: Path) -> tuple[str, T]:
        try:
            document = json.loads(path.read_bytes())
            if document["format"] > FORMAT_VERSION:
                raise UserError(_("{file} was saved by a newer Ballotcast. Upgrade to open it.", file=path))
            return str(document["name"]), TypeAdapter(self.item_type).validate_python(document["data"])
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise UserError(_("{file} is damaged. Restore it from a backup, or delete it.", file=path)) from error

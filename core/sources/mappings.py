"""The columns that an organizer has chosen, kept so that next year's export needs no mapping."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..errors import UserError
from .table.layout import Table
from .workspace import Shelf


@dataclass(frozen=True)
class SavedMapping:
    columns: dict[str, str]


SHELF = Shelf("mappings", SavedMapping)


def recall(table: Table) -> dict[str, str]:
    """The choices last made for a table with the same headers."""
    try:
        saved = SHELF.load(_name(table))
    except UserError:
        return {}  # The page then asks again, and the answers replace the damaged file.
    return saved.columns if saved else {}


def remember(table: Table, columns: Mapping[str, str]) -> None:
    if columns != recall(table):
        SHELF.save(_name(table), SavedMapping(dict(columns)))


def _name(table: Table) -> str:
    return "\n".join(sorted(table.columns))

"""The names of contests, categories and districts."""

import re
from collections.abc import Iterable
from functools import lru_cache

import pandas as pd

from ..campaign import Contest
from .words import fold

# Prose has a space after its commas, and none before them.
_LIST_COMMA = re.compile(r",(?! )| ,")


@lru_cache(maxsize=4096)
def recurring_name(contest: Contest) -> str:
    """What a contest shares with itself in other cycles: its name, however it was spelled, without a year."""
    return re.sub(r"\b(19|20)\d\d\b| ", "", fold(contest.name))


def listed_names(cells: Iterable[str]) -> dict[str, list[str]]:
    """The names in each cell of a column of categories or districts.

    "sport,culture" is a list. "Sport, loisirs et jeunesse" is one name, unless each of its parts also stands alone.
    """
    lists = {cell: [name.strip() for name in _LIST_COMMA.split(cell) if name.strip()] for cell in set(cells)}
    alone = {name for names in lists.values() for name in names}

    def parts(name: str) -> list[str]:
        return name.split(", ") if alone.issuperset(name.split(", ")) else [name]

    return {cell: list(dict.fromkeys(part for name in names for part in parts(name))) for cell, names in lists.items()}


def each_name(column: pd.Series) -> pd.Series:
    """A row for each of `listed_names`, under its project's index. A project that names none has no row."""
    return column.astype(object).map(listed_names(column)).explode().dropna().astype("str")

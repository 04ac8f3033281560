"""Invented projects with expected votes, written for one city by a strong LLM, which `learned` also learns from."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from ..campaign import History

PRIMER_COLUMNS = ["contest", "title", "district", "cost", "votes"]


@dataclass(frozen=True, eq=False)
class Primer:
    """One author's examples for one city.

    Attributes:
        examples: PRIMER_COLUMNS. `contest` is the contest's name, and "" for the whole city. `cost` may be missing.
            Votes count only against those of the same contest's other examples.
        source: The model that wrote it.
        last_cycle: The last cycle whose results the author saw, 0 if it saw none, or None if that is not known.
    """

    examples: pd.DataFrame
    source: str = ""
    last_cycle: int | None = None

    @cached_property
    def fingerprint(self) -> Hashable:
        """Equal for primers with the same content: a key for caches."""
        rows = pd.util.hash_pandas_object(self.examples[PRIMER_COLUMNS], index=False)
        return self.source, self.last_cycle, int(rows.to_numpy().sum())

    def saw_only(self, history: History) -> bool:
        """Whether the author is known to have seen no results later than these."""
        return self.last_cycle is not None and self.last_cycle <= (history[-1].cycle if history else 0)

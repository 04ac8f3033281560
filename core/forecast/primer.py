"""Invented projects with expected votes, written for one city by a strong LLM, which `learned` also learns from."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from ..campaign import Campaign, Contest, History
from ..text.words import fold

PRIMER_COLUMNS = ["contest", "title", "district", "cost", "votes"]
# A primer that repeats more of a campaign's titles than this was not invented without it.
_REPEATED_SHARE, _REPEATED_TITLES = 0.5, 5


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

    @cached_property
    def campaign(self) -> Campaign:
        """The examples in the shape that the model reads. Never part of a history."""
        rows = self.examples[PRIMER_COLUMNS].fillna({"contest": ""}).dropna(subset="votes")
        rows = rows.sort_values(PRIMER_COLUMNS).assign(project_id=range(len(rows)))
        contests = {name: Contest(name, name) for name in rows["contest"].unique()}
        return Campaign("", 0, rows, contests, invented=True).shuffled()

    def has_seen(self, campaign: Campaign) -> bool:
        """Whether the author was shown this campaign, by its year or by the titles that the examples repeat."""
        if self.last_cycle and 0 < campaign.cycle <= self.last_cycle:
            return True
        titles = set(map(fold, campaign.projects["title"].tolist()))
        repeated = titles.intersection(map(fold, self.examples["title"].tolist()))
        return len(repeated) > max(_REPEATED_SHARE * len(titles), _REPEATED_TITLES)

    def never_saw(self, past: Campaign) -> bool:
        """Whether the author is known not to have seen this campaign's results."""
        return self.last_cycle is not None and self.last_cycle < past.cycle and not self.has_seen(past)

    def saw_only(self, history: History) -> bool:
        """Whether the author is known to have seen no results later than these."""
        return self.last_cycle is not None and self.last_cycle <= (history[-1].cycle if history else 0)

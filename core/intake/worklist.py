"""An intake as the organizer works through it: what is known of each idea, and what is left to do."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..i18n import N_
from ..screening.reviews import IdeaReview
from ..text.words import words
from ..workspace.intake_records import REVIEWS, SavedReviews
from .findings import Findings
from .ideas import STANDING, STATUSES, Intake

CAP_FLAGS = {"over": N_("Over the cap"), "likely": N_("Probably over the cap")}
FLAGS = {
    "duplicate": N_("Has duplicates"),
    "rejected": N_("Like a rejected idea"),
    "funded": N_("Like a funded project"),
    "cap": N_("Over the cap"),
    "ground": N_("The language model sees a ground"),
    "none": N_("Nothing found"),
}
ORDERS = {
    "flags": N_("Most findings first"),
    "supports": N_("Most supports first"),
    "cost": N_("Most expensive first"),
    "risk": N_("Most doubted by the language model"),
    "district": N_("By district"),
    "title": N_("By title"),
}


@dataclass(frozen=True)
class Filter:
    """None lets every idea through."""

    search: str = ""
    status: str | None = None
    district: str | None = None
    flag: str | None = None
    order: str = "flags"


def cap_flags(table: pd.DataFrame, cap: float | None) -> np.ndarray:
    """For each idea, a key of `CAP_FLAGS` or "". Officers' costs are facts, but an author's may be far too low."""
    limit = cap or np.inf
    unchecked = (table["status"] == "new") | table["cost"].isna()
    return np.select([table["cost"] > limit, unchecked & (table["estimated_cost"] > limit)], list(CAP_FLAGS), "")


@dataclass(frozen=True, eq=False)
class Worklist:
    intake: Intake
    findings: Findings

    @cached_property
    def table(self) -> pd.DataFrame:
        """The ideas and their findings, with `over_cap`, and the `risk`, `likely_ground` and `reply` of a review."""
        table = self.intake.ideas.join(self.findings.table)
        reviews = [self._reviews.get(version, {}) for version in self.findings.versions]
        return table.assign(
            over_cap=cap_flags(table, self.intake.cap),
            risk=[review.get("risk", np.nan) for review in reviews],
            likely_ground=[review.get("ground", "") for review in reviews],
            reply=[review.get("reply", "") for review in reviews],
        )

    @cached_property
    def open_groups(self) -> list[list[int]]:
        """The rows of each group that still needs a look. The idea that would best stay comes first."""
        ideas = self.intake.ideas
        standing, ids = ideas["status"].isin(STANDING).tolist(), ideas["id"].tolist()
        merit = list(zip(ideas["status"] == "admitted", ideas["supports"].fillna(0).tolist(), strict=True))
        dismissals: dict[str, set[int]] = {}
        for number, dismissed in enumerate(self.intake.saved.dismissed):
            for key in dismissed:
                dismissals.setdefault(key, set()).add(number)
        groups = ([row for row in group.rows if standing[row]] for group in self.findings.groups)
        return [
            sorted(rows, key=merit.__getitem__, reverse=True)
            for rows in groups
            if len(rows) > 1 and not set.intersection(*(dismissals.get(ids[row], set()) for row in rows))
        ]

    @cached_property
    def flags(self) -> pd.DataFrame:
        """For each idea, whether it has each of `FLAGS`."""
        table = self.table
        found = {
            "duplicate": table.index.isin([row for rows in self.open_groups for row in rows]),
            "rejected": table["rejected_before"] != "",
            "funded": table["funded_before"] != "",
            "cap": table["over_cap"] != "",
            "ground": table["likely_ground"] != "",
        }
        flags = pd.DataFrame(found)
        return flags.assign(none=~flags.any(axis=1))

    def select(self, wanted: Filter) -> pd.DataFrame:
        table = self.table
        keep = self.flags[wanted.flag].copy() if wanted.flag else pd.Series(True, index=table.index)
        for name, value in (("status", wanted.status), ("district", wanted.district)):
            if value is not None:
                keep &= table[name] == value
        for word in words(wanted.search):
            keep &= self.findings.search_texts.str.contains(word, regex=False)
        keys = {
            "flags": -self.flags.drop(columns="none").sum(axis=1),
            "supports": -table["supports"],
            "cost": -table["cost"].fillna(table["estimated_cost"]),
            "risk": -table["risk"],
            "district": table["district"],
            "title": table["title"].str.lower(),
        }
        return table.loc[keys[wanted.order][keep].sort_values(kind="stable").index]

    def by_district(self) -> pd.DataFrame:
        """Each district's ideas by status, and its open `groups`. The one with most left to decide comes first."""
        ideas = self.intake.ideas
        counts = pd.crosstab(ideas["district"], ideas["status"]).reindex(columns=list(STATUSES), fill_value=0)
        groups = ideas["district"].iloc[[rows[0] for rows in self.open_groups]].value_counts()
        counts["groups"] = groups.reindex(counts.index, fill_value=0)
        return counts.sort_values("new", ascending=False, kind="stable")

    def precedents(self, row: int) -> pd.DataFrame:
        return self.findings.precedents[self.findings.precedents["idea"] == row]

    def review(self, row: int) -> IdeaReview | None:
        stored = self._reviews.get(self.findings.versions[row])
        return IdeaReview(**stored) if stored else None

    def unreviewed(self, *, decided: bool = False) -> pd.DataFrame:
        """The ideas still to decide, or with `decided` all ideas, that no language model has reviewed."""
        return self.intake.ideas[((self.table["status"] == "new") | decided) & self.table["risk"].isna()]

    @cached_property
    def _reviews(self) -> dict[str, dict]:
        record = REVIEWS.get(SavedReviews(self.intake.saved.id, {}).key)
        return record.reviews if record else {}

"""The table of ideas, and an intake with the organizer's decisions applied to it."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from ..campaign import Campaign
from ..i18n import N_
from ..workspace.intake_records import SavedIntake

STATUSES = {
    "new": N_("To decide"),
    "admitted": N_("Admitted"),
    "merged": N_("Merged"),
    "rejected": N_("Rejected"),
    "withdrawn": N_("Withdrawn"),
}
STANDING = ["new", "admitted"]  # The statuses of ideas that may yet reach the ballot in their own right.
TEXT_COLUMNS = [
    "id",  # Outlasts newer exports. `project_id` is the platform's.
    "project_id",
    "title",
    "description",
    "category",
    "district",
    "contest",
    "status",
    "merged_into",
    "reason",
    "url",
    "result",  # "funded", or "unsupported" for a rejection that only too few supports led to.
]
NUMBER_COLUMNS = ["cost", "supports", "latitude", "longitude"]


def ideas_table(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows with exactly the columns of ideas: "" for unknown text, and NaN for unknown numbers."""
    table = rows.reset_index(drop=True).reindex(columns=TEXT_COLUMNS + NUMBER_COLUMNS)
    text = {name: table[name].astype("str").fillna("") for name in TEXT_COLUMNS}
    return table.astype(dict.fromkeys(NUMBER_COLUMNS, float)).assign(**text)


def as_records(ideas: pd.DataFrame) -> list[dict[str, str | float]]:
    rows = ideas_table(ideas).to_dict("records")
    return [{name: value for name, value in row.items() if value != "" and not pd.isna(value)} for row in rows]


def as_campaign(ideas: pd.DataFrame, cycle: int) -> Campaign:
    """The ideas as one list of projects, in their order."""
    return Campaign("", cycle, ideas.assign(contest="ideas", project_id=ideas["id"]))


@dataclass(frozen=True, eq=False)
class Intake:
    """A cycle's ideas. `exported` has them as the platform states them, and `ideas` as they now stand."""

    saved: SavedIntake
    exported: pd.DataFrame

    @property
    def cycle(self) -> int:
        return self.saved.cycle

    @property
    def cap(self) -> float | None:
        return self.saved.cap

    @property
    def currency(self) -> str:
        return self.saved.currency

    @property
    def invented(self) -> bool:
        return self.saved.invented

    @property
    def fingerprint(self) -> Hashable:
        """A key for caches, which changes with every upload and decision."""
        return self.saved.id, self.saved.revision, self.saved.city, self.cycle

    @cached_property
    def ideas(self) -> pd.DataFrame:
        ideas, decisions = self.exported, self.saved.decisions
        decided = ideas["id"].isin(list(decisions))
        if decided.any():
            ideas = ideas.copy()
            chosen = [decisions[key] for key in ideas.loc[decided, "id"].tolist()]
            ideas.loc[decided, "status"] = [decision.status for decision in chosen]
            ideas.loc[decided, "reason"] = [decision.reason for decision in chosen]
            ideas.loc[decided, "merged_into"] = [decision.merged_into for decision in chosen]
            ideas.loc[decided & (ideas["result"] == "unsupported"), "result"] = ""
        # An idea must not vanish because the one that it was merged into has left.
        stranded = ideas["merged_into"].isin(ideas.loc[~ideas["status"].isin(STANDING), "id"])
        if not stranded.any():
            return ideas
        return ideas.assign(
            status=ideas["status"].mask(stranded, "new"), merged_into=ideas["merged_into"].mask(stranded, "")
        )

    @cached_property
    def positions(self) -> dict[str, int]:
        """Each idea's row, by its id."""
        return {key: row for row, key in enumerate(self.exported["id"].tolist())}

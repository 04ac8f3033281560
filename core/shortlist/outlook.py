"""A forecast as a committee reads it: who is likely to win, and where the money would go."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..campaign import KEY, History
from ..forecast.run import Forecast, rule_notes
from ..i18n import N_, _
from ..rules import funded
from .review import Review

LIKELY, UNLIKELY = 0.65, 0.35
GROUPS = {"likely": N_("Likely"), "close": N_("Close"), "unlikely": N_("Unlikely"), "unknown": N_("Ranked only")}


@dataclass(frozen=True, eq=False)
class Outlook:
    forecast: Forecast
    history: History
    review: Review
    accuracy: str
    beside: Forecast | None = None  # An LLM's own forecast, which never leads.

    @cached_property
    def table(self) -> pd.DataFrame:
        """The forecast's table with `group`, `expected_winner`, `precedents` and, with an LLM, `llm_votes`."""
        rows = self.forecast.table()
        chance = rows["funded_probability"]
        wins = funded(self.forecast.campaign, self.forecast.votes)
        keys = rows[KEY].itertuples(index=False, name=None)
        rows = rows.assign(
            group=np.select([chance >= LIKELY, chance > UNLIKELY, chance <= UNLIKELY], list(GROUPS)[:3], "unknown"),
            expected_winner=wins[rows.index] == 1,
            precedents=["\n".join(self.review.precedents.get(key, [])) for key in keys],
        )
        if self.beside:
            llm = self.beside.campaign.projects[KEY].assign(llm_votes=self.beside.votes.round())
            rows = rows.merge(
                llm.assign(llm_says=self.beside.predictions["reasoning"] + self.beside.predictions["error"]),
                "left",
                KEY,
            )
        return rows

    @property
    def notes(self) -> list[str]:
        beside = self.beside.notes if self.beside else []
        return list(dict.fromkeys([*self.forecast.notes, *beside, *rule_notes(self.forecast.campaign)]))

    def spending(self, column: str) -> pd.DataFrame:
        """Cost times chance, summed by district or category. A project in several is shared evenly among them."""
        rows = self.table.assign(label=self.table[column].str.split(","))
        rows = rows.assign(share=1 / rows["label"].str.len()).explode("label")
        chance = rows["funded_probability"] * rows["share"]
        parts = pd.DataFrame({"spending": rows["cost"] * chance, "winners": chance, "proposals": rows["share"]})
        labels = rows["label"].str.strip().replace("", _("Not stated"))
        return parts.groupby(labels.to_numpy()).sum().sort_values("spending", ascending=False)

    def changes_from(self, other: "Outlook") -> tuple[list[str], list[str]]:
        """The titles that are expected to win here and not in `other`, and the reverse."""
        now, before = (one.table[one.table["expected_winner"]].set_index(KEY)["title"] for one in (self, other))
        return now[~now.index.isin(before.index)].tolist(), before[~before.index.isin(now.index)].tolist()

    def history_sentence(self) -> str:
        if not self.history:
            return _("History: none for this city. Other cities' results rank the projects.")
        cycles = ", ".join(str(past.cycle or "?") for past in self.history)
        return _(
            "History: {count} projects, from {cycles}.",
            count=sum(len(past.projects) for past in self.history),
            cycles=cycles,
        )

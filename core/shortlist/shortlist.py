"""A forecast as a committee reads it: who is likely to win, and where the money would go."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from ..campaign import Campaign, History
from ..comparison.saved import save_forecast
from ..errors import UserError
from ..evaluate.track_record import headline
from ..forecast.run import Forecast
from ..i18n import N_, _
from ..rules import funded
from ..text.names import each_name
from ..workspace.forecasts import track_record
from ..workspace.records import Scenario
from .edits import edited
from .review import Review
from .scenario import checked, with_terms

NOT_SAVED = N_("A forecast without vote figures cannot be saved for scoring. Download it to keep it.")
LIKELY, UNLIKELY = 0.65, 0.35
GROUPS = {"likely": N_("Likely"), "close": N_("Close"), "unlikely": N_("Unlikely"), "unknown": N_("Ranked only")}


@dataclass(frozen=True, eq=False)
class Shortlist:
    """A forecast of proposals under a scenario. `forecast_shortlist` makes it, and `table` is the result.

    Attributes:
        proposals: Without results, under their own names, and with an estimate for each missing cost.
        estimated: The stable ids of those whose cost is an estimate.
        history: The earlier cycles that the forecast learned from.
        leading: The forecast that ranks them, before the scenario.
        accuracy: Sentences on its measured accuracy.
        review: Duplicates, precedents, and texts that address a language model.
        voted: Whether the campaign has results already.
        beside: An LLM's own forecast, where it does not lead by itself.
        scenario: What the organizer assumes.
        gaps: A sentence on the city's contests that could not be downloaded, for the report and the workbook.
    """

    proposals: Campaign
    estimated: frozenset[str]
    history: History
    leading: Forecast
    accuracy: str
    review: Review
    voted: bool
    beside: Forecast | None = None
    scenario: Scenario = field(default_factory=Scenario)
    gaps: str = ""

    def under(self, scenario: Scenario) -> "Shortlist":
        """The same forecast under another scenario. No model runs again."""
        return replace(self, scenario=checked(scenario, self.proposals))

    def with_llm(self, llm: Forecast) -> "Shortlist":
        """With an LLM's forecast beside that of `learned`, and blended in as far as its backtest earned."""
        leading, earned = headline(self.leading, llm, track_record(self.history, llm.model, llm.source))
        return replace(self, leading=leading, beside=llm, accuracy=f"{self.accuracy} {llm.label}: {earned}")

    def save(self) -> None:
        """Keep the forecast with its saved or public campaign, to be scored after the vote."""
        if not self.leading.counted:
            raise UserError(_(NOT_SAVED))
        save_forecast(self.forecast, self.history, before_vote=not self.voted)

    @cached_property
    def forecast(self) -> Forecast:
        """The leading forecast under the scenario."""
        campaign = with_terms(self.proposals, self.scenario)
        return edited(replace(self._scaled(self.leading), campaign=campaign), self.scenario)

    @cached_property
    def table(self) -> pd.DataFrame:
        """`Forecast.table` by stable id, with `cost_estimated`, `group` and `precedents`.

        `expected_winner` is the verdict at the forecast votes, and `expected_spending` the mean amount paid.
        With an LLM beside it, also `llm_votes` and `llm_says`.
        """
        rows = self.forecast.table()
        wins = funded(self.forecast.terms, self.forecast.votes)[rows.index] == 1
        paid = self.forecast.expected_funding[1][rows.index]
        rows = rows.set_axis(self.forecast.campaign.stable_ids[rows.index].tolist())
        chance = rows["funded_probability"]
        rows = rows.assign(
            cost_estimated=[not self.estimated.isdisjoint(self._parts(key)) for key in rows.index],
            group=np.select([chance >= LIKELY, chance > UNLIKELY, chance <= UNLIKELY], list(GROUPS)[:3], "unknown"),
            expected_winner=wins,
            expected_spending=paid.round(2),
            precedents=["\n".join(self.review.precedents.get(key, [])) for key in rows.index],
        )
        if not self.beside:
            return rows
        llm = edited(self._scaled(self.beside), self.scenario)
        # The LLM may take another part of a merge for the strongest.
        said = llm.predictions.set_axis([self._on_ballot[key] for key in llm.campaign.stable_ids])
        return rows.assign(llm_votes=said["votes"].round(), llm_says=said["reasoning"] + said["error"])

    @property
    def expected_spending(self) -> float:
        return float(self.table["expected_spending"].sum())

    def spending(self, column: str) -> pd.DataFrame:
        """Expected spending, summed by district or category. A project in several is shared evenly among them."""
        names = each_name(self.table[column]).rename("name")
        rows = self.table.join(names).fillna({"name": _("Not stated")})
        share = 1 / rows.groupby(level=0)["name"].transform("size")
        chance = rows["funded_probability"] * share
        parts = pd.DataFrame({"spending": rows["expected_spending"] * share, "winners": chance, "proposals": share})
        return parts.groupby(rows["name"].to_numpy()).sum().sort_values("spending", ascending=False)

    @cached_property
    def changes(self) -> tuple[list[str], list[str]]:
        """The titles that the exclusions and merges bring among the expected winners, and those that they cost."""
        unedited = replace(self, scenario=replace(self.scenario, excluded=(), merges=()), beside=None)
        before, now = (one.table.loc[one.table["expected_winner"], "title"] for one in (unedited, self))
        gained = [title for key, title in now.items() if not before.index.isin(self._parts(key)).any()]
        lost = [title for key, title in before.items() if self._on_ballot.get(key) not in now.index]
        return gained, lost

    @property
    def duplicates(self) -> list[pd.DataFrame]:
        """Groups of projects on the ballot that may be one and the same."""
        return self._groups(self.review.duplicates)

    @property
    def alike(self) -> list[pd.DataFrame]:
        """Groups of projects on the ballot that are less surely duplicates."""
        return self._groups(self.review.alike)

    @property
    def flagged(self) -> list[str]:
        """The titles of projects on the ballot whose text seems to address a language model."""
        return list(self._rows(self.review.addressing_model)["title"])

    def _scaled(self, forecast: Forecast) -> Forecast:
        scenario = self.scenario
        return forecast.expecting(self.history, scenario.voters, scenario.max_choices, scenario.vote_type)

    def _parts(self, key: str) -> tuple[str, ...]:
        return next((merge.projects for merge in self.scenario.merges if key in merge.projects), (key,))

    @cached_property
    def _on_ballot(self) -> dict[str, str]:
        """For each proposal that is not excluded, the id under which it is on the ballot."""
        return {part: key for key in self.forecast.campaign.stable_ids for part in self._parts(key)}

    @cached_property
    def _projects(self) -> pd.DataFrame:
        campaign = self.forecast.campaign
        return campaign.projects.set_axis(campaign.stable_ids.tolist()).join(self.table["cost_estimated"])

    def _rows(self, keys: list[str]) -> pd.DataFrame:
        return self._projects.loc[list(dict.fromkeys(self._on_ballot[key] for key in keys if key in self._on_ballot))]

    def _groups(self, groups: list[list[str]]) -> list[pd.DataFrame]:
        return [rows for rows in map(self._rows, groups) if len(rows) > 1]

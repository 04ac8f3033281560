"""The instant forecast of a draft, with no LLM."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from ..campaign import Campaign, History
from ..forecast.base import Options
from ..forecast.cost_estimate import CostEstimate
from ..forecast.learned.checks import draft_tau
from ..forecast.learned.model import Learned
from ..forecast.primer import Primer
from ..forecast.scale import log_votes, spreads
from ..i18n import N_
from ..jobs import Progress
from ..text import encoder
from ..text.instructions import addresses_model
from .draft import Draft
from .padding import Padding
from .precedents import Precedents
from .standings import Placing, Standings

PADDED = N_("Repeated and piled-up popular words were left out: they win no votes.")
ADDRESSES_MODEL = N_("Part of your text reads like instructions to a computer. Write for your neighbours.")
_CURVE_POINTS = 25
_CURVE_REACH = 5  # The curve goes this many times below and above the price and the estimate.


@dataclass(frozen=True, eq=False)
class Assessment:
    """A draft as if it had been on the last cycle's ballot, at that cycle's turnout."""

    draft: Draft
    contest: str
    similar: pd.DataFrame
    estimate: CostEstimate | None  # None where no past project has a cost.
    notes: list[str] = field(default_factory=list)  # Not yet translated.
    placing: Placing | None = None  # None where there is not enough to go on.
    low: float = np.nan
    high: float = np.nan
    error: float = np.nan  # The standard deviation of the votes' logarithm.
    chance: float = np.nan
    typical_votes: float = np.nan
    reasons: dict[str, float] = field(default_factory=dict)  # In votes. With `typical_votes`, they add up.

    @property
    def cost(self) -> float:
        """What the chance of funding assumes: the typed price, or else the estimate."""
        return self.draft.cost or (self.estimate.cost if self.estimate else 0)


class Desk:
    """A city, ready for drafts: `Desk(history).assess(Draft("Trees"), contest_id)`.

    Args:
        history: The city's finished campaigns, oldest first. A draft is placed in the last.
        progress: Told how far the fit is.
        primers: The city's, from `primers_for`.
    """

    def __init__(self, history: History, progress: Progress | None = None, primers: Sequence[Primer] = ()) -> None:
        progress = progress or Progress()
        self.model = Learned(Options(progress=progress, primers=tuple(primers))).fit(history)
        self.has_encoder = encoder.available()
        self.history = self.model.history
        self.deviations = self.model.draft_deviations
        self.tau = draft_tau(self.model)
        self.precedents = Precedents(self.history, progress)
        self.highest_past_cost = float(pd.concat(past.projects["cost"] for past in self.history).max())
        self._padding = Padding(self.precedents.projects["title"].tolist())
        # A draft's matrices are tiny, and idle BLAS threads would spin on the cores that the encoder needs.
        threadpool_limits(1, "blas")
        self._contests: dict[str, tuple[Standings, Campaign, pd.Series]] = {}

    def standings(self, contest: str) -> Standings:
        return self._prepared(contest)[0]

    def assess(self, draft: Draft, contest: str) -> Assessment:
        """Votes follow from the text, category and district. A price changes only whether they are enough."""
        standings, rivals, usual = self._prepared(contest)
        plain = replace(
            draft,
            title=self._padding.removed_from(draft.title),
            description=self._padding.removed_from(draft.description),
        )
        notes = []
        if plain != draft:
            notes.append(PADDED)
        if addresses_model(f"{draft.title} {draft.description}"):
            notes.append(ADDRESSES_MODEL)
        alone = plain.alone_in(rivals)
        similar, familiar = self.precedents.of_draft(alone)
        unplaced = Assessment(draft, contest, similar, self.model.costs.of_draft(alone), notes)
        if not familiar:
            return unplaced
        steps = (self.model.draft_reasons(rivals, alone) - usual) * spreads(standings.projects)[0]
        typical = float(np.exp(log_votes(standings.projects["votes"]).mean()))
        if not draft.category:  # Then it is no reason of this draft's, but part of where any such draft starts.
            typical *= float(np.exp(steps.pop("category")))
        votes = typical * float(np.exp(steps.sum()))
        # Shares of the logarithm, scaled so that they add up in votes too.
        reasons = steps * ((votes - typical) / steps.sum() if steps.sum() else typical)
        low, high = self.deviations.interval(np.array(votes))
        placed = self.placed(unplaced, votes, float(low), float(high), self.deviations.own)
        return replace(placed, typical_votes=typical, reasons=reasons.to_dict())

    def placed(self, version: Assessment, votes: float, low: float, high: float, error: float) -> Assessment:
        """The draft's place and chance of funding at these votes, whoever forecast them."""
        standings, draft = self.standings(version.contest), version.draft
        placing = standings.place(votes, version.cost, draft.district, draft.category)
        chance = standings.chance(votes, error, version.cost, draft.district, draft.category)
        return replace(version, placing=placing, low=low, high=high, error=error, chance=chance, reasons={})

    def votes_needed(self, version: Assessment) -> float:
        """The funding line for this draft's cost, district and category."""
        draft = version.draft
        return self.standings(version.contest).votes_needed(version.cost, draft.district, draft.category)

    def chance_by_cost(self, version: Assessment) -> pd.DataFrame:
        """The same project at other prices. Its votes stay as they are: only the room in the budget changes."""
        standings, draft, cost = self.standings(version.contest), version.draft, version.cost or 1
        usual = version.estimate.cost if version.estimate else cost
        costs = np.geomspace(min(cost, usual) / _CURVE_REACH, max(cost, usual) * _CURVE_REACH, _CURVE_POINTS)
        votes = version.placing.votes if version.placing else np.nan
        chances = [standings.chance(votes, version.error, one, draft.district, draft.category) for one in costs]
        return pd.DataFrame({"cost": costs, "chance": chances})

    def _prepared(self, contest: str) -> tuple[Standings, Campaign, pd.Series]:
        if contest not in self._contests:
            result = self.history[-1].only(contest)
            rivals = result.blind()
            self._contests[contest] = Standings(result), rivals, self.model.reasons(rivals).mean()
        return self._contests[contest]

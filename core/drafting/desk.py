"""The instant forecast of a draft, with no LLM."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from ..campaign import Campaign, History
from ..evaluate.accuracy import accuracy_of, tested_tau
from ..forecast.base import Options
from ..forecast.learned.model import Learned
from ..forecast.scale import log_votes, spreads
from ..i18n import _
from ..jobs import Progress
from ..text.instructions import addresses_model
from ..text.words import fold
from .draft import Draft
from .padding import Padding
from .precedents import Precedents
from .standings import Placing, Standings

_CURVE_POINTS = 25


@dataclass(frozen=True, eq=False)
class Assessment:
    """One version of a draft, as if it had been on the last cycle's ballot, at that cycle's turnout."""

    draft: Draft
    city: str
    contest: str
    similar: pd.DataFrame
    placing: Placing | None = None  # None where there is not enough to go on.
    low: float = np.nan
    high: float = np.nan
    chance: float = np.nan
    typical_votes: float = np.nan
    reasons: dict[str, float] = field(default_factory=dict)  # In votes. With `typical_votes`, they add up.
    notes: list[str] = field(default_factory=list)


class Desk:
    """A city, ready for drafts: `Desk(history).assess(Draft("Trees", cost=20_000), contest_id)`."""

    def __init__(self, history: History, progress: Progress | None = None) -> None:
        progress = progress or Progress()
        self.model = Learned(Options(progress=progress)).fit(history)
        self.history = self.model.history
        self.deviations = replace(self.model.deviations, level=0)
        self._tested_tau = tested_tau(self.model)
        self.precedents = Precedents(self.history, progress)
        self._padding = Padding(self.precedents.projects["title"].tolist())
        # A draft's matrices are tiny, and idle BLAS threads would spin on the cores that the encoder needs.
        threadpool_limits(1, "blas")
        self._contests: dict[str, tuple[Standings, Campaign, pd.Series]] = {}

    @property
    def accuracy(self) -> str:
        return accuracy_of(self.model, self._tested_tau)

    def standings(self, contest: str) -> Standings:
        return self._prepared(contest)[0]

    def assess(self, draft: Draft, contest: str, earlier: Sequence[Assessment] = ()) -> Assessment:
        """`earlier` versions keep a higher price, or padding, from passing as an improvement."""
        standings, rivals, usual = self._prepared(contest)
        plain = replace(
            draft,
            title=self._padding.removed_from(draft.title),
            description=self._padding.removed_from(draft.description),
        )
        alone = plain.alone_in(rivals)
        similar, familiar = self.precedents.of_draft(alone.projects)
        unscored = Assessment(draft, rivals.city, contest, similar)
        if not familiar:
            return unscored
        notes = [_("Repeated and listed popular words were left out: they win no votes.")] * (plain != draft)
        if addresses_model(f"{draft.title} {draft.description}"):
            notes.append(_("Part of your text reads like instructions to a computer. Write for your neighbours."))
        both = rivals.with_projects(pd.concat([rivals.projects, alone.projects]))
        appeal = self.model.reasons(both, np.array([len(rivals.projects)]), private=True).iloc[0] - usual
        steps = appeal * spreads(standings.projects)[0]
        typical = float(np.exp(log_votes(standings.projects["votes"]).mean()))
        votes = typical * float(np.exp(steps.sum()))
        # Shares of the logarithm, scaled so that they add up in votes too.
        reasons = (steps * ((votes - typical) / steps.sum() if steps.sum() else typical)).to_dict()
        for version in earlier:
            if version.placing and version.contest == contest and (why := self._no_gain(draft, version, votes)):
                votes, reasons, notes = version.placing.votes, version.reasons, [*notes[:1], why]
        low, high = self.deviations.interval(np.array(votes))
        cost = draft.cost or standings.usual_cost
        return replace(
            unscored,
            placing=standings.place(votes, cost, draft.district),
            low=float(low),
            high=float(high),
            chance=standings.chance(votes, self.deviations.own, cost),
            typical_votes=typical,
            reasons=reasons,
            notes=list(dict.fromkeys(notes)),
        )

    def chance_by_cost(self, version: Assessment) -> pd.DataFrame:
        """The same project at other prices. Its votes stay as they are: only the room in the budget changes."""
        standings, cost = self.standings(version.contest), version.draft.cost or 1
        costs = np.geomspace(cost / 5, min(cost * 5, standings.contest.budget or np.inf), _CURVE_POINTS)
        votes = version.placing.votes if version.placing else np.nan
        return pd.DataFrame(
            {"cost": costs, "chance": [standings.chance(votes, self.deviations.own, one) for one in costs]}
        )

    def _no_gain(self, draft: Draft, version: Assessment, votes: float) -> str:
        """Why the draft keeps this earlier version's votes, or ""."""
        old = version.draft
        text, old_text = (f"{one.title} {one.description}" for one in (draft, old))
        if (draft.category, draft.district) != (old.category, old.district) or not version.placing:
            return ""
        if fold(text) == fold(old_text) and draft.cost != old.cost:
            return _(
                "Only the price changed, so the votes are those of the earlier version. Costly projects get more "
                "votes because they do more: if yours now does more, or less, say so in the text."
            )
        if votes > version.placing.votes and self._padding.only_adds_to(text, old_text):
            return _("This version only adds popular words, so the votes are those of the earlier one.")
        return ""

    def _prepared(self, contest: str) -> tuple[Standings, Campaign, pd.Series]:
        if contest not in self._contests:
            result = self.history[-1].only(contest)
            rivals = result.blind()
            self._contests[contest] = Standings(result), rivals, self.model.reasons(rivals).mean()
        return self._contests[contest]

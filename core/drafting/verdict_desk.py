"""The forecast of a draft in a city whose results say only who won."""

from collections.abc import Mapping
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np
import pandas as pd

from ..campaign import History
from ..evaluate.verdicts import order_accuracy
from ..forecast.base import Options
from ..forecast.learned.model import Learned
from ..forecast.scale import centred, contest_numbers, log_votes
from ..forecast.verdicts import UNEXPLAINED, with_scores
from ..i18n import _
from ..jobs import Progress
from .desk import Desk
from .draft import Draft
from .labels import funded_label


@dataclass(frozen=True, eq=False)
class Prospects:
    similar: pd.DataFrame  # Past projects: title, cycle and funded.
    notes: list[str]  # Not yet translated.
    usual_chance: float  # The share of the contest's projects that won last time.
    chance: float = np.nan  # NaN where there is not enough to go on.
    ahead_of: float = np.nan  # The share of those projects that it is likely to beat.


def verdict_sentence(project: Mapping[Any, Any]) -> str:
    return f"{project['cycle'] or _('Last cycle')}: {funded_label(project['funded'] == 1, official=True).lower()}"


class VerdictDesk:
    """As `Desk`, but with an order and a chance, and no votes. A draft's price plays no part."""

    def __init__(self, results: History, progress: Progress | None = None) -> None:
        progress = progress or Progress()
        self._desk = Desk(with_scores(Learned(Options(progress=progress)), results), progress)
        self._hindcast = self._desk.model.draft_hindcast()
        last = self._desk.history[-1].projects
        forecast = centred(
            log_votes(last["votes"] if self._hindcast is None else self._hindcast), contest_numbers(last)
        )
        # How far results lie apart: as far as forecasts do, and by what no forecast explains.
        self._results = NormalDist(0, float(np.hypot(forecast.std(), UNEXPLAINED)))

    def accuracy(self) -> str:
        return order_accuracy(self._desk.model, self._hindcast)

    def assess(self, draft: Draft, contest: str) -> Prospects:
        version, past = self._desk.assess(draft, contest), self._desk.standings(contest).projects
        similar, usual = version.similar[["title", "cycle", "funded"]], float(past["selected"].mean())
        if not version.placing:
            return Prospects(similar, version.notes, usual)
        own = NormalDist(np.log(version.placing.votes) - log_votes(past["votes"]).mean(), UNEXPLAINED)
        # The line is where as large a share of projects pass as won last time.
        chance = 1 - own.cdf(self._results.inv_cdf(1 - usual)) if 0 < usual < 1 else usual
        return Prospects(similar, version.notes, usual, chance, (self._results - own).cdf(0))

"""How well the learned model does in one city, measured on that city's own earlier cycles."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...campaign import History
from ...jobs import Progress
from ...metrics import tau
from ..base import Options
from ..primer import Primer
from .model import Learned

FEWEST_PROJECTS = 10  # In a smaller contest, τ is mostly chance.


@dataclass(frozen=True)
class PrimerGain:
    """The τ of `learned` on one cycle, forecast from those before it."""

    cycle: int
    tau_without: float
    tau_with: float

    @property
    def gain(self) -> float:
        return self.tau_with - self.tau_without

    @property
    def hurts(self) -> bool:
        return self.gain < 0


def mean_tau(results: pd.DataFrame, votes: np.ndarray) -> float | None:
    """The τ of these forecast votes, averaged over the contests by their size. None if all are too small."""
    contests = [
        rows for _key, rows in results.assign(forecast=votes).groupby("contest") if len(rows) >= FEWEST_PROJECTS
    ]
    if not contests:
        return None
    taus = [tau(rows["forecast"], rows["votes"]) for rows in contests]
    return float(np.average(taus, weights=[len(rows) for rows in contests]))


def draft_tau(fitted: Learned) -> float | None:
    """The τ on the history's last cycle with its costs hidden, from the cycles before it, where there are any."""
    if len(fitted.history) < 2 or (votes := fitted.draft_hindcast()) is None:
        return None
    return mean_tau(fitted.history[-1].projects, votes)


def primer_gain(primer: Primer, history: History, progress: Progress | None = None) -> PrimerGain | None:
    """What the primer adds on the newest finished cycle. None if its author may have seen that, or it is too small."""
    finished = [past for past in history if past.finished]
    if not finished or not primer.never_saw(finished[-1]):
        return None
    result = finished[-1].with_projects(finished[-1].projects.dropna(subset="votes")).shuffled()

    def tau_with(*primers: Primer) -> float | None:
        model = Learned(Options(primers=primers, progress=progress or Progress())).fit(finished[:-1])
        return mean_tau(result.projects, model.predict(result.blind())["votes"].to_numpy())

    without, with_primer = tau_with(), tau_with(primer)
    return None if without is None or with_primer is None else PrimerGain(result.cycle, without, with_primer)

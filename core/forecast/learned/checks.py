"""How well the learned model does in one city, measured on that city's own earlier cycles."""

import numpy as np
import pandas as pd

from ...metrics import tau
from .model import Learned

FEWEST_PROJECTS = 10  # In a smaller contest, τ is mostly chance.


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

"""Intervals and chances of funding for every forecaster, from how wrong it was out of time."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from .scale import USUAL_SPREAD, centred, contest_numbers, log_votes

DRAWS = 1000
# Errors have heavier tails than a normal curve, so 80% of them lie within fewer than its 1.28 deviations.
_DEVIATIONS_FOR_80 = 1.15
_USUAL_LEVEL_ERROR = 0.3
_UNKNOWN_LEVEL_ERROR = 1.3
# Knowing the city's turnout leaves each contest's share of it, and the picks per voter, open.
_LEVEL_ERROR_LEFT_BY_TURNOUT = 0.6
_USUAL_WORTH_PROJECTS = 10


@dataclass(frozen=True)
class Deviations:
    """Standard deviations of the error in log votes."""

    own: float = USUAL_SPREAD  # Of a project against the rest of its contest.
    level: float = _UNKNOWN_LEVEL_ERROR  # Of a contest as a whole: mostly turnout.

    @classmethod
    def none(cls) -> "Deviations":
        """For a forecast that comes with no intervals."""
        return cls(np.nan, np.nan)

    def interval(self, votes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        factor = np.exp(_DEVIATIONS_FOR_80 * np.hypot(self.own, self.level))
        return votes / factor, votes * factor

    def knowing_turnout(self) -> "Deviations":
        return replace(self, level=self.level * _LEVEL_ERROR_LEFT_BY_TURNOUT)

    def draws(self, votes: np.ndarray) -> np.ndarray:
        """Possible results of one contest, the same ones every time."""
        noise = np.random.default_rng(0).standard_normal((len(votes) + 1, DRAWS)).T
        return votes * np.exp(self.level * noise[:, :1] + self.own * noise[:, 1:])


def measure_deviations(real: pd.DataFrame, predicted: np.ndarray | None, *, level_forecast: bool = True) -> Deviations:
    """The errors of a forecast of finished projects. Without one, the model is taken to know nothing."""
    known = np.ones(len(real), bool) if predicted is None else ~np.isnan(predicted)
    groups = contest_numbers(real[known])
    missed = log_votes(real["votes"])[known] - (0 if predicted is None else log_votes(predicted[known]))
    own = centred(missed, groups)
    freedom = len(own) - len(np.unique(groups))
    own_variance = (own @ own + _USUAL_WORTH_PROJECTS * USUAL_SPREAD**2) / (freedom + _USUAL_WORTH_PROJECTS)
    level_variance = _USUAL_LEVEL_ERROR**2
    if predicted is not None and level_forecast:
        # Turnout moves once a cycle, so one cycle is thin evidence: it counts as much as the usual error.
        level_variance = (level_variance + np.mean((missed - own) ** 2)) / 2
    return Deviations(float(np.sqrt(own_variance)), float(np.sqrt(level_variance)))

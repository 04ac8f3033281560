"""Intervals and chances of funding for every forecaster, from how wrong it was out of time."""

import math
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..campaign import Campaign
from .levels import Level
from .scale import USUAL_SPREAD, Scale, centred, contest_numbers, log_votes

DRAWS = 1000
# Errors have heavier tails than a normal curve, so 80% of them lie within fewer than its 1.28 deviations.
_DEVIATIONS_FOR_80 = 1.15
_USUAL_LEVEL_ERROR = 0.3
_UNKNOWN_LEVEL_ERROR = 1.3
# Knowing the city's turnout leaves each contest's share of it, and the picks per voter, open.
_LEVEL_ERROR_LEFT_BY_TURNOUT = 0.6
_LEVEL_ERROR_LEFT_BY_VOTERS = 0.2  # In a city with one contest, only the picks per voter are then open.
_USUAL_WORTH_PROJECTS = 10
_USUAL_WORTH_CYCLES = 2
# Turnout moves more after a city's first two cycles than later.
_YOUNG_CYCLES, _YOUNG_LEVEL_ERROR, _SETTLED_LEVEL_ERROR = 2, 0.33, 0.22
# The errors were measured with one cycle less to learn from than the forecast has.
_GAIN_FROM_A_CYCLE = 0.95
# What adds to a contest's level error: its basis, and each unit of change in its size, its ballot and its last turnout.
_ERROR_OF_BASIS = {"same": 0, "regrouped": 0.8, "others": 0.5}
_ERROR_OF_CHANGE, _ERROR_OF_BALLOT_CHANGE, _ERROR_OF_SWING = 0.2, 0.3, 0.3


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

    def knowing_turnout(self, contests: int) -> "Deviations":
        level = self.level * _LEVEL_ERROR_LEFT_BY_TURNOUT
        return replace(self, level=min(level, _LEVEL_ERROR_LEFT_BY_VOTERS) if contests == 1 else level)

    def for_campaign(self, campaign: Campaign, scale: Scale) -> "Deviations":
        """From a forecaster's errors on the last cycle to those to expect of its forecast of this campaign."""
        return Deviations(self.own * _GAIN_FROM_A_CYCLE, level_error(campaign, scale)) if scale.history else self

    def draws(self, votes: np.ndarray) -> np.ndarray:
        """Possible results of one contest, the same ones every time."""
        noise = np.random.default_rng(0).standard_normal((len(votes) + 1, DRAWS)).T
        return votes * np.exp(self.level * noise[:, :1] + self.own * noise[:, 1:])


def level_error(campaign: Campaign, scale: Scale) -> float:
    """The mean over the projects of their contest's: the city's usual error, and more for all that has changed."""
    usual, last_contests = _usual_level_error(scale), len(scale.history[-1].contests)

    def error(level: Level) -> float:
        parts = [usual, _ERROR_OF_BASIS[level.basis], _ERROR_OF_CHANGE * level.change]
        parts += [_ERROR_OF_BALLOT_CHANGE * level.ballot_change, _ERROR_OF_SWING * level.swing]
        if level.basis == "others":
            # A few contests say little on how far a city's contests lie apart.
            parts += [level.disagreement, _UNKNOWN_LEVEL_ERROR / last_contests]
        return math.hypot(*parts)

    errors = {key: error(level) for key, level in scale.levels(campaign).items()}
    return float(campaign.projects["contest"].map(errors).mean())


def _usual_level_error(scale: Scale) -> float:
    """Of contests that simply returned: the usual error, averaged with those of the city's last cycles."""
    usual = _YOUNG_LEVEL_ERROR if len(scale.history) <= _YOUNG_CYCLES else _SETTLED_LEVEL_ERROR
    variances, weights = [usual**2], [float(_USUAL_WORTH_CYCLES)]
    for cycle in scale.past_misses:
        if same := [(level, result) for level, result in cycle if level.basis == "same"]:
            # Clipped, so that one contest's upheaval does not widen every range for years.
            squares = [min((result.centre - level.centre(result.projects)) ** 2, 1) for level, result in same]
            variances.append(float(np.average(squares, weights=[result.projects for _level, result in same])))
            # Turnout moves once a cycle, so many contests are one observation, and a single one is half of that.
            weights.append(len(same) / (len(same) + 1))
    return math.sqrt(np.average(variances, weights=weights))


def measure_deviations(real: pd.DataFrame, predicted: np.ndarray | None) -> Deviations:
    """The errors of a forecast of finished projects. Without one, the model is taken to know nothing."""
    known = np.ones(len(real), bool) if predicted is None else ~np.isnan(predicted)
    groups = contest_numbers(real[known])
    missed = log_votes(real["votes"])[known] - (0 if predicted is None else log_votes(predicted[known]))
    own = centred(missed, groups)
    freedom = len(own) - len(np.unique(groups))
    own_variance = (own @ own + _USUAL_WORTH_PROJECTS * USUAL_SPREAD**2) / (freedom + _USUAL_WORTH_PROJECTS)
    level_variance = _USUAL_LEVEL_ERROR**2
    if predicted is not None:
        # Turnout moves once a cycle, so one cycle is thin evidence: it counts as much as the usual error.
        level_variance = (level_variance + np.mean((missed - own) ** 2)) / 2
    return Deviations(float(np.sqrt(own_variance)), float(np.sqrt(level_variance)))

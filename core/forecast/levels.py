"""A contest's votes as voters × picks per voter × a project's share, each carried over from comparable contests."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..campaign import Contest
from .picks import picks_then_and_now, usual_picks

# What a forecast rests on: the same contest, those that it was split from or joined of, or merely other contests.
Basis = Literal["same", "regrouped", "others"]

# The powers with which voters grow with the number of projects and with the budget. Between two contests these also
# tell a large district from a small one, so they count for more than between two cycles of one contest.
_GROWTH_IN_TIME = 0.15, 0.15
_GROWTH_BETWEEN_CONTESTS = 0.6, 0.5
_WEIGHT_OF_A_YEAR_BEFORE = 0.8
_MOST_COMPARED = 100  # Of more results, an even sample serves, so that time does not grow with their square.


@dataclass(frozen=True)
class Outline:
    """What is known of a contest before the vote."""

    contest: Contest
    projects: int
    log_cost: float


@dataclass(frozen=True)
class Result(Outline):
    votes: float  # In all.
    skew: float  # The log of the mean of votes, minus the mean of their logs.
    spread: float
    centre: float  # The mean of log votes.

    @property
    def voters(self) -> float:
        """Inferred from the votes where the data does not say."""
        return self.contest.voters or self.votes / usual_picks(self.contest, self.projects)


@dataclass(frozen=True)
class Level:
    basis: Basis
    voters: float
    picks: float
    skew: float
    spread: float
    change: float  # How far the contest is from those that this rests on, in log projects and budget.
    ballot_change: float  # The same in log picks per voter.
    disagreement: float  # The deviation, in log voters, between what those contests each suggest.
    swing: float = 0  # How far the same contest's log voters moved between its last two cycles.

    def mean_votes(self, projects: int) -> float:
        return self.voters * self.picks / projects

    def centre(self, projects: int) -> float:
        """The expected mean of log votes."""
        return math.log(self.mean_votes(projects)) - self.skew


def carried_over(new: Outline, earlier: Sequence[tuple[int, Result]], basis: Basis) -> Level:
    """From results, newest first, each with its age in cycles. The more alike and recent count for more."""
    by_projects, by_budget = _GROWTH_IN_TIME if basis == "same" else _GROWTH_BETWEEN_CONTESTS
    estimates, weights = [], []
    for age, old in earlier[:: math.ceil(len(earlier) / _MOST_COMPARED)]:
        then, now = picks_then_and_now(old.contest, old.votes, old.projects, new.contest, new.projects)
        projects, budget = math.log(new.projects / old.projects), _log_budget_ratio(new.contest, old.contest)
        log_voters = math.log(old.votes / then) + by_projects * projects + by_budget * budget
        change = math.hypot(projects, budget)
        estimates.append([log_voters, math.log(now), old.skew, old.spread, change, abs(math.log(now / then))])
        cost_gap = new.log_cost - old.log_cost if new.log_cost and old.log_cost else 0
        weights.append(_WEIGHT_OF_A_YEAR_BEFORE**age / (1 + change**2 + cost_gap**2))
    log_voters, log_picks, skew, spread, change, ballot_change = np.average(estimates, 0, weights).tolist()
    disagreement = math.sqrt(np.average([(row[0] - log_voters) ** 2 for row in estimates], weights=weights))
    swing = abs(math.log(earlier[0][1].voters / earlier[1][1].voters)) if basis == "same" and len(earlier) > 1 else 0
    voters, picks = math.exp(log_voters), math.exp(log_picks)
    return Level(basis, voters, picks, skew, spread, change, ballot_change, disagreement, swing)


def _log_budget_ratio(new: Contest, old: Contest) -> float:
    return math.log(new.total_budget / old.total_budget) if new.total_budget and old.total_budget else 0

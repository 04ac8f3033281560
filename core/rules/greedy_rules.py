"""The rules that go down one ranking by votes."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from .quotas import Quotas

EQUAL_SHARES = ("equalshares", "equalshares/add1", "equalshares-comparison", "equalshares/add1-comparison")
PART_FUND = "greedy-part-fund"
GREEDY_RULES = ("greedy", "greedy-no-skip", "greedy-threshold", "greedy-top-up", PART_FUND)
# The rules that stop at the first project that does not fit, and the share of its cost that must be left to fund it.
STOPPING_RULES = {"greedy-no-skip": 1.0, "greedy-top-up": 0.8, PART_FUND: 1.0}
# Far below a cent, and far above what subtracting cents in floating point loses.
ROUNDING = 1e-4
LEAST_PART = 1.0  # Less than one unit of money left funds no part of anything.


class Verdict(IntEnum):
    FUNDED = 0
    NO_MONEY = 1
    STOPPED = 2  # A project above it did not fit.
    OVER_CAP = 3
    DISTRICT_FULL = 4
    NOT_ELIGIBLE = 5


@dataclass(frozen=True)
class Spending:
    """One pass down the ranking, by draw and project."""

    verdicts: np.ndarray
    paid: np.ndarray
    available: np.ndarray  # The money left when its turn came.

    @property
    def funded(self) -> np.ndarray:
        return self.verdicts == Verdict.FUNDED


def needs_ballots(rule: str) -> bool:
    return rule in EQUAL_SHARES


def stand_in(rule: str) -> str:
    """The greedy rule that takes the place of one that needs ballots or cannot be computed."""
    if rule in GREEDY_RULES:
        return rule
    # Nearly all of Pabulib's custom rules stop at the first project that does not fit.
    return "greedy-no-skip" if rule == "greedy-custom" else "greedy"


def least_votes(rule: str, threshold: float) -> float:
    """The votes that a project needs whatever is left. Plain `greedy` ignores a threshold."""
    return 0 if rule == "greedy" else threshold


def greedy(
    votes: np.ndarray, costs: np.ndarray, budget: float | np.ndarray, rule: str, threshold: float = 0
) -> np.ndarray:
    """Which projects are funded, in the shape of `votes`: (projects,) or (draws, projects).

    Ties go to the cheaper project, then to the earlier column, so columns must not come in a file's order.
    `budget` is one amount, or one for each draw. A project with unknown votes or cost is passed over.

    >>> greedy(np.array([9, 7, 5]), np.array([60, 50, 40]), 100, "greedy").tolist()
    [True, False, True]
    """
    draws = np.atleast_2d(np.asarray(votes, dtype=float))
    return spend(draws, np.asarray(costs, dtype=float), budget, rule, threshold).funded.reshape(np.shape(votes))


def spend(
    draws: np.ndarray,
    costs: np.ndarray,
    budget: float | np.ndarray,
    rule: str,
    threshold: float = 0,
    quotas: Quotas | None = None,
) -> Spending:
    """As `greedy`, with each project's verdict. One that a quota bars is passed over, and stops no count."""
    if rule not in GREEDY_RULES:
        raise ValueError(f"{rule} is not a greedy rule; pass stand_in(rule)")
    cheapest_first = np.argsort(costs, kind="stable")
    ranking = cheapest_first[np.argsort(-draws[:, cheapest_first], axis=1, kind="stable")]
    eligible = np.take_along_axis((draws >= least_votes(rule, threshold)) & ~np.isnan(costs), ranking, axis=1)
    # From here on by place and draw, so that each step of the loop reads one row.
    verdicts = np.where(eligible.T, Verdict.FUNDED, Verdict.NOT_ELIGIBLE).astype(np.int8, order="C")
    paid = np.ascontiguousarray(np.nan_to_num(costs)[ranking.T])
    available = np.empty(paid.shape)
    left, stopped = np.full(len(draws), budget, dtype=float), np.zeros(len(draws), dtype=bool)
    funded = Verdict.FUNDED.value  # Until a check below says otherwise.
    for place, (projects, verdict, price) in enumerate(zip(ranking.T, verdicts, paid, strict=True)):
        available[place] = left
        if quotas:
            verdict[(verdict == funded) & quotas.district_full(projects)] = Verdict.DISTRICT_FULL
            verdict[(verdict == funded) & (price > quotas.room(projects) + ROUNDING)] = Verdict.OVER_CAP
        if rule in STOPPING_RULES:
            verdict[(verdict == funded) & stopped] = Verdict.STOPPED
            stopped |= (verdict == funded) & (price > left + ROUNDING)
            if rule == PART_FUND:
                np.minimum(price, left, out=price, where=left + ROUNDING >= LEAST_PART)
        verdict[(verdict == funded) & (STOPPING_RULES.get(rule, 1) * price > left + ROUNDING)] = Verdict.NO_MONEY
        price *= verdict == funded
        left -= price
        if quotas:
            quotas.count(projects, verdict == funded, price)
    places = np.argsort(ranking, axis=1)
    return Spending(*(np.take_along_axis(by_place.T, places, axis=1) for by_place in (verdicts, paid, available)))

"""The rules that go down one ranking by votes."""

import numpy as np

GREEDY_RULES = ("greedy", "greedy-no-skip", "greedy-threshold", "greedy-top-up")
# The rules that stop at the first project that does not fit, and the share of its cost that must be left to fund it.
STOPPING_RULES = {"greedy-no-skip": 1.0, "greedy-top-up": 0.8}
# Far below a cent, and far above what subtracting cents in floating point loses.
ROUNDING = 1e-4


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
    if rule not in GREEDY_RULES:
        raise ValueError(f"{rule} is not a greedy rule; pass stand_in(rule)")
    costs = np.asarray(costs, dtype=float)
    draws = np.atleast_2d(np.asarray(votes, dtype=float))
    eligible = (draws >= least_votes(rule, threshold)) & ~np.isnan(costs)
    cheapest_first = np.argsort(costs, kind="stable")
    ranking = cheapest_first[np.argsort(-draws[:, cheapest_first], axis=1, kind="stable")]
    asked = np.where(np.take_along_axis(eligible, ranking, axis=1), costs[ranking], 0)
    left = np.full(len(draws), budget + ROUNDING)
    if rule in STOPPING_RULES:
        asked_above = asked.cumsum(axis=1) - asked
        fits = asked_above + STOPPING_RULES[rule] * asked <= left[:, None]
    else:
        fits = np.empty(asked.shape, dtype=bool)
        for place, cost in enumerate(asked.T):
            fits[:, place] = cost <= left
            left -= cost * fits[:, place]
    funded = np.empty_like(fits)
    np.put_along_axis(funded, ranking, fits, axis=1)
    return (funded & eligible).reshape(np.shape(votes))

"""The rules that go down the ranking by votes, as Pabulib's format defines them."""

import numpy as np

GREEDY_RULES = ("greedy", "greedy-no-skip", "greedy-threshold")
# Far below a cent, and far above what subtracting cents in floating point loses.
ROUNDING = 1e-4


def greedy(votes: np.ndarray, costs: np.ndarray, budget: float, rule: str, threshold: float = 0) -> np.ndarray:
    """Which projects are funded, in the shape of `votes`: (projects,) or (draws, projects).

    Ties go to the cheaper project, then to the earlier column, so columns must not come in a file's order.
    Plain `greedy` ignores `threshold`. A project with unknown votes or cost is passed over.

    >>> greedy(np.array([9, 7, 5]), np.array([60, 50, 40]), 100, "greedy").tolist()
    [True, False, True]
    """
    if rule not in GREEDY_RULES:
        raise ValueError(f"{rule} is not a greedy rule; pass stand_in(rule)")
    costs = np.asarray(costs, dtype=float)
    draws = np.atleast_2d(np.asarray(votes, dtype=float))
    eligible = (draws >= (-np.inf if rule == "greedy" else threshold)) & ~np.isnan(costs)
    cheapest_first = np.argsort(costs, kind="stable")
    ranking = cheapest_first[np.argsort(-draws[:, cheapest_first], axis=1, kind="stable")]
    asked = np.where(np.take_along_axis(eligible, ranking, axis=1), costs[ranking], 0)
    if rule == "greedy-no-skip":
        fits = asked.cumsum(axis=1) <= budget + ROUNDING
    else:
        fits = np.empty(asked.shape, dtype=bool)
        left = np.full(len(draws), budget + ROUNDING)
        for place, cost in enumerate(asked.T):
            fits[:, place] = cost <= left
            left -= cost * fits[:, place]
    funded = np.empty_like(fits)
    np.put_along_axis(funded, ranking, fits, axis=1)
    return (funded & eligible).reshape(np.shape(votes))

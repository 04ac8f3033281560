"""Who is funded, at given votes or over many possible results."""

from collections.abc import Callable, Iterator

import numpy as np

from ..campaign import Campaign, Contest
from .greedy_rules import greedy
from .outcomes import stand_in


def funded(campaign: Campaign, votes: np.ndarray, draw: Callable[[np.ndarray], np.ndarray] | None = None) -> np.ndarray:
    """1 for each project that its contest's rule funds at these votes, else 0. NaN without a budget, cost or votes.

    With `draw`, which turns a contest's votes into rows of possible results, the share of those that fund it.
    """
    chances, costs = np.full(len(votes), np.nan), campaign.projects["cost"].to_numpy()
    for rows, contest, budget in _pools(campaign):
        results = draw(votes[rows]) if draw else votes[None, rows]
        if budget is not None and not np.isnan(results).all():
            chances[rows] = greedy(results, costs[rows], budget, stand_in(contest.rule), contest.threshold).mean(0)
    return np.where(np.isnan(votes + costs), np.nan, chances)


def winners(result: Campaign) -> np.ndarray:
    """1 for each funded project: the official winners, or the rule's where the data names none."""
    official = result.projects["selected"].to_numpy()
    return np.where(np.isnan(official), funded(result, result.projects["votes"].to_numpy()), official)


def _pools(campaign: Campaign) -> Iterator[tuple[np.ndarray, Contest, float | None]]:
    districts = campaign.projects["district"].to_numpy()
    for key, rows in campaign.projects.groupby("contest").indices.items():
        contest = campaign.contests[key]
        if not contest.district_budgets:
            yield rows, contest, contest.budget
        for district, budget in contest.district_budgets:
            yield rows[districts[rows] == district], contest, budget

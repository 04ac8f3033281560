"""Where a number of votes would have stood in a finished contest."""

from dataclasses import dataclass
from functools import lru_cache
from statistics import NormalDist

import numpy as np
import pandas as pd

from ..campaign import Campaign
from ..metrics import ranking
from ..rules import funded, stand_in, winners


@dataclass(frozen=True)
class Placing:
    votes: float
    rank: int
    of: int  # The draft included.
    district_rank: int
    district_of: int  # 1 where no past project shares the district.
    funded: bool | None  # None without a budget.


def with_outcomes(result: Campaign) -> pd.DataFrame:
    """The projects, most votes first, with their `rank` in their contest, `of` how many, and `funded`."""
    rows = result.projects.assign(funded=winners(result), cycle=result.cycle).dropna(subset="votes")
    by_contest = rows.groupby("contest")["votes"]
    rows = rows.assign(rank=by_contest.rank(method="min", ascending=False), of=by_contest.transform("size"))
    return rows.iloc[ranking(rows["votes"], rows["cost"])].reset_index(drop=True)


class Standings:
    """One finished contest. A newcomer is paid from what the projects above it leave, as greedy rules have it."""

    def __init__(self, result: Campaign) -> None:
        self.result = result
        (self.contest,) = result.contests.values()
        self.projects = with_outcomes(result)
        self._votes, costs = self.projects["votes"].to_numpy(), self.projects["cost"].fillna(0).to_numpy()
        paid = funded(result.with_projects(self.projects), self._votes) == 1
        self._left = (self.contest.budget or 0) - np.concatenate([[0], np.cumsum(costs * paid)])
        if stand_in(self.contest.rule) == "greedy-no-skip":
            self._left[1:][np.cumsum(~paid) > 0] = -1

    @property
    def usual_cost(self) -> float:
        return float(np.nan_to_num(self.projects["cost"].median(), nan=1000))

    def votes_needed(self, cost: float) -> float:
        """The funding line: the votes to beat at this cost. NaN without a budget."""
        if self.contest.budget is None:
            return np.nan
        lowest_place = int((self._left >= cost).sum()) - 1
        rival = np.inf if lowest_place < 0 else np.append(self._votes, 0)[lowest_place]
        return float(max(rival, 0 if stand_in(self.contest.rule) == "greedy" else self.contest.threshold))

    def chance(self, votes: float, error: float, cost: float) -> float:
        """Of passing the line, for votes whose logarithm is uncertain by `error`."""
        return NormalDist(0, error).cdf(np.log(max(votes, 1e-9)) - np.log(np.maximum(self.votes_needed(cost), 1e-9)))

    def place(self, votes: float, cost: float, district: str) -> Placing:
        districts = self.projects["district"].tolist()
        local = self._votes[[bool(district) and district in map(str.strip, text.split(",")) for text in districts]]
        needed = self.votes_needed(cost)
        return Placing(
            votes,
            int((self._votes > votes).sum()) + 1,
            len(self._votes) + 1,
            int((local > votes).sum()) + 1,
            len(local) + 1,
            None if np.isnan(needed) else bool(votes > needed),
        )


@lru_cache(maxsize=128)
def standings_of(result: Campaign, contest: str) -> Standings:
    return Standings(result.only(contest))

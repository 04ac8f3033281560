"""Where a number of votes would have stood in a finished contest."""

from dataclasses import dataclass
from functools import lru_cache
from statistics import NormalDist, fmean, median_high

import numpy as np
import pandas as pd

from ..campaign import Campaign
from ..i18n import _
from ..rules import is_official, needs_ballots, ranked, winners
from ..rules.funding import has_pot, official_contests
from ..rules.funding_line import FundingLine
from ..text.names import each_name

_NEXT_TO_NOTHING = 1e-9  # Stands for no votes under a logarithm.


@dataclass(frozen=True)
class Placing:
    votes: float
    rank: int
    of: int  # The draft included.
    district_rank: int
    district_of: int  # 1 where no past project shares the district.
    funded: bool | None  # None without a budget.
    # For each envelope that the draft may belong to, what would have paid for it: "envelope", "pot" or "".
    sources: tuple[str, ...] = ()


def with_outcomes(result: Campaign) -> pd.DataFrame:
    """The projects, most votes first, with their `rank` in their contest, `of` how many, `funded` and `official`."""
    official = result.projects["contest"].isin(official_contests(result))
    rows = result.projects.assign(funded=winners(result), official=official, cycle=result.cycle).dropna(subset="votes")
    by_contest = rows.groupby("contest")["votes"]
    rows = rows.assign(rank=by_contest.rank(method="min", ascending=False), of=by_contest.transform("size"))
    return rows.iloc[ranked(rows, rows["votes"].to_numpy())].reset_index(drop=True)


class Standings:
    """One finished contest, and what its rule would have made of one more project.

    Where districts or categories have budgets of their own, a draft that names none is tried in each: its line is
    the middle one, its verdict that of most, and its chance the mean.
    """

    def __init__(self, result: Campaign) -> None:
        self.result = result
        self.contest = result.contest
        self.projects = with_outcomes(result)
        self.official = is_official(result, self.contest.id)
        self.by_district = bool(self.contest.district_budgets)
        self._votes = self.projects["votes"].to_numpy()
        self._has_line = not needs_ballots(self.contest.rule) and bool(self.projects["cost"].notna().any())
        self._line = FundingLine(self.contest, self.projects)
        districts = each_name(self.projects["district"])
        self._district_votes = {name: self._votes[rows] for name, rows in districts.groupby(districts).groups.items()}

    def votes_needed(self, cost: float, district: str = "", category: str = "") -> float:
        """The funding line: the votes to beat at this cost. NaN without a budget, infinite past `highest_cost`."""
        lines = self._lines(cost, district, category)
        return median_high(lines) if lines else np.nan

    def highest_cost(self, district: str = "", category: str = "") -> float:
        """The most that the rule would have paid for one project. NaN without a budget."""
        return max(map(self._line.highest_cost, self._envelopes(district, category)), default=np.nan)

    def chance(self, votes: float, error: float, cost: float, district: str = "", category: str = "") -> float:
        """Of passing the line, for votes whose logarithm is uncertain by `error`. NaN without a budget."""
        lines = np.maximum(self._lines(cost, district, category), _NEXT_TO_NOTHING)
        margins = np.log(max(votes, _NEXT_TO_NOTHING)) - np.log(lines)
        return fmean(map(NormalDist(0, error).cdf, margins)) if len(margins) else np.nan

    def place(self, votes: float, cost: float, district: str = "", category: str = "") -> Placing:
        local = self._district_votes.get(district, np.zeros(0))
        sources = tuple(self._line.source(votes, cost, name) for name in self._envelopes(district, category))
        return Placing(
            votes,
            rank=int((self._votes > votes).sum()) + 1,
            of=len(self._votes) + 1,
            district_rank=int((local > votes).sum()) + 1,
            district_of=len(local) + 1,
            funded=2 * sources.count("") < len(sources) if sources else None,
            sources=sources,
        )

    def verdict_note(self, placing: Placing) -> str:
        """What the envelopes mean for this verdict, or "" where they make no difference."""
        sources = placing.sources
        if not self.contest.envelopes or not sources:
            return ""
        if len(sources) > 1:
            if all(sources) or not any(sources):
                return ""
            counts = {"funded": len(sources) - sources.count(""), "all": len(sources)}
            if self.by_district:
                return _("It would have been funded in {funded} of the {all} districts. Choose yours.", **counts)
            return _("It would have been funded in {funded} of the {all} categories. Choose yours.", **counts)
        if sources[0] == "pot":
            return _("It would have been paid from the common pot: the money that the separate budgets left over.")
        if sources[0] == "envelope" and self.by_district:
            return _("It would have been paid from its district's budget.")
        return _("It would have been paid from its category's budget.") if sources[0] else ""

    def _lines(self, cost: float, district: str, category: str) -> list[float]:
        return [self._line.votes_needed(cost, name) for name in self._envelopes(district, category)]

    def _envelopes(self, district: str, category: str) -> list[str]:
        """Those that the draft may belong to. Empty where it has no budget to compete for."""
        if not self._has_line:
            return []
        name, envelopes = district if self.by_district else category, self.contest.envelopes
        if envelopes and not name:
            return list(envelopes)
        if name in envelopes or (has_pot(self.contest) and self.contest.total_budget is not None):
            return [name]
        return []


@lru_cache(maxsize=128)
def standings_of(result: Campaign, contest: str) -> Standings:
    return Standings(result.only(contest))

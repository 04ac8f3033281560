"""What is worked out once for an intake: duplicates, precedents and costs. No decision on it changes them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..campaign import History
from ..forecast.cost_estimate import CostEstimator
from ..jobs import Progress
from ..screening.past_ideas import PastIdeas
from ..text.duplicates import DuplicateGroup, find_duplicates
from ..text.words import fold
from ..workspace.identity import digest
from .ideas import Intake, as_campaign
from .past import past_table


@dataclass(frozen=True, eq=False)
class Findings:
    ideas: pd.DataFrame
    groups: list[DuplicateGroup]
    past: PastIdeas
    precedents: pd.DataFrame  # Funded and rejected ideas of earlier cycles. `idea` is the row that each is like.
    costs: pd.DataFrame  # `cost`, `low` and `high` for each idea, or NaN where no idea or project has a cost.

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each idea. Groups are numbered from 1, and an idea that stands alone has NaN."""
        groups = np.full(len(self.ideas), np.nan)
        for number, group in enumerate(self.groups, 1):
            groups[list(group.rows)] = number
        costs = self.costs.set_axis(["estimated_cost", "estimate_low", "estimate_high"], axis=1)
        table = costs.map(_rounded).assign(duplicate_group=groups)
        for outcome in ("funded", "rejected"):
            nearest = self.precedents[self.precedents["outcome"] == outcome].drop_duplicates("idea").set_index("idea")
            named = nearest["title"] + " (" + nearest["cycle"].astype("str") + ")"
            table[f"{outcome}_before"] = named.str.removesuffix(" (0)").reindex(table.index, fill_value="")
        return table.assign(reason_then=nearest["reason"].reindex(table.index, fill_value=""))

    @cached_property
    def versions(self) -> list[str]:
        """What each idea's review is kept under. It changes with the idea's text."""
        return [digest(*texts) for texts in self.ideas[["id", "title", "description"]].to_numpy().tolist()]

    @cached_property
    def search_texts(self) -> pd.Series:
        texts = self.ideas["project_id"] + " " + self.ideas["title"] + " " + self.ideas["description"]
        return pd.Series([fold(text) for text in texts.tolist()], dtype="str")


def examine(
    ideas: pd.DataFrame, history: History, earlier: Sequence[pd.DataFrame], progress: Progress | None = None
) -> Findings:
    """`history` and `earlier`, which are tables of ideas with their `cycle`, must both precede these ideas."""
    groups = find_duplicates(ideas, progress)
    past = PastIdeas(past_table(history, earlier), progress)
    return Findings(ideas, groups, past, past.precedents(ideas), _costs(ideas, history, earlier))


def examine_intake(
    intake: Intake, history: History, intakes: Sequence[Intake], progress: Progress | None = None
) -> Findings:
    """Of the city's campaigns and intakes, only those of earlier cycles are used."""
    earlier = [one.ideas.assign(cycle=one.cycle) for one in intakes if one.cycle < intake.cycle]
    return examine(intake.exported, [past for past in history if past.cycle < intake.cycle], earlier, progress)


def _costs(ideas: pd.DataFrame, history: History, earlier: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """From the ballots' official costs, or else from earlier ideas', or else from those that these ideas state."""
    campaign = as_campaign(ideas, 0)
    estimator = _estimator(history)
    if not estimator.available and earlier:
        cycles = pd.concat(earlier).drop_duplicates(["cycle", "id"]).groupby("cycle")
        estimator = _estimator([as_campaign(rows, int(cycle)) for cycle, rows in cycles])
    if not estimator.available:
        estimator = _estimator([campaign])
    return estimator.estimate(campaign)


def _estimator(priced: History) -> CostEstimator:
    """On titles alone. Embedding descriptions takes many times as long, and did not improve Brno's estimates."""
    return CostEstimator([past.with_projects(past.projects.assign(description="")) for past in priced])


def _rounded(amount: float) -> float:
    """To two digits, since more would look like a quotation."""
    return float(f"{amount:.2g}")

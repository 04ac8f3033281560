"""What a project is likely to cost, from its text: a Gaussian process on the log costs of the city's past projects."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import linalg, special

from ..campaign import Campaign, History
from ..jobs import on_all_cores
from .learned.features import Features, Titles, features_of, has_descriptions, joined, newest, titles_of
from .learned.kernel import Normaliser, blocks, cosines, text_likeness
from .learned.list_numbers import Sizes
from .learned.prior import Prior, prior_for
from .scale import contest_numbers

MOST_PROJECTS = 2000
PRECEDENTS = 5
# The first guess at a log cost, which the process corrects: these shares of the contest's log budget and of the size
# that the title has in other cities.
_BUDGET_SHARE, _PRIOR_SHARE = 0.6, 0.7
# The kernel's weights are variances of log cost. They are rounded means of the likeliest ones on validation cycles.
WEIGHTS = {
    "city": 1.0,
    "contest": 0.15,
    "budget": 0.06,
    "prior": 0.08,
    "concepts": 0.05,
    "meaning": 0.12,
    "spelling": 0.22,
    "resubmission": 0.2,
    "spelling_in_contest": 0.08,
    "opening": 0.1,
    "category": 0.025,
    "contest_in_cycle": 0.04,
    "noise": 0.12,
}
_FARTHEST_FROM_MEDIAN = 4.0  # In log cost. Some files give a token cost of 1.
_USUAL_ERRORS = special.ndtri((np.arange(20) + 0.5) / 20)  # Joined to a city's own, which may be few.
# Errors are measured within the history, and the next cycle differs more.
NEXT_CYCLE_WIDENING = 1.1
_DEVIATIONS_IN_80 = 2.56


@dataclass(frozen=True, eq=False)
class CostEstimate:
    """One project's likely cost, with an 80% range."""

    cost: float
    low: float
    high: float
    precedents: pd.DataFrame  # The most similar past projects, nearest first, with their `cycle`.


class CostEstimator:
    """`CostEstimator(history).estimate(campaign)`. It reads no votes, and none of the campaign's own costs."""

    def __init__(self, history: History, prior: Prior | None = None) -> None:
        priced = [past.with_projects(rows).shuffled() for past in history if len(rows := _priced(past))]
        self.available = bool(priced)  # Whether any past project has a cost.
        if priced:
            self._prior = prior or prior_for(priced)
            self._fit(newest(priced, MOST_PROJECTS))

    def estimate(self, campaign: Campaign) -> pd.DataFrame:
        """`cost`, `low` and `high` for each project, in the campaign's order. NaN if no past project has a cost."""
        logs = np.full((len(campaign.projects), 3), np.nan)
        if self.available:
            rows = np.arange(len(campaign.projects))
            logs = self._quantiles(campaign, rows, self._comparable(campaign, titles_of(campaign), rows, False))
        return pd.DataFrame(np.exp(logs), columns=["low", "cost", "high"])[["cost", "low", "high"]]

    def of_draft(self, draft: Campaign) -> CostEstimate | None:
        """For a campaign of one draft, whose text is not stored. None if no past project has a cost."""
        if not self.available:
            return None
        row = np.array([0])
        new = self._comparable(draft, titles_of(draft, private=True), row, private=True)
        low, cost, high = np.exp(self._quantiles(draft, row, new)[0]).tolist()
        meaning, spelling = text_likeness(self._known, new)
        # On a tie, the newer project comes first.
        nearest = np.argsort((meaning + spelling)[:, 0], kind="stable")[::-1][:PRECEDENTS]
        return CostEstimate(cost, low, high, self._projects.iloc[nearest].reset_index(drop=True))

    def sizes(self, campaign: Campaign, titles: Titles, *, private: bool = False) -> Sizes:
        """The campaign's own costs, and an estimate for each missing one."""
        logs = np.log(np.maximum(campaign.projects["cost"].to_numpy(), 1))
        errors, rows = np.zeros(len(logs)), np.flatnonzero(np.isnan(logs))
        low, logs[rows], high = self._quantiles(campaign, rows, self._comparable(campaign, titles, rows, private)).T
        errors[rows] = (high - low) / _DEVIATIONS_IN_80
        return Sizes(logs, errors)

    def _fit(self, chosen: list[tuple[Campaign, np.ndarray]]) -> None:
        campaigns = [past for past, _rows in chosen]
        self._projects = pd.concat([past.projects.iloc[rows].assign(cycle=past.cycle) for past, rows in chosen])
        self._highest = float(np.log(max(self._projects["cost"].max(), 1)))
        self._descriptions = has_descriptions(campaigns)
        budgets = pd.Series(np.concatenate([_log_budgets(past)[rows] for past, rows in chosen]))
        self._usual_log_budget = budgets.mean()  # NaN where no past contest has a budget.
        raw = joined([self._features(past, titles_of(past), rows, at, False) for at, (past, rows) in enumerate(chosen)])
        self._normalised = Normaliser(raw)
        self._known = self._normalised(raw)

        residual = np.concatenate([_clipped_log_costs(past)[rows] for past, rows in chosen]) - _first_guess(self._known)
        self._level = residual.mean()
        covariance = np.hstack(on_all_cores(self._likeness, blocks(self._known)))
        self._own_variance = float(np.diag(covariance).mean()) + WEIGHTS["contest_in_cycle"] + WEIGHTS["noise"]
        contests = np.concatenate(
            [contest_numbers(past.projects)[rows] * len(chosen) + at for at, (past, rows) in enumerate(chosen)]
        )
        covariance[contests[:, None] == contests] += WEIGHTS["contest_in_cycle"]
        covariance[np.diag_indices(len(contests))] += WEIGHTS["noise"]
        self._inverse = linalg.inv(covariance, overwrite_a=True, check_finite=False, assume_a="pos")
        self._coefficients = self._inverse @ (residual - self._level)
        # Each past project's error when it is left out of the fit, in standard deviations (Rasmussen and Williams,
        # Gaussian Processes for Machine Learning, section 5.4.2). Their quantiles give the range.
        left_out = self._coefficients / np.sqrt(np.diag(self._inverse))
        low, middle, high = np.quantile(np.concatenate([left_out, _USUAL_ERRORS]), [0.1, 0.5, 0.9])
        self._error_quantiles = middle + NEXT_CYCLE_WIDENING * (np.array([low, middle, high]) - middle)

    def _features(self, campaign: Campaign, titles: Titles, rows: np.ndarray, cycle: int, private: bool) -> Features:
        budgets = np.nan_to_num(_log_budgets(campaign) - self._usual_log_budget)
        numbers = np.column_stack([budgets, self._prior.title_size.of(titles), titles.concepts])
        return features_of(
            campaign, titles, numbers, cycle, rows=rows, descriptions=self._descriptions, private=private
        )

    def _comparable(self, campaign: Campaign, titles: Titles, rows: np.ndarray, private: bool) -> Features:
        return self._normalised(self._features(campaign, titles, rows, self._known.cycle[-1] + 1, private))

    def _likeness(self, new: Features) -> np.ndarray:
        known = self._known
        meaning, spelling = text_likeness(known, new)
        same_contest = (known.contest[:, None] == new.contest).astype(np.float32)
        concepts = [WEIGHTS["concepts"]] * (known.numbers.shape[1] - 2)
        number_weights = np.array([WEIGHTS["budget"], WEIGHTS["prior"], *concepts], np.float32)
        return (
            WEIGHTS["city"]
            + known.numbers @ (new.numbers * number_weights).T
            + WEIGHTS["meaning"] * meaning
            + spelling * (WEIGHTS["spelling"] + WEIGHTS["resubmission"] * spelling)
            + same_contest * (WEIGHTS["contest"] + WEIGHTS["spelling_in_contest"] * spelling)
            + WEIGHTS["opening"] * cosines(known.opening, new.opening)
            + WEIGHTS["category"] * cosines(known.categories, new.categories)
        )

    def _quantiles(self, campaign: Campaign, rows: np.ndarray, new: Features) -> np.ndarray:
        """For these rows, the 10%, 50% and 90% quantiles of log cost."""

        def of_block(block: Features) -> np.ndarray:
            likeness = self._likeness(block)
            mean = self._level + _first_guess(block) + self._coefficients @ likeness
            variance = self._own_variance - (likeness * (self._inverse @ likeness)).sum(axis=0)
            return mean[:, None] + np.sqrt(np.maximum(variance, WEIGHTS["noise"]))[:, None] * self._error_quantiles

        logs = np.concatenate(on_all_cores(of_block, blocks(new)))
        # No project costs more than its contest's budget.
        return np.fmin(logs, _log_budgets(campaign)[rows, None])


def with_estimated_costs(campaign: Campaign, history: History) -> Campaign:
    """The campaign with its missing costs estimated: from the history's costs, or if it has none from its own."""
    costs = campaign.projects["cost"]
    if costs.notna().all():
        return campaign
    estimator = CostEstimator(history)
    if not estimator.available:
        estimator = CostEstimator([campaign])
    return campaign.with_projects(campaign.projects.assign(cost=costs.fillna(estimator.estimate(campaign)["cost"])))


def _priced(campaign: Campaign) -> pd.DataFrame:
    return campaign.projects[campaign.projects["cost"] > 0]


def _clipped_log_costs(campaign: Campaign) -> np.ndarray:
    logs = np.log(campaign.projects["cost"])
    median = logs.groupby(campaign.projects["contest"]).transform("median")
    return logs.clip(median - _FARTHEST_FROM_MEDIAN, median + _FARTHEST_FROM_MEDIAN).to_numpy()


def _log_budgets(campaign: Campaign) -> np.ndarray:
    """For each project, the log of its contest's budget, or NaN."""
    budgets = {key: contest.budget or np.nan for key, contest in campaign.contests.items()}
    return np.log([budgets[key] for key in campaign.projects["contest"].tolist()])


def _first_guess(features: Features) -> np.ndarray:
    return _BUDGET_SHARE * features.numbers[:, 0] + _PRIOR_SHARE * features.numbers[:, 1]

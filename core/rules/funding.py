"""Who is funded, at given votes or over many possible results. Every answer comes from `allocate`."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from ..campaign import Campaign, Contest
from .greedy_rules import PART_FUND, Spending, needs_ballots, spend, stand_in
from .quotas import Quotas, in_category, own_districts

ESTIMATED_RULES = ("equalshares/add1", "equalshares/add1-comparison")
Draw = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Stage:
    """One sum of money, spent on the projects at `positions`."""

    source: str  # "envelope", "guarantee", "reserve" or "pot". Without envelopes, the whole budget is the pot.
    name: str  # Of the envelope or the reserve.
    positions: np.ndarray
    spending: Spending


@dataclass(frozen=True)
class Allocation:
    """`funded` and `paid` are by draw and project."""

    funded: np.ndarray
    paid: np.ndarray
    stages: list[Stage] = field(default_factory=list)

    def add(self, stage: Stage) -> None:
        self.stages.append(stage)
        self.funded[:, stage.positions] |= stage.spending.funded
        self.paid[:, stage.positions] += stage.spending.paid

    def funded_by(self, source: str) -> np.ndarray:
        funded = np.zeros_like(self.funded)
        for stage in self.stages:
            if stage.source == source:
                funded[:, stage.positions] |= stage.spending.funded
        return funded


def has_pot(contest: Contest) -> bool:
    return contest.common_pot or not contest.envelopes


def tie_order(projects: pd.DataFrame) -> np.ndarray:
    """Positions in the order that breaks a tie: the cheaper project, then the lower id (9 before 10)."""
    ids = np.array(projects["project_id"].tolist(), dtype=str)
    return np.lexsort((ids, np.char.str_len(ids), projects["cost"].to_numpy()))


def ranked(projects: pd.DataFrame, votes: np.ndarray) -> np.ndarray:
    """Positions from most votes to fewest, with ties broken as the rules break them. Unknown votes come last."""
    order = tie_order(projects)
    return order[np.argsort(-votes[order], kind="stable")]


def envelope_rule(contest: Contest) -> str:
    """Where a common pot follows, the envelopes pay for whole projects, and only the pot for a part of one."""
    rule = stand_in(contest.rule)
    return "greedy-no-skip" if rule == PART_FUND and contest.common_pot else rule


def allocate(contest: Contest, projects: pd.DataFrame, votes: np.ndarray) -> Allocation:
    """Spend the envelopes, then on each district's guaranteed winners, then the reserves, then the pot.

    `votes` has a row for each draw.
    """
    rule, order, costs = stand_in(contest.rule), tie_order(projects), projects["cost"].to_numpy()
    order = order[has_budget(contest, projects)[order]]
    budget = np.inf if contest.total_budget is None else contest.total_budget
    quotas = Quotas.of(contest, projects, len(votes)) if contest.has_quotas else None
    done = Allocation(np.zeros(votes.shape, dtype=bool), np.zeros(votes.shape))

    def run(
        source: str, name: str, own: np.ndarray, money: float | np.ndarray, rule: str, limits: Quotas | None
    ) -> None:
        unfunded = np.where(done.funded[:, own], np.nan, votes[:, own])
        spending = spend(unfunded, costs[own], money, rule, contest.threshold, limits.among(own) if limits else None)
        done.add(Stage(source, name, own, spending))

    def left() -> np.ndarray:
        return budget - done.paid.sum(axis=1)

    if envelopes := contest.envelopes:
        for name, rows in projects.iloc[order].groupby(contest.envelope_column).indices.items():
            if name in envelopes:
                run("envelope", name, order[rows], envelopes[name], envelope_rule(contest), quotas)
    # These two stages are no one's last chance, so they skip what does not fit and pay only for whole projects.
    skipping = "greedy" if rule == "greedy" else "greedy-threshold"
    if quotas and contest.least_per_district:
        local = order[own_districts(projects).to_numpy()[order] != ""]
        guaranteed = replace(quotas, most_winners=min(contest.least_per_district, quotas.most_winners))
        run("guarantee", "", local, left(), skipping, guaranteed)
    for name, amount in contest.category_reserves:
        own = order[in_category(projects, name)[order]]
        run("reserve", name, own, np.minimum(amount - done.paid[:, own].sum(axis=1), left()), skipping, quotas)
    if has_pot(contest):
        run("pot", "", order, left(), rule, quotas)
    return done


def has_budget(contest: Contest, projects: pd.DataFrame) -> np.ndarray:
    """For each project, whether there is an envelope or a pot that it competes for."""
    if has_pot(contest):
        competing = np.full(len(projects), contest.picks_winners)
    else:
        competing = projects[contest.envelope_column].isin(contest.envelopes).to_numpy()
    return competing & (own_districts(projects) != "").to_numpy() if contest.top_per_district else competing


def has_chances(contest: Contest) -> bool:
    """Whether vote totals say enough. Equal Shares can be estimated where it spends the budget: docs/rules.md."""
    if needs_ballots(contest.rule):
        return contest.rule in ESTIMATED_RULES and not (contest.envelopes or contest.has_quotas)
    return True


def funded(campaign: Campaign, votes: np.ndarray, draw: Draw | None = None) -> np.ndarray:
    """1 for each project that its contest's rule funds at these votes, in whole or in part, else 0.

    NaN without a budget, cost or votes, or `has_chances`.
    With `draw`, which turns a contest's votes into rows of possible results, the share of those that fund it.
    Projects with unknown votes then still compete for the money.
    """
    return funding(campaign, votes, draw)[0]


def funding(campaign: Campaign, votes: np.ndarray, draw: Draw | None = None) -> tuple[np.ndarray, np.ndarray]:
    """`funded`, and the mean amount that each project is paid."""
    means = np.full((2, len(votes)), np.nan)
    for key, rows in campaign.rows_by_contest.items():
        contest, projects = campaign.contests[str(key)], campaign.projects.iloc[rows]
        if (competing := has_budget(contest, projects)).any() and has_chances(contest):
            results = _with_gaps_filled(draw(votes[rows])) if draw else votes[None, rows]
            if contest.rule in ESTIMATED_RULES:
                # Supporters pay from equal shares, so what a project costs each of them decides most.
                results = results / np.maximum(projects["cost"].to_numpy(), 1)
            if not np.isnan(results).all():
                done = allocate(contest, projects, results)
                means[:, rows] = np.where(competing, [done.funded.mean(axis=0), done.paid.mean(axis=0)], np.nan)
    chances, paid = np.where(np.isnan(votes + campaign.projects["cost"].to_numpy()), np.nan, means)
    return chances, paid


def _with_gaps_filled(results: np.ndarray) -> np.ndarray:
    """In each draw, a project with unknown votes takes those of another project, picked at random."""
    unknown = np.isnan(results).all(axis=0)
    if unknown.all() or not unknown.any():
        return results
    others = np.random.default_rng(0).choice(np.flatnonzero(~unknown), results.shape)
    return np.where(unknown, np.take_along_axis(results, others, axis=1), results)


def official_contests(result: Campaign) -> set[str]:
    return set(result.projects.loc[result.projects["selected"].notna(), "contest"])


def is_official(result: Campaign, contest_id: str) -> bool:
    """Whether the data names the contest's winners. If not, `winners` works them out from the votes."""
    return contest_id in official_contests(result)


def winners(result: Campaign) -> np.ndarray:
    """1 for each funded project: the official winners, or the rule's in a contest whose data names none."""
    rows = result.projects
    official = rows["contest"].isin(official_contests(result)).to_numpy()
    by_ballots = rows["contest"].isin([key for key, one in result.contests.items() if needs_ballots(one.rule)])
    worked_out = funded(result, np.where(official | by_ballots, np.nan, rows["votes"]))
    return np.where(official, rows["selected"].fillna(0), worked_out)

"""Who is funded, at given votes or over many possible results. Every answer comes from `allocate`."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..campaign import Campaign, Contest
from .greedy_rules import greedy, stand_in


@dataclass(frozen=True)
class Allocation:
    """Booleans by draw and project."""

    from_envelope: np.ndarray
    from_pot: np.ndarray  # Without envelopes, the whole budget is the pot.

    @property
    def funded(self) -> np.ndarray:
        return self.from_envelope | self.from_pot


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


def allocate(contest: Contest, projects: pd.DataFrame, votes: np.ndarray) -> Allocation:
    """Spend each envelope on its own projects, then the pot on the rest. `votes` has a row for each draw."""
    rule, order = stand_in(contest.rule), tie_order(projects)
    costs, names = projects["cost"].to_numpy(), projects[contest.envelope_column].to_numpy()
    from_envelope, from_pot = np.zeros((2, *votes.shape), dtype=bool)
    for name, amount in contest.envelopes.items():
        own = order[names[order] == name]
        from_envelope[:, own] = greedy(votes[:, own], costs[own], amount, rule, contest.threshold)
    if has_pot(contest) and contest.total_budget is not None:
        pot = contest.total_budget - from_envelope @ np.nan_to_num(costs)
        rest = np.where(from_envelope, np.nan, votes)
        from_pot[:, order] = greedy(rest[:, order], costs[order], pot, rule, contest.threshold)
    return Allocation(from_envelope, from_pot)


def has_budget(contest: Contest, projects: pd.DataFrame) -> np.ndarray:
    """For each project, whether there is an envelope or a pot that it competes for."""
    if has_pot(contest):
        return np.full(len(projects), contest.total_budget is not None)
    return projects[contest.envelope_column].isin(contest.envelopes).to_numpy()


def funded(campaign: Campaign, votes: np.ndarray, draw: Callable[[np.ndarray], np.ndarray] | None = None) -> np.ndarray:
    """1 for each project that its contest's rule funds at these votes, else 0. NaN without a budget, cost or votes.

    With `draw`, which turns a contest's votes into rows of possible results, the share of those that fund it.
    Projects with unknown votes then still compete for the money.
    """
    chances = np.full(len(votes), np.nan)
    for key, rows in campaign.projects.groupby("contest").indices.items():
        contest, projects = campaign.contests[key], campaign.projects.iloc[rows]
        if (competing := has_budget(contest, projects)).any():
            results = _with_gaps_filled(draw(votes[rows])) if draw else votes[None, rows]
            if not np.isnan(results).all():
                chances[rows] = np.where(competing, allocate(contest, projects, results).funded.mean(axis=0), np.nan)
    return np.where(np.isnan(votes + campaign.projects["cost"].to_numpy()), np.nan, chances)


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
    worked_out = funded(result, np.where(official, np.nan, rows["votes"]))
    return np.where(official, rows["selected"].fillna(0), worked_out)

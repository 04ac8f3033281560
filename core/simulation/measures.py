"""The paper's measures of a run: against the humans, and among its own voters."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..campaign import Campaign
from ..errors import UserError
from ..metrics import tau_b
from ..rules import outcome, stand_in
from .run import Run, Vote, score_matrix
from .setup import Setup

EQUAL_SHARES = "equalshares/add1"
RAISES_PER_SHARE = 16
_BLOCK = 500


@dataclass(frozen=True)
class Summary:
    """None where a measure cannot be had, as when the real result is unknown."""

    voters: int
    failed: int
    invalid: int
    faults: dict[str, int]
    kendall_tau: float | None
    jaccard_similarity: float | None
    diversity: float | None
    human_diversity: float | None


def summarise(run: Run) -> Summary:
    """A run's agreement with the real result, its overlap with real ballots, its diversity and its faults.

    Args:
        run: What `simulate` returned.
    """
    projects = len(run.paper.projects)
    return Summary(
        voters=len(run.votes),
        failed=sum(bool(vote.error) for vote in run.votes),
        invalid=sum(bool(vote.faults) for vote in run.votes),
        faults=dict(Counter(fault for vote in run.votes for fault in vote.faults)),
        kendall_tau=agreement(run.totals, human_totals(run)),
        jaccard_similarity=_mean(same_person_jaccard(run)),
        diversity=_mean(distances(marks(run.counted, projects))),
        human_diversity=_mean(distances(marks(run.humans.votes, projects))) if run.humans else None,
    )


def human_totals(run: Run) -> np.ndarray:
    """NaN where unknown."""
    return np.array(run.humans.totals if run.humans else [None] * len(run.paper.projects), float)


def agreement(totals: np.ndarray, others: np.ndarray) -> float | None:
    """Kendall's τ-b, as in the paper, over the projects that both have."""
    known = np.isfinite(totals + others)
    value = tau_b(totals[known], others[known])
    return None if np.isnan(value) else value


def marks(votes: Sequence[Vote], projects: int) -> np.ndarray:
    """Voters by projects: 1 for whatever is on the ballot, with any points or rank."""
    return score_matrix(votes, projects, Setup(method="approval")).astype(np.float32)


def same_person_jaccard(run: Run) -> np.ndarray:
    """For each voter who stands for a real person, how much their two ballots overlap."""
    if not run.humans or not run.humans.votes or run.setup.persona_source != "survey":
        return np.zeros(0)
    projects, votes = len(run.paper.projects), [vote for vote in run.votes if not vote.error]
    ours = marks(votes, projects)
    theirs = marks(run.humans.votes, projects)[[vote.voter % len(run.humans.votes) for vote in votes]]
    return (ours * theirs).sum(axis=1) / np.maximum(ours, theirs).sum(axis=1)


def distances(ballots: np.ndarray) -> np.ndarray:
    """Each voter's mean Jaccard distance to the others. Their mean is the electorate's diversity."""
    if len(ballots) < 2:
        return np.zeros(0)
    # Equal ballots are compared once, and a block at a time, since 10,000 voters make 100 million pairs.
    packed = np.ascontiguousarray(np.packbits(ballots > 0, axis=1))
    keys = packed.view(f"V{packed.shape[1]}").ravel()
    first, kind, copies = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)[1:]
    kinds, weights = ballots[first], copies.astype(np.float32)
    sizes, alike = kinds.sum(axis=1), np.zeros(len(kinds))
    for start in range(0, len(kinds), _BLOCK):
        block = slice(start, start + _BLOCK)
        shared = kinds[block] @ kinds.T
        shared /= sizes[block, None] + sizes - shared
        alike[block] = shared @ weights
    return 1 - (alike[kind] - 1) / (len(ballots) - 1)


def winners(run: Run) -> dict[str, list[str]]:
    """The funded ids under the contest's own rule and under Equal Shares. Empty without a budget, costs or ballots."""
    if not run.counted:
        return {}
    # A minimum of votes is set for the real turnout, so it shrinks with the electorate. Without that, it is dropped.
    real = np.nansum(human_totals(run))
    threshold = run.paper.contest.threshold * run.totals.sum() / real if real else 0
    return _funded(run, run.totals, run.counted, threshold)


def human_winners(run: Run) -> dict[str, list[str]]:
    """The same for the real votes. Equal Shares needs their ballots."""
    return _funded(run, human_totals(run), run.humans.votes, run.paper.contest.threshold) if run.humans else {}


def _funded(run: Run, totals: np.ndarray, votes: Sequence[Vote], threshold: float) -> dict[str, list[str]]:
    contest = replace(run.paper.contest, rule=stand_in(run.paper.contest.rule), threshold=threshold)
    result = run.paper.with_projects(run.paper.projects.assign(votes=totals)).with_contests([contest])
    try:
        funded = {contest.rule: outcome(result, contest.id)}
        if votes:
            funded[EQUAL_SHARES] = outcome(
                _in_larger_units(result, len(votes)), contest.id, EQUAL_SHARES, run.ballots(votes)
            )
    except UserError:
        return {}
    return funded


def _in_larger_units(result: Campaign, voters: int) -> Campaign:
    """A few voters with a city's budget would need thousands of add1's raises of one unit."""
    budget = result.contest.total_budget or 0
    unit = 2 ** int(np.log2(max(budget / voters / RAISES_PER_SHARE, 1)))
    projects = result.projects.assign(cost=result.projects["cost"] / unit)
    return result.with_projects(projects).with_contests([result.contest.with_budget(budget / unit)])


def as_humans(run: Run) -> Run | None:
    """The real voters as a run of their own, where their ballots are known, so that every measure applies to them."""
    if not run.humans or not run.humans.votes:
        return None
    known = run.setup.persona_source == "survey" and len(run.personas) >= len(run.humans.votes)
    setup = replace(run.setup, k=Setup.k, order="original", count=len(run.humans.votes))
    return Run(run.paper, setup, run.personas if known else [], run.humans.votes, run.humans)


def _mean(values: np.ndarray) -> float | None:
    return float(values.mean(dtype=float)) if len(values) else None

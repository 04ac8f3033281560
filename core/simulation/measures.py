"""The paper's measures of a run: against the humans, and among its own voters."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..errors import UserError
from ..i18n import N_
from ..metrics import tau_b
from ..rules import needs_ballots, outcome
from .run import Run, Vote, score_matrix
from .setup import Setup

RULES = {"greedy": N_("Greedy"), "equalshares/add1": N_("Equal Shares")}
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
    projects = len(run.election.projects)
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
    return np.array(run.humans.totals if run.humans else [None] * len(run.election.projects), float)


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
    projects, votes = len(run.election.projects), [vote for vote in run.votes if not vote.error]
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
    """The funded ids under each rule. Empty where there is no budget, no cost or no ballot."""
    if not run.counted:
        return {}
    return _funded(run, run.totals, run.counted)


def human_winners(run: Run) -> dict[str, list[str]]:
    """The same for the real votes. Equal Shares needs their ballots."""
    return _funded(run, human_totals(run), run.humans.votes) if run.humans else {}


def _funded(run: Run, totals: np.ndarray, votes: Sequence[Vote]) -> dict[str, list[str]]:
    # A few voters with a city's budget would need thousands of add1's raises, so money is counted in larger units.
    budget, ballots = run.election.budget, run.ballots(votes)
    unit = 2 ** int(np.log2(max(budget / len(votes) / RAISES_PER_SHARE, 1))) if budget and votes else 1
    campaign = replace(run.election, budget=budget and budget / unit).campaign()
    backed = np.where(totals > 0, totals, np.nan)  # What nobody chose is not funded, whatever is left.
    campaign = campaign.with_projects(campaign.projects.assign(votes=backed, cost=campaign.projects["cost"] / unit))
    rules = [rule for rule in RULES if ballots or not needs_ballots(rule)]
    try:
        return {rule: outcome(campaign, run.election.contest, rule, ballots) for rule in rules}
    except UserError:
        return {}


def as_humans(run: Run) -> Run | None:
    """The real voters as a run of their own, where their ballots are known, so that every measure applies to them."""
    if not run.humans or not run.humans.votes:
        return None
    known = run.setup.persona_source == "survey" and len(run.personas) >= len(run.humans.votes)
    setup = replace(run.setup, k=Setup.k, order="original", count=len(run.humans.votes))
    return Run(run.election, setup, run.personas if known else [], run.humans.votes, run.humans)


def _mean(values: np.ndarray) -> float | None:
    return float(values.mean(dtype=float)) if len(values) else None

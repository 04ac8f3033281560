"""Telling an effect from the luck of which voters were drawn.

An experiment claims an effect that is not there at most 5% of the time. Most make two tests, which share that risk.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from .measures import agreement, distances, marks
from .run import Run

DRAWS = 400
TAU_DRAWS = 100
RISK = 0.05
_ERRORS = 2.24  # How many standard errors chance passes, either way, with half that risk.


@dataclass(frozen=True)
class Shift:
    """The share of the votes that would have to move to turn one result into the other."""

    moved: float
    by_chance: float  # What chance stays under.
    usual_chance: float

    @property
    def real(self) -> bool:
        return self.moved > self.by_chance

    @property
    def excess(self) -> float:
        return max(self.moved - self.usual_chance, 0)


def shift(first: Run, second: Run) -> Shift:
    """A permutation test: if the setting made no difference, either of a voter's two ballots could be in either run."""
    ours, theirs = _by_voter(first), _by_voter(second)
    signs = np.random.default_rng(0).choice([-1.0, 1.0], (DRAWS, len(ours)))
    swapped = signs @ (ours - theirs) / 2
    middle = (ours + theirs).sum(axis=0) / 2
    chance = _moved(middle + swapped, middle - swapped)
    moved = float(_moved(ours.sum(axis=0), theirs.sum(axis=0)))
    return Shift(moved, float(np.quantile(chance, 1 - RISK / 2)) + 1e-9, float(chance.mean()))


def mean_agreement(runs: Sequence[Run]) -> tuple[float, float]:
    """The mean τ between these runs' results, and the least that chance would give. NaN if a result has no order.

    A permutation test: if the setting made no difference, each of a voter's ballots could be in any of the runs.
    """
    ballots = [_by_voter(run) / run.totals.sum() for run in runs]
    places = np.tile(np.arange(len(runs)), (TAU_DRAWS, len(ballots[0]), 1))
    dealt = np.random.default_rng(0).permuted(places, axis=2)
    totals = np.zeros((len(runs), TAU_DRAWS, ballots[0].shape[1]))
    for place, run in product(range(len(runs)), repeat=2):
        totals[place] += (dealt[:, :, place] == run) @ ballots[run]
    chance = np.mean([taus(one, other) for one, other in combinations(totals, 2)], axis=0)
    found = np.mean([taus(one.totals[None], other.totals) for one, other in combinations(runs, 2)])
    return float(found), float(np.quantile(chance, RISK, method="lower"))


def resampled_totals(run: Run, seed: int) -> np.ndarray:
    voters = len(run.scores)
    return np.random.default_rng(seed).multinomial(voters, np.full(voters, 1 / voters), TAU_DRAWS) @ run.scores


def taus(totals: np.ndarray, others: np.ndarray) -> np.ndarray:
    """τ for each row of `totals`, against the same row of `others` or its only one. NaN where either has no order."""
    pairs = zip(totals, np.broadcast_to(others, totals.shape), strict=True)
    return np.array([agreement(ours, theirs) for ours, theirs in pairs], dtype=float)


def agrees_better(run: Run, other: Run, humans: np.ndarray) -> bool:
    """Whether the run is closer to the humans than the other, beyond chance."""
    gains = taus(resampled_totals(run, 1), humans) - taus(resampled_totals(other, 2), humans)
    return bool(gains.mean() > _ERRORS * gains.std() + 1e-6)


def diversity(run: Run) -> tuple[float, float]:
    """With its standard error, which for a mean over pairs is twice that of the voters' own means."""
    apart = distances(marks(run.counted, len(run.paper.projects)))
    return float(apart.mean()), float(2 * apart.std() / np.sqrt(len(apart)))


def diversity_differs(run: Run, other: Run) -> bool:
    (ours, our_error), (theirs, their_error) = diversity(run), diversity(other)
    return bool(abs(ours - theirs) > _ERRORS * np.hypot(our_error, their_error) + 1e-6)


def _by_voter(run: Run) -> np.ndarray:
    scores = np.zeros((run.setup.count, run.scores.shape[1]))
    scores[[vote.voter for vote in run.counted]] = run.scores
    return scores


def _moved(totals: np.ndarray, others: np.ndarray) -> np.ndarray:
    shares = [side / np.maximum(side.sum(axis=-1, keepdims=True), 1e-9) for side in (totals, others)]
    return np.abs(shares[0] - shares[1]).sum(axis=-1) / 2

"""How close a forecast came. Arrays hold one value for each project of one contest."""

import numpy as np
from numpy.typing import ArrayLike

TOP_SHARE = 0.3


def _pair_signs(values: ArrayLike) -> np.ndarray:
    column = np.asarray(values, float)[:, None]
    return (column > column.T).astype(np.float32) - (column < column.T)


def tau_b(predicted: ArrayLike, real: ArrayLike) -> float:
    """Kendall's τ-b, as in the papers' tables. It rewards ties in the forecast. NaN where either is constant."""
    ours, theirs = _pair_signs(predicted), _pair_signs(real)
    untied = float(np.count_nonzero(ours)) * np.count_nonzero(theirs)
    return float((ours * theirs).sum(dtype=float) / np.sqrt(untied)) if untied else np.nan


def tau(predicted: ArrayLike, real: ArrayLike) -> float:
    """The tie-proof τ: what τ-b is expected to be when the forecast's ties are broken at random."""
    return float(resampled_tau(predicted, real, np.ones((1, np.size(real))))[0])


def resampled_tau(predicted: ArrayLike, real: ArrayLike, counts: np.ndarray) -> np.ndarray:
    """The tie-proof τ for each row of `counts`, which says how often a bootstrap sample drew each project."""

    def pairs(weights: np.ndarray) -> np.ndarray:
        return ((counts @ weights) * counts).sum(axis=1)

    theirs = _pair_signs(real)
    # Two copies of one project are no pair: counting them would pull every sample towards zero.
    scale = np.sqrt((counts.sum(axis=1) ** 2 - (counts**2).sum(axis=1)) * pairs(np.abs(theirs)))
    return np.divide(pairs(_pair_signs(predicted) * theirs), scale, out=np.zeros(len(counts)), where=scale > 0)


def ranking(votes: ArrayLike, costs: ArrayLike) -> np.ndarray:
    """Positions from most votes to fewest. Ties go to the cheaper project, then to the earlier row."""
    return np.lexsort((np.asarray(costs, float), -np.asarray(votes, float)))


def top_count(projects: int) -> int:
    return max(round(TOP_SHARE * projects), 1)


def top_jaccard(predicted: ArrayLike, real: ArrayLike, costs: ArrayLike) -> np.ndarray:
    """The Jaccard index of the predicted and the real top k, for k from 1 to 30% of the projects."""
    places = np.maximum(np.argsort(ranking(predicted, costs)), np.argsort(ranking(real, costs)))
    sizes = np.arange(1, top_count(len(places)) + 1)
    shared = np.cumsum(np.bincount(places, minlength=len(places)))[: len(sizes)]
    return shared / (2 * sizes - shared)


def rmse_over_voters(predicted: ArrayLike, real: ArrayLike, voters: float) -> float:
    """The root mean square error, as a share of the voters."""
    return float(np.sqrt(np.mean(np.subtract(predicted, real) ** 2)) / voters)


def brier(chances: ArrayLike, happened: ArrayLike) -> float:
    return float(np.mean((np.asarray(chances, float) - np.asarray(happened, float)) ** 2))

"""How close a forecast came. Arrays hold one value for each project of one contest."""

import numpy as np
from numpy.typing import ArrayLike

TOP_SHARE = 0.3
_BLOCK = 500  # Projects whose pairs are held at once, so that memory stays linear.


def tau_b(predicted: ArrayLike, real: ArrayLike) -> float:
    """Kendall's τ-b, as in the papers' tables. It rewards ties in the forecast. NaN where either is constant."""
    once = np.ones((1, np.size(real)))
    untied = (_agreement(predicted, predicted, once) * _agreement(real, real, once))[0]
    return float(_agreement(predicted, real, once)[0] / np.sqrt(untied)) if untied else np.nan


def tau(predicted: ArrayLike, real: ArrayLike) -> float:
    """The tie-proof τ: what τ-b is expected to be when the forecast's ties are broken at random."""
    return float(resampled_tau(predicted, real, np.ones((1, np.size(real))))[0])


def resampled_tau(predicted: ArrayLike, real: ArrayLike, counts: np.ndarray) -> np.ndarray:
    """The tie-proof τ for each row of `counts`, which says how often a bootstrap sample drew each project."""
    # Two copies of one project are no pair: counting them would pull every sample towards zero.
    scale = np.sqrt((counts.sum(axis=1) ** 2 - (counts**2).sum(axis=1)) * _agreement(real, real, counts))
    return np.divide(_agreement(predicted, real, counts), scale, out=np.zeros(len(counts)), where=scale > 0)


def _agreement(first: ArrayLike, second: ArrayLike, counts: np.ndarray) -> np.ndarray:
    """Concordant minus discordant ordered pairs, for each row of `counts`. Of values with themselves: untied pairs."""

    def signs(values: ArrayLike, block: slice) -> np.ndarray:
        column = np.asarray(values, float)[:, None]
        return (column > column[block].T).astype(np.float32) - (column < column[block].T)

    total = np.zeros(len(counts))
    for block in (slice(start, start + _BLOCK) for start in range(0, counts.shape[1], _BLOCK)):
        total += (counts @ (signs(first, block) * signs(second, block)) * counts[:, block]).sum(axis=1)
    return total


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

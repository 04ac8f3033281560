"""The paper's probabilistic voting model."""

import numpy as np

from ..i18n import N_
from .pca_baseline import PcaBaseline

# A category that won no votes would otherwise get an infinite weight.
_PENALTY = 0.5


class Pvm(PcaBaseline):
    name = "pvm"
    summary = N_("Each vote goes to a project with a chance that follows from its cost, category, district and text.")

    def _shares(
        self, known: np.ndarray, shares: np.ndarray, groups: np.ndarray, new: np.ndarray, new_groups: np.ndarray
    ) -> np.ndarray:
        from scipy.optimize import minimize

        def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
            guessed = _softmax(known @ weights, groups)
            expected = guessed * (np.bincount(groups, shares)[groups] / np.bincount(groups)[groups])
            value = _PENALTY * weights @ weights - shares @ np.log(guessed + 1e-300)
            return value, 2 * _PENALTY * weights + (expected - shares) @ known

        weights = minimize(loss, np.zeros(known.shape[1]), jac=True, method="L-BFGS-B", tol=1e-6).x
        return _softmax(new @ weights, new_groups)


def _softmax(scores: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The softmax within each contest, scaled to a mean of one."""
    odds = np.exp(scores - scores.max())
    return odds * np.bincount(groups)[groups] / np.bincount(groups, odds + 1e-300)[groups]

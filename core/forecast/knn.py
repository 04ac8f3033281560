"""The paper's nearest-neighbours baseline."""

import numpy as np

from ..i18n import N_
from .pca_baseline import PcaBaseline

NEIGHBOURS = 5


class Knn(PcaBaseline):
    name = "knn"
    summary = N_("The mean votes of the five nearest projects of the last cycle.")

    def _shares(
        self, known: np.ndarray, shares: np.ndarray, groups: np.ndarray, new: np.ndarray, new_groups: np.ndarray
    ) -> np.ndarray:
        from sklearn.neighbors import KNeighborsRegressor

        return KNeighborsRegressor(min(NEIGHBOURS, len(known)), algorithm="brute").fit(known, shares).predict(new)

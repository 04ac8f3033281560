"""What the paper's two baselines share: their features, and the choice of the PCA dimension."""

from abc import abstractmethod

import numpy as np
import pandas as pd

from ..campaign import Campaign
from ..i18n import _
from ..metrics import tau
from ..text.encoder import encode
from .base import Forecaster, predictions
from .scale import centred, contest_numbers, log_costs

DIMENSIONS = (2, 5, 10, 15, 20, 40)
_FOLDS = 3


class PcaBaseline(Forecaster):
    """Cost, category, district and the text's principal components, fitted on the last cycle."""

    def _fit(self) -> None:
        past = self.history[-1].projects
        texts = self._embedded(past)
        self.mean_text = texts.mean(axis=0)
        self.components = np.linalg.eigh((texts - self.mean_text).T @ (texts - self.mean_text))[1][:, ::-1]
        self.labels = {name: past[name].unique().to_numpy() for name in ("category", "district")}
        self.groups = contest_numbers(past)
        # Votes over the contest's mean, so that contests of different sizes can teach one another.
        self.shares = (past["votes"] / past.groupby("contest")["votes"].transform("mean")).fillna(1).to_numpy()
        self.features = self._features(past)
        self.dimension = self.options.dimension or max(DIMENSIONS, key=self._cross_validated)
        self.note(_("{model} uses {count} PCA dimensions.", model=self.name, count=self.dimension))

    def predict(self, campaign: Campaign) -> pd.DataFrame:
        known, new = (self._cut(rows, self.dimension) for rows in (self.features, self._features(campaign.projects)))
        shares = self._shares(known, self.shares, self.groups, new, contest_numbers(campaign.projects))
        return predictions(shares * self.scale.mean_votes(campaign))

    @abstractmethod
    def _shares(
        self, known: np.ndarray, shares: np.ndarray, groups: np.ndarray, new: np.ndarray, new_groups: np.ndarray
    ) -> np.ndarray:
        """Votes over the contest's mean for the `new` rows, learned from the `known` ones."""

    def _cross_validated(self, dimension: int) -> float:
        """The paper picks the dimension on its test campaign. This uses the history alone."""
        rows = self._cut(self.features, dimension)
        fold, guessed = np.arange(len(rows)) % _FOLDS, np.zeros(len(rows))
        for out in (fold == number for number in range(_FOLDS) if len(rows) >= _FOLDS):
            guessed[out] = self._shares(rows[~out], self.shares[~out], self.groups[~out], rows[out], self.groups[out])
        return tau(guessed[:1000], self.shares[:1000])

    def _cut(self, features: np.ndarray, dimension: int) -> np.ndarray:
        return features[:, : features.shape[1] - len(self.components) + dimension]

    def _embedded(self, projects: pd.DataFrame) -> np.ndarray:
        return encode((projects["title"] + " " + projects["description"]).str.strip().tolist())

    def _features(self, projects: pd.DataFrame) -> np.ndarray:
        costs = centred(log_costs(projects), contest_numbers(projects))
        labels = [0.5 * (projects[name].to_numpy()[:, None] == known) for name, known in self.labels.items()]
        texts = 3 * (self._embedded(projects) - self.mean_text) @ self.components
        return np.column_stack([costs, *labels, texts])

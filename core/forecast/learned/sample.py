"""The part of a city's history that the Gaussian process is fitted on."""

import numpy as np

from ...campaign import Campaign, History
from ...jobs import Progress
from ...text.encoder import encode
from ..scale import appeal_of, centred, contest_numbers
from .features import Features, Titles, features_of, has_descriptions, joined, newest, titles_of
from .kernel import Normaliser
from .list_numbers import numbers_of
from .prior import Prior

# The fit's time is cubic in this. docs/learned-model.md shows what more would add.
MOST_PROJECTS = 4000
# How much of the prior is taken on trust. The kernel's "prior" part learns whether the city follows it more or less.
PRIOR_SHARE = 0.6
# Clipped, because very low vote counts are mostly noise.
_APPEAL_RANGE = (-2.0, 2.8)


class Sample:
    """The newest projects, oldest first, with what the prior leaves unexplained of their results."""

    def __init__(self, history: History, prior: Prior, progress: Progress) -> None:
        chosen = newest(history, MOST_PROJECTS)
        encode([title for past, _rows in chosen for title in past.projects["title"].tolist()], progress=progress)
        self.descriptions = has_descriptions(history)
        parts, residuals, contests = [], [], []
        for place, (past, rows) in enumerate(chosen):
            titles = titles_of(past)
            numbers = numbers_of(past, titles, prior.sizes(past, titles))
            appeal = centred(prior.parts(titles, numbers).sum(axis=1), contest_numbers(past.projects))
            linear = with_prior(numbers, appeal)
            parts.append(features_of(past, titles, linear, place, rows=rows, descriptions=self.descriptions))
            residuals.append((np.clip(appeal_of(past.projects), *_APPEAL_RANGE) - PRIOR_SHARE * appeal)[rows])
            contests.append(contest_numbers(past.projects)[rows] * len(chosen) + place)
        raw = joined(parts)
        self._normalised = Normaliser(raw)
        self.features = self._normalised(raw)
        self.residual = np.concatenate(residuals).astype(np.float32)
        self.contests = np.concatenate(contests)
        self.last_prior, self.last_rows = appeal, rows

    def next_cycle(
        self, campaign: Campaign, titles: Titles, linear: np.ndarray, rows: np.ndarray, private: bool
    ) -> Features:
        """The features of projects in the next cycle, comparable with the sample's."""
        cycle = self.features.cycle[-1] + 1
        raw = features_of(campaign, titles, linear, cycle, rows=rows, descriptions=self.descriptions, private=private)
        return self._normalised(raw)


def with_prior(numbers: np.ndarray, appeal: np.ndarray) -> np.ndarray:
    """A column for each of the kernel's NUMBER_PARTS."""
    return np.column_stack([numbers, 2 * appeal])

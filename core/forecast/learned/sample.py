"""The part of a city's history that the Gaussian process is fitted on."""

import numpy as np

from ...campaign import Campaign, History
from ...jobs import Progress
from ...text.encoder import encode
from ..scale import appeal_of, contest_numbers
from .features import Features, Titles, features_of, joined, titles_of
from .kernel import Normaliser
from .prior import Prior

# The fit's time is cubic in this. docs/learned-model.md shows what more would add.
MOST_PROJECTS = 4000
# How much of the prior is taken on trust. The kernel's "prior" part learns whether the city follows it more or less.
PRIOR_SHARE = 0.6
# A flop says little more for being a greater flop.
_APPEAL_RANGE = (-2.0, 2.8)


class Sample:
    """The newest projects, oldest first, with what the prior leaves unexplained of their results."""

    def __init__(self, history: History, prior: Prior, progress: Progress) -> None:
        chosen = _newest(history)
        encode([title for past, _rows in chosen for title in past.projects["title"].tolist()], progress=progress)
        self.descriptions = bool((history[-1].projects["description"] != "").any())
        self._tastes = prior.city_tastes
        parts, residuals, contests = [], [], []
        for place, (past, rows) in enumerate(chosen):
            titles = titles_of(past)
            appeal, tastes = prior.appeal(past, titles), self._tastes.of(titles)
            parts.append(features_of(past, titles, appeal, tastes, place, rows=rows, descriptions=self.descriptions))
            residuals.append((np.clip(appeal_of(past.projects), *_APPEAL_RANGE) - PRIOR_SHARE * appeal)[rows])
            contests.append(contest_numbers(past.projects)[rows] * len(chosen) + place)
        raw = joined(parts)
        self._normalised = Normaliser(raw)
        self.features = self._normalised(raw)
        self.residual = np.concatenate(residuals).astype(np.float32)
        self.contests = np.concatenate(contests)
        self.last_prior, self.last_rows = appeal, rows

    def comparable(
        self, campaign: Campaign, titles: Titles, prior: np.ndarray, rows: np.ndarray, private: bool
    ) -> Features:
        """The features of projects in the next cycle."""
        tastes, cycle = self._tastes.of(titles), self.features.cycle[-1] + 1
        raw = features_of(
            campaign, titles, prior, tastes, cycle, rows=rows, descriptions=self.descriptions, private=private
        )
        return self._normalised(raw)


def _newest(history: History) -> list[tuple[Campaign, np.ndarray]]:
    """The newest cycles and their rows. The cycle that fits only in part gives an even share of every contest."""
    chosen: list[tuple[Campaign, np.ndarray]] = []
    room = MOST_PROJECTS
    for past in reversed(history):
        if taken := min(room, len(past.projects)):
            chosen.insert(0, (past, np.arange(taken) * len(past.projects) // taken))
            room -= taken
    return chosen

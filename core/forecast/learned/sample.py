"""What the Gaussian process is fitted on: the newest part of a city's history, and its primers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...campaign import Campaign, History
from ...jobs import Progress
from ...text.encoder import encode
from ..primer import Primer
from ..scale import appeal_of, centred, contest_numbers
from .features import Features, Titles, features_of, has_descriptions, joined, newest, titles_of
from .kernel import Normaliser
from .list_numbers import COST_NUMBERS, numbers_of
from .prior import Prior

# The fit's time is cubic in the sum of these. docs/learned-model.md shows what more would add.
MOST_PROJECTS = 4000
MOST_EXAMPLES = 3600
# How much of the prior is taken on trust. The kernel's "prior" part learns whether the city follows it more or less.
PRIOR_SHARE = 0.6
# Clipped, because very low vote counts are mostly noise.
_APPEAL_RANGE = (-2.0, 2.8)
# Authors tie votes to cost far more tightly than voters do, above all when they were shown no results. This share of a
# primer's slope on cost is taken out.
COST_DISCOUNT, COST_DISCOUNT_WITHOUT_RESULTS = 0.5, 0.65


@dataclass(frozen=True, eq=False)
class _Part:
    campaign: Campaign
    rows: np.ndarray
    cycle: int  # Counted from the sample's oldest.
    real: bool

    def appeal(self, log_costs: np.ndarray) -> np.ndarray:
        """What is to be learned from each row. `log_costs` are centred within the contest."""
        appeal = np.clip(appeal_of(self.campaign.projects), *_APPEAL_RANGE)
        if self.real:
            return appeal
        stated = np.where(self.campaign.projects["cost"].notna(), log_costs, 0)
        slope = stated @ appeal / (stated @ stated + 1)
        return appeal - (COST_DISCOUNT if self.cycle else COST_DISCOUNT_WITHOUT_RESULTS) * slope * stated


class Sample:
    """The newest projects, oldest first, then the primers' examples, with what the prior leaves of their appeal."""

    def __init__(self, history: History, prior: Prior, progress: Progress, primers: Sequence[Primer] = ()) -> None:
        real = [_Part(past, rows, at, True) for at, (past, rows) in enumerate(newest(history, MOST_PROJECTS))]
        parts = [*real, *_primer_parts(primers, [part.campaign for part in real])]
        encode([title for part in parts for title in part.campaign.projects["title"].tolist()], progress=progress)
        # A new project's description often names the place that a primer's titles know.
        self.descriptions = has_descriptions(history) or bool(primers)
        self.real_count = sum(len(part.rows) for part in real)
        self._next_cycle = len(real)
        features, residuals, contests = [], [], []
        for number, part in enumerate(parts):
            campaign, rows, groups = part.campaign, part.rows, contest_numbers(part.campaign.projects)
            titles = titles_of(campaign)
            numbers = numbers_of(campaign, titles, prior.sizes(campaign, titles), rivals=part.real)
            result = part.appeal(numbers[:, 0])
            if history and not part.real:
                numbers[:, : len(COST_NUMBERS)] = 0  # Where there are real results, they alone say what cost does.
            appeal = centred(prior.parts(titles, numbers).sum(axis=1), groups)
            linear = with_prior(numbers, appeal)
            features.append(
                features_of(campaign, titles, linear, part.cycle, rows=rows, descriptions=self.descriptions)
            )
            residuals.append((result - PRIOR_SHARE * appeal)[rows])
            contests.append(groups[rows] * len(parts) + number)
            if part.real:
                self.last_prior, self.last_rows = appeal, rows
        raw = joined(features)
        self._normalised = Normaliser(raw)
        self.features = self._normalised(raw)
        self.residual = np.concatenate(residuals).astype(np.float32)
        self.contests = np.concatenate(contests)

    def next_cycle(
        self, campaign: Campaign, titles: Titles, linear: np.ndarray, rows: np.ndarray, private: bool
    ) -> Features:
        """The features of projects in the next cycle, comparable with the sample's."""
        raw = features_of(
            campaign, titles, linear, self._next_cycle, rows=rows, descriptions=self.descriptions, private=private
        )
        return self._normalised(raw)


def with_prior(numbers: np.ndarray, appeal: np.ndarray) -> np.ndarray:
    """A column for each of the kernel's NUMBER_PARTS."""
    return np.column_stack([numbers, 2 * appeal])


def _primer_parts(primers: Sequence[Primer], history: History) -> list[_Part]:
    """The newest primers get the room first. Each stands for the cycle after the last that its author saw."""

    def cycle_of(primer: Primer) -> int:
        return sum(primer.last_cycle is None or past.cycle <= primer.last_cycle for past in history)

    ordered = sorted(primers, key=cycle_of)
    chosen = newest([primer.campaign for primer in ordered], MOST_EXAMPLES)
    kept = ordered[len(ordered) - len(chosen) :]
    return [_Part(campaign, rows, cycle_of(one), False) for one, (campaign, rows) in zip(kept, chosen, strict=True)]

"""The Gaussian process, and its forecast taken apart into reasons."""

import numpy as np
import pandas as pd
from scipy import linalg

from ...campaign import Campaign
from ...i18n import N_, _
from ...jobs import on_all_cores
from ...text import encoder
from ..base import Forecaster, predictions
from ..scale import Scale, contest_numbers
from . import kernel
from .features import Features, titles_of
from .prior import prior_for
from .reasons import REASONS, in_words
from .sample import PRIOR_SHARE, Sample

_BLOCK = 128  # Projects at a time: their matrices stay in the processor's cache.


class Learned(Forecaster):
    name = "learned"
    summary = N_("Learns from the city's past results, starting from what wins votes in other cities. Needs no LLM.")
    needs_history = False

    def _fit(self) -> None:
        if not encoder.available():
            self.note(_("The text encoder could not be downloaded, so texts are compared by their spelling alone."))
        if not self.history:
            self.note(
                _("With no earlier cycle, this is a rough ranking from other cities. Its vote counts are a guess.")
            )
            return
        self.prior = prior_for(self.history)
        self.sample = Sample(self.history, self.prior, self.options.progress)
        known = self.sample.features
        covariance = np.zeros((len(known), len(known)), np.float32)

        def fill(start: int) -> None:  # The factorisation reads one triangle only.
            end = start + _BLOCK
            covariance[:end, start:end] = kernel.likeness(known[:end], known[start:end], self.prior.weights)

        on_all_cores(fill, range(0, len(known), _BLOCK))
        kernel.add_noise(covariance, known, self.sample.contests, self.prior.weights)
        lower = linalg.cholesky(covariance.T, lower=True, overwrite_a=True, check_finite=False)
        whitened = linalg.solve_triangular(lower, self.sample.residual, lower=True, check_finite=False)
        self.pull = linalg.solve_triangular(lower, whitened, lower=True, trans="T", check_finite=False)
        # Rows are in order of time, so the factor already holds the last cycle's forecast from those before it.
        last = np.searchsorted(known.cycle, known.cycle[-1])
        self.last_correction = lower[last:, :last] @ whitened[:last]

    def predict(self, campaign: Campaign) -> pd.DataFrame:
        encoder.encode(campaign.projects["title"].tolist(), progress=self.options.progress)
        reasons = self.reasons(campaign)
        votes = self.scale.votes(campaign, reasons.sum(axis=1).to_numpy())
        return predictions(votes, in_words(reasons, contest_numbers(campaign.projects)))

    def hindcast(self) -> np.ndarray | None:
        if not self.history:
            return None
        appeal, rows = self.sample.last_prior, self.sample.last_rows
        if len(self.history) > 1:
            appeal = PRIOR_SHARE * appeal
            appeal[rows] += self.last_correction
        return Scale(self.history[:-1]).votes(self.history[-1], appeal)

    def reasons(self, campaign: Campaign, rows: np.ndarray | None = None, *, private: bool = False) -> pd.DataFrame:
        """The appeal of these rows (by default all), as a column for each of REASONS. The columns add up to it."""
        rows = np.arange(len(campaign.projects)) if rows is None else rows
        titles = titles_of(campaign, private=private)
        prior = self.prior if self.history else prior_for([campaign])
        by_number, by_title = prior.parts(titles)
        parts = dict.fromkeys(kernel.PAIR_PARTS, np.zeros(len(rows)))
        parts |= dict(zip(kernel.NUMBER_PARTS, np.column_stack([by_number, by_title])[rows].T, strict=True))
        if self.history:
            new = self.sample.comparable(campaign, titles, prior.appeal(campaign, titles), rows, private)
            blocks = [new[at : at + _BLOCK] for at in range(0, len(new), _BLOCK)]
            corrections = pd.concat(on_all_cores(self._corrections, blocks))
            parts = {name: PRIOR_SHARE * part + corrections[name].to_numpy() for name, part in parts.items()}
        return pd.DataFrame({reason: sum(parts[name] for name in names) for reason, names in REASONS.items()})

    def _corrections(self, new: Features) -> pd.DataFrame:
        """What each part of the kernel adds to the prior."""
        known, weights = self.sample.features, self.prior.weights
        pull = self.pull * kernel.fading(known, new[:1], weights)[:, 0]
        by_pair = {name: weights[name] * (pull @ part) for name, part in kernel.pair_parts(known, new)}
        by_number = new.numbers * (pull @ known.numbers * kernel.number_weights(weights))
        return pd.DataFrame(by_pair | dict(zip(kernel.NUMBER_PARTS, by_number.T, strict=True)))

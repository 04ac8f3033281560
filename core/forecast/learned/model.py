"""The Gaussian process, and its forecast taken apart into reasons."""

from functools import cached_property

import numpy as np
import pandas as pd
from scipy import linalg

from ...campaign import Campaign
from ...i18n import N_, _
from ...jobs import on_all_cores
from ...text import encoder
from ..base import Forecaster, predictions
from ..cost_estimate import CostEstimator
from ..scale import Scale, centred, contest_numbers
from ..uncertainty import Deviations, measure_deviations
from . import kernel
from .features import Features, Titles, titles_of
from .kernel import BLOCK
from .list_numbers import Sizes, numbers_of
from .prior import Prior, known_city, prior_for
from .reasons import REASONS, in_words
from .sample import PRIOR_SHARE, Sample, with_prior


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
        self._fit_from(prior_for(self.history))

    def _fit_from(self, prior: Prior) -> None:
        self.prior = prior
        for name in ("costs", "draft_deviations", "_draft_hindcast"):
            vars(self).pop(name, None)
        if not self.history:
            return
        self.sample = Sample(self.history, self.prior, self.options.progress)
        known = self.sample.features
        covariance = np.zeros((len(known), len(known)), np.float32)

        def fill(start: int) -> None:  # The factorisation reads one triangle only.
            end = start + BLOCK
            covariance[:end, start:end] = kernel.likeness(known[:end], known[start:end], self.prior.weights)

        on_all_cores(fill, range(0, len(known), BLOCK))
        kernel.add_noise(covariance, known, self.sample.contests, self.prior.weights)
        lower = linalg.cholesky(covariance.T, lower=True, overwrite_a=True, check_finite=False)
        whitened = linalg.solve_triangular(lower, self.sample.residual, lower=True, check_finite=False)
        self.coefficients = linalg.solve_triangular(lower, whitened, lower=True, trans="T", check_finite=False)
        # Rows are in order of time, so the factor already holds the last cycle's forecast from those before it.
        last = np.searchsorted(known.cycle, known.cycle[-1])
        self.last_correction = lower[last:, :last] @ whitened[:last]

    @cached_property
    def costs(self) -> CostEstimator:
        return CostEstimator(self.history, self.prior)

    def predict(self, campaign: Campaign) -> pd.DataFrame:
        # Whatever the history is, the prior must not have seen this campaign's results.
        if known_city(campaign) not in ("", self.prior.left_out):
            self._fit_from(prior_for([campaign]))
        encoder.encode(campaign.projects["title"].tolist(), progress=self.options.progress)
        titles = titles_of(campaign)
        sizes = self._sizes(campaign, titles, private=False)
        reasons = self._reasons(campaign, titles, sizes, np.arange(len(campaign.projects)), private=False)
        priced = campaign.with_projects(campaign.projects.assign(cost=np.exp(sizes.log_costs)))
        votes = self.scale.votes(priced, reasons.sum(axis=1).to_numpy())
        return predictions(votes, in_words(reasons, contest_numbers(campaign.projects)))

    def hindcast(self) -> np.ndarray | None:
        if not self.history:
            return None
        appeal, rows = self.sample.last_prior, self.sample.last_rows
        if len(self.history) > 1:
            appeal = PRIOR_SHARE * appeal
            appeal[rows] += self.last_correction
        return Scale(self.history[:-1]).votes(self.history[-1], appeal)

    def draft_hindcast(self) -> np.ndarray | None:
        """As `hindcast`, but from estimated costs, as drafts are forecast."""
        return self._draft_hindcast

    @cached_property
    def _draft_hindcast(self) -> np.ndarray | None:
        if not self.history:
            return None
        earlier = Learned(self.options).fit(self.history[:-1])
        return earlier.predict(unpriced(self.history[-1].blind()))["votes"].to_numpy()

    @cached_property
    def draft_deviations(self) -> Deviations:
        """How wrong the forecast of a draft tends to be here. A draft is set at the last cycle's turnout."""
        if not self.history:
            return Deviations()
        return Deviations(measure_deviations(self.history[-1].projects, self.draft_hindcast()).own, level=0)

    def reasons(self, campaign: Campaign, rows: np.ndarray | None = None, *, private: bool = False) -> pd.DataFrame:
        """The appeal of these rows (by default all), as a column for each of REASONS. The columns add up to it."""
        rows = np.arange(len(campaign.projects)) if rows is None else rows
        titles = titles_of(campaign, private=private)
        return self._reasons(campaign, titles, self._sizes(campaign, titles, private), rows, private)

    def draft_reasons(self, rivals: Campaign, draft: Campaign) -> pd.Series:
        """The `reasons` of a campaign of one draft, among these rivals. Its price is ignored, and no text is stored."""
        both = rivals.with_projects(pd.concat([rivals.projects, draft.projects.assign(cost=np.nan)]))
        return self.reasons(both, np.array([len(rivals.projects)]), private=True).iloc[0]

    def _sizes(self, campaign: Campaign, titles: Titles, private: bool) -> Sizes:
        """A missing cost is estimated from the city's past costs, or where it has none from other cities'."""
        if campaign.projects["cost"].notna().all() or not self.costs.available:
            return self.prior.sizes(campaign, titles)
        return self.costs.sizes(campaign, titles, private=private)

    def _reasons(
        self, campaign: Campaign, titles: Titles, sizes: Sizes, rows: np.ndarray, private: bool
    ) -> pd.DataFrame:
        numbers = numbers_of(campaign, titles, sizes)
        by_prior = self.prior.parts(titles, numbers)
        parts = dict.fromkeys(kernel.PAIR_PARTS, np.zeros(len(rows)))
        parts |= dict(zip(kernel.NUMBER_PARTS, by_prior[rows].T, strict=True))
        if self.history:
            linear = with_prior(numbers, centred(by_prior.sum(axis=1), contest_numbers(campaign.projects)))
            new = self.sample.next_cycle(campaign, titles, linear, rows, private)
            blocks = [new[at : at + BLOCK] for at in range(0, len(new), BLOCK)]
            corrections = pd.concat(on_all_cores(self._corrections, blocks))
            parts = {name: PRIOR_SHARE * part + corrections[name].to_numpy() for name, part in parts.items()}
        return pd.DataFrame({reason: sum(parts[name] for name in names) for reason, names in REASONS.items()})

    def _corrections(self, new: Features) -> pd.DataFrame:
        """What each part of the kernel adds to the prior."""
        known, weights = self.sample.features, self.prior.weights
        faded = self.coefficients * kernel.fading(known, new[:1], weights)[:, 0]
        by_pair = {name: weights[name] * (faded @ part) for name, part in kernel.pair_parts(known, new)}
        by_number = new.numbers * (faded @ known.numbers * kernel.number_weights(weights))
        return pd.DataFrame(by_pair | dict(zip(kernel.NUMBER_PARTS, by_number.T, strict=True)))


def unpriced(campaign: Campaign) -> Campaign:
    return campaign.with_projects(campaign.projects.assign(cost=np.nan))

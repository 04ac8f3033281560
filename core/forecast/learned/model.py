"""The learned model: the prior with a city's own corrections, and its forecast taken apart into reasons."""

from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from ...campaign import Campaign
from ...i18n import N_, _
from ...text import encoder
from ..base import Forecaster, predictions
from ..cost_estimate import CostEstimator
from ..primer import Primer
from ..scale import Scale, centred, contest_numbers
from ..uncertainty import Deviations, measure_deviations
from . import kernel
from .features import Titles, titles_of
from .list_numbers import Sizes, numbers_of
from .prior import Prior, known_city, prior_for
from .process import Process
from .reasons import grouped, in_words
from .sample import PRIOR_SHARE, Sample, with_prior


class Learned(Forecaster):
    name = "learned"
    summary = N_("Learns from the city's past results, starting from what wins votes in other cities. Needs no LLM.")
    needs_history = False

    def _fit(self) -> None:
        allowed = [one for one in self.options.primers if one.last_cycle is None or one.saw_only(self.history)]
        self._fit_from(prior_for(self.history), allowed)

    def _fit_from(self, prior: Prior, primers: list[Primer]) -> None:
        self.prior = prior
        self.primers = [primer for primer in primers if len(primer.examples)]  # Those in use.
        self.process = None
        if self.history or self.primers:
            self.process = Process(Sample(self.history, prior, self.options.progress, self.primers), prior.weights)
        for name in ("costs", "draft_deviations", "_earlier"):
            vars(self).pop(name, None)
        self.notes = self._notes()

    def _notes(self) -> list[str]:
        notes = []
        if not encoder.available(self.options.progress):
            notes.append(_("The text encoder could not be downloaded, so texts are compared by their spelling alone."))
        if not self.history:
            notes.append(
                _("With no earlier cycle, this is a rough ranking from other cities. Its vote counts are a guess.")
            )
        if self.primers:
            notes.append(_("The instant forecast also learned from a primer: examples invented by a language model."))
        elif self.options.primers:
            notes.append(_("No primer was used, because its author may have seen the results that are forecast."))
        return notes

    @cached_property
    def costs(self) -> CostEstimator:
        return CostEstimator(self.history, self.prior)

    def predict(self, campaign: Campaign) -> pd.DataFrame:
        return self._predictions(campaign, rivals=True)

    def predict_drafts(self, campaign: Campaign) -> pd.DataFrame:
        """As `predict`, but from what is known of a draft: neither its cost nor its rivals."""
        return self._predictions(unpriced(campaign), rivals=False)

    def hindcast(self) -> np.ndarray | None:
        if not self.history or not self.process:
            return None
        if self.primers:
            return self._earlier.predict(self.history[-1].blind())["votes"].to_numpy()
        appeal, rows = self.process.sample.last_prior, self.process.sample.last_rows
        if len(self.history) > 1:
            appeal = PRIOR_SHARE * appeal
            appeal[rows] += self.process.last_correction
        return Scale(self.history[:-1]).votes(self.history[-1], appeal)

    def draft_hindcast(self) -> np.ndarray | None:
        """As `hindcast`, but as drafts are forecast."""
        return self._earlier.predict_drafts(self.history[-1].blind())["votes"].to_numpy() if self.history else None

    @cached_property
    def draft_deviations(self) -> Deviations:
        """How wrong the forecast of a draft tends to be here. A draft is set at the last cycle's turnout."""
        if not self.history:
            return Deviations()
        return replace(measure_deviations(self.history[-1].projects, self.draft_hindcast()), level=0)

    def reasons(self, campaign: Campaign, rows: np.ndarray | None = None, *, private: bool = False) -> pd.DataFrame:
        """The appeal of these rows (by default all), as a column for each reason. The columns add up to it."""
        titles = titles_of(campaign, private=private)
        numbers = numbers_of(campaign, titles, self._sizes(campaign, titles, private))
        return self._reasons(campaign, titles, numbers, rows, private)

    def draft_reasons(self, rivals: Campaign, draft: Campaign) -> pd.Series:
        """The `reasons` of a campaign of one draft, set against this past contest. No text is stored.

        The draft's price is ignored. So is competition: its real rivals are not known yet.
        """
        both = rivals.with_projects(pd.concat([rivals.projects, draft.projects.assign(cost=np.nan)]))
        titles = titles_of(both, private=True)
        numbers = numbers_of(both, titles, self._sizes(both, titles, private=True), rivals=False)
        return self._reasons(both, titles, numbers, np.array([len(rivals.projects)]), private=True).iloc[0]

    @cached_property
    def _earlier(self) -> "Learned":
        """The model as it would have been before the history's last cycle."""
        earlier = self.history[:-1]
        primers = tuple(primer for primer in self.primers if primer.never_saw(self.history[-1]))
        return Learned(replace(self.options, primers=primers)).fit(earlier)

    def _predictions(self, campaign: Campaign, *, rivals: bool) -> pd.DataFrame:
        self._forget_results_of(campaign)
        encoder.encode(campaign.projects["title"].tolist(), progress=self.options.progress)
        titles = titles_of(campaign)
        sizes = self._sizes(campaign, titles, private=False)
        numbers = numbers_of(campaign, titles, sizes, rivals=rivals)
        reasons = self._reasons(campaign, titles, numbers, None, private=False)
        priced = campaign.with_projects(campaign.projects.assign(cost=np.exp(sizes.log_costs)))
        votes = self.scale.votes(priced, reasons.sum(axis=1).to_numpy())
        return predictions(votes, in_words(reasons, contest_numbers(campaign.projects)))

    def _forget_results_of(self, campaign: Campaign) -> None:
        """Fit again if the prior or a primer has seen this campaign, which the history alone could not show."""
        prior = self.prior if known_city(campaign) in ("", self.prior.left_out) else prior_for([campaign])
        primers = [primer for primer in self.primers if not primer.has_seen(campaign)]
        if prior is not self.prior or primers != self.primers:
            self._fit_from(prior, primers)

    def _sizes(self, campaign: Campaign, titles: Titles, private: bool) -> Sizes:
        """A missing cost is estimated from the city's past costs, or where it has none from other cities'."""
        if campaign.projects["cost"].notna().all() or not self.costs.available:
            return self.prior.sizes(campaign, titles)
        return self.costs.sizes(campaign, titles, private=private)

    def _reasons(
        self, campaign: Campaign, titles: Titles, numbers: np.ndarray, rows: np.ndarray | None, private: bool
    ) -> pd.DataFrame:
        rows = np.arange(len(campaign.projects)) if rows is None else rows
        by_prior = self.prior.parts(titles, numbers)
        parts = pd.DataFrame(by_prior[rows], columns=kernel.NUMBER_PARTS)
        if self.process:
            linear = with_prior(numbers, centred(by_prior.sum(axis=1), contest_numbers(campaign.projects)))
            new = self.process.sample.next_cycle(campaign, titles, linear, rows, private)
            parts = self.process.corrections(new).add(PRIOR_SHARE * parts, fill_value=0)
        return grouped(parts, with_primer=bool(self.primers))


def unpriced(campaign: Campaign) -> Campaign:
    return campaign.with_projects(campaign.projects.assign(cost=np.nan))

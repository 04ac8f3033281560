"""From a forecaster's votes to a forecast. This is the one place that hands a campaign to a forecaster."""

import time
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from ..campaign import Campaign, Contest, History
from ..errors import UserError
from ..i18n import N_, _, ngettext, number
from ..rules import GREEDY_RULES, needs_ballots, ranked, rule_label, stand_in
from ..rules.funding import ESTIMATED_RULES, funding, has_chances
from . import verdicts
from .base import Forecaster
from .own_results import before
from .scale import Scale
from .uncertainty import Deviations, level_error

COLUMNS = ["contest", "project_id", "title", "predicted_votes", "low", "high", "rank", "funded_probability"]
DETAILS = ["category", "district", "cost", "reasoning", "error"]
_ORDER_ONLY = N_(
    "The past results say only who won and who lost, so this gives an order and chances, and no vote figures. "
    "It cannot apply a minimum of votes."
)
MAX_PROJECTS = 15_000  # Far above Warsaw's largest year. Each takes a thousand draws.


@dataclass(frozen=True, eq=False)
class Forecast:
    model: str
    campaign: Campaign  # Without results.
    predictions: pd.DataFrame  # In the campaign's order.
    deviations: Deviations
    source: str = ""  # The LLM that answered, or who made a recorded or pasted forecast.
    notes: list[str] = field(default_factory=list)
    seconds: float | None = None
    tokens: int | None = None
    counted: bool = True  # If not, its history had no counts: `votes` are scores that give only an order.

    @property
    def votes(self) -> np.ndarray:
        return self.predictions["votes"].to_numpy()

    @property
    def label(self) -> str:
        return f"{self.model} ({self.source})" if self.source else self.model

    @cached_property
    def expected_funding(self) -> tuple[np.ndarray, np.ndarray]:
        """Each project's chance of being funded and the mean amount that it is paid, in the campaign's order."""
        return funding(self.terms, self.votes, self.deviations.draws)

    @property
    def terms(self) -> Campaign:
        """The campaign under the rules that can be applied to `votes`. A score cannot reach a minimum of votes."""
        if self.counted:
            return self.campaign
        return self.campaign.with_contests(replace(one, threshold=0) for one in self.campaign.contests.values())

    def table(self) -> pd.DataFrame:
        """COLUMNS and DETAILS, by contest and rank. The index is the row in `campaign`."""
        low, high = self.deviations.interval(self.votes)
        rows = self.campaign.projects.assign(
            predicted_votes=self.votes,
            low=low,
            high=high,
            funded_probability=self.expected_funding[0],
            reasoning=self.predictions["reasoning"],
            error=self.predictions["error"],
        )
        rows = rows.iloc[ranked(rows, self.votes)].sort_values("contest", kind="stable")
        rank = (rows.groupby("contest").cumcount() + 1).astype("Int64").mask(rows["predicted_votes"].isna())
        if not self.counted:
            rows = rows.assign(predicted_votes=np.nan, low=np.nan, high=np.nan)
        return rows.assign(rank=rank)[COLUMNS + DETAILS]

    def expecting(
        self,
        history: History,
        voters: float | None = None,
        max_choices: int | None = None,
        vote_type: str | None = None,
    ) -> "Forecast":
        """The forecast under what an organizer knows of the coming vote. The order within a contest stays.

        Args:
            history: The one that the forecast was made from.
            voters: The turnout. In a city with several contests, that of its largest.
            max_choices: How many projects a voter may pick or rank, or the points on a cumulative ballot.
            vote_type: "approval", "choose-1", "cumulative" or "ordinal".
        """
        if not (self.counted and (voters or max_choices or vote_type)):
            return self
        finished = [past.with_projects(past.projects.dropna(subset="votes")) for past in history if past.finished]
        scale, contests = Scale(finished), self.campaign.contests.values()
        campaign = self.campaign.with_contests(_with_ballot(contest, max_choices, vote_type) for contest in contests)
        factor, deviations = scale.mean_votes(campaign) / scale.mean_votes(self.campaign), self.deviations
        if finished and campaign.contests != self.campaign.contests:
            deviations = replace(deviations, level=max(deviations.level, level_error(campaign, scale)))
        if voters:
            factor *= voters / _expected_turnout(campaign, scale)
            all_contests = max(len(each.contests) for each in [campaign, *finished[-1:]])
            deviations = deviations.knowing_turnout(all_contests)
        predictions = self.predictions.assign(votes=self.votes * factor)
        return replace(self, campaign=campaign, predictions=predictions, deviations=deviations)


def _with_ballot(contest: Contest, limit: int | None, vote_type: str | None) -> Contest:
    if vote_type and vote_type != contest.vote_type:
        contest = replace(contest, vote_type=vote_type, max_choices=None, max_points=None)
    if limit and contest.vote_type == "cumulative":
        return replace(contest, max_points=limit)
    return replace(contest, max_choices=limit or contest.max_choices)


def _expected_turnout(campaign: Campaign, scale: Scale) -> float:
    """The voters that the scale expects in the city's largest contest."""
    last = scale.history[-1] if scale.history else None
    contests = [*campaign.contests.values(), *(last.contests.values() if last else ())]
    if last and not any(
        one.voters or one.max_choices or one.max_points or one.vote_type == "choose-1" for one in contests
    ):
        raise UserError(_("An expected turnout needs the last cycle's number of voters, or the limit on picks."))
    return scale.turnout(campaign)


def check_size(campaign: Campaign) -> None:
    if (count := len(campaign.projects)) > MAX_PROJECTS:
        message = _(
            "A forecast takes {limit} projects at most, and these are {count}. Forecast one year, or some contests, "
            "at a time."
        )
        raise UserError(message.format(limit=number(MAX_PROJECTS), count=number(count)))


def forecast(forecaster: Forecaster, history: History, campaign: Campaign) -> Forecast:
    """Fit on the cycles before the campaign, and forecast it without its results. Nothing is saved.

    Args:
        forecaster: Such as `Learned()`.
        history: Past campaigns, oldest first. The campaign's own results are left out of it, with a note.
            Where none has vote counts, their winners and losers give an order and chances.
        campaign: The projects to forecast, with or without votes.
    """
    check_size(campaign)
    llm = forecaster.options.llm if forecaster.uses_llm else None
    started, used = time.perf_counter(), replace(llm.usage) if llm else None
    earlier, notes = before(campaign, history)
    if verdicts.only_verdicts(earlier) and forecaster.uses_llm and forecaster.needs_history:
        raise UserError(_("{model} needs vote counts, and the past results have none.", model=forecaster.name))
    if verdicts.only_verdicts(earlier) and not forecaster.uses_llm:
        result = forecast_fitted(forecaster.fit(verdicts.with_scores(forecaster, earlier)), campaign)
        result = replace(result, deviations=verdicts.DEVIATIONS, counted=False, notes=list(forecaster.notes))
        notes.append(_(_ORDER_ONLY))
    else:
        result = forecast_fitted(forecaster.fit(earlier), campaign)
        if any(past.decided and not past.finished for past in earlier):
            notes.append(_("Results without vote counts were not used."))
    seconds, tokens = time.perf_counter() - started, 0
    if llm and used:
        # What the answers took when they were made, so that a resumed or repeated run shows its whole cost.
        seconds, tokens = llm.usage.answer_seconds - used.answer_seconds, llm.usage.answer_tokens - used.answer_tokens
    return replace(result, notes=notes + result.notes, seconds=seconds, tokens=tokens)


def forecast_fitted(forecaster: Forecaster, campaign: Campaign) -> Forecast:
    blind = campaign.blind()
    return described(forecaster, blind, forecaster.predict(blind), forecaster.source)


def described(forecaster: Forecaster, blind: Campaign, predicted: pd.DataFrame, source: str) -> Forecast:
    notes = [*forecaster.notes, *forecaster.scale.notes(blind)]
    if len(failed := predicted.loc[predicted["votes"].isna(), "error"]):
        notes.append(
            ngettext(
                "{count} project has no forecast from {model}. The cause: {cause}",
                "{count} projects have no forecast from {model}. The first cause: {cause}",
                len(failed),
                model=forecaster.name,
                cause=failed.iloc[0],
            )
        )
    deviations = forecaster.deviations.for_campaign(blind, forecaster.scale)
    return Forecast(forecaster.name, blind, predicted, deviations, source, notes)


def rounded(table: pd.DataFrame) -> pd.DataFrame:
    """For export: fine enough that rounding hardly ever makes a tie."""
    return table.round({"predicted_votes": 2, "low": 1, "high": 1, "funded_probability": 3})


def rule_notes(campaign: Campaign) -> list[str]:
    """How the chances are had, or why they are not, under rules that vote totals do not decide."""
    contests = [contest for contest in campaign.contests.values() if contest.picks_winners]
    return sorted({_rule_note(contest) for contest in contests if contest.rule not in GREEDY_RULES})


def _rule_note(contest: Contest) -> str:
    if not has_chances(contest) and contest.rule in ESTIMATED_RULES:
        message = _("Equal Shares works on one budget. To see its chances, remove the district and category terms.")
    elif not has_chances(contest):
        message = _("Under “{rule}”, winners depend on whole ballots, so no chance of funding is given.")
    elif needs_ballots(contest.rule):
        message = _("Equal Shares depends on whole ballots. Its chances are estimated from votes for the cost.")
    elif contest.rule == "unknown":
        message = _("No funding rule is stated, so the chances assume “{other}”.")
    else:
        message = _("“{rule}” cannot be worked out from forecast votes, so “{other}” stood in for it.")
    return message.format(rule=rule_label(contest.rule), other=rule_label(stand_in(contest.rule)))

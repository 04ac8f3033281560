"""From a forecaster's votes to a forecast. This is the one place that hands a campaign to a forecaster."""

import time
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from ..campaign import Campaign, History
from ..errors import UserError
from ..i18n import _
from ..rules import GREEDY_RULES, funded, ranked, rule_label, stand_in
from .base import Forecaster
from .uncertainty import Deviations

COLUMNS = ["contest", "project_id", "title", "predicted_votes", "low", "high", "rank", "funded_probability"]
DETAILS = ["category", "district", "cost", "reasoning", "error"]
_SAME_LIST = 0.5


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

    @property
    def votes(self) -> np.ndarray:
        return self.predictions["votes"].to_numpy()

    @property
    def label(self) -> str:
        return f"{self.model} ({self.source})" if self.source else self.model

    def table(self) -> pd.DataFrame:
        """COLUMNS and DETAILS, by contest and rank. The index is the row in `campaign`."""
        low, high = self.deviations.interval(self.votes)
        rows = self.campaign.projects.assign(
            predicted_votes=self.votes,
            low=low,
            high=high,
            funded_probability=funded(self.campaign, self.votes, self.deviations.draws),
            reasoning=self.predictions["reasoning"],
            error=self.predictions["error"],
        )
        rows = rows.iloc[ranked(rows, self.votes)].sort_values("contest", kind="stable")
        rank = (rows.groupby("contest").cumcount() + 1).astype("Int64").mask(rows["predicted_votes"].isna())
        return rows.assign(rank=rank)[COLUMNS + DETAILS]

    def at_turnout(self, voters: float, history: History) -> "Forecast":
        """The forecast if this many people vote, where the last cycle says how many did then."""
        if not (earlier := last_turnout(history)):
            raise UserError(_("An expected turnout needs the last cycle's number of voters, which its data lacks."))
        scaled = self.predictions.assign(votes=self.votes * voters / earlier)
        return replace(self, predictions=scaled, deviations=self.deviations.knowing_turnout())


def forecast(forecaster: Forecaster, history: History, campaign: Campaign) -> Forecast:
    """Fit on the cycles before the campaign, and forecast it without its results."""
    started, llm = time.perf_counter(), forecaster.options.llm if forecaster.uses_llm else None
    spent = llm.usage.input_tokens + llm.usage.output_tokens if llm else 0
    earlier, notes = before(campaign, history)
    result = forecast_fitted(forecaster.fit(earlier), campaign)
    return replace(
        result,
        notes=notes + result.notes,
        seconds=time.perf_counter() - started,
        tokens=llm.usage.input_tokens + llm.usage.output_tokens - spent if llm else 0,
    )


def forecast_fitted(forecaster: Forecaster, campaign: Campaign) -> Forecast:
    blind = campaign.blind()
    return described(forecaster, blind, forecaster.predict(blind), forecaster.source)


def described(forecaster: Forecaster, blind: Campaign, predicted: pd.DataFrame, source: str) -> Forecast:
    notes = list(forecaster.notes)
    if len(failed := predicted.loc[predicted["votes"].isna(), "error"]):
        message = _("Projects with no forecast from {model}: {count}. The first cause: {cause}")
        notes.append(message.format(model=forecaster.name, count=len(failed), cause=failed.iloc[0]))
    return Forecast(forecaster.name, blind, predicted, forecaster.deviations, source, notes)


def before(campaign: Campaign, history: History) -> tuple[list[Campaign], list[str]]:
    """The history without the campaign's own results or later ones, and a note on what was left out."""
    own = set(_identities(campaign))
    earlier, notes = [], []
    for past in history:
        repeated = pd.Series([identity in own for identity in _identities(past)])
        share = repeated.groupby(past.projects["contest"]).transform("mean")
        named = bool(past.city and campaign.city)  # A year from a file's name is too weak a reason to lose a history.
        later = 0 < campaign.cycle < past.cycle or (named and 0 < campaign.cycle == past.cycle)
        # One small contest may return unchanged. It is the same vote only if much of the campaign does.
        same = (share > _SAME_LIST) & (repeated.sum() > _SAME_LIST * min(len(own), len(repeated)))
        kept = past.projects[~same.to_numpy() & (not later)]
        if len(kept) < len(past.projects):
            message = _("Past projects left out, because they are not from an earlier vote: {count}.")
            notes.append(message.format(count=len(past.projects) - len(kept)))
        if len(kept):
            earlier.append(past if len(kept) == len(past.projects) else past.with_projects(kept))
    return earlier, notes


def last_turnout(history: History) -> int:
    """The voters in the last cycle's largest contest, or 0 where its data does not say."""
    return max((contest.voters or 0 for past in history[-1:] for contest in past.contests.values()), default=0)


def rounded(table: pd.DataFrame) -> pd.DataFrame:
    """For export: fine enough that rounding hardly ever makes a tie."""
    return table.round({"predicted_votes": 2, "low": 1, "high": 1, "funded_probability": 3})


def rule_notes(campaign: Campaign) -> list[str]:
    """Which rules stood in for those that cannot be simulated from vote totals."""
    rules = {contest.rule for contest in campaign.contests.values() if contest.total_budget is not None}
    notes = []
    for rule in sorted(rules.difference(GREEDY_RULES)):
        if rule == "unknown":
            message = _("No funding rule is stated, so the chances assume “{other}”.")
        else:
            message = _("“{rule}” cannot be worked out from forecast votes, so “{other}” stood in for it.")
        notes.append(message.format(rule=rule_label(rule), other=rule_label(stand_in(rule))))
    return notes


def _identities(campaign: Campaign) -> list[tuple[str, str]]:
    return list(
        zip(campaign.projects["project_id"].tolist(), campaign.projects["title"].str[:20].tolist(), strict=True)
    )

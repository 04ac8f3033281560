"""How an LLM did in its backtest. Only that decides whether, and how far, its forecasts are used."""

from dataclasses import dataclass, replace

import numpy as np

from ..campaign import Campaign
from ..forecast.run import Forecast
from ..forecast.scale import centred, contest_numbers, log_votes
from ..forecast.uncertainty import Errors, measure_errors
from ..i18n import _, number, percent
from ..sources.workspace import Shelf
from ..text.words import fold
from .published import pairs_right
from .scores import score

# With fewer, a lead over `cost` is as likely luck as skill.
FEWEST_PROJECTS = 30


@dataclass(frozen=True)
class TrackRecord:
    city: str
    cycle: int
    model: str
    source: str
    projects: int
    tau: float
    cost_tau: float
    weight: float  # The LLM's share in a blend with `learned`.
    errors: Errors

    @property
    def trusted(self) -> bool:
        return self.tau > self.cost_tau and self.projects >= FEWEST_PROJECTS and self.weight > 0


_SHELF = Shelf("track-records", TrackRecord)


def keep_record(llm: Forecast, learned: Forecast, cost: Forecast, result: Campaign) -> TrackRecord:
    scores = score([llm, learned, cost], result)
    ours, theirs = (scores.projects[scores.projects["label"] == one.label] for one in (llm, learned))
    groups = contest_numbers(ours)
    real, new, old = (
        centred(log_votes(votes), groups)
        for votes in (ours["votes"], ours["predicted_votes"], theirs["predicted_votes"])
    )
    # The share that leaves the least squared error.
    weight = float(np.clip((real - old) @ (new - old) / ((new - old) @ (new - old) + 1e-9), 0, 1))
    taus = scores.summary["tau"]
    errors = measure_errors(ours, ours["predicted_votes"].to_numpy())
    record = TrackRecord(
        result.city, result.cycle, llm.model, llm.source, len(ours), taus[llm.label], taus[cost.label], weight, errors
    )
    _SHELF.save(f"{fold(result.city)}/{result.cycle}/{llm.model}/{llm.source}", record)
    return record


def find_record(city: str, model: str, source: str, before: int) -> TrackRecord | None:
    """The latest backtest of this prompt with this LLM in this city, on a cycle before the given one."""
    own = [
        record
        for record in _SHELF.load_all()[0].values()
        if (fold(record.city), record.model, record.source) == (fold(city), model, source) and record.cycle < before
    ]
    return max(own, key=lambda record: record.cycle, default=None)


def describe(record: TrackRecord | None) -> str:
    """The sentence that stands beside an LLM's number."""
    if record is None:
        return _("Its accuracy here has not been measured, so it does not count towards the main forecast.")
    values = {"right": percent(pairs_right(record.tau)), "cost": percent(pairs_right(record.cost_tau))}
    sentence = _(
        "Tested on {count} projects of {cycle}, it put {right} of pairs in the right order; cost alone did {cost}.",
        count=number(record.projects),
        cycle=record.cycle,
        **values,
    )
    if record.trusted:
        return f"{sentence} " + _("It counts for {share} of the combined forecast.", share=percent(record.weight))
    return f"{sentence} " + _("It does not count towards the main forecast.")


def with_measured_errors(llm: Forecast) -> Forecast:
    """The forecast with the intervals that its LLM's earlier backtest warrants."""
    record = record_for(llm)
    return replace(llm, errors=record.errors) if record else llm


def blend(learned: np.ndarray, llm: np.ndarray, weight: float) -> np.ndarray:
    return np.exp((1 - weight) * log_votes(learned) + weight * log_votes(llm))


def headline(learned: Forecast, llm: Forecast) -> tuple[Forecast, str]:
    """The forecast to lead with, and the sentence on the LLM's accuracy. Both forecast the same campaign."""
    record = record_for(llm)
    # With answers missing, some projects would be ranked by one model and some by another.
    if not record or not record.trusted or np.isnan(llm.votes).any():
        return learned, describe(record and replace(record, weight=0))
    groups = contest_numbers(learned.campaign.projects)
    # The backtest weighed the order within contests, so the level stays that of `learned`.
    offset = log_votes(learned.votes) - log_votes(llm.votes)
    levelled = np.exp(log_votes(llm.votes) + offset - centred(offset, groups))
    blended = llm.predictions.assign(votes=blend(learned.votes, levelled, record.weight))
    errors = replace(learned.errors, own=min(learned.errors.own, record.errors.own))
    combined = replace(learned, model=f"learned + {llm.model}", source=llm.source, predictions=blended, errors=errors)
    return combined, describe(record)


def record_for(llm: Forecast) -> TrackRecord | None:
    return find_record(llm.campaign.city, llm.model, llm.source, llm.campaign.cycle or 9999)

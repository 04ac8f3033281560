"""How an LLM did in its backtest. Only that decides whether, and how far, its forecasts are used."""

from dataclasses import replace

import numpy as np

from ..campaign import Campaign
from ..forecast.run import Forecast
from ..forecast.scale import centred, contest_numbers, log_votes
from ..forecast.uncertainty import Deviations, measure_deviations
from ..i18n import _, number, percent
from ..workspace.identity import campaign_id
from ..workspace.records import TrackRecord
from .published import pairs_right
from .scores import score

# With fewer, a lead over `cost` is as likely luck as skill.
FEWEST_PROJECTS = 30


def trusted(record: TrackRecord) -> bool:
    beat_cost = record.tau > record.cost_tau and record.projects >= FEWEST_PROJECTS
    return beat_cost and record.weight > 0 and not record.recalls


def measure_record(llm: Forecast, learned: Forecast, cost: Forecast, result: Campaign) -> TrackRecord:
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
    deviations = measure_deviations(ours, ours["predicted_votes"].to_numpy())
    return TrackRecord(
        campaign_id(result),
        result.cycle,
        llm.model,
        llm.source,
        len(ours),
        taus[llm.label],
        taus[cost.label],
        weight,
        (deviations.own, deviations.level),
        learned_tau=taus[learned.label],
    )


def describe_test(record: TrackRecord | None) -> str:
    """How the LLM did in its backtest."""
    if record is None:
        return _("Its accuracy here has not been measured.")
    return _(
        "Tested on {count} projects of {cycle}, it put {right} of pairs in the right order; cost alone did {cost}.",
        count=number(record.projects),
        cycle=record.cycle,
        right=percent(pairs_right(record.tau)),
        cost=percent(pairs_right(record.cost_tau)),
    )


def describe(record: TrackRecord | None) -> str:
    """`describe_test`, and what follows from it for the blend."""
    if record and trusted(record):
        weight = _("It counts for {share} of the combined forecast.", share=percent(record.weight))
    else:
        weight = _("It does not count towards the main forecast.")
    return f"{describe_test(record)} {weight}"


def with_measured_deviations(llm: Forecast, record: TrackRecord | None) -> Forecast:
    """The forecast with the intervals that its LLM's earlier backtest warrants."""
    if not record:
        return llm
    own, level = record.deviations
    # A change of ballot since then leaves the level more open than it was.
    return replace(llm, deviations=Deviations(own, max(level, llm.deviations.level)))


def blend(learned: np.ndarray, llm: np.ndarray, weight: float) -> np.ndarray:
    return np.exp((1 - weight) * log_votes(learned) + weight * log_votes(llm))


def headline(learned: Forecast, llm: Forecast, record: TrackRecord | None) -> tuple[Forecast, str]:
    """The forecast to lead with, and the sentence on the LLM's accuracy. Both forecast the same campaign."""
    # With answers missing, some projects would be ranked by one model and some by another.
    if not record or not trusted(record) or np.isnan(llm.votes).any():
        return learned, describe(record and replace(record, weight=0))
    groups = contest_numbers(learned.campaign.projects)
    # The backtest weighed the order within contests, so the level stays that of `learned`.
    offset = log_votes(learned.votes) - log_votes(llm.votes)
    levelled = np.exp(log_votes(llm.votes) + offset - centred(offset, groups))
    blended = learned.predictions.assign(votes=blend(learned.votes, levelled, record.weight))
    deviations = replace(learned.deviations, own=min(learned.deviations.own, record.deviations[0]))
    combined = replace(
        learned, model=f"learned + {llm.model}", source=llm.source, predictions=blended, deviations=deviations
    )
    return combined, describe(record)

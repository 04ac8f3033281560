"""What is kept with a campaign, own or public: forecasts, track records, scenarios, runs and simulations."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from ..campaign import Campaign, History
from .cities import find_campaign, require_owner
from .identity import campaign_id, result_digests
from .records import FORECASTS, TRACK_RECORDS, BacktestRun, SavedForecast, SavedScenario, SavedSimulation, TrackRecord
from .store import Kind, transaction

Owned = TypeVar("Owned", SavedForecast, TrackRecord, SavedScenario, BacktestRun, SavedSimulation)


def keep(kind: Kind[Owned], record: Owned) -> None:
    """Refused if its campaign has been deleted meanwhile."""
    with transaction() as change:
        require_owner(record.campaign_id)
        change.put(kind, record)


def keep_forecast(new: SavedForecast) -> None:
    """It replaces only those of its own day and series that have no project which it lacks."""
    covered = {row[0] for row in new.rows}
    with transaction() as change:
        require_owner(new.campaign_id)
        for old in FORECASTS.all(new.campaign_id):
            if (old.series, old.made) == (new.series, new.made) and covered.issuperset(row[0] for row in old.rows):
                change.remove(FORECASTS, old.key)
        change.put(FORECASTS, new)


def delete_forecasts(forecasts: Sequence[SavedForecast]) -> None:
    """With the track records that rest on those which were backtests."""
    with transaction() as change:
        for forecast in forecasts:
            change.remove(FORECASTS, forecast.key)
            for record in [] if forecast.before_vote else TRACK_RECORDS.all(forecast.campaign_id):
                tested = record.model, record.source, record.english
                if tested == (forecast.model, forecast.source, forecast.english) and not record.drafts:
                    change.remove(TRACK_RECORDS, record.key)


def keep_track_record(record: TrackRecord, result: Campaign) -> None:
    """`result` is the campaign as it was scored."""
    own = result.projects[result.projects["stable_id"] != ""]
    keep(TRACK_RECORDS, replace(record, results=tuple(result_digests(own.to_dict("records")))))


def track_records(campaign: Campaign) -> list[TrackRecord]:
    """Those that were measured on the results which this campaign has now."""
    owner = campaign_id(campaign)
    records = TRACK_RECORDS.all(owner) if owner else []
    saved = find_campaign(owner) if records else None
    results = set(result_digests(saved.projects) if saved else ())
    return [replace(record, cycle=campaign.cycle) for record in records if results.issuperset(record.results)]


def track_record(history: History, model: str, source: str, *, drafts: bool = False) -> TrackRecord | None:
    """The record in use for this prompt and LLM. With `drafts`, that of its quick check.

    The original language goes before English, a whole campaign before some contests, then newer before older.
    """
    records = [record for past in history for record in track_records(past) if record.source == source]
    own = [record for record in records if (record.model, record.drafts) == (model, drafts)]
    best = max(own, key=_preference, default=None)
    # An LLM that a quick check caught recalling a campaign's votes has proved nothing by its backtest there either.
    if best and not drafts and any(other.recalls for other in records if other.campaign_id == best.campaign_id):
        return replace(best, recalls=True)
    return best


def _preference(record: TrackRecord) -> tuple[bool, bool, int, int]:
    return not record.english, not record.contests, record.cycle, record.projects

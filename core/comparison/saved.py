"""Forecasts into the workspace and out of it."""

import time
from collections import defaultdict
from dataclasses import dataclass
from datetime import date

import pandas as pd

from ..campaign import Campaign, History
from ..errors import UserError
from ..forecast.base import predictions
from ..forecast.registry import FORECASTERS
from ..forecast.run import Forecast
from ..forecast.uncertainty import Deviations
from ..i18n import N_, _
from ..workspace.forecasts import delete_forecasts, keep_forecast
from ..workspace.identity import digest, new_id
from ..workspace.records import FORECASTS, SavedForecast

_WHEN = {True: N_("{date}, before the vote"), False: N_("{date}, after the vote"), None: N_("saved {date}")}


@dataclass(frozen=True, eq=False)
class KeptForecast:
    """One saved forecast, or all the answers that one LLM gave to one prompt, for whichever contests."""

    records: list[SavedForecast]  # Oldest first.
    source: str  # As it is shown, which tells it from the campaign's other saved forecasts.

    @property
    def newest(self) -> SavedForecast:
        return self.records[-1]

    @property
    def label(self) -> str:
        label = f"{self.newest.model} ({self.source})"
        return _("{model}, in English", model=label) if self.newest.english else label

    def of(self, campaign: Campaign) -> Forecast | None:
        """Each contest from the record that covers most of it, or the newest of those. None if none covers any."""
        blind = campaign.blind()
        projects = pd.DataFrame({"id": blind.stable_ids, "contest": blind.projects["contest"]})
        rows = pd.DataFrame(
            [(number, *row) for number, record in enumerate(self.records) for row in record.rows],
            columns=["record", "id", "votes", "reasoning"],
        ).merge(projects, on="id")
        if rows.empty:
            return None
        covered = rows.groupby(["contest", "record"]).size().reset_index(name="size")
        chosen = covered.sort_values(["size", "record"]).drop_duplicates("contest", keep="last")
        rows = rows.merge(chosen, on=["contest", "record"])
        used = [self.records[number] for number in sorted(rows["record"].unique())]
        # What a run took is known only for the whole of it.
        counted = used if sum(len(record.rows) for record in used) == len(rows) else []
        rows = rows.set_index("id").reindex(projects["id"])
        return Forecast(
            self.newest.model,
            blind,
            predictions(rows["votes"], rows["reasoning"].fillna("").to_numpy()),
            Deviations(*used[-1].deviations),
            self.source,
            seconds=sum(record.seconds or 0 for record in counted) or None,
            tokens=sum(record.tokens or 0 for record in counted) or None,
        )

    def delete(self) -> None:
        """The track record that rests on an LLM's backtest goes with it."""
        delete_forecasts(self.records)


def save_forecast(forecast: Forecast, history: History, *, before_vote: bool, english: bool = False) -> None:
    """Keep a forecast with its campaign, which must be a saved or a public one."""
    if not forecast.campaign.id:
        raise UserError(_("A forecast can be saved only with a campaign that is saved itself."))
    rows = forecast.predictions.assign(id=forecast.campaign.stable_ids)[["id", "votes", "reasoning"]].dropna()
    if rows.empty:
        return
    keep_forecast(
        SavedForecast(
            forecast.campaign.id,
            new_id(),
            forecast.model,
            forecast.source,
            date.today(),
            (forecast.deviations.own, forecast.deviations.level),
            list(rows.itertuples(index=False, name=None)),
            before_vote,
            english,
            forecast.seconds,
            forecast.tokens,
            time.time(),
            history_digest(history),
        )
    )


def kept_forecasts(campaign: Campaign) -> list[KeptForecast]:
    """All that are saved with this campaign, oldest first."""
    records = sorted(FORECASTS.all(campaign.id) if campaign.id else [], key=lambda saved: (saved.made, saved.time))
    groups = defaultdict(list)
    for record in records:
        groups[record.series if is_answer(record) else record.id].append(record)
    kept: dict[str, KeptForecast] = {}
    for group in sorted(groups.values(), key=lambda group: records.index(group[-1])):
        one, number = KeptForecast(group, _shown_source(group[-1])), 1
        while one.label in kept:
            number += 1
            one = KeptForecast(group, _("{source}, version {number}", source=_shown_source(group[-1]), number=number))
        kept[one.label] = one
    return list(kept.values())


def saved_forecasts(campaign: Campaign, *, english: bool = False) -> list[Forecast]:
    """Those that cover some of this campaign, oldest first."""
    found = (kept.of(campaign) for kept in kept_forecasts(campaign) if kept.newest.english == english)
    return [forecast for forecast in found if forecast]


def is_answer(record: SavedForecast) -> bool:
    """Whether it is an LLM's own answer, rather than a shortlist as it stood on one day."""
    return record.model in FORECASTERS and FORECASTERS[record.model].uses_llm


def history_digest(history: History) -> str:
    return digest([(past.cycle, past.checksum) for past in history])


def _shown_source(record: SavedForecast) -> str:
    if is_answer(record) and record.before_vote is False:
        return record.source  # A backtest, which is the same on any day.
    return ", ".join(filter(None, [record.source, _(_WHEN[record.before_vote], date=record.made)]))

"""Forecasts and track records, into the workspace and out of it."""

from datetime import date

import pandas as pd

from ..campaign import Campaign
from ..evaluate.backtest import Backtest
from ..evaluate.track_record import measure_record
from ..forecast.base import Options, predictions
from ..forecast.run import Forecast
from ..forecast.uncertainty import Deviations
from ..i18n import _
from ..workspace.forecasts import keep_forecast, keep_track_record
from ..workspace.identity import campaign_id, new_id
from ..workspace.records import FORECASTS, SavedForecast


def save_forecast(forecast: Forecast, *, before_vote: bool, english: bool = False) -> None:
    rows = forecast.predictions.assign(id=forecast.campaign.stable_ids)[["id", "votes", "reasoning"]].dropna()
    keep_forecast(
        SavedForecast(
            campaign_id(forecast.campaign),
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
        )
    )


def saved_forecasts(campaign: Campaign, *, dated: bool = True, english: bool = False) -> dict[str, Forecast]:
    """Those that cover some of this campaign, oldest first, by their key."""
    blind, found = campaign.blind(), {}
    for saved in sorted(FORECASTS.all(campaign.id) if campaign.id else [], key=lambda saved: saved.made):
        rows = pd.DataFrame(saved.rows, columns=["id", "votes", "reasoning"]).set_index("id").reindex(blind.stable_ids)
        if rows["votes"].notna().any() and saved.english == english:
            source = ", ".join(filter(None, [saved.source, _("saved {date}", date=saved.made) if dated else ""]))
            table = predictions(rows["votes"], rows["reasoning"].fillna("").to_numpy())
            deviations = Deviations(*saved.deviations)
            found[saved.key] = Forecast(saved.model, blind, table, deviations, source, [], saved.seconds, saved.tokens)
    return found


def save_track_record(test: Backtest, llm: Forecast) -> None:
    """An LLM that left out more than a tenth has not been tested on the campaign, and gets no record."""
    if llm.predictions["votes"].isna().mean() <= 0.1:
        learned, cost = test.run(["learned"], Options())
        keep_track_record(measure_record(llm, learned, cost, test.result), test.result)

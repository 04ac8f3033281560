"""Forecasts that are kept, to be scored when the results arrive. See docs/storage.md."""

from dataclasses import dataclass, replace
from datetime import date

import pandas as pd

from ..campaign import KEY, Campaign
from ..i18n import _
from ..sources.workspace import Shelf
from ..text.words import fold
from .base import predictions
from .run import Forecast
from .uncertainty import Errors


@dataclass(frozen=True)
class SavedForecast:
    city: str
    cycle: int
    model: str
    source: str
    made: date
    errors: Errors
    rows: list[tuple[str, str, float, str]]  # Contest, project id, votes, reasoning.
    seconds: float | None = None
    tokens: int | None = None


SHELF = Shelf("forecasts", SavedForecast)


def save_forecast(forecast: Forecast) -> None:
    """It replaces what the same model and source forecast for the same contests on the same day."""
    campaign = forecast.campaign
    rows = campaign.projects[KEY].join(forecast.predictions[["votes", "reasoning"]]).dropna()
    saved = SavedForecast(
        campaign.city,
        campaign.cycle,
        forecast.model,
        forecast.source,
        date.today(),
        forecast.errors,
        list(rows.itertuples(index=False, name=None)),
        forecast.seconds,
        forecast.tokens,
    )
    SHELF.save(_name(saved), saved)


def move_forecasts(city: str, cycle: int, new_city: str, new_cycle: int) -> None:
    """Keep a campaign's forecasts with it when it is renamed."""
    for name, saved in SHELF.load_all()[0].items():
        if (fold(saved.city), saved.cycle) == (fold(city), cycle):
            moved = replace(saved, city=new_city, cycle=new_cycle)
            SHELF.save(_name(moved), moved)
            if _name(moved) != name:
                SHELF.delete(name)


def saved_forecasts(campaign: Campaign, *, dated: bool = True) -> dict[str, Forecast]:
    """Those that cover some of this campaign, oldest first, by their name on the shelf."""
    blind, found = campaign.blind(), {}
    for name, saved in sorted(SHELF.load_all()[0].items(), key=lambda item: item[1].made):
        if (fold(saved.city), saved.cycle) != (fold(campaign.city), campaign.cycle):
            continue
        rows = blind.projects[KEY].merge(pd.DataFrame(saved.rows, columns=[*KEY, "votes", "reasoning"]), "left", KEY)
        if rows["votes"].notna().any():
            source = ", ".join(filter(None, [saved.source, _("saved {date}", date=saved.made) * dated]))
            table = predictions(rows["votes"], rows["reasoning"].fillna(""))
            found[name] = Forecast(saved.model, blind, table, saved.errors, source, [], saved.seconds, saved.tokens)
    return found


def _name(saved: SavedForecast) -> str:
    contests = sorted({row[0] for row in saved.rows})
    return "/".join([fold(saved.city), str(saved.cycle), saved.model, saved.source, str(saved.made), *contests])

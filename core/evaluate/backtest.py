"""A finished campaign, forecast from its history alone and scored against its result."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from ..campaign import Campaign, History
from ..errors import UserError
from ..forecast.base import Options
from ..forecast.registry import FORECASTERS, create
from ..forecast.run import Forecast, forecast
from ..i18n import _
from ..llm.chat import Request
from ..sources.cities import City
from .scores import Scores, score


@dataclass(frozen=True, eq=False)
class Backtest:
    """A finished campaign to forecast and score. Nothing here saves anything.

    Attributes:
        history: The campaigns before it, oldest first.
        result: The campaign with its votes, which no forecaster is shown.
        contests: The ids of its contests, where they are only some of the cycle's.
        english: Whether the texts are the source's translations.
    """

    history: History
    result: Campaign
    contests: tuple[str, ...] = ()
    english: bool = False

    @classmethod
    def of(cls, city: City, cycle: int | None = None, contests: Sequence[str] = ()) -> "Backtest":
        """A backtest on one of a city's cycles.

        Args:
            city: From `load_city`.
            cycle: The year. By default, the latest finished one.
            contests: The ids of those to forecast. By default, all.
        """
        if not city.history:
            raise UserError(_("{city} has no finished campaign to test on.", city=city.name))
        result = city.campaign(cycle) if cycle else city.history[-1]
        if not result.finished:
            raise UserError(_("{city} {cycle} has no results yet.", city=city.name, cycle=cycle))
        if unknown := set(contests) - set(result.contests):
            message = _("There is no contest {contest}. Choose from: {names}.")
            raise UserError(message.format(contest=min(unknown), names=", ".join(result.contests)))
        history = city.history[: city.history.index(result)]  # By position, since files may name no year.
        if not contests or set(contests) == set(result.contests):
            return cls(history, result)
        return cls(history, result.only(*contests), tuple(sorted(set(contests))))

    def in_english(self) -> "Backtest":
        return Backtest([past.in_english() for past in self.history], self.result.in_english(), self.contests, True)

    def requests(self, models: Sequence[str], options: Options) -> list[Request]:
        blind = self.result.blind()
        asking = [create(name, options).fit(self.history) for name in models if FORECASTERS[name].uses_llm]
        return [request for forecaster in asking for request in forecaster.requests(blind)]

    def run(self, models: Sequence[str], options: Options | None = None) -> list[Forecast]:
        """A forecast from each model and from `cost`."""
        options = options or Options()
        return [self.forecast(name, options) for name in dict.fromkeys([*models, "cost"])]

    def forecast(self, model: str, options: Options) -> Forecast:
        options.progress.start(_("Forecasting with {model}", model=model), 1)
        return forecast(create(model, options), self.history, self.result)

    def scored_by(self, forecast: Forecast) -> pd.DataFrame:
        """The result's projects that have both votes and a forecast."""
        real = self.result.projects.dropna(subset="votes")
        known = forecast.campaign.stable_ids[forecast.predictions["votes"].notna()]
        return real[self.result.stable_ids[real.index].isin(known)]

    def score(self, forecasts: Sequence[Forecast]) -> Scores:
        """The forecasts against the result, on the projects that all of them cover."""
        scores = score(forecasts, self.result)
        return replace(
            scores, notes=list(dict.fromkeys([*(note for one in forecasts for note in one.notes), *scores.notes]))
        )

"""A finished campaign, forecast from its history alone and scored against its result."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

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
    history: History
    result: Campaign

    @classmethod
    def of(cls, city: City, cycle: int | None = None, contests: Sequence[str] = ()) -> "Backtest":
        """By default, all of the city's latest finished cycle."""
        if not city.history:
            raise UserError(_("{city} has no finished campaign to test on.", city=city.name))
        result = city.campaign(cycle) if cycle else city.history[-1]
        if not result.finished:
            raise UserError(_("{city} {cycle} has no results yet.", city=city.name, cycle=cycle))
        if unknown := set(contests) - set(result.contests):
            message = _("There is no contest {contest}. Choose from: {names}.")
            raise UserError(message.format(contest=min(unknown), names=", ".join(result.contests)))
        return cls(city.before(result.cycle), result.only(*contests) if contests else result)

    def in_english(self) -> "Backtest":
        return Backtest([past.in_english() for past in self.history], self.result.in_english())

    def requests(self, models: Sequence[str], options: Options) -> list[Request]:
        blind = self.result.blind()
        asking = [create(name, options).fit(self.history) for name in models if FORECASTERS[name].uses_llm]
        return [request for forecaster in asking for request in forecaster.requests(blind)]

    def run(self, models: Sequence[str], options: Options | None = None) -> list[Forecast]:
        """A forecast from each model and from `cost`. Nothing is saved."""
        options = options or Options()
        return [self.forecast(name, options) for name in dict.fromkeys([*models, "cost"])]

    def forecast(self, model: str, options: Options) -> Forecast:
        options.progress.start(_("Forecasting with {model}", model=model), 1)
        return forecast(create(model, options), self.history, self.result)

    def score(self, forecasts: Sequence[Forecast]) -> Scores:
        scores = score(forecasts, self.result)
        return replace(
            scores, notes=list(dict.fromkeys([*(note for one in forecasts for note in one.notes), *scores.notes]))
        )

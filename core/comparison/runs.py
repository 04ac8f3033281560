"""LLM backtests that outlast a page and a restart. Answers are cached, so starting one again resumes it."""

from ..errors import UserError
from ..forecast.base import Options
from ..i18n import _, number
from ..jobs import Progress
from ..llm.runner import Estimate, Llm
from ..sources.cities import City
from ..workspace.forecasts import keep
from ..workspace.records import RUNS, BacktestRun
from .compare import chosen_backtest, compare_models


def estimate_run(run: BacktestRun, city: City, cycle: int, llm: Llm) -> Estimate:
    test = chosen_backtest(city, cycle, run.contests, english=run.english)
    return llm.estimate(test.requests(run.models, _options(run, llm, Progress())))


def complete_run(run: BacktestRun, city: City, cycle: int, llm: Llm, progress: Progress) -> list[str]:
    """Run and save each model's backtest, and say how it went. The run stays in RUNS until every answer is in.

    Raises:
        UserError: Every answer failed.
    """
    keep(RUNS, run)
    options, made = _options(run, llm, progress), []
    for model in run.models:
        made.append(
            compare_models(city, cycle, [model], contests=run.contests, options=options, save=True).forecasts[0]
        )
    errors = [error for one in made for error in one.predictions.loc[one.predictions["votes"].isna(), "error"]]
    total = sum(len(one.predictions) for one in made)
    if len(errors) == total:
        raise UserError(_("Every answer failed. {cause}", cause=max(sorted(set(errors)), key=errors.count)))
    if errors:
        outcome = _("{failed} of {total} forecasts failed.", failed=number(len(errors)), total=number(total))
    else:
        RUNS.delete(run.key)
        outcome = _("Finished: {models}.", models=", ".join(run.models))
    return [outcome, *dict.fromkeys(note for one in made for note in one.notes)]


def _options(run: BacktestRun, llm: Llm, progress: Progress) -> Options:
    return Options(llm=llm, english=run.english, shuffles=run.shuffles, progress=progress)

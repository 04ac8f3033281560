"""LLM backtests that outlast a page and a restart. Answers are cached, so starting one again resumes it."""

import threading
from dataclasses import dataclass, replace

from ..forecast.base import Options
from ..forecast.run import Forecast
from ..forecast.saved import save_forecast
from ..i18n import _
from ..jobs import Job, Progress
from ..llm.runner import Llm
from ..sources.workspace import Shelf
from .backtest import Backtest

_IN_ENGLISH = ", English"  # Marks a saved forecast's source, so it is the same in every language.


@dataclass(frozen=True)
class Run:
    """What was asked for. It stays on the shelf until every answer is in."""

    city: str
    cycle: int
    contests: tuple[str, ...]
    models: tuple[str, ...]
    llm: str
    english: bool = False
    shuffles: int = 1

    @property
    def name(self) -> str:
        return "/".join(map(str, vars(self).values()))

    def options(self, llm: Llm) -> Options:
        return Options(llm=llm, english=self.english, shuffles=self.shuffles)

    def test(self, whole: Backtest) -> Backtest:
        test = Backtest(whole.history, whole.result.only(*self.contests) if self.contests else whole.result)
        return test.in_english() if self.english else test


_SHELF = Shelf("unfinished-runs", Run)
_jobs: dict[Run, Job[list[str]]] = {}
_lock = threading.Lock()


def start(run: Run, whole: Backtest, llm: Llm) -> None:
    """The job's result is its notes. Its forecasts go on the shelf of saved ones."""

    def work(progress: Progress) -> list[str]:
        notes, complete = [], True
        for model in run.models:
            test = run.test(whole)
            made = test.forecast(model, replace(run.options(llm), progress=progress))
            test.record(made)
            save_forecast(replace(made, source=made.source + _IN_ENGLISH) if run.english else made)
            notes += made.notes
            complete &= bool(made.predictions["votes"].notna().all())
        if complete:
            _SHELF.delete(run.name)
        return [_("Finished: {models}.", models=", ".join(run.models)), *notes]

    with _lock:
        if not (run in _jobs and _jobs[run].running):
            _SHELF.save(run.name, run)
            _jobs[run] = Job(work)


def known(city: str, cycle: int) -> list[tuple[Run, Job[list[str]] | None, bool]]:
    """A campaign's runs, each with its job if this process has run it, and whether it is unfinished."""
    unfinished = list(_SHELF.load_all()[0].values())
    runs = [run for run in dict.fromkeys([*unfinished, *_jobs]) if (run.city, run.cycle) == (city, cycle)]
    return [(run, _jobs.get(run), run in unfinished) for run in runs]


def in_english(saved: list[Forecast]) -> list[Forecast]:
    """The saved runs on English texts, under the labels of their twins in the original language."""
    return [replace(one, source=one.source.replace(_IN_ENGLISH, "")) for one in saved if _IN_ENGLISH in one.source]


def dismiss(run: Run) -> None:
    _SHELF.delete(run.name)
    _jobs.pop(run, None)

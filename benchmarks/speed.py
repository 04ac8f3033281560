"""Speed of the library and the commands. The first run also fills the cache of embeddings.

`python -m benchmarks.speed drafts` times only a draft's forecast.
"""

import itertools
import multiprocessing
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from core.campaign import Campaign, joined
from core.drafting.desk import Desk
from core.drafting.draft import Draft
from core.evaluate.backtest import Backtest
from core.forecast.registry import WITHOUT_LLM, create
from core.forecast.run import forecast
from core.shortlist.forecasting import forecast_shortlist
from core.sources.cities import load_city
from core.sources.files import as_table
from core.text import encoder

from .shared import seconds, show


def encoding() -> pd.DataFrame:
    from sentence_transformers import SentenceTransformer

    titles = load_city("Kraków").history[-1].projects["title"].tolist()
    stock, ours = SentenceTransformer(encoder.MODEL, device="cpu"), encoder.load()
    ways: dict[str, Callable[[], object]] = {
        "sentence-transformers": partial(stock.encode, titles),
        "Ballotcast": partial(ours, titles),
    }
    rates = pd.Series({name: len(titles) / min(seconds(way) for _time in range(3)) for name, way in ways.items()})
    return pd.DataFrame({"titles a second": rates, "times as fast": rates / rates.iloc[0]})


def drafts(city: str) -> dict[str, float]:
    """Texts that the encoder has not met, in the city's largest contest. Each gets a cost estimate too."""
    history = load_city(city).history
    desk, rows = Desk(history), history[-1].projects
    contest = rows["contest"].mode()[0]
    texts = itertools.islice(itertools.cycle(rows["title"]), 101)
    new = [Draft(f"{title} {at}", f"{title}, {at}. " * 4) for at, title in enumerate(texts)]
    times = [1000 * seconds(partial(desk.assess, draft, contest)) for draft in new][1:]
    return {"median, ms": float(np.median(times)), "95th percentile, ms": float(np.quantile(times, 0.95))}


def _comparison() -> Callable[[], object]:
    test = Backtest.of(load_city("Toulouse"))
    return lambda: test.score(test.run(WITHOUT_LLM))


def _shortlist() -> Callable[[], object]:
    *history, target = load_city("Warszawa").history
    return lambda: forecast_shortlist(history, target).table


def _multiplied(times: int) -> Callable[[], object]:
    """Warsaw with each contest repeated under new names. The texts repeat, so this times everything but encoding."""

    def copy(campaign: Campaign, at: int) -> Campaign:
        contests = {
            f"{key}{at}": replace(one, id=f"{key}{at}", name=f"{one.name} {at}")
            for key, one in campaign.contests.items()
        }
        return replace(
            campaign,
            projects=campaign.projects.assign(contest=campaign.projects["contest"] + str(at)),
            contests=contests,
        )

    *history, target = [joined([copy(one, at) for at in range(times)]) for one in load_city("Warszawa").history]
    return lambda: forecast(create("learned"), history, target).table()


def _measured(prepare: Callable[[], Callable[[], object]]) -> dict[str, float]:
    work = prepare()
    first, warm = seconds(work), min(seconds(work) for _time in range(2))
    return {"first, s": first, "warm, s": warm, "peak, GB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6}


def in_own_process(prepare: Callable[[], Callable[[], object]]) -> dict[str, float]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_measured, prepare).result()


def commands(city: str) -> dict[str, float]:
    *history, target = load_city(city).history
    with tempfile.TemporaryDirectory() as folder:
        past, new = Path(folder, "past.csv"), Path(folder, "new.csv")
        as_table(history).to_csv(past, index=False)
        as_table([target]).to_csv(new, index=False)
        files = ["--history", str(past), "--projects", str(new)]
        lines = [
            ["read", str(past)],
            ["outcome", str(new)],
            ["forecast", *files],
            ["prompt", *files],
            ["backtest", city],
            ["download", city],
        ]
        run = partial(subprocess.run, check=True, capture_output=True)
        return {
            line[0]: min(seconds(partial(run, [sys.executable, "-m", "core.cli", *line])) for _time in range(2))
            for line in lines
        }


def main() -> None:
    cities = ("Toulouse", "Warszawa")
    show("A warm draft, in core", pd.DataFrame({city: drafts(city) for city in cities}).T, 0)
    if sys.argv[1:] == ["drafts"]:
        return
    tasks: dict[str, Callable[[], Callable[[], object]]] = {
        "Compare four models on Toulouse": _comparison,
        "Shortlist with duplicates, Warszawa 2025": _shortlist,
        **{f"Fit and forecast, {times}× Warszawa": partial(_multiplied, times) for times in (1, 3, 10)},
    }
    show(
        "Library, with embeddings cached",
        pd.DataFrame({name: in_own_process(task) for name, task in tasks.items()}).T,
        2,
    )
    show("Commands, seconds from start to exit", pd.DataFrame({city: commands(city) for city in cities}), 1)
    show("Encoding new titles", encoding(), 1)


if __name__ == "__main__":
    main()

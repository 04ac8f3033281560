"""Fifty visitors who each submit a new draft every ten seconds, while an organizer backtests large cities.

`python -m benchmarks.load SECONDS` shortens the five minutes.
"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import psutil

from core.sources.cities import load_city

from .shared import show
from .websocket import Visitor, server

VISITORS, EVERY = 50, 10
BACKTESTED = ["Warszawa", "Kraków", "Łódź", "Wrocław", "Katowice", "Gdynia"]


def submit(visitor: Visitor, title: str, description: str) -> float:
    taken = visitor.run(
        values={"Title": title, "Description: what, where and for whom": description, "Forecast my proposal": True}
    )
    visitor.errors += not visitor.headline or ">Example<" in visitor.headline
    return taken


def resident(
    port: int, number: int, start: float, duration: int, texts: pd.DataFrame
) -> list[tuple[float, float, int]]:
    """When each draft was sent, how long it took, and the errors so far."""
    random = np.random.default_rng(number)
    time.sleep(number * EVERY / VISITORS)
    visitor, log = Visitor(port), []
    visitor.run()
    for due in np.arange(random.uniform(0, EVERY), duration, EVERY):
        time.sleep(max(start + due - time.perf_counter(), 0))
        title, description = texts.iloc[random.integers(len(texts))]
        visitor.errors = 0
        log.append(
            (due, submit(visitor, f"{title} {random.integers(999)}", f"{due:.2f} {description[:400]}"), visitor.errors)
        )
    return log


def organizer(port: int, start: float, duration: int) -> list[tuple[float, float]]:
    """When each backtest began and ended. They fill the second half, one after another."""
    visitor, spans = Visitor(port), []
    visitor.sign_in()
    visitor.run("compare_models")
    time.sleep(max(start + duration / 2 - time.perf_counter(), 0))
    for city in BACKTESTED:
        if (began := time.perf_counter() - start) < duration:
            spans.append((began, began + visitor.run("compare_models", {"City": city})))
    return spans


def main() -> None:
    duration = int(sys.argv[1]) if sys.argv[1:] else 300
    texts = load_city("Toulouse").history[-2].projects[["title", "description"]]
    with server() as (port, pid), ThreadPoolExecutor(VISITORS + 1) as pool:
        first = Visitor(port)
        first.run()
        submit(first, "Des arbres", "")
        start = time.perf_counter() + EVERY + 2
        residents = [pool.submit(resident, port, number, start, duration, texts) for number in range(VISITORS)]
        backtests, memory = pool.submit(organizer, port, start, duration), {}
        for tenth in range(1, 11):
            time.sleep(max(start + duration * tenth / 10 - time.perf_counter(), 0))
            memory[f"{duration * tenth // 10} s"] = psutil.Process(pid).memory_info().rss / 1e9
        log = pd.DataFrame([entry for one in residents for entry in one.result()], columns=["sent", "taken", "errors"])
        busy = np.any([log["sent"].between(*span) for span in backtests.result()], axis=0)
    parts = {"All drafts": log, "During a backtest": log[busy]}
    table = {
        name: {
            "drafts": len(part),
            "median, s": part["taken"].median(),
            "95th percentile, s": part["taken"].quantile(0.95),
            "errors": part["errors"].sum(),
        }
        for name, part in parts.items()
    }
    show("Fifty visitors", pd.DataFrame(table).T, 2)
    show("The server's memory", pd.DataFrame(memory, ["GB"]), 2)


if __name__ == "__main__":
    main()

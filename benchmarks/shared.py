"""What the benchmarks share."""

import time
from collections.abc import Callable

import pandas as pd

# Each city's benchmark cycle. Settings are chosen on the two cycles before it, never on this one.
EIGHT_CITIES = {
    "Częstochowa": 2024,
    "Gdynia": 2024,
    "Katowice": 2024,
    "Kraków": 2024,
    "Łódź": 2024,
    "Poznań": 2025,
    "Warszawa": 2025,
    "Wrocław": 2024,
}


def show(title: str, table: pd.DataFrame, digits: int = 3) -> None:
    """Print a table as Markdown."""
    rows = [
        ["", *table.columns],
        ["---"] * (len(table.columns) + 1),
        *table.round(digits).astype(object).fillna("").itertuples(),
    ]
    print(f"\n{title}\n", *("| " + " | ".join(map(str, row)) + " |" for row in rows), sep="\n", flush=True)


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started

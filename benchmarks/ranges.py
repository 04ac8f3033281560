"""How often the 80% ranges of `learned` hold, and how wide they are: `python -m benchmarks.ranges`.

Every public cycle with a history is forecast from the cycles before it. The settings were chosen without each city's
last cycle, which the table marks as held out.
"""

from collections.abc import Iterator

import pandas as pd

from core.campaign import KEY, Campaign, History
from core.errors import UserError
from core.forecast.learned.model import Learned
from core.forecast.run import forecast
from core.public_cities import catalogue
from core.sources.cities import load_city

from .shared import show

LEAST, MOST = 0.7, 0.9


def measured(history: History, result: Campaign) -> dict[str, float]:
    rows = forecast(Learned(), history, result).table().merge(result.projects[[*KEY, "votes"]].dropna())
    return {
        "projects": len(rows),
        "coverage": rows["votes"].between(rows["low"], rows["high"]).mean(),
        "median width": (rows["high"] / rows["low"]).median(),
    }


def histories() -> Iterator[list[Campaign]]:
    for city in catalogue():
        try:
            yield load_city(city).history
        except UserError:
            continue


def main() -> None:
    table = pd.DataFrame.from_dict(
        {
            f"{result.city} {result.cycle}": measured(cycles[:at], result) | {"held out": result is cycles[-1]}
            for cycles in histories()
            for at, result in enumerate(cycles[1:], 1)
        },
        orient="index",
    )
    show("The 80% ranges of `learned`", table, 2)
    summary = table.assign(within=table["coverage"].between(LEAST, MOST)).groupby("held out")
    columns = {
        "cycles": ("within", "size"),
        "within 70 to 90%": ("within", "sum"),
        "mean coverage": ("coverage", "mean"),
    }
    show("Held out or not", summary.agg(**columns, **{"median width": ("median width", "median")}), 2)


if __name__ == "__main__":
    main()

"""The cities that every installation has: the public ones, and the demo town."""

import csv
from collections import defaultdict
from functools import cache

from .settings import DATA

DEMO_CITY = "Brindlemouth"


@cache
def catalogue() -> dict[str, dict[int, list[str]]]:
    """For each public city and cycle, the stems of its files in Pabulib."""
    cities: dict[str, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    with (DATA / "catalogue.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            cities[row["city"]][int(row["cycle"])].append(row["file"])
    return {city: dict(cycles) for city, cycles in cities.items()}

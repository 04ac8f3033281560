"""Figures that the pages quote: the forecasting paper's, and this project's own from benchmarks/accuracy.py."""

import json
from functools import cache
from typing import Any

from ..settings import DATA

ACCURACY_FILE = DATA / "accuracy.json"
PAPER_BEST_TAU = {"Toulouse 2024": 0.332, "Wrocław 2017": 0.436}
PAPER_DIMENSIONS = {("pvm", "Toulouse"): 10, ("pvm", "Wrocław"): 20, ("knn", "Toulouse"): 2, ("knn", "Wrocław"): 15}


@cache
def benchmark() -> dict[str, Any]:
    return dict(json.loads(ACCURACY_FILE.read_text(encoding="utf-8")))


def pairs_right(tau: float) -> float:
    """τ in plain terms: the share of pairs of projects that are put in the right order."""
    return (1 + tau) / 2

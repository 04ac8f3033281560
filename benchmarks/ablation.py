"""What each part of the learned model adds, on validation cycles alone: the model is refitted without it."""

import io
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pandas as pd

from core.campaign import Campaign, History
from core.forecast.learned import features, kernel, list_numbers, model, prior, reasons, sample
from core.forecast.learned.checks import FEWEST_PROJECTS
from core.forecast.learned.concepts import LEXICON
from core.forecast.learned.refit import refit, training_data
from core.jobs import Progress
from core.metrics import tau, top_jaccard

from .shared import EIGHT_CITIES, show

# Częstochowa has no validation cycle with a history, and Poznań's has one contest of thirteen projects.
POLISH = [city for city in EIGHT_CITIES if city not in ("Częstochowa", "Poznań")]
BEFORE = {city: EIGHT_CITIES[city] for city in POLISH} | {"Amsterdam": 2023, "Toulouse": 2024}
KERNEL_PARTS = {
    "meaning": ["meaning", "meaning_in_contest"],
    "spelling": ["spelling", "resubmission", "opening"],
    "place": reasons.REASONS["place"],
    "category": ["category"],
    "rivals and series": list_numbers.RIVAL_NUMBERS,
    "wording": list_numbers.WORDING_NUMBERS,
}

Cities = dict[str, History]


def _scores(history: History, target: Campaign) -> np.ndarray:
    """τ and the top-30% Jaccard index. `score` would also simulate funding, which takes longer than the fit."""
    forecast = model.Learned().fit(history).predict(target.blind())
    projects = target.shuffled().projects.assign(forecast=forecast["votes"]).dropna(subset="votes")
    contests = [rows for _key, rows in projects.groupby("contest") if len(rows) >= FEWEST_PROJECTS]
    measured = [
        (tau(c["forecast"], c["votes"]), top_jaccard(c["forecast"], c["votes"], c["cost"])[-1]) for c in contests
    ]
    return np.average(measured, axis=0, weights=[len(rows) for rows in contests])


def _row(cities: Cities, change: AbstractContextManager[object] | None = None, cycles: int = 99) -> dict[str, float]:
    """Each city's mean over its last two validation cycles, each forecast from at most `cycles` before it."""
    scores = {}
    with change or nullcontext():
        for city, benchmark_cycle in BEFORE.items():
            known = [past for past in cities[city] if past.cycle < benchmark_cycle]
            targets = range(1, len(known))[-2:]
            scores[city] = np.mean([_scores(known[max(at - cycles, 0) : at], known[at]) for at in targets], axis=0)
    mean_tau, mean_jaccard = np.mean([scores[city] for city in POLISH], axis=0)
    return {"six-city τ": mean_tau, "six-city Jaccard": mean_jaccard} | {city: both[0] for city, both in scores.items()}


def _without_parts(names: list[str]) -> AbstractContextManager[object]:
    def changed(campaigns: History) -> prior.Prior:
        whole = prior.prior_for(campaigns)
        return replace(whole, weights=whole.weights | dict.fromkeys(names, 0.0))

    return patch.object(model, "prior_for", changed)


def _without_other_cities() -> AbstractContextManager[object]:
    stored = prior._stored()
    zeros = {
        name: np.zeros_like(stored[name])
        for name in ("numbers", "appeal_meaning", "appeal_concepts", "appeal_spelling")
    }
    return patch.object(prior, "_stored", lambda: stored | zeros)


def _without_lexicon(cities: Cities) -> list[dict[str, float]]:
    """With and without a history. The prior is fitted anew, so that its other coefficients can stand in."""
    with patch.object(features, "concepts_of", lambda texts: np.zeros((len(texts), len(LEXICON)), np.float32)):
        stored = dict(np.load(io.BytesIO(refit(cities, Progress()))))
        with patch.object(prior, "_stored", lambda: stored):
            return [_row(cities), _row(cities, cycles=0)]


def main() -> None:
    cities = training_data(Progress())
    no_lexicon, no_lexicon_or_history = _without_lexicon(cities)
    rows = {
        "the whole model": _row(cities),
        "without anything from other cities' votes": _row(cities, _without_other_cities()),
        "without the lexicon": no_lexicon,
        **{f"without {part}": _row(cities, _without_parts(names)) for part, names in KERNEL_PARTS.items()},
        "without a contest's own slope on cost": _row(cities, patch.object(kernel, "CONTEST_SLOPE_VARIANCE", 0)),
        **{
            f"at most {most} projects": _row(cities, patch.object(sample, "MOST_PROJECTS", most))
            for most in (1500, 8000)
        },
        "one past cycle": _row(cities, cycles=1),
        "no history": _row(cities, cycles=0),
        "no history, without the lexicon": no_lexicon_or_history,
    }
    show("Tie-proof τ on the validation cycles", pd.DataFrame(rows).T)


if __name__ == "__main__":
    main()

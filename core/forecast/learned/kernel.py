"""How alike two projects are, as a weighted sum of named parts."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import pairwise

import numpy as np
from scipy import sparse

from ...text.spelling import rarity, unit_rows
from .features import Features
from .list_numbers import NUMBERS

NUMBER_PARTS = [*NUMBERS, "prior"]
PAIR_PARTS = [
    "meaning",
    "meaning_in_contest",
    "spelling",
    "resubmission",
    "spelling_in_district",
    "opening",
    "names",
    "names_in_district",
    "district",
    "nearby",
    "category",
    "cost_in_contest",
]
WEIGHTS = [*PAIR_PARTS, *NUMBER_PARTS, "noise", "fading"]
DESCRIPTION_SHARE = 0.3
BLOCK = 128  # Projects at a time: their matrices stay in the processor's cache.
_NEARBY_KM = 0.5
# Each contest has a level of its own, so that only differences within a contest are learned.
_CONTEST_VARIANCE = 3.0
# And a slope on cost of its own, so that one odd contest does not teach the whole city.
CONTEST_SLOPE_VARIANCE = 0.01

Weights = Mapping[str, float]


class Normaliser:
    """Scales sparse features to unit rows, with rare columns counting more. Rarity is the history's."""

    def __init__(self, history: Features) -> None:
        self.rarities = {
            name: rarity(getattr(history, name)) for name in ("spelling", "body_spelling", "opening", "names")
        }

    def __call__(self, features: Features) -> Features:
        scaled = {
            name: unit_rows(getattr(features, name), self.rarities.get(name))
            for name in (*self.rarities, "districts", "categories")
        }
        return replace(features, **scaled)


def text_likeness(known: Features, new: Features) -> tuple[np.ndarray, np.ndarray]:
    """By meaning and by spelling, from 0 to 1, with a row for each known project and a column for each new one."""
    meaning = np.exp(3 * (known.meaning @ new.meaning.T - 1))
    spelling = cosines(known.spelling, new.spelling)
    if known.body_meaning.size:
        meaning += DESCRIPTION_SHARE * (np.exp(3 * (known.body_meaning @ new.body_meaning.T - 1)) - meaning)
        spelling += DESCRIPTION_SHARE * (cosines(known.body_spelling, new.body_spelling) - spelling)
    return meaning, spelling


def pair_parts(known: Features, new: Features) -> Iterator[tuple[str, np.ndarray]]:
    """Each of PAIR_PARTS, as a matrix with a row for each known project and a column for each new one."""
    meaning, spelling = text_likeness(known, new)
    same_contest = known.contest[:, None] == new.contest
    district, names = cosines(known.districts, new.districts), cosines(known.names, new.names)
    yield "meaning", meaning
    yield "meaning_in_contest", meaning * same_contest
    yield "spelling", spelling
    yield "resubmission", spelling * spelling
    yield "spelling_in_district", spelling * district
    yield "opening", cosines(known.opening, new.opening)
    yield "names", names
    yield "names_in_district", names * district
    yield "district", district
    yield "nearby", _nearby(known.place, new.place)
    yield "category", cosines(known.categories, new.categories)
    yield "cost_in_contest", np.outer(known.numbers[:, 0], new.numbers[:, 0]) * same_contest


def blocks(features: Features) -> list[Features]:
    return [features[at : at + BLOCK] for at in range(0, len(features), BLOCK)]


def cycles_apart(known: Features, new: Features) -> np.ndarray:
    return np.abs(known.cycle[:, None] - new.cycle)


def fading(known: Features, new: Features, weights: Weights) -> np.ndarray:
    """Preferences change, so every likeness counts less the more cycles lie between."""
    return np.exp(-weights["fading"] * cycles_apart(known, new))


def number_weights(weights: Weights) -> np.ndarray:
    return np.array([weights[name] for name in NUMBER_PARTS], np.float32)


def likeness(known: Features, new: Features, weights: Weights) -> np.ndarray:
    return weighted_sum(pair_parts(known, new), known, new, weights)


def weighted_sum(
    parts: Iterable[tuple[str, np.ndarray]], known: Features, new: Features, weights: Weights
) -> np.ndarray:
    total = (known.numbers * number_weights(weights)) @ new.numbers.T
    for name, part in parts:
        total += weights[name] * part
    return total * fading(known, new, weights)


def add_noise(covariance: np.ndarray, known: Features, contests: np.ndarray, weights: Weights) -> None:
    """Add what later cycles lack: a contest's level and slope, a project's noise. A contest's rows are adjacent."""
    edges = [0, *(np.flatnonzero(np.diff(contests)) + 1), len(contests)]
    for start, end in pairwise(edges):
        costs = known.numbers[start:end, 0]
        covariance[start:end, start:end] += _CONTEST_VARIANCE + CONTEST_SLOPE_VARIANCE * np.outer(costs, costs)
    covariance[np.diag_indices(len(contests))] += weights["noise"]


def cosines(known: sparse.csr_array, new: sparse.csr_array) -> np.ndarray:
    # Titles share common letter sequences, so the product is dense, and quicker if one factor is dense too.
    used = np.unique(new.indices)
    return known[:, used] @ new[:, used].T.toarray(order="C")


def _nearby(known: np.ndarray, new: np.ndarray) -> np.ndarray:
    if np.isnan(known).all() or np.isnan(new).all():
        return np.zeros((len(known), len(new)), np.float32)
    north, east = ((known[:, axis, None] - new[:, axis]).astype(np.float32) for axis in (0, 1))
    return np.nan_to_num(np.exp(np.sqrt(north * north + east * east) / -_NEARBY_KM), copy=False)

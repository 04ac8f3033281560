"""Fits what ships in data/prior.npz: for each city, coefficients and kernel weights from the other cities."""

import io
from collections import Counter
from collections.abc import Mapping
from dataclasses import fields

import numpy as np
from scipy import linalg, optimize, sparse
from scipy.sparse.linalg import LinearOperator, cg

from ...campaign import History
from ...i18n import _
from ...jobs import Progress
from ...text.encoder import WIDTH, load
from ...text.names import recurring_name
from ..scale import appeal_of, centred, contest_numbers
from . import kernel
from .features import COST_NUMBERS, titles_of
from .prior import PRIOR_NUMBERS, Prior, Taste, coarse, fingerprints
from .sample import Sample

_PENALTY, _PENALTY_ALONE = 20.0, 3.0
_LARGE_CITIES = 7  # Those with a taste of their own. Under a thousand projects, it is mostly noise.
# A larger scale lets a block's coefficients grow more freely under the one penalty.
_NUMBER_SCALE, _OWN_NUMBER_SCALE, _MEANING_SCALE = 0.3, 0.1, 2.3
_TUNING_PROJECTS = 1400
_FEWEST_TUNING_PROJECTS = 250
_FIRST_GUESS = np.log([0.02] * len(kernel.PAIR_PARTS) + [0.003] * len(kernel.NUMBER_PARTS) + [0.2, 0.1])
# Cost matters in every tuned city, which understates how far the next one may differ.
_COST_LEEWAY = np.where(np.isin(kernel.WEIGHTS, COST_NUMBERS), 3, 1)
_PULL_TO_FIRST_GUESS = 0.15


def refit(cities: Mapping[str, History], progress: Progress) -> bytes:
    """The prior's file, from the finished campaigns of these cities."""
    load()
    design = _Design(cities)
    large = [city for city, _size in Counter(design.city.tolist()).most_common(_LARGE_CITIES)]
    alone = {city: design.alone(city) for city in large}
    priors, tuned = [], {}
    progress.start(_("Fitting the prior"), len(cities) + 1)
    for city in ["", *cities]:
        city_tastes = _stacked([taste for other, taste in alone.items() if other != city])
        priors.append(Prior(city, *design.without(city), city_tastes, {}))
        # A city's last cycle is left for the benchmark.
        earlier = _some_contests(cities.get(city, [])[-5:-1])
        if len(earlier) > 1 and sum(len(past.projects) for past in earlier) >= _FEWEST_TUNING_PROJECTS:
            tuned[city] = _COST_LEEWAY * _likeliest_weights(Sample(earlier, priors[-1], Progress()))
        progress.advance()
    others = [np.array([weights for city, weights in tuned.items() if city != prior.left_out]) for prior in priors]
    tastes = _stacked([*(prior.taste for prior in priors), *alone.values()])
    steps = np.abs(tastes.spelling).max(axis=1, keepdims=True) / 127
    prints = [fingerprints(history) for history in cities.values()]
    file = io.BytesIO()
    np.savez_compressed(
        file,
        cities=np.array([prior.left_out for prior in priors]),
        numbers=np.array([prior.numbers for prior in priors]),
        large_cities=np.array(large),
        meaning=tastes.meaning,
        concepts=tastes.concepts,
        spelling=np.rint(tastes.spelling / steps).astype(np.int8),
        spelling_steps=steps,
        # Between the two means: a part that matters in one city alone is kept, but not at full weight.
        weights=np.array([np.sqrt(rows.mean(axis=0) * np.exp(np.log(rows).mean(axis=0))) for rows in others]),
        fingerprints=np.concatenate(prints),
        fingerprint_cities=np.repeat(np.arange(1, len(priors), dtype=np.uint8), [len(sums) for sums in prints]),
    )
    return file.getvalue()


def _stacked(tastes: list[Taste]) -> Taste:
    return Taste(*(np.array([getattr(taste, field.name) for taste in tastes], np.float32) for field in fields(Taste)))


class _Design:
    """Ridge regression within contests. Each city also has columns of its own, which soak up what is only local."""

    def __init__(self, cities: Mapping[str, History]) -> None:
        campaigns = [past for history in cities.values() for past in history]
        titles = [titles_of(past) for past in campaigns]
        sizes = [sum(len(past.projects) for past in history) for history in cities.values()]
        self.city = np.repeat(list(cities), sizes)
        self.importance = np.repeat(np.array(sizes) ** -0.5, sizes)  # Large cities count more, but not in proportion.
        self.appeal = np.concatenate([appeal_of(past.projects) for past in campaigns])
        contests = [contest_numbers(past.projects) * len(campaigns) + at for at, past in enumerate(campaigns)]
        self.contests = np.unique(np.concatenate(contests), return_inverse=True)[1]
        numbers = np.concatenate([part.numbers[:, PRIOR_NUMBERS] for part in titles])
        meaning = _MEANING_SCALE * np.concatenate([part.meaning for part in titles])
        concepts = np.concatenate([part.concepts for part in titles])
        spelling = sparse.vstack([coarse(part.spelling) for part in titles], "csr")
        local = sparse.hstack([sparse.csr_array(_OWN_NUMBER_SCALE * numbers), spelling], "csr")
        own = sparse.block_diag([local[self.city == city] for city in cities])
        self.dense = np.column_stack([_NUMBER_SCALE * numbers, meaning, concepts]).astype(np.float32)
        self.sparse = sparse.hstack([spelling, own], "csr", np.float32)
        self.spelling = spelling

    def without(self, city: str) -> tuple[np.ndarray, Taste]:
        importance = np.where(self.city == city, 0, self.importance)
        return self._fitted(importance / importance[importance > 0].mean(), self.sparse, _PENALTY)

    def alone(self, city: str) -> Taste:
        return self._fitted(self.city == city, self.spelling, _PENALTY_ALONE)[1]

    def _fitted(self, importance: np.ndarray, grams: sparse.csr_array, penalty: float) -> tuple[np.ndarray, Taste]:
        """The coefficients on PRIOR_NUMBERS and on the title."""
        width = self.dense.shape[1]

        def gathered(values: np.ndarray) -> np.ndarray:
            weighted = (importance * centred(values, self.contests)).astype(np.float32)
            return np.concatenate([weighted @ self.dense, weighted @ grams])

        def normal_equations(slopes: np.ndarray) -> np.ndarray:
            return gathered(self.dense @ slopes[:width] + grams @ slopes[width:]) + penalty * slopes

        size = width + grams.shape[1]
        system = LinearOperator((size, size), normal_equations, dtype=np.float32)
        slopes = cg(system, gathered(self.appeal), rtol=1e-3, maxiter=200)[0]
        edges = [len(PRIOR_NUMBERS), len(PRIOR_NUMBERS) + WIDTH, width]
        numbers, meaning, concepts, spelling = np.split(slopes[: width + self.spelling.shape[1]], edges)
        return _NUMBER_SCALE * numbers, Taste(_MEANING_SCALE * meaning, concepts, spelling)


def _some_contests(history: History) -> History:
    """The same contests in every cycle, few enough for the likelihood to be quick."""
    sizes: Counter[str] = Counter()
    for past in history:
        sizes.update(recurring_name(past.contests[key]) for key in past.projects["contest"])
    names = np.random.default_rng(0).permutation(sorted(sizes))
    counts = np.array([sizes[name] for name in names])
    chosen = set(names[np.cumsum(counts) - counts < _TUNING_PROJECTS])
    kept = [
        (past, [key for key, contest in past.contests.items() if recurring_name(contest) in chosen]) for past in history
    ]
    return [past.only(*keys) for past, keys in kept if keys]


def _likeliest_weights(sample: Sample) -> np.ndarray:
    """The kernel's WEIGHTS that maximise the marginal likelihood."""
    known, residual = sample.features, sample.residual
    parts, apart = dict(kernel.pair_parts(known, known)), kernel.cycles_apart(known, known)

    def loss(logs: np.ndarray) -> tuple[float, np.ndarray]:
        weights = dict(zip(kernel.WEIGHTS, np.exp(logs).tolist(), strict=True))
        fading = kernel.fading(known, known, weights)
        likeness = kernel.weighted_sum(parts.items(), known, known, weights)
        covariance = likeness.copy()
        kernel.add_noise(covariance, known, sample.contests, weights)
        factor = linalg.cho_factor(covariance, check_finite=False)
        inverse = linalg.cho_solve(factor, np.eye(len(known), dtype=np.float32), check_finite=False)
        pull = inverse @ residual
        slope = inverse - np.outer(pull, pull)
        faded = slope * fading
        gradient = [
            *(np.vdot(faded, parts[name]) for name in kernel.PAIR_PARTS),
            *(known.numbers * (faded @ known.numbers)).sum(axis=0),
            np.trace(slope),
            -np.vdot(slope, likeness * apart),
        ]
        strayed = logs - _FIRST_GUESS
        value = residual @ pull / 2 + np.log(np.diag(factor[0])).sum(dtype=float)
        return (
            value + _PULL_TO_FIRST_GUESS * strayed @ strayed / 2,
            np.array(gradient) * np.exp(logs) / 2 + _PULL_TO_FIRST_GUESS * strayed,
        )

    return np.exp(optimize.minimize(loss, _FIRST_GUESS, jac=True, method="L-BFGS-B", options={"maxiter": 25}).x)

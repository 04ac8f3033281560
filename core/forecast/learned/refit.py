"""Fits what ships in data/prior.npz: for each city, coefficients and kernel weights from the other cities."""

import io
from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy import linalg, optimize, sparse
from scipy.sparse.linalg import LinearOperator, cg

from ...campaign import History
from ...errors import UserError
from ...i18n import _, ngettext
from ...jobs import Progress
from ...public_cities import catalogue
from ...sources.catalogue import public_campaigns
from ...text.encoder import WIDTH, load
from ...text.names import recurring_name
from ..scale import appeal_of, centred, contest_numbers, log_costs
from . import kernel
from .features import titles_of
from .list_numbers import COST_NUMBERS, Sizes, numbers_of
from .prior import PRIOR_NUMBERS, Prior, TitleScore, coarse, fitted_contests, title_checksums
from .sample import Sample

_APPEAL_PENALTY, _SIZE_PENALTY = 20.0, 5.0
# A larger scale lets a block's coefficients grow more freely under the one penalty.
_NUMBER_SCALE, _OWN_NUMBER_SCALE, _MEANING_SCALE = 0.3, 0.1, 2.3
_TUNING_PROJECTS = 1400
_FEWEST_TUNING_PROJECTS = 250
_FIRST_GUESS = np.log([0.02] * len(kernel.PAIR_PARTS) + [0.003] * len(kernel.NUMBER_PARTS) + [0.2, 0.1])
# Cost matters in every tuned city, which understates how far the next one may differ.
_COST_LEEWAY = np.where(np.isin(kernel.WEIGHTS, COST_NUMBERS), 3, 1)
_PULL_TO_FIRST_GUESS = 0.15


def training_data(progress: Progress, *, whole_catalogue: bool = False) -> dict[str, History]:
    """By city, the contests that the installed prior was fitted on, or all of the catalogue's. None may be missing."""
    fitted = set(fitted_contests())
    cities: dict[str, History] = {}
    for city, cycles in catalogue().items():
        wanted = {stem for stems in cycles.values() for stem in stems if whole_catalogue or stem in fitted}
        if not wanted:
            continue
        campaigns = public_campaigns(city, progress)[0]
        if missing := wanted - {key for past in campaigns for key in past.contests}:
            raise UserError(
                ngettext(
                    "Nothing was fitted: {count} file of {city} could not be downloaded ({first}).",
                    "Nothing was fitted: {count} files of {city} could not be downloaded, such as {first}.",
                    len(missing),
                    city=city,
                    first=min(missing) + ".pb",
                )
            )
        cities[city] = [past.only(*wanted).shuffled() for past in campaigns if wanted & set(past.contests)]
    return cities


def refit(cities: Mapping[str, History], progress: Progress) -> bytes:
    """The prior's file, from the finished campaigns of these cities."""
    load()
    design = _Design(cities)
    priors, tuned = [], {}
    progress.start(_("Fitting the prior"), len(cities) + 1)
    for city in ["", *cities]:
        priors.append(design.prior_without(city))
        # A city's last cycle is left for the benchmark.
        earlier = _some_contests(cities.get(city, [])[-5:-1])
        if len(earlier) > 1 and sum(len(past.projects) for past in earlier) >= _FEWEST_TUNING_PROJECTS:
            tuned[city] = _COST_LEEWAY * _likeliest_weights(Sample(earlier, priors[-1], Progress()))
        progress.advance()
    others = [np.array([weights for city, weights in tuned.items() if city != prior.left_out]) for prior in priors]
    checksums = [title_checksums(_every_title(history)) for history in cities.values()]
    arrays: dict[str, Any] = {
        "cities": np.array([prior.left_out for prior in priors]),
        "contests": np.array([key for history in cities.values() for past in history for key in past.contests]),
        "numbers": np.array([prior.numbers for prior in priors]),
        **_packed("appeal", [prior.title_appeal for prior in priors]),
        **_packed("size", [prior.title_size for prior in priors]),
        # Between the two means: a part that matters in one city alone is kept, but not at full weight.
        "weights": np.array([np.sqrt(rows.mean(axis=0) * np.exp(np.log(rows).mean(axis=0))) for rows in others]),
        "checksums": np.concatenate(checksums),
        "checksum_cities": np.repeat(np.arange(1, len(priors), dtype=np.uint8), [len(sums) for sums in checksums]),
    }
    file = io.BytesIO()
    np.savez_compressed(file, **arrays)
    return file.getvalue()


def _every_title(history: History) -> list[str]:
    return [title for past in history for column in ("title", "title_en") for title in past.projects[column].tolist()]


def _packed(name: str, scores: list[TitleScore]) -> dict[str, np.ndarray]:
    """A row for each variant. The many coefficients on spelling take one byte each."""
    spelling = np.array([score.spelling for score in scores], np.float32)
    steps = np.abs(spelling).max(axis=1, keepdims=True) / 127
    return {
        f"{name}_meaning": np.array([score.meaning for score in scores], np.float32),
        f"{name}_concepts": np.array([score.concepts for score in scores], np.float32),
        f"{name}_spelling": np.rint(spelling / steps).astype(np.int8),
        f"{name}_steps": steps,
    }


class _Design:
    """Ridge regressions within contests: of appeal, and of log cost."""

    def __init__(self, cities: Mapping[str, History]) -> None:
        campaigns = [past for history in cities.values() for past in history]
        titles = [titles_of(past) for past in campaigns]
        counts = [sum(len(past.projects) for past in history) for history in cities.values()]
        self.city = np.repeat(list(cities), counts)
        self.importance = np.repeat(np.array(counts) ** -0.5, counts)  # Large cities count more, but not in proportion.
        self.appeal = np.concatenate([appeal_of(past.projects) for past in campaigns])
        contests = [contest_numbers(past.projects) * len(campaigns) + at for at, past in enumerate(campaigns)]
        self.contests = np.unique(np.concatenate(contests), return_inverse=True)[1]
        sizes = [Sizes(log_costs(past.projects), np.zeros(len(past.projects))) for past in campaigns]
        self.numbers = np.concatenate(list(map(numbers_of, campaigns, titles, sizes)))[:, PRIOR_NUMBERS]
        self.topics = np.concatenate([np.hstack([_MEANING_SCALE * part.meaning, part.concepts]) for part in titles])
        self.spelling = sparse.vstack([coarse(part.spelling) for part in titles], "csr", np.float32)
        # For appeal, each city also has columns of its own, which absorb what is only local.
        local = sparse.hstack([sparse.csr_array(_OWN_NUMBER_SCALE * self.numbers), self.spelling], "csr")
        own = sparse.block_diag([local[self.city == city] for city in cities])
        self.appeal_columns = sparse.hstack([self.spelling, _NUMBER_SCALE * self.numbers, own], "csr", np.float32)

    def prior_without(self, city: str) -> Prior:
        importance = np.where(self.city == city, 0, self.importance)
        importance /= importance[importance > 0].mean()
        appeal, further = self._fitted(self.appeal, importance, self.appeal_columns, _APPEAL_PENALTY)
        size = self._fitted(self.numbers[:, 0], importance, self.spelling, _SIZE_PENALTY)[0]
        return Prior(city, _NUMBER_SCALE * further[: len(PRIOR_NUMBERS)], appeal, size, {})

    def _fitted(
        self, target: np.ndarray, importance: np.ndarray, columns: sparse.csr_array, penalty: float
    ) -> tuple[TitleScore, np.ndarray]:
        """The coefficients on the title, and on those of `columns` that come after its spelling."""
        width = self.topics.shape[1]

        def transposed_product(values: np.ndarray) -> np.ndarray:
            weighted = (importance * centred(values, self.contests)).astype(np.float32)
            return np.concatenate([weighted @ self.topics, weighted @ columns])

        def normal_equations(slopes: np.ndarray) -> np.ndarray:
            return transposed_product(self.topics @ slopes[:width] + columns @ slopes[width:]) + penalty * slopes

        count = width + columns.shape[1]
        system = LinearOperator((count, count), normal_equations, dtype=np.float32)
        slopes = cg(system, transposed_product(target), rtol=1e-3, maxiter=200)[0]
        meaning, concepts, spelling, further = np.split(slopes, [WIDTH, width, width + self.spelling.shape[1]])
        return TitleScore(_MEANING_SCALE * meaning, concepts, spelling), further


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
        coefficients = inverse @ residual
        slope = inverse - np.outer(coefficients, coefficients)
        faded = slope * fading
        gradient = [
            *(np.vdot(faded, parts[name]) for name in kernel.PAIR_PARTS),
            *(known.numbers * (faded @ known.numbers)).sum(axis=0),
            np.trace(slope),
            -np.vdot(slope, likeness * apart),
        ]
        from_guess = logs - _FIRST_GUESS
        value = residual @ coefficients / 2 + np.log(np.diag(factor[0])).sum(dtype=float)
        return (
            value + _PULL_TO_FIRST_GUESS * from_guess @ from_guess / 2,
            np.array(gradient) * np.exp(logs) / 2 + _PULL_TO_FIRST_GUESS * from_guess,
        )

    return np.exp(optimize.minimize(loss, _FIRST_GUESS, jac=True, method="L-BFGS-B", options={"maxiter": 25}).x)

"""What wins votes in other cities: fitted coefficients, in variants that each leave one city out."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import sparse

from ...campaign import Campaign
from ...settings import DATA
from ...text.spelling import unit_rows
from ...text.words import fold
from ..scale import centred, contest_numbers
from .features import COST_NUMBERS, GRAM_BITS, NUMBERS, Titles, titles_of
from .kernel import WEIGHTS

FILE = DATA / "prior.npz"
PRIOR_BITS = 15
PRIOR_NUMBERS = [NUMBERS.index(name) for name in (*COST_NUMBERS, "same_theme", "title_parts")]
_DISTINCTIVE_TITLE = 20  # Characters. Shorter titles recur in many cities.


@dataclass(frozen=True)
class Taste:
    """Coefficients on a title. Where they have a row for each of several cities, `of` has a column for each."""

    meaning: np.ndarray
    concepts: np.ndarray
    spelling: np.ndarray

    def of(self, titles: Titles) -> np.ndarray:
        by_topic = titles.meaning @ self.meaning.T + titles.concepts @ self.concepts.T
        return by_topic + coarse(titles.spelling) @ self.spelling.T


@dataclass(frozen=True)
class Prior:
    left_out: str  # The city that it has not seen, or "".
    numbers: np.ndarray
    taste: Taste  # What the cities have in common.
    city_tastes: Taste  # Of each large city alone. A history shows which of them its city resembles.
    weights: dict[str, float]  # The kernel's.

    def parts(self, titles: Titles) -> tuple[np.ndarray, np.ndarray]:
        """The appeal that each of NUMBERS adds, and the appeal of the title."""
        by_number = np.zeros_like(titles.numbers)
        by_number[:, PRIOR_NUMBERS] = titles.numbers[:, PRIOR_NUMBERS] * self.numbers
        return by_number, self.taste.of(titles)

    def appeal(self, campaign: Campaign, titles: Titles | None = None) -> np.ndarray:
        """Each project's appeal, centred in its contest, in the campaign's order. No text is stored on the way."""
        by_number, by_title = self.parts(titles or titles_of(campaign, private=True))
        return centred(by_number.sum(axis=1) + by_title, contest_numbers(campaign.projects))


def coarse(spelling: sparse.csr_array) -> sparse.csr_array:
    """Letter sequences in few enough columns that the coefficients stay small and spell out no text."""
    unit = unit_rows(spelling)
    columns = unit.indices >> (GRAM_BITS - PRIOR_BITS)
    return sparse.csr_array((unit.data, columns, unit.indptr), shape=(unit.shape[0], 2**PRIOR_BITS))


def fingerprints(campaigns: Iterable[Campaign]) -> np.ndarray:
    """Checksums of a quarter of the titles: enough to recognise a city whose files do not name it."""
    titles = (title for campaign in campaigns for title in campaign.projects["title"].tolist())
    sums = np.array(
        [zlib.crc32(fold(title).encode()) for title in titles if len(title) >= _DISTINCTIVE_TITLE], np.uint32
    )
    return np.unique(sums[sums % 4 == 0])


@cache
def _stored() -> dict[str, np.ndarray]:
    with np.load(FILE) as file:
        return dict(file)


def _stored_taste(rows: int | np.ndarray) -> Taste:
    stored = _stored()
    return Taste(
        stored["meaning"][rows], stored["concepts"][rows], (stored["spelling"][rows] * stored["spelling_steps"][rows])
    )


def prior_for(campaigns: Sequence[Campaign]) -> Prior:
    """The variant that has not seen these campaigns' city, known by its name or else by its titles."""
    stored = _stored()
    cities = [fold(city) for city in stored["cities"]]
    named = [cities.index(name) for campaign in campaigns if (name := fold(campaign.city)) and name in cities]
    if named:
        variant = named[0]
    else:
        owners = stored["fingerprint_cities"][np.isin(stored["fingerprints"], fingerprints(campaigns))]
        variant = int(np.bincount(owners, minlength=1).argmax())  # The first variant leaves no city out.
    left_out = str(stored["cities"][variant])
    # The variants' tastes come first in the file, then the large cities' own.
    others = len(cities) + np.flatnonzero(stored["large_cities"] != left_out)
    return Prior(
        left_out,
        stored["numbers"][variant],
        _stored_taste(variant),
        _stored_taste(others),
        dict(zip(WEIGHTS, stored["weights"][variant].tolist(), strict=True)),
    )

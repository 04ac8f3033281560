"""What wins votes in other cities: fitted coefficients, in variants that each leave one city out."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
from scipy import sparse

from ...campaign import Campaign
from ...settings import DATA
from ...text.spelling import unit_rows
from ...text.words import fold
from ..scale import centred, contest_numbers
from .features import GRAM_BITS, Titles, titles_of
from .kernel import WEIGHTS
from .list_numbers import COST_NUMBERS, NUMBERS, Sizes, numbers_of

FILE = DATA / "prior.npz"
PRIOR_BITS = 15
PRIOR_NUMBERS = [NUMBERS.index(name) for name in (*COST_NUMBERS, "same_theme", "title_parts")]
_DISTINCTIVE_TITLE = 20  # Characters. Shorter titles recur in many cities.
# A campaign is taken for a known city's when it has this share, or this many, of that city's titles.
_RECOGNISED_SHARE, _RECOGNISED_TITLES = 0.5, 30
_SIZE_ERROR = 1.0  # In log cost, of a size that is judged from other cities alone.


@dataclass(frozen=True)
class TitleScore:
    """A linear score of a title."""

    meaning: np.ndarray
    concepts: np.ndarray
    spelling: np.ndarray

    def of(self, titles: Titles) -> np.ndarray:
        by_topic = titles.meaning @ self.meaning + titles.concepts @ self.concepts
        return by_topic + coarse(titles.spelling) @ self.spelling


@dataclass(frozen=True)
class Prior:
    left_out: str  # The city that it has not seen, or "".
    numbers: np.ndarray  # The coefficients on PRIOR_NUMBERS.
    title_appeal: TitleScore
    title_size: TitleScore  # Log cost, against the rest of the contest.
    weights: dict[str, float]  # The kernel's.

    def parts(self, titles: Titles, numbers: np.ndarray) -> np.ndarray:
        """A column for the appeal that each of NUMBERS adds, and a last one for the appeal of the title."""
        by_number = np.zeros_like(numbers)
        by_number[:, PRIOR_NUMBERS] = numbers[:, PRIOR_NUMBERS] * self.numbers
        return np.column_stack([by_number, self.title_appeal.of(titles)])

    def appeal(self, campaign: Campaign) -> np.ndarray:
        """Each project's appeal, centred in its contest, in the campaign's order. No text is stored on the way."""
        titles = titles_of(campaign, private=True)
        parts = self.parts(titles, numbers_of(campaign, titles, self.sizes(campaign, titles)))
        return centred(parts.sum(axis=1), contest_numbers(campaign.projects))

    def sizes(self, campaign: Campaign, titles: Titles) -> Sizes:
        """Where a cost is missing, the title says how large the project is beside its contest's priced ones."""
        known = np.log(campaign.projects["cost"].clip(lower=1))
        by_title = pd.Series(self.title_size.of(titles))
        level = (known - by_title).groupby(contest_numbers(campaign.projects)).transform("median").fillna(0)
        return Sizes(known.fillna(level + by_title).to_numpy(), np.where(known.isna(), _SIZE_ERROR, 0))


def coarse(spelling: sparse.csr_array) -> sparse.csr_array:
    """Letter sequences in few enough columns that the coefficients stay small and spell out no text."""
    unit = unit_rows(spelling)
    columns = unit.indices >> (GRAM_BITS - PRIOR_BITS)
    return sparse.csr_array((unit.data, columns, unit.indptr), shape=(unit.shape[0], 2**PRIOR_BITS))


def title_checksums(titles: list[str]) -> np.ndarray:
    """What recognises a city whose files do not name it."""
    folded = {fold(title) for title in titles if len(title) >= _DISTINCTIVE_TITLE}
    return np.array(sorted({zlib.crc32(title.encode()) for title in folded}), np.uint32)


def prior_for(campaigns: Sequence[Campaign]) -> Prior:
    """The variant that has not seen these campaigns' city. Should they be of several, the last known one decides."""
    return _variant(next(filter(None, map(known_city, reversed(campaigns))), ""))


def known_city(campaign: Campaign) -> str:
    """The city of the prior's data that the campaign belongs to, by its titles or else by its name, or ""."""
    stored = _stored()
    cities = stored["cities"].tolist()
    checksums = title_checksums(campaign.projects["title"].tolist())
    matches = np.bincount(stored["checksum_cities"][np.isin(stored["checksums"], checksums)], minlength=1)
    if matches.any() and matches.max() >= min(_RECOGNISED_SHARE * len(checksums), _RECOGNISED_TITLES):
        return str(cities[matches.argmax()])
    return next((city for city in cities if fold(city) == fold(campaign.city)), "")


def fitted_contests() -> list[str]:
    """The ids of the public contests that the installed prior was fitted on."""
    return list(_stored()["contests"].tolist())


@cache
def _stored() -> dict[str, np.ndarray]:
    with np.load(FILE) as file:
        return dict(file)


def _variant(left_out: str) -> Prior:
    stored = _stored()
    row = stored["cities"].tolist().index(left_out)

    def score(name: str) -> TitleScore:
        spelling = stored[f"{name}_spelling"][row] * stored[f"{name}_steps"][row]
        return TitleScore(stored[f"{name}_meaning"][row], stored[f"{name}_concepts"][row], spelling)

    weights = dict(zip(WEIGHTS, stored["weights"][row].tolist(), strict=True))
    return Prior(left_out, stored["numbers"][row], score("appeal"), score("size"), weights)

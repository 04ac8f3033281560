"""How far two ideas ask for the same thing in the same place. docs/duplicates.md says how the weights were chosen."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from ..jobs import Progress
from .encoder import encode
from .places import agreement, nearness, points_of
from .spelling import letter_grams, unit_rows
from .words import fold, words

LIKELY = 0.5  # From this likeness on, two ideas are mostly duplicates.
DOUBTFUL = 0.4  # About the most for two ideas that something tells apart.
POSSIBLE = 0.22  # Below this, they are not worth reading side by side.

_OPENING = 1500  # Characters of a description that are compared.
_TITLE_REPEATS = 3
_BITS = 18
_UNSEEN_IDEAS = 20  # Imagined beside a short list, where two ideas that share a word do not make it common.
_COMMON_SHARE, _COMMON_COUNT = 0.1, 100  # What more ideas than both have says little, and costs the most time.
_MEANING_SHARE = 0.17
_ELSEWHERE, _SAME_DISTRICT, _OTHER_NAMES, _SAME_SPOT = 0.5, 1.1, 0.65, 1.5  # Factors.
_NEAR_METRES = 300
_MOST_ON_ONE_PIN = 4  # More ideas on one point have been left on the map's default pin.
_MOST_UNMENTIONED = 0.18  # Of a title's weight. If both titles have more that the other idea lacks, they differ.
_DOUBTFUL_SLOPE = 0.05  # Keeps doubtful pairs below LIKELY, and still in order.
_SHORT_DESCRIPTION = 200  # Characters.
_TITLES_ALONE = 0.8  # A factor, since equal titles prove less than equal texts.
_STEM = 4  # Letters by which a name is recognised, whatever its ending.


@dataclass(frozen=True, eq=False)
class Profiles:
    """Ideas as they are compared, one to a row."""

    spelling: sparse.csr_array  # The letter sequences of the title and description, weighted by rarity.
    meaning: np.ndarray  # The title's embedding, or zeros without the encoder.
    title: sparse.csr_array  # Each stem's share of the title, by rarity.
    names: sparse.csr_array  # The stems of the title's names and numbers.
    stems: sparse.csr_array  # Those of all its words.
    district: np.ndarray
    contest: np.ndarray
    point: np.ndarray

    def __getitem__(self, rows: np.ndarray | slice) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))


class Collection:
    """A list of ideas, from which the rarity of each letter sequence is learned.

    `ideas` has `title`, `description` and `district`, and may have `contest`, `latitude` and `longitude`.
    """

    def __init__(self, ideas: pd.DataFrame, progress: Progress | None = None) -> None:
        grams, stems = _counted(ideas)
        self._gram_rarity, self._stem_rarity = _rarity(grams), _rarity(stems)
        self.profiles = self._profiles(ideas, grams, stems, encode(ideas["title"].tolist(), progress=progress))

    def likeness_to(self, draft: pd.DataFrame, rows: np.ndarray | None = None) -> np.ndarray:
        """That of each idea, or of those at `rows`, to the one in `draft`, of which nothing is stored."""
        profile = self._profiles(draft, *_counted(draft), encode(draft["title"].tolist(), private=True))
        return likeness(self.profiles if rows is None else self.profiles[rows], profile)[:, 0]

    def _profiles(
        self, ideas: pd.DataFrame, grams: sparse.csr_array, stems: sparse.csr_array, meaning: np.ndarray
    ) -> Profiles:
        points = points_of(ideas)
        _pins, pin, users = np.unique(points, axis=0, return_inverse=True, return_counts=True)
        points[users[pin] > _MOST_ON_ONE_PIN] = np.nan
        places = ideas.reindex(columns=["district", "contest"], fill_value="").map(fold).to_numpy(object)
        names = _stems(*_word_counts([_names(title) for title in ideas["title"]]))
        title = _stems(*_word_counts([[word for word in words(title) if len(word) > 2] for title in ideas["title"]]))
        title.data = self._stem_rarity[title.indices]
        title.data /= np.repeat(np.maximum(title.sum(axis=1), 1), np.diff(title.indptr))
        spelling = unit_rows(grams, self._gram_rarity)
        spelling.eliminate_zeros()
        return Profiles(spelling, meaning, title, names, stems, places[:, 0], places[:, 1], points)


class DraftSearch:
    """A list of ideas, ready for drafts. A draft is often a mere title, which long descriptions would drown out."""

    def __init__(self, ideas: pd.DataFrame, progress: Progress | None = None) -> None:
        self._whole, self._titles = Collection(ideas, progress), Collection(ideas.assign(description=""))

    def likeness_to(self, draft: pd.DataFrame, rows: np.ndarray | None = None) -> np.ndarray:
        """As `Collection.likeness_to`."""
        whole = self._whole.likeness_to(draft, rows)
        if len(draft["description"].iloc[0]) > _SHORT_DESCRIPTION:
            return whole
        return np.maximum(whole, _TITLES_ALONE * self._titles.likeness_to(draft.assign(description=""), rows))


def likeness(first: Profiles, second: Profiles) -> np.ndarray:
    """A row for each of `first` and a column for each of `second`. Copies score about 1, and more on one spot."""
    spelling = (first.spelling @ second.spelling.T).toarray()
    meaning = first.meaning @ second.meaning.T if first.meaning.any() else spelling
    score: np.ndarray = (1 - _MEANING_SHARE) * spelling + _MEANING_SHARE * meaning
    district = agreement(first.district, second.district)
    elsewhere = (district < 0) | (agreement(first.contest, second.contest) < 0)
    # As in "Pitch at School 5" and "Pitch at School 7".
    other_names = (_unmentioned(first.names, second) > 0) & (_unmentioned(second.names, first) > 0).T
    score[district > 0] *= _SAME_DISTRICT
    score[elsewhere] *= _ELSEWHERE
    score[other_names] *= _OTHER_NAMES
    score *= 1 + (_SAME_SPOT - 1) * nearness(first.point, second.point, _NEAR_METRES)
    # As in "Yoga in Fallow Park" and "Toilets in Fallow Park". A paraphrase looks the same, so these remain leads.
    other_words = np.minimum(_unmentioned(first.title, second), _unmentioned(second.title, first).T) > _MOST_UNMENTIONED
    doubtful = (elsewhere | other_names | other_words) & (score > DOUBTFUL)
    score[doubtful] = DOUBTFUL + _DOUBTFUL_SLOPE * (score[doubtful] - DOUBTFUL)
    return score


def _unmentioned(weights: sparse.csr_array, others: Profiles) -> np.ndarray:
    """For each row of stems and each other idea, the weight of the stems that the other does not have."""
    unmentioned: np.ndarray = weights.sum(axis=1)[:, None] - (weights @ others.stems.T).toarray()
    return unmentioned


def _rarity(present: sparse.csr_array) -> np.ndarray:
    ideas, columns = present.shape
    users = np.bincount(present.indices, minlength=columns)
    rarity = np.log((ideas + _UNSEEN_IDEAS) / (users + 1))
    return np.where(users > max(_COMMON_SHARE * ideas, _COMMON_COUNT), 0, rarity).astype(np.float32)


def _counted(ideas: pd.DataFrame) -> tuple[sparse.csr_array, sparse.csr_array]:
    """How often each idea has each sequence of four letters, dampened, and which stems it has."""
    texts = zip(ideas["title"], ideas["description"], strict=True)
    counts, vocabulary = _word_counts([words(title) * _TITLE_REPEATS + words(text[:_OPENING]) for title, text in texts])
    grams = counts @ letter_grams(vocabulary, (4,), _BITS)
    grams.data = 1 + np.log(grams.data)
    return grams, _stems(counts, vocabulary)


def _word_counts(texts: Sequence[list[str]]) -> tuple[sparse.csr_array, list[str]]:
    columns, vocabulary = pd.factorize(np.array([word for text in texts for word in text], object))
    rows = np.repeat(np.arange(len(texts)), [len(text) for text in texts])
    ones = np.ones(len(rows), np.float32)
    return sparse.csr_array((ones, (rows, columns)), shape=(len(texts), len(vocabulary))), vocabulary.tolist()


def _stems(counts: sparse.csr_array, vocabulary: list[str]) -> sparse.csr_array:
    """Hashed, so that a draft's stems need no shared vocabulary."""
    columns = pd.util.hash_array(np.array([word[:_STEM] for word in vocabulary], object)) % 2**_BITS
    where = np.arange(len(vocabulary)), columns.astype(np.int32)
    of_word = sparse.csr_array((np.ones(len(vocabulary), np.float32), where), shape=(len(vocabulary), 2**_BITS))
    return (counts @ of_word).sign()


def _names(title: str) -> list[str]:
    """Numbers, and capitalised words after the first. A title all in capitals shows no names."""
    found = re.findall(r"[^\W_]+", title)
    capitalised = [] if title.isupper() else [word for word in found[1:] if word[0].isupper() and len(word) > 2]
    return [fold(word) for word in [*capitalised, *filter(str.isdigit, found)]]

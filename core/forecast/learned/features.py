"""What the learned model knows of a project. Nothing here reads a result."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields

import numpy as np
from scipy import sparse

from ...campaign import Campaign, History
from ...text.boilerplate import own_words
from ...text.encoder import encode
from ...text.names import listed_names, recurring_name
from ...text.spelling import letter_grams
from ...text.words import fold, words
from .concepts import concepts_of

GRAM_BITS = 18
_LABEL_BITS = 14
_MOST_EMBEDDED = 250  # Characters. More was no more accurate, and the encoder is most of a draft's time.
_MOST_DESCRIPTION = 1000
_KM_PER_DEGREE = 111.0


@dataclass(frozen=True)
class Titles:
    """What the titles of a campaign's projects say, a row for each."""

    meaning: np.ndarray
    spelling: sparse.csr_array
    concepts: np.ndarray  # Of title and category.


@dataclass(frozen=True)
class Features:
    """What the kernel compares. Each field has a row for each project."""

    meaning: np.ndarray
    spelling: sparse.csr_array
    body_meaning: np.ndarray  # Of title and description together. No columns where descriptions are not used.
    body_spelling: sparse.csr_array
    opening: sparse.csr_array
    names: sparse.csr_array
    districts: sparse.csr_array
    categories: sparse.csr_array
    contest: np.ndarray  # A checksum of its recurring name.
    place: np.ndarray
    numbers: np.ndarray  # Whatever the model takes as linear.
    cycle: np.ndarray

    def __len__(self) -> int:
        return len(self.cycle)

    def __getitem__(self, rows: slice | np.ndarray) -> "Features":
        return Features(*(getattr(self, field.name)[rows] for field in fields(self)))


def joined(parts: Sequence[Features]) -> Features:
    columns = ([getattr(part, field.name) for part in parts] for field in fields(Features))
    return Features(*(sparse.vstack(c, "csr") if sparse.issparse(c[0]) else np.concatenate(c) for c in columns))


def titles_of(campaign: Campaign, *, private: bool = False) -> Titles:
    titles, categories = campaign.projects["title"].tolist(), campaign.projects["category"].tolist()
    concepts = concepts_of([f"{title} {category}" for title, category in zip(titles, categories, strict=True)])
    return Titles(encode(titles, private=private), letter_grams(titles, (3, 4, 5), GRAM_BITS), concepts)


def features_of(
    campaign: Campaign,
    titles: Titles,
    numbers: np.ndarray,
    cycle: float,
    *,
    rows: np.ndarray,
    descriptions: bool,
    private: bool = False,
) -> Features:
    """The features of these rows of a campaign. `titles` and `numbers` are those of all its rows."""
    projects = campaign.projects.iloc[rows]
    title_list = projects["title"].tolist()
    bodies = [""] * len(rows)
    if descriptions:
        # Without a description the title stands in, so that such a project is neither helped nor hurt.
        own = own_words(projects["description"].tolist())
        bodies = [f"{title} {text[:_MOST_DESCRIPTION]}".strip() for title, text in zip(title_list, own, strict=True)]
    openings = [body[:_MOST_EMBEDDED] for body in bodies]
    names = {key: recurring_name(contest) for key, contest in campaign.contests.items()}
    contests = [names[key] for key in projects["contest"].tolist()]
    districts = listed_names(campaign.projects["district"].tolist())
    latitude, longitude = projects["latitude"].to_numpy(), projects["longitude"].to_numpy()
    return Features(
        meaning=titles.meaning[rows],
        spelling=titles.spelling[rows],
        body_meaning=encode(openings, private=private) if descriptions else np.zeros((len(rows), 0), np.float32),
        body_spelling=letter_grams(bodies, (5,), GRAM_BITS),
        opening=letter_grams([" ".join(title.split()[:3]) for title in title_list], (4,), GRAM_BITS),
        names=_labels(map(_proper_names, title_list)),
        # Where projects name no district, their contest is the place.
        districts=_labels(
            set(map(fold, districts[cell])) or {contest}
            for cell, contest in zip(projects["district"].tolist(), contests, strict=True)
        ),
        # By words, so that a renamed category still resembles its earlier name.
        categories=_labels({word for word in words(text) if len(word) > 2} for text in projects["category"].tolist()),
        contest=np.array([zlib.crc32(contest.encode()) for contest in contests]),
        place=(np.column_stack([latitude, longitude * np.cos(np.radians(latitude.round()))]) * _KM_PER_DEGREE),
        numbers=numbers[rows].astype(np.float32),
        cycle=np.full(len(rows), cycle, np.float32),
    )


def newest(history: History, most: int) -> list[tuple[Campaign, np.ndarray]]:
    """The newest cycles and their rows, `most` in all. A cycle that fits in part gives a share of every contest."""
    chosen: list[tuple[Campaign, np.ndarray]] = []
    room = most
    for past in reversed(history):
        if taken := min(room, len(past.projects)):
            chosen.insert(0, (past, np.arange(taken) * len(past.projects) // taken))
            room -= taken
    return chosen


def has_descriptions(history: History) -> bool:
    return any((past.projects["description"] != "").any() for past in history[-1:])


def _proper_names(title: str) -> set[str]:
    """Capitalised words and numbers after the first word: streets, schools, parks. Cut to survive inflection."""
    marked = [word for word in title.split()[1:] if (first := word.lstrip('"„«(')[:1]).isupper() or first.isdigit()]
    return {word[:6] for word in words(" ".join(marked))}


def _labels(sets: Iterable[set[str]]) -> sparse.csr_array:
    columns = [sorted({zlib.crc32(label.encode()) % 2**_LABEL_BITS for label in labels}) for labels in sets]
    flat = np.array([column for row in columns for column in row], np.int32)
    starts = np.cumsum([0, *map(len, columns)], dtype=np.int32)
    return sparse.csr_array((np.ones(len(flat), np.float32), flat, starts), shape=(len(columns), 2**_LABEL_BITS))

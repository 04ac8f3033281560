"""What the learned model knows of a project. Nothing here reads a result."""

import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields

import numpy as np
import pandas as pd
from scipy import sparse

from ...campaign import Campaign
from ...text.boilerplate import own_words
from ...text.encoder import encode
from ...text.names import recurring_name
from ...text.spelling import letter_grams, unit_rows
from ...text.words import fold, words
from ..scale import centred, contest_numbers, log_costs
from .concepts import concepts_of

GRAM_BITS = 18
_LABEL_BITS = 14
_MOST_RIVALS = 1000  # Enough to tell how crowded a theme is, and it keeps huge contests linear.
_MOST_EMBEDDED = 250  # Characters. More was no more accurate, and the encoder is most of a draft's time.
_MOST_DESCRIPTION = 1000
_KM_PER_DEGREE = 111.0

COST_NUMBERS = ["log_cost", "cost_over_highest", "cost_rank"]
RIVAL_NUMBERS = ["same_theme", "same_words", "closest_twin", "same_district", "series"]
WORDING_NUMBERS = ["title_length", "title_parts", "categories", "beneficiaries"]
NUMBERS = [*COST_NUMBERS, *RIVAL_NUMBERS, *WORDING_NUMBERS]


@dataclass(frozen=True)
class Titles:
    """What is cheap to know of every project of a campaign, and all that the prior needs."""

    meaning: np.ndarray
    spelling: sparse.csr_array
    concepts: np.ndarray  # Of title and category.
    numbers: np.ndarray  # NUMBERS, centred within the contest.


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
    lineage: np.ndarray
    place: np.ndarray
    tastes: np.ndarray  # How each of several other cities would like the title.
    numbers: np.ndarray  # NUMBERS, then the prior's appeal.
    cycle: np.ndarray

    def __len__(self) -> int:
        return len(self.cycle)

    def __getitem__(self, rows: slice | np.ndarray) -> "Features":
        return Features(*(getattr(self, field.name)[rows] for field in fields(self)))


def joined(parts: Sequence[Features]) -> Features:
    columns = ([getattr(part, field.name) for part in parts] for field in fields(Features))
    return Features(*(sparse.vstack(c, "csr") if sparse.issparse(c[0]) else np.concatenate(c) for c in columns))


def titles_of(campaign: Campaign, *, private: bool = False) -> Titles:
    projects = campaign.projects
    titles, groups = projects["title"].tolist(), contest_numbers(projects)
    meaning, spelling = encode(titles, private=private), letter_grams(titles, (3, 4, 5), GRAM_BITS)
    costs = pd.Series(log_costs(projects))
    by_contest = costs.groupby(groups)
    neighbours = np.log(costs.groupby([groups, projects["district"]]).transform("size")).mask(
        projects["district"] == ""
    )
    numbers = [
        np.clip(centred(costs.to_numpy(), groups), -4, 4),
        3 * np.exp(costs - by_contest.transform("max")),
        3 * by_contest.rank() / (by_contest.transform("size") + 1),
        *_rivalry(meaning, unit_rows(spelling), groups),
        # A project that names no district is not alone in one.
        neighbours.fillna(neighbours.groupby(groups).transform("mean")).fillna(0),
        2 * np.log1p(_copies_elsewhere(titles, groups)),
        2 * np.log1p(projects["title"].str.len()),
        *(3 * np.log1p(projects[name].str.count(",")) for name in ("title", "category", "beneficiaries")),
    ]
    concepts = concepts_of((projects["title"] + " " + projects["category"]).tolist())
    within_contest = np.column_stack([centred(np.asarray(number, float), groups) for number in numbers])
    return Titles(meaning, spelling, concepts, within_contest)


def features_of(
    campaign: Campaign,
    titles: Titles,
    prior: np.ndarray,
    tastes: np.ndarray,
    cycle: float,
    *,
    rows: np.ndarray,
    descriptions: bool,
    private: bool = False,
) -> Features:
    """The features of these rows of a campaign."""
    projects = campaign.projects.iloc[rows]
    title_list = projects["title"].tolist()
    bodies = [""] * len(rows)
    if descriptions:
        # Without a description the title stands in, so that such a project is neither helped nor hurt.
        own = own_words(projects["description"].tolist())
        bodies = [f"{title} {text[:_MOST_DESCRIPTION]}".strip() for title, text in zip(title_list, own, strict=True)]
    openings = [body[:_MOST_EMBEDDED] for body in bodies]
    lineages = {key: recurring_name(contest) for key, contest in campaign.contests.items()}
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
            _listed(district) or {lineages[key]}
            for district, key in zip(projects["district"].tolist(), projects["contest"].tolist(), strict=True)
        ),
        # By words, so that a renamed category still resembles its forerunner.
        categories=_labels({word for word in words(text) if len(word) > 2} for text in projects["category"].tolist()),
        lineage=np.array([zlib.crc32(lineages[key].encode()) for key in projects["contest"].tolist()]),
        place=(np.column_stack([latitude, longitude * np.cos(np.radians(latitude.round()))]) * _KM_PER_DEGREE),
        tastes=tastes[rows],
        numbers=np.column_stack([titles.numbers, 2 * prior])[rows].astype(np.float32),
        cycle=np.full(len(rows), cycle, np.float32),
    )


def _rivalry(meaning: np.ndarray, spelling: sparse.csr_array, groups: np.ndarray) -> np.ndarray:
    """How many rivals share a project's theme and words, and how near the nearest is: alike projects split votes."""
    rivalry = np.zeros((3, len(groups)))
    for members in pd.Series(groups).groupby(groups).indices.values():
        rivals = members[:_MOST_RIVALS]
        other = members[:, None] != rivals
        theme = np.exp(6 * (meaning[members] @ meaning[rivals].T - 1)) * other
        wording = (spelling[members] @ spelling[rivals].T).toarray() * other
        rivalry[:, members] = 3 * np.log1p(theme.sum(1)), 5 * np.log1p((wording**2).sum(1)), 5 * wording.max(1)
    return rivalry


def _copies_elsewhere(titles: list[str], groups: np.ndarray) -> np.ndarray:
    """How often each title stands in the campaign's other contests: a series is filed from afar, by the dozen."""
    folded = [fold(title) for title in titles]
    placed = list(zip(folded, groups.tolist(), strict=True))
    anywhere, here = Counter(folded), Counter(placed)
    return np.array([anywhere[title] - here[title, group] for title, group in placed])


def _proper_names(title: str) -> set[str]:
    """Capitalised words and numbers after the first word: streets, schools, parks. Cut to survive inflection."""
    marked = [word for word in title.split()[1:] if (first := word.lstrip('"„«(')[:1]).isupper() or first.isdigit()]
    return {word[:6] for word in words(" ".join(marked))}


def _listed(text: str) -> set[str]:
    return {fold(part) for part in text.split(",") if part.strip()}


def _labels(sets: Iterable[set[str]]) -> sparse.csr_array:
    columns = [sorted({zlib.crc32(label.encode()) % 2**_LABEL_BITS for label in labels}) for labels in sets]
    flat = np.array([column for row in columns for column in row], np.int32)
    starts = np.cumsum([0, *map(len, columns)], dtype=np.int32)
    return sparse.csr_array((np.ones(len(flat), np.float32), flat, starts), shape=(len(columns), 2**_LABEL_BITS))

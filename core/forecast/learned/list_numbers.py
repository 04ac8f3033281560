"""Numbers that set a project against the rest of its list: its size, its rivals and its wording."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from ...campaign import Campaign
from ...text.names import listed_names
from ...text.spelling import unit_rows
from ...text.words import fold
from ..scale import centred, contest_numbers
from .features import Titles

COST_NUMBERS = ["log_cost", "cost_over_highest", "cost_rank"]
RIVAL_NUMBERS = ["same_theme", "same_words", "closest_twin", "same_district", "series"]
WORDING_NUMBERS = ["title_length", "title_parts", "categories", "beneficiaries"]
NUMBERS = [*COST_NUMBERS, *RIVAL_NUMBERS, *WORDING_NUMBERS]

_MOST_RIVALS = 1000  # Enough to tell how crowded a theme is, and it keeps huge contests linear.
# The middles of the five fifths of a normal distribution.
_LIKELY_ERRORS = np.array([-1.28, -0.52, 0, 0.52, 1.28])


@dataclass(frozen=True)
class Sizes:
    """Each project's log cost, and its standard error, which is zero where the cost is known."""

    log_costs: np.ndarray
    errors: np.ndarray


def numbers_of(campaign: Campaign, titles: Titles, sizes: Sizes, *, rivals: bool = True) -> np.ndarray:
    """A row for each project and a column for each of NUMBERS, centred within the contest.

    `rivals` is whether the list is a real ballot. If not, RIVAL_NUMBERS are zero, as for an average project.
    """
    projects = campaign.projects
    groups = contest_numbers(projects)
    numbers = [
        *_by_size(sizes, groups),
        *(_by_rivals(projects, titles, groups) if rivals else np.zeros((len(RIVAL_NUMBERS), len(groups)))),
        2 * np.log1p(projects["title"].str.len()),
        3 * np.log1p(projects["title"].str.count(",")),
        3 * np.log(_name_counts(projects["category"].tolist())),
        3 * np.log(_name_counts(projects["beneficiaries"].tolist())),
    ]
    return np.column_stack([centred(np.asarray(number, float), groups) for number in numbers])


def _by_size(sizes: Sizes, groups: np.ndarray) -> list[np.ndarray]:
    """COST_NUMBERS. For an estimated cost, each is its mean over the costs that the project may turn out to have."""
    possible = sizes.log_costs[:, None] + sizes.errors[:, None] * _LIKELY_ERRORS
    count = len(_LIKELY_ERRORS)
    highest = pd.Series(sizes.log_costs).groupby(groups).transform("max").to_numpy()
    over_highest = np.exp(np.minimum(possible - highest[:, None], 0)).mean(axis=1)
    pooled_ranks = pd.Series(possible.ravel()).groupby(np.repeat(groups, count)).rank().to_numpy()
    ranks = pooled_ranks.reshape(-1, count).mean(axis=1) / count
    return [
        np.clip(centred(sizes.log_costs, groups), -4, 4),
        3 * over_highest,
        3 * ranks / (np.bincount(groups)[groups] + 1),
    ]


def _by_rivals(projects: pd.DataFrame, titles: Titles, groups: np.ndarray) -> list[np.ndarray]:
    """RIVAL_NUMBERS."""
    return [
        *_rivalry(titles.meaning, unit_rows(titles.spelling), groups),
        _district_rivals(projects["district"], groups).to_numpy(),
        2 * np.log1p(_copies_elsewhere(projects["title"].tolist(), groups)),
    ]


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


def _district_rivals(districts: pd.Series, groups: np.ndarray) -> pd.Series:
    """The log of how many of the contest's projects share the district. One that names none gets the average."""
    counts = np.log(districts.groupby([groups, districts]).transform("size")).mask(districts == "")
    return counts.fillna(counts.groupby(groups).transform("mean")).fillna(0)


def _copies_elsewhere(titles: list[str], groups: np.ndarray) -> np.ndarray:
    """How often each title stands in the campaign's other contests. Such series are rarely a local person's idea."""
    folded = [fold(title) for title in titles]
    placed = list(zip(folded, groups.tolist(), strict=True))
    anywhere, here = Counter(folded), Counter(placed)
    return np.array([anywhere[title] - here[title, group] for title, group in placed])


def _name_counts(cells: list[str]) -> list[int]:
    """How many names each cell lists. An empty one counts as one."""
    names = listed_names(cells)
    return [max(len(names[cell]), 1) for cell in cells]

"""Groups of ideas that may ask for the same thing in the same place. See docs/duplicates.md."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import linkage

from ..jobs import Progress
from .likeness import DOUBTFUL, LIKELY, POSSIBLE, Collection, Profiles, likeness

LARGEST_GROUP = 25
_MOST_MARKED = 1 / 3  # Of the list. Only likely duplicates are marked beyond it.
_MARKED_ANYWAY = 6  # A very short list is quickly read.
_LARGEST_PART = 5000  # Every pair within a part is compared.
_ROWS_AT_ONCE = 400
_CEILING = 2  # Above any likeness, which it turns into a distance.


@dataclass(frozen=True)
class DuplicateGroup:
    rows: tuple[int, ...]  # Positions in the frame.
    similarity: float  # From 0 to 1. It reaches LIKELY only if every pair in the group does.

    @property
    def likely(self) -> bool:
        """Otherwise the group is only worth a look."""
        return self.similarity >= LIKELY


def find_duplicates(
    ideas: pd.DataFrame, progress: Progress | None = None, *, least: float = POSSIBLE
) -> list[DuplicateGroup]:
    """Groups to read side by side, the most alike first. An idea is in at most one.

    Args:
        ideas: With `title`, `description` and `district`, and where known `contest`, `latitude` and `longitude`.
        progress: Told how many titles have been read.
        least: The likeness that a group needs. `LIKELY` suits a ballot, whose duplicates have mostly been merged.
    """
    profiles = Collection(ideas, progress).profiles
    joins = [join for part in _parts(profiles, np.arange(len(ideas))) for join in _joins(profiles, part, least)]
    group_of: dict[int, DuplicateGroup] = {}
    for join in sorted(joins, key=lambda group: -group.similarity):
        marked = len(group_of) + sum(row not in group_of for row in join.rows)
        if not join.likely and marked > max(_MOST_MARKED * len(ideas), _MARKED_ANYWAY):
            break
        group_of.update(dict.fromkeys(join.rows, join))
    return sorted(set(group_of.values()), key=lambda group: (-group.similarity, group.rows))


def _parts(profiles: Profiles, rows: np.ndarray) -> Iterator[np.ndarray]:
    """A long list is halved until its parts are short enough: by district, and within a district by subject."""
    if len(rows) > _LARGEST_PART:
        meaning = profiles.meaning[rows]
        main_axis = np.linalg.eigh(np.cov(meaning, rowvar=False))[1][:, -1]
        district = pd.factorize(profiles.district[rows], sort=True)[0]
        order = np.lexsort((meaning @ main_axis, district))
        borders = np.flatnonzero(np.diff(district[order])) + 1
        middle = len(rows) // 2
        cut = min(borders[abs(borders - middle) < middle / 2], key=lambda at: abs(at - middle), default=middle)
        yield from _parts(profiles, rows[order[:cut]])
        yield from _parts(profiles, rows[order[cut:]])
    elif len(rows) > 1:
        yield rows


def _joins(profiles: Profiles, rows: np.ndarray, least: float) -> Iterator[DuplicateGroup]:
    """Each group that average linkage forms on its way, the closest first. Averaging keeps pairs from chaining."""
    distances = _distances(profiles[rows])
    clusters = [[position] for position in range(len(rows))]
    for first, second, distance, _size in linkage(distances, "average"):
        similarity = min(float(_CEILING - distance), 1)
        if similarity < least:
            return
        smaller, larger = sorted((clusters[int(first)], clusters[int(second)]), key=len)
        if len(smaller) + len(larger) > LARGEST_GROUP:
            clusters.append(smaller)  # The larger is closed, and further copies gather around the smaller.
            continue
        clusters.append(sorted(smaller + larger))
        if _CEILING - _widest(distances, len(rows), clusters[-1]) < LIKELY:
            similarity = min(similarity, DOUBTFUL)
        if similarity >= least:
            yield DuplicateGroup(tuple(sorted(rows[clusters[-1]].tolist())), similarity)


def _widest(distances: np.ndarray, count: int, members: list[int]) -> float:
    """The largest distance within a group, by the index formula in the docs of SciPy's `pdist`."""
    return float(max(distances[count * i + j - (i + 2) * (i + 1) // 2] for i, j in combinations(members, 2)))


def _distances(profiles: Profiles) -> np.ndarray:
    """From each idea to every later one, as SciPy takes them."""
    distances = []
    for start in range(0, len(profiles.district), _ROWS_AT_ONCE):
        block = _CEILING - likeness(profiles[start:], profiles[start : start + _ROWS_AT_ONCE]).T
        distances += [row[position + 1 :] for position, row in enumerate(block)]
    return np.concatenate(distances)

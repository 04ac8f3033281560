"""Groups of proposals that ask for the same thing, or for the same thing somewhere else. See docs/duplicates.md."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import Literal

import numpy as np
import pandas as pd
from scipy import sparse

from .likeness import Kind, likeness
from .wording import Vocabulary, Wording
from .words import fold

_CANDIDATES = 5  # For each project and each way of searching.
_BLOCK_ROWS = 256  # Similarities are held for this many projects at a time.
_REPRESENTATIVES = 8  # A newcomer must match this many of a group's members.

Pair = tuple[int, int]


@dataclass(frozen=True)
class Overlap:
    kind: Literal["duplicate", "related"]
    rows: tuple[int, ...]  # Positions in the frame.
    similarity: float  # Of the least alike pair that was compared, from 0 to 1.


def find_overlaps(projects: pd.DataFrame, embeddings: np.ndarray) -> list[Overlap]:
    """Duplicates first, the most alike first. A project is in at most one group of each kind.

    `projects` has a campaign's columns, and `embeddings` a unit vector of each title, or zeros.
    """
    if len(projects) < 2:
        return []
    judge = _Judge(projects, embeddings, Vocabulary(projects["title"].tolist(), projects["description"].tolist()))
    links = sorted((pair for pair in set(_candidates(judge)) if judge(*pair)[0]), key=lambda at: (-judge(*at)[1], at))
    duplicates = _groups("duplicate", [pair for pair in links if judge(*pair)[0] == "duplicate"], judge)
    # One project speaks for each group of duplicates, so that the related groups do not repeat those.
    speaker = {row: group.rows[0] for group in duplicates for row in group.rows}
    between = ((speaker.get(first, first), speaker.get(second, second)) for first, second in links)
    return duplicates + _groups("related", [pair for pair in between if pair[0] != pair[1]], judge)


def compare(projects: pd.DataFrame, embeddings: np.ndarray, row: int, others: Sequence[int]) -> list[str]:
    """How the project at position `row` stands to each of `others`: "duplicate", "related" or "".

    An empty contest or district matches any. The rest of the list is analysed once for all drafts at `row`.
    """
    titles, descriptions = (projects[column].tolist() for column in ("title", "description"))
    del titles[row], descriptions[row]
    judge = _Judge(projects, embeddings, _remembered_vocabulary(tuple(titles), tuple(descriptions)))
    position = range(len(projects))
    return ["" if position[other] == position[row] else judge(row, other)[0] for other in others]


_remembered_vocabulary = lru_cache(maxsize=8)(Vocabulary)


class _Judge:
    """Verdicts on pairs of rows, each worked out once."""

    def __init__(self, projects: pd.DataFrame, embeddings: np.ndarray, vocabulary: Vocabulary) -> None:
        self.embeddings = embeddings
        self._vocabulary = vocabulary
        self._texts = projects[["title", "description", "district"]].to_numpy()
        contests, districts = projects["contest"].tolist(), projects["district"].tolist()
        spelling = {district: fold(district) for district in set(districts)}
        self.places = [(contest, spelling[district]) for contest, district in zip(contests, districts, strict=True)]
        self._wordings: dict[int, Wording] = {}
        self._verdicts: dict[Pair, tuple[Kind, float]] = {}

    def wording(self, row: int) -> Wording:
        if row not in self._wordings:
            self._wordings[row] = self._vocabulary.wording(*self._texts[row])
        return self._wordings[row]

    def __call__(self, first: int, second: int) -> tuple[Kind, float]:
        pair = min(first, second), max(first, second)
        if pair not in self._verdicts:
            meaning = float(self.embeddings[first] @ self.embeddings[second]) or None
            places = zip(self.places[first], self.places[second], strict=True)
            elsewhere = any(ours and theirs and ours != theirs for ours, theirs in places)
            self._verdicts[pair] = likeness(self.wording(first), self.wording(second), meaning, elsewhere)
        return self._verdicts[pair]


def _candidates(judge: _Judge) -> Iterator[Pair]:
    """Each project's nearest others, in the whole list and in its own place, where a series cannot crowd them out."""
    wordings = [judge.wording(row) for row in range(len(judge.places))]
    words = sparse.hstack(
        [
            _unit_rows([wording.title for wording in wordings]),
            _unit_rows([wording.description for wording in wordings]),
        ],
        format="csr",
    )
    by_word = words.T.tocsr()
    place = pd.factorize(pd.Series(judge.places))[0]
    count = min(_CANDIDATES, len(wordings) - 1)
    for start in range(0, len(wordings), _BLOCK_ROWS):
        rows = np.arange(start, min(start + _BLOCK_ROWS, len(wordings)))
        scores = (words[rows] @ by_word).toarray() + judge.embeddings[rows] @ judge.embeddings.T
        scores[rows - start, rows] = -np.inf
        for ranking in (scores, scores + 3 * (place[rows, None] == place)):
            nearest = np.argpartition(ranking, -count, axis=1)[:, -count:]
            for row, others in zip(rows.tolist(), nearest.tolist(), strict=True):
                yield from ((min(row, other), max(row, other)) for other in others)


def _unit_rows(weights: list[dict[str, float]]) -> sparse.csr_array:
    columns, stems = pd.factorize(np.array([stem for row in weights for stem in row], dtype=object))
    rows = np.repeat(np.arange(len(weights)), [len(row) for row in weights])
    values = np.array([weight for row in weights for weight in row.values()])
    values = values / np.maximum(np.sqrt(np.bincount(rows, values**2, len(weights))), 1e-9)[rows]
    return sparse.csr_array((values.astype(np.float32), (rows, columns)), shape=(len(weights), len(stems)))


def _groups(kind: Literal["duplicate", "related"], links: Iterable[Pair], judge: _Judge) -> list[Overlap]:
    """Join groups along the strongest links first, and only where their members all match: links do not chain."""
    group_of: dict[int, Overlap] = {}
    for link in links:
        first, second = (group_of.get(row) or Overlap(kind, (row,), 1) for row in link)
        if first is second:
            continue
        across = list(product(first.rows[:_REPRESENTATIVES], second.rows[:_REPRESENTATIVES]))
        if all(judge(*pair)[0] in (kind, "duplicate") for pair in across):
            weakest = min(first.similarity, second.similarity, *(judge(*pair)[1] for pair in across))
            joined = Overlap(kind, tuple(sorted(first.rows + second.rows)), weakest)
            group_of.update(dict.fromkeys(joined.rows, joined))
    groups = (group for row, group in group_of.items() if row == group.rows[0])
    return sorted(groups, key=lambda group: (-group.similarity, group.rows))

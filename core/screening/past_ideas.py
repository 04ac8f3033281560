"""What became of earlier ideas like a new one."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from ..jobs import Progress
from ..text.encoder import encode
from ..text.places import agreement, nearness, points_of
from ..text.spelling import letter_grams, rarity, unit_rows
from ..text.words import fold

FUNDED, ADMITTED, REJECTED = "funded", "admitted", "rejected"
CLOSE = 0.4  # Below this similarity, an earlier idea is not shown as a precedent.
_MOST_PAST_IDEAS = 10_000  # The latest are kept, so that the time grows only with the number of new ideas.
_IDEAS_AT_ONCE = 500
_OPENING = 1000  # Characters of a description that are compared.
_TEXT, _TITLE, _MEANING, _SITE, _DISTRICT = 1, 0.3, 0.25, 0.2, 0.05  # Weights in the similarity.
_SAME_SITE_METRES = 200
_NEXT_DOOR_METRES = 120


class PastIdeas:
    """A city's earlier ideas, ready to be searched.

    Args:
        past: A row for each, with `cycle`, `title`, `description`, `district`, `outcome` ("funded", "admitted" or
            "rejected") and `reason`, and where known `category`, `cost`, `latitude` and `longitude`.
        progress: Told how many titles have been read.
    """

    def __init__(self, past: pd.DataFrame, progress: Progress | None = None) -> None:
        latest_first = past.sort_values(["cycle", "title"], ascending=[False, True])
        self.ideas = latest_first.head(_MOST_PAST_IDEAS).reset_index(drop=True)
        self._meaning = encode(self.ideas["title"].tolist(), progress=progress)
        grams = _grams(self.ideas)
        self._rarities = [rarity(part) for part in grams]
        self._by_gram = [unit_rows(*pair).T.tocsr() for pair in zip(grams, self._rarities, strict=True)]
        self._districts, self._points = _districts(self.ideas), points_of(self.ideas)

    def precedents(
        self,
        ideas: pd.DataFrame,
        count: int = 2,
        *,
        outcomes: Sequence[str] = (FUNDED, REJECTED),
        least: float = CLOSE,
        private: bool = False,
    ) -> pd.DataFrame:
        """For each idea, up to `count` earlier ones of each outcome, the closest first.

        The rows are those of `self.ideas`, under their index there, with `idea` (a position in `ideas`) and
        `similarity`. What is `private`, such as a draft, is never stored.
        """
        found = [self.ideas.head(0).assign(idea=0, similarity=0.0)]
        rows_of_outcome = [np.flatnonzero(self.ideas["outcome"] == outcome) for outcome in outcomes]
        for start in range(0, len(ideas), _IDEAS_AT_ONCE):
            similarity = self._similarity(ideas.iloc[start : start + _IDEAS_AT_ONCE], private)
            for rows in rows_of_outcome:
                nearest = rows[np.argsort(-similarity[:, rows], axis=1, kind="stable")[:, :count]]
                scores = np.take_along_axis(similarity, nearest, axis=1)
                close = scores >= least
                positions = start + np.nonzero(close)[0]
                found.append(self.ideas.iloc[nearest[close]].assign(idea=positions, similarity=scores[close]))
        return pd.concat(found).sort_values(["idea", "similarity"], ascending=[True, False])

    def on_same_site(self, ideas: pd.DataFrame, count: int) -> list[list[int]]:
        """For each idea, the rows of up to `count` of the latest next to it, whatever they asked for."""
        distances = (np.linalg.norm(self._points - point, axis=1) for point in points_of(ideas))
        return [np.flatnonzero(metres <= _NEXT_DOOR_METRES)[:count].tolist() for metres in distances]

    def _similarity(self, ideas: pd.DataFrame, private: bool) -> np.ndarray:
        """A reason carries over to the same kind of thing, and also to anything on the same site."""
        text, title = (
            (unit_rows(grams, weights) @ by_gram).toarray()
            for grams, weights, by_gram in zip(_grams(ideas), self._rarities, self._by_gram, strict=True)
        )
        meaning = encode(ideas["title"].tolist(), private=private) @ self._meaning.T
        site = nearness(points_of(ideas), self._points, _SAME_SITE_METRES)
        district = agreement(_districts(ideas), self._districts) > 0
        similarity: np.ndarray = _TEXT * text + _TITLE * title + _MEANING * meaning + _SITE * site
        similarity[district] += _DISTRICT
        return similarity


def _grams(ideas: pd.DataFrame) -> list[sparse.csr_array]:
    """The letter sequences of the whole texts, and of the titles."""
    titles = ideas["title"].tolist()
    texts = [f"{title} {text[:_OPENING]}" for title, text in zip(titles, ideas["description"], strict=True)]
    return [letter_grams(part, (4,), 20) for part in (texts, titles)]


def _districts(ideas: pd.DataFrame) -> np.ndarray:
    return np.array([fold(district) for district in ideas["district"]], object)

"""Finding projects by meaning and by spelling."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..jobs import Progress
from .encoder import encode
from .spelling import letter_grams, rarity, unit_rows

_MEANING_SHARE = 0.6


class Index:
    """The titles of some projects, ready to be compared with other texts."""

    def __init__(self, projects: pd.DataFrame, progress: Progress | None = None) -> None:
        titles = projects["title"].tolist()
        self.meaning = encode(titles, progress=progress)
        grams = letter_grams(titles, (4,), 18)
        self._rarity = rarity(grams)
        self._by_gram = unit_rows(grams, self._rarity).T.tocsr()

    def cosines(self, texts: Sequence[str], vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """By meaning and by spelling, with a row for each text and a column for each project."""
        spelling = unit_rows(letter_grams(texts, (4,), 18), self._rarity) @ self._by_gram
        return vectors @ self.meaning.T, spelling.toarray()

    def likeness(self, texts: Sequence[str], *, private: bool) -> np.ndarray:
        return combined(*self.cosines(texts, encode(texts, private=private)))


def combined(meaning: np.ndarray, spelling: np.ndarray) -> np.ndarray:
    return _MEANING_SHARE * meaning + (1 - _MEANING_SHARE) * spelling

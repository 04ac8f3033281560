"""Finding projects by meaning and by spelling."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..jobs import Progress
from .encoder import encode
from .spelling import letter_grams, rarity, unit_rows

_MEANING_SHARE = 0.6
# Below both cosines, a title has nothing to do with a text.
_CLOSE_MEANING, _CLOSE_SPELLING = 0.42, 0.18
# The encoder puts gibberish near everything, so a text must also be nearer to a title than to these.
_GIBBERISH = [
    "jdhfk lskdj wpeor",
    "qwerty asdf",
    "xxxx yyyy",
    "lorem ipsum",
    "bla bla",
    "test",
    "1234 5678",
    "glorb frazzle",
]


class Index:
    """The titles of some projects, ready to be compared with other texts."""

    def __init__(self, projects: pd.DataFrame, progress: Progress | None = None) -> None:
        titles = projects["title"].tolist()
        self.meaning = encode(titles, progress=progress)
        grams = letter_grams(titles, (4,), 18)
        self._rarity = rarity(grams)
        self._by_gram = unit_rows(grams, self._rarity).T.tocsr()
        self._gibberish = encode(_GIBBERISH)

    def likeness(self, texts: Sequence[str], *, private: bool = False) -> np.ndarray:
        """A row for each text and a column for each project."""
        return _combined(*self._cosines(texts, encode(texts, private=private)))

    def matches(self, text: str) -> tuple[np.ndarray, np.ndarray]:
        """Each project's likeness to a visitor's text, which is not stored, and whether it is close at all."""
        vector = encode([text], private=True)
        meaning, spelling = (cosines[0] for cosines in self._cosines([text], vector))
        makes_sense = meaning.max() > (self._gibberish @ vector[0]).max()
        close = (spelling >= _CLOSE_SPELLING) | (makes_sense & (meaning > _CLOSE_MEANING))
        return _combined(meaning, spelling), close

    def _cosines(self, texts: Sequence[str], vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        spelling = unit_rows(letter_grams(texts, (4,), 18), self._rarity) @ self._by_gram
        return vectors @ self.meaning.T, spelling.toarray()


def _combined(meaning: np.ndarray, spelling: np.ndarray) -> np.ndarray:
    return _MEANING_SHARE * meaning + (1 - _MEANING_SHARE) * spelling

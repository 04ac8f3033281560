"""The past projects that are most like a new one, with their votes and fate."""

import numpy as np
import pandas as pd

from ..campaign import History
from ..jobs import Progress
from ..text.duplicates import compare
from ..text.encoder import encode
from ..text.search import Index, combined
from .standings import with_outcomes

SHOWN = 5
_ENOUGH_PROJECTS = 3000  # Older cycles are searched only until this many are.
# Below both cosines, the history has nothing like the draft.
_FAMILIAR_MEANING, _FAMILIAR_SPELLING = 0.42, 0.18
# The encoder puts gibberish near everything, so a draft must also be nearer to a project than to these.
_NONSENSE = [
    "jdhfk lskdj wpeor",
    "qwerty asdf",
    "xxxx yyyy",
    "lorem ipsum",
    "bla bla",
    "test",
    "1234 5678",
    "glorb frazzle",
]


class Precedents:
    def __init__(self, history: History, progress: Progress) -> None:
        cycles: list[pd.DataFrame] = []
        for past in reversed(history):
            if sum(map(len, cycles)) < _ENOUGH_PROJECTS:
                cycles.append(with_outcomes(past))
        self.projects = pd.concat(cycles, ignore_index=True)
        self._index = Index(self.projects, progress)
        self._texts = self.projects[["contest", "title", "description", "district"]].assign(contest="")
        self._nonsense = encode(_NONSENSE)

    def nearest(self, titles: list[str], count: int) -> np.ndarray:
        """For each title, the rows in `projects` of the nearest past ones, nearest first."""
        blocks = (self._index.likeness(titles[at : at + 500], private=False) for at in range(0, len(titles), 500))
        return np.concatenate([_largest(block, count) for block in blocks])

    def of_draft(self, draft: pd.DataFrame) -> tuple[pd.DataFrame, bool]:
        """A one-row frame's precedents with their `verdict`, and whether the history has anything like it."""
        title, description = draft["title"].iloc[0], draft["description"].iloc[0]
        vector = encode([title], private=True)
        meaning, spelling = self._index.cosines([title], vector)
        rows = _largest(combined(meaning, spelling), SHOWN)[0]
        together = pd.concat([self._texts, draft[self._texts.columns].assign(contest="")], ignore_index=True)
        verdicts = compare(together, np.vstack([self._index.meaning, vector]), len(together) - 1, rows)
        # A title may be a mere name, and then the description has to tell.
        familiar = self._familiar(title, vector) or self._familiar(
            start := description[:200], encode([start], private=True)
        )
        return self.projects.iloc[rows].assign(verdict=verdicts), familiar

    def _familiar(self, text: str, vector: np.ndarray) -> bool:
        meaning, spelling = (cosines.max() for cosines in self._index.cosines([text], vector))
        return bool(
            spelling >= _FAMILIAR_SPELLING or meaning > max(_FAMILIAR_MEANING, (self._nonsense @ vector[0]).max())
        )


def _largest(values: np.ndarray, count: int) -> np.ndarray:
    count = min(count, values.shape[1])
    best = np.argpartition(-values, count - 1, axis=1)[:, :count]
    return np.take_along_axis(best, np.argsort(-np.take_along_axis(values, best, axis=1), axis=1), axis=1)

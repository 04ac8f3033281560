"""The past projects that are most like a new one, with their votes and outcome."""

import numpy as np
import pandas as pd

from ..campaign import Campaign, History
from ..forecast.learned.concepts import concepts_of
from ..jobs import Progress
from ..text.likeness import LIKELY, DraftSearch
from ..text.names import each_name, recurring_name
from ..text.search import Index
from ..text.words import fold
from .labels import place_name
from .standings import with_outcomes

SHOWN = 5
_SHOWN_NEARBY = 3
_NEARLY_AS_CLOSE = 0.6  # Of the city's closest project, which a nearby one must reach to come first.
_ENOUGH_PROJECTS = 3000  # Older cycles are searched only until this many are.
_OPENING = 200  # Characters of a description that say what a project is about.
_TITLES_AT_ONCE = 500
_COMPARED = ["title", "description", "district"]  # Not the contest, whose id changes with each cycle.


class Precedents:
    def __init__(self, history: History, progress: Progress) -> None:
        cycles: list[pd.DataFrame] = []
        for past in reversed(history):
            if sum(map(len, cycles)) < _ENOUGH_PROJECTS:
                rows = with_outcomes(past)
                names = {key: recurring_name(contest) for key, contest in past.contests.items()}
                cycles.append(rows.assign(recurring_contest=rows["contest"].map(names)))
        self.projects = pd.concat(cycles, ignore_index=True)
        self._index = Index(self.projects, progress)
        self._search = DraftSearch(self.projects[_COMPARED], progress)
        places = each_name(self.projects["district"]).map(_place)
        self._rows_of_place = {place: rows.to_numpy() for place, rows in places.groupby(places).groups.items()}
        self._rows_of_contest = self.projects.groupby("recurring_contest").indices

    def nearest(self, titles: list[str], count: int) -> np.ndarray:
        """For each title, the rows in `projects` of the nearest past ones, nearest first."""
        blocks = (titles[at : at + _TITLES_AT_ONCE] for at in range(0, len(titles), _TITLES_AT_ONCE))
        return np.concatenate([_largest(self._index.likeness(block), count) for block in blocks])

    def of_draft(self, alone: Campaign) -> tuple[pd.DataFrame, bool]:
        """A draft's precedents, each marked if it is a `duplicate`, and whether it says enough to be forecast.

        The close ones from its own district or contest come first, however many closer ones the city has elsewhere.
        """
        draft = alone.projects
        title, opening = draft["title"].iloc[0], draft["description"].iloc[0][:_OPENING]
        likeness, close = self._index.matches(title)
        # A small city has not voted on every usual subject. A title may be a mere name: then the description tells.
        familiar = close.any() or concepts_of([title, opening]).any() or self._index.matches(opening)[1].any()
        nearby = self._nearby(alone)
        nearby = nearby[close[nearby] & (likeness[nearby] >= _NEARLY_AS_CLOSE * likeness.max())]
        first = nearby[np.argsort(-likeness[nearby], kind="stable")[:_SHOWN_NEARBY]]
        rows = pd.unique(np.concatenate([first, _largest(likeness[None], SHOWN)[0]]))[:SHOWN]
        duplicate = self._search.likeness_to(draft[_COMPARED], rows) >= LIKELY
        return self.projects.iloc[rows].assign(duplicate=duplicate), bool(familiar)

    def _nearby(self, alone: Campaign) -> np.ndarray:
        (contest,) = alone.contests.values()
        place = _place(alone.projects["district"].iloc[0])
        rows: np.ndarray = self._rows_of_place.get(place, self._rows_of_contest.get(recurring_name(contest), []))
        return np.asarray(rows, int)


def _place(district: str) -> str:
    return fold(place_name(district))


def _largest(values: np.ndarray, count: int) -> np.ndarray:
    count = min(count, values.shape[1])
    best = np.argpartition(-values, count - 1, axis=1)[:, :count]
    return np.take_along_axis(best, np.argsort(-np.take_along_axis(values, best, axis=1), axis=1), axis=1)

"""Past projects to browse."""

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache

import numpy as np
import pandas as pd

from ..campaign import History
from ..forecast.learned.concepts import concepts_of
from ..jobs import Progress
from ..text.names import each_name, recurring_name
from ..text.search import Index
from ..text.words import fold
from .labels import named
from .standings import with_outcomes

_NEAR_THE_BEST = 0.7  # A match by meaning needs this share of the best match's likeness.
_SUBJECT_BONUS = 0.2
_with_outcomes = lru_cache(maxsize=32)(with_outcomes)


def past_projects(history: History, cycles: Collection[int] = ()) -> pd.DataFrame:
    """Those of these cycles, or of all, most votes first. `contest` is the contest's name as it was last spelled."""
    spellings = {recurring_name(contest): contest.name for past in history for contest in past.contests.values()}
    parts = []
    for past in history:
        if past.cycle in cycles or not cycles:
            rows = _with_outcomes(past)
            names = {key: spellings[recurring_name(contest)] for key, contest in past.contests.items()}
            parts.append(rows.assign(contest=rows["contest"].map(names)))
    return pd.concat(parts, ignore_index=True).sort_values("votes", ascending=False, kind="stable")


def choices(projects: pd.DataFrame, column: str, chosen: Collection[str] = ()) -> dict[str, str]:
    """What to filter by, with names. What is already `chosen` stays on offer when the cycles change."""
    return named(column, [*_each(projects, column).unique(), *chosen])


def filtered(
    projects: pd.DataFrame, chosen: Mapping[str, Sequence[str]], most_cost: float | None, funded: int | None
) -> pd.DataFrame:
    keep = pd.Series(True, projects.index)
    for column, wanted in chosen.items():
        if wanted:
            keep &= _in_contests(projects, wanted) if column == "contest" else _naming(projects, column, wanted)
    if most_cost is not None:
        keep &= projects["cost"] <= most_cost
    if funded is not None:
        keep &= projects["funded"] == funded
    return projects[keep]


def searched(projects: pd.DataFrame, query: str, progress: Progress) -> pd.DataFrame:
    """The projects whose title has the query's words or its subjects, or is near it in meaning. There may be none."""
    likeness, close = Index(projects, progress).matches(query)
    titles = [f" {fold(title)}" for title in projects["title"] + " " + projects["title_en"]]
    starts = [f" {word}" for word in fold(query).split()]
    has_words = np.array([bool(starts) and all(start in title for start in starts) for title in titles])
    subjects = concepts_of([query])[0] > 0
    has_subjects = concepts_of(titles)[:, subjects].all(axis=1) & subjects.any()
    found = np.flatnonzero(has_words | has_subjects | (close & (likeness >= _NEAR_THE_BEST * likeness.max())))
    score = likeness + has_words + _SUBJECT_BONUS * has_subjects
    return projects.iloc[found[np.argsort(-score[found], kind="stable")]]


def votes_by(projects: pd.DataFrame, column: str) -> pd.DataFrame:
    """Each group's number of projects, median votes and share funded. A project may be in several groups."""
    each = _each(projects, column)
    groups = projects.loc[each.index].groupby(each.map(named(column, each)).to_numpy())
    table = groups.agg(projects=("votes", "size"), votes=("votes", "median"), funded=("funded", "mean"))
    return table.sort_values("votes", ascending=False)


def _in_contests(projects: pd.DataFrame, names: Sequence[str]) -> pd.Series:
    """In a cycle that had no contest of a district's name, that district's projects stand for it."""
    keep = projects["contest"].isin(names)
    for name in names:
        held = projects.loc[projects["contest"] == name, "cycle"].unique()
        keep |= ~projects["cycle"].isin(held) & _naming(projects, "district", [name])
    return keep


def _naming(projects: pd.DataFrame, column: str, names: Sequence[str]) -> pd.Series:
    each = _each(projects, column)
    return pd.Series(projects.index.isin(each.index[each.isin(names)]), projects.index)


def _each(projects: pd.DataFrame, column: str) -> pd.Series:
    return projects[column] if column == "contest" else each_name(projects[column])

"""Past projects to browse."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np
import pandas as pd

from ..campaign import Campaign, History
from ..errors import UserError
from ..i18n import _
from ..jobs import Progress
from ..text.search import Index
from .standings import with_outcomes

MOST_MATCHES = 50
_with_outcomes = lru_cache(maxsize=32)(with_outcomes)


def past_projects(campaigns: History) -> pd.DataFrame:
    """Most votes first, each under its contest's name."""
    if not campaigns:
        raise UserError(_("The organizers have not published a contest for this cycle."))
    return pd.concat(map(_labelled, campaigns), ignore_index=True).sort_values("votes", ascending=False)


def labels(projects: pd.DataFrame, column: str) -> list[str]:
    return sorted(set(_each(projects, column)))


def filtered(
    projects: pd.DataFrame, chosen: Mapping[str, Sequence[str]], most_cost: float | None, funded: int | None
) -> pd.DataFrame:
    for column, wanted in chosen.items():
        if wanted:
            each = _each(projects, column)
            projects = projects.loc[each.index[each.isin(wanted)].unique()]
    if most_cost is not None:
        projects = projects[projects["cost"] <= most_cost]
    return projects if funded is None else projects[projects["funded"] == funded]


def searched(projects: pd.DataFrame, query: str, progress: Progress) -> pd.DataFrame:
    likeness = Index(projects, progress).likeness([query], private=True)[0]
    return projects.iloc[np.argsort(-likeness, kind="stable")[:MOST_MATCHES]]


def votes_by(projects: pd.DataFrame, column: str) -> pd.DataFrame:
    """Each group's number of projects, median votes and share funded. A project may be in several groups."""
    each = _each(projects, column)
    groups = projects.loc[each.index].groupby(each.to_numpy())
    table = groups.agg(projects=("votes", "size"), votes=("votes", "median"), funded=("funded", "mean"))
    return table.sort_values("votes", ascending=False)


def _labelled(campaign: Campaign) -> pd.DataFrame:
    rows = _with_outcomes(campaign)
    return rows.assign(contest=rows["contest"].map({key: one.label for key, one in campaign.contests.items()}))


def _each(projects: pd.DataFrame, column: str) -> pd.Series:
    """A row for each label in a cell's comma-separated list. A contest's name is one label, commas and all."""
    values = projects[column] if column == "contest" else projects[column].str.split(",").explode().str.strip()
    return values[values != ""]

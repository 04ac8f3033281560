"""Keeping a campaign's own results out of its history, under whatever ids, spelling or file name they come."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import replace

import numpy as np
import pandas as pd

from ..campaign import Campaign, History
from ..i18n import ngettext
from ..text.words import fold

# Projects do return: a few of them recurring says nothing, and neither does a small contest that returns unchanged.
_MANY = 10
_MOST, _NEARLY_ALL = 0.5, 0.9
_TITLE_END = 20  # Letters that a cut or labelled title still shares with the original, at one end.
_TELLING_DESCRIPTION = 100
_TELLING_COSTS = 25  # Two real lists never have this many different costs and nearly all of them in common.


def before(campaign: Campaign, history: History) -> tuple[list[Campaign], list[str]]:
    """The history without the campaign's own results or later ones, and a note on what was left out."""
    earlier, left_out, marks = [], 0, _marks(campaign.projects)
    for past in history:
        own = np.ones(len(past.projects), bool) if _is_later(past, campaign) else _copied_rows(past, campaign, marks)
        left_out += int(own.sum())
        if not own.any():
            earlier.append(past)
        elif not own.all():
            earlier.append(_without(past, own))
    note = ngettext(
        "{count} past project was left out, because it is not from an earlier vote.",
        "{count} past projects were left out, because they are not from an earlier vote.",
        left_out,
    )
    return earlier, [note] if left_out else []


def _is_later(past: Campaign, campaign: Campaign) -> bool:
    # An equal year counts only where the data names its city: one from a file's name may be the year of the export.
    named = bool(past.city and campaign.city)
    return 0 < campaign.cycle < past.cycle or (named and 0 < campaign.cycle == past.cycle)


def _copied_rows(past: Campaign, campaign: Campaign, new_marks: list[set[Hashable]]) -> np.ndarray:
    """For each past project, whether it is one of the campaign's own."""
    old, new, old_marks = past.projects, campaign.projects, _marks(past.projects)
    dated_earlier = 0 < past.cycle < campaign.cycle
    in_new, in_old = _found(old_marks, old, new_marks, new), _found(new_marks, new, old_marks, old)
    if not (_is_copy(in_new, dated_earlier) or _is_copy(in_old, dated_earlier)):
        return np.full(len(old), not dated_earlier and _same_costs(old, new))
    # What little is left of such a contest is of the same vote. In a file of several years, the rest is true history.
    share = in_new.groupby("contest")["found"].transform("mean")
    return np.asarray(in_new["found"] | (share >= _NEARLY_ALL))


def _marks(projects: pd.DataFrame) -> list[set[Hashable]]:
    """For each project, the things of which any one shows it to be the same as another."""
    marks = []
    columns = (projects[name].tolist() for name in ("project_id", "title", "title_en", "description", "cost"))
    for project_id, title, english, description, cost in zip(*columns, strict=True):
        titles = {fold(text) for text in (title, english)} - {""}
        own: set[Hashable] = {*titles} or {("untitled", project_id)}
        if cost > 0:
            own |= {(cost, end) for text in titles for end in (text[:_TITLE_END], text[-_TITLE_END:])}
        if len(description) >= _TELLING_DESCRIPTION:
            own.add(("described", fold(description[: 3 * _TELLING_DESCRIPTION])))
        marks.append(own)
    return marks


def _found(
    marks: list[set[Hashable]], projects: pd.DataFrame, other_marks: list[set[Hashable]], others: pd.DataFrame
) -> pd.DataFrame:
    """For each project, whether it is `found` among the others, and whether `unchanged`: at no other known cost."""
    costs: dict[Hashable, set[float]] = {}
    for own, cost in zip(other_marks, others["cost"].fillna(0).round().tolist(), strict=True):
        for mark in own:
            costs.setdefault(mark, set()).add(cost)
    rows = []
    for own, cost in zip(marks, projects["cost"].fillna(0).round().tolist(), strict=True):
        theirs = [costs[mark] for mark in own if mark in costs]
        rows.append((bool(theirs), any(not cost or cost in known or 0 in known for known in theirs)))
    return pd.DataFrame(rows, columns=["found", "unchanged"]).assign(contest=projects["contest"])


def _is_copy(rows: pd.DataFrame, dated_earlier: bool) -> bool:
    """Whether so much of one list is in the other that both are of one vote. An earlier year takes more to overrule."""
    lists = [rows["unchanged"], *(part for _contest, part in rows.groupby("contest")["unchanged"])]
    if any(len(part) >= _MANY and part.mean() >= _NEARLY_ALL for part in lists):
        return True
    if dated_earlier:
        return False
    return bool(rows["unchanged"].all() or (rows["found"].sum() >= _MANY and rows["found"].mean() > _MOST))


def _same_costs(old: pd.DataFrame, new: pd.DataFrame) -> bool:
    """This finds a list whose titles were translated or rewritten."""
    shared = Counter(old["cost"].dropna().tolist()) & Counter(new["cost"].dropna().tolist())
    return len(shared) >= _TELLING_COSTS and shared.total() >= _NEARLY_ALL * max(len(old), len(new))


def _without(past: Campaign, own: np.ndarray) -> Campaign:
    """A contest that held the campaign's results may also state its turnout."""
    mixed = set(past.projects.loc[own, "contest"])
    contests = (replace(past.contests[key], voters=None) for key in mixed)
    return past.with_contests(contests).with_projects(past.projects[~own])

"""A campaign that replaces another, given the ids by which saved forecasts know its projects."""

from dataclasses import replace

import pandas as pd

from ..campaign import KEY, Campaign, Contest
from ..text.words import fold

_EVIDENCE = (
    [*KEY, "title"],
    ["project_id", "title"],
    ["title", "district"],
    ["title", "cost"],
    ["title"],
    KEY,
    ["project_id"],
)


def in_place_of(old: Campaign, new: Campaign) -> Campaign:
    """`new` under the ids of `old`. Results that follow a shortlist also take from it the texts that they lack."""
    rows, before = new.projects.copy(), old.projects
    twins = _twins(rows, before)
    if twins.empty:
        return new
    matched = before.loc[twins].set_axis(twins.index)
    if len(new.contests) <= len(old.contests):
        # A project that is new goes where most of its neighbours went.
        usual = matched["contest"].groupby(rows["contest"]).agg(lambda contests: contests.mode().iloc[0])
        rows["contest"] = rows["contest"].replace(usual.to_dict())
        rows.loc[twins.index, "contest"] = matched["contest"]
    rows.loc[twins.index, "project_id"] = matched["project_id"]
    # An unmatched project's own id may be one that a matched project has just taken.
    while (clashing := rows.duplicated(KEY, keep=False) & ~rows.index.isin(twins.index)).any():
        rows.loc[clashing, "project_id"] += "-" + (rows[clashing].groupby(KEY).cumcount() + 2).astype("str")
    if not old.finished:
        for name in ("description", "category", "district", "beneficiaries", "title_en", "description_en"):
            rows[name] = rows[name].mask(rows[name] == "", matched[name])
    contests = {}
    for key, sources in new.projects["contest"].groupby(rows["contest"]):
        source = new.contests[sources.mode().iloc[0]]
        whole = (new.projects["contest"] == source.id).sum() == len(sources)
        earlier = old.contests.get(key)
        # One table of results that covers several contests says nothing of their budgets.
        contests[key] = earlier if earlier and not whole else _completed(source, earlier)
    return replace(new, projects=rows, contests=contests, currency=new.currency or old.currency)


def _completed(contest: Contest, earlier: Contest | None) -> Contest:
    if not earlier:
        return contest
    rule = earlier if contest.rule == "unknown" else contest
    return replace(
        contest,
        id=earlier.id,
        name=contest.name or earlier.name,
        budget=contest.budget or earlier.budget,
        rule=rule.rule,
        threshold=rule.threshold,
        max_choices=contest.max_choices or earlier.max_choices,
    )


def _twins(rows: pd.DataFrame, before: pd.DataFrame) -> pd.Series:
    """For the rows that have one, the index of the same project before. The surest evidence is used first."""
    own, other = (each.assign(title=each["title"].map(fold), place=each.index) for each in (rows, before))
    twins: dict[int, int] = {}
    for evidence in _EVIDENCE:
        if "title" not in evidence and _renumbered(own, other, twins):
            break
        left = own[~own.index.isin(twins)].drop_duplicates(evidence, keep=False)
        right = other[~other.index.isin(twins.values())].drop_duplicates(evidence, keep=False)
        pairs = left.merge(right, on=evidence)
        twins.update(zip(pairs["place_x"], pairs["place_y"], strict=True))
    return pd.Series(twins, dtype=int)


def _renumbered(own: pd.DataFrame, other: pd.DataFrame, twins: dict[int, int]) -> bool:
    """Whether the titles have shown that the same id means different projects in the two lists."""
    pairs = zip(own.loc[list(twins), "project_id"], other.loc[list(twins.values()), "project_id"], strict=True)
    return any(new != old for new, old in pairs)

"""A file's campaign, added to the one that is there or put in its place."""

from collections.abc import Collection
from dataclasses import fields, replace
from itertools import count

import pandas as pd

from ..campaign import KEY, RESULT_COLUMNS, Campaign, Contest
from ..sources.merging import GENERATED_ID
from .matching import NEW_CONTEST, OWN_CONTESTS, Targets, twins

_WHOLE_CITY_ID = "main"


def with_own_contest_ids(campaign: Campaign) -> Campaign:
    """Contests under ids that owe nothing to their files' names."""
    ids = _new_ids(campaign, campaign.contests, ())
    contests = {ids[key]: replace(contest, id=ids[key]) for key, contest in campaign.contests.items()}
    rows = campaign.projects
    return replace(campaign, projects=rows.assign(contest=rows["contest"].map(ids)), contests=contests)


def combined(old: Campaign, new: Campaign, targets: Targets, *, keep_others: bool) -> Campaign:
    """A project that both have keeps its identity, and the texts and the cost that the file does not state.

    With `keep_others`, the other projects of `old` stay too, and so do the results that the file does not state.
    """
    before = old.projects.assign(stable_id=old.stable_ids)
    same = twins(old, new, targets)
    earlier = before.loc[same].set_axis(same.index)
    rows = new.projects.assign(stable_id="", contest=_placed(old, new, targets, earlier["contest"]))

    generated = rows["project_id"].str.startswith(GENERATED_ID) & rows.index.isin(earlier.index)
    rows["project_id"] = rows["project_id"].mask(generated, earlier["project_id"])
    for name in rows.columns.difference(RESULT_COLUMNS):
        rows[name] = rows[name].mask(rows[name] == "").fillna(earlier[name])
    if keep_others:
        # Before a vote, platforms export zeros. And a corrected count puts in doubt whether its project won.
        stated = rows[RESULT_COLUMNS].where(pd.DataFrame({"votes": new.finished, "selected": new.decided}, rows.index))
        unchanged = earlier[stated["votes"][earlier.index].fillna(earlier["votes"]) == earlier["votes"]]
        if old.decided and not old.finished:  # These verdicts rest on no count that could have been corrected.
            unchanged = earlier.assign(votes=float("nan"))
        rows[RESULT_COLUMNS] = stated.fillna(unchanged[RESULT_COLUMNS])

    contests = dict(old.contests)
    for key, sources in new.projects["contest"].groupby(rows["contest"]):
        source = new.contests[sources.mode().iloc[0]]
        # One of several lists, or one table for several contests, says nothing of a contest's budget.
        whole = sources.nunique() == 1 and targets[source.id] != OWN_CONTESTS
        if key not in old.contests or whole:
            contests[key] = _completed(replace(source, id=key), old.contests.get(key))
    rows = pd.concat([before.drop(same), rows], ignore_index=True) if keep_others else rows
    return replace(
        new,
        projects=_with_distinct_ids(rows),
        contests=contests,
        currency=new.currency or old.currency,
        language=new.language or old.language,
        invented=new.invented or (old.invented and (keep_others or len(same) > 0)),
    )


def _placed(old: Campaign, new: Campaign, targets: Targets, earlier: pd.Series) -> pd.Series:
    """The id of the contest that each of the file's projects goes into."""
    sources = new.projects["contest"]
    spread = [key for key, target in targets.items() if target == OWN_CONTESTS]
    fresh = _new_ids(new, [key for key, target in targets.items() if target == NEW_CONTEST], old.contests)
    # In a table that covers several contests, a new project goes where most of the others are.
    usual = {key: next(iter(earlier[sources[earlier.index] == key].mode()), min(old.contests)) for key in spread}
    placed = sources.map({**targets, **fresh, **usual})
    return placed.mask(sources.isin(spread) & sources.index.isin(earlier.index), earlier)


def _new_ids(campaign: Campaign, keys: Collection[str], taken: Collection[str]) -> dict[str, str]:
    ids: dict[str, str] = {}
    for key in keys:
        name = campaign.contests[key].name.strip(OWN_CONTESTS) or _WHOLE_CITY_ID
        candidates = (name if number == 1 else f"{name} {number}" for number in count(1))
        ids[key] = next(one for one in candidates if one not in taken and one not in ids.values())
    return ids


def _completed(contest: Contest, earlier: Contest | None) -> Contest:
    """What the file leaves unstated stays as it was, and so does the name."""
    if not earlier:
        return contest
    stated = {one.name: value for one in fields(Contest) if (value := getattr(contest, one.name)) != one.default}
    return replace(replace(earlier, **stated), name=earlier.name)


def _with_distinct_ids(rows: pd.DataFrame) -> pd.DataFrame:
    """Two files may use one number for different projects."""
    while (clashing := rows.duplicated(KEY)).any():
        copies = (rows.groupby(KEY).cumcount() + 1).astype("str")
        rows = rows.assign(project_id=rows["project_id"].mask(clashing, rows["project_id"] + "-" + copies))
    return rows

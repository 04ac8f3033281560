"""Campaigns read from several files, put together so that every project counts once."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from ..campaign import Campaign, Contest, campaign_from_rows
from ..errors import UserError
from ..i18n import _, number
from ..text.words import fold
from .reading import Reading

GENERATED_ID = "auto-"  # Starts the ids that are made up for tables without any.
Row = dict[str, Any]


@dataclass(frozen=True)
class _Part:
    """What one file holds of one cycle."""

    file: str
    campaign: Campaign


@dataclass
class _List:
    file: str
    contest: Contest
    rows: list[Row]


def merge(readings: Sequence[Reading]) -> tuple[list[Campaign], list[str]]:
    """One campaign per city and cycle, oldest first, and a note wherever files repeat each other."""
    parts = [_Part(reading.file, campaign) for reading in readings for campaign in reading.campaigns]
    groups: list[list[_Part]] = []
    # Parts that know their cycle and city found the groups which the others may join.
    for part in sorted(parts, key=lambda part: (0 if part.campaign.city else 1) if part.campaign.cycle else 2):
        group = next((group for group in groups if _belongs(part.campaign, group)), None)
        if group is None:
            groups.append([part])
        else:
            group.append(part)
    notes: list[str] = []
    campaigns = [group[0].campaign if len(group) == 1 else _joined(group, notes) for group in groups]
    return sorted(campaigns, key=lambda campaign: campaign.cycle), notes


def named(campaigns: Sequence[Campaign], city: str, cycles: Sequence[int]) -> list[Campaign]:
    """The campaigns under the city and the years that the organizer gave. Those of one year become one."""
    readings = [
        Reading(min(campaign.contests), [replace(campaign, city=city, cycle=cycle)])
        for campaign, cycle in zip(campaigns, cycles, strict=True)
    ]
    return merge(readings)[0]


def _belongs(campaign: Campaign, group: Sequence[_Part]) -> bool:
    first = group[0].campaign
    if campaign.city and first.city and fold(campaign.city) != fold(first.city):
        return False
    if campaign.cycle:
        return campaign.cycle == first.cycle
    # Without a year, only holding the same projects with the same results ties a file to others.
    own = _fingerprints(campaign)
    return 2 * len(own & set().union(*(_fingerprints(part.campaign) for part in group))) > len(own)


def _fingerprints(campaign: Campaign) -> set[tuple[Any, ...]]:
    rows = campaign.projects
    return set(zip(rows["title"].map(fold), rows["cost"].fillna(-1), rows["votes"].fillna(-1), strict=True))


def _joined(group: Sequence[_Part], notes: list[str]) -> Campaign:
    lists = [
        _List(part.file, part.campaign.contests[contest], rows.to_dict("records"))
        for part in group
        for contest, rows in part.campaign.projects.groupby("contest")
    ]
    kept: list[_List] = []
    seen: dict[tuple[str, float], list[tuple[int, Row]]] = defaultdict(list)
    repeated: Counter[str] = Counter()
    # The longest list first, so that a city-wide file prevails over its district extracts.
    for new in sorted(lists, key=lambda new: -len(new.rows)):
        twins = [_twin(row, new.file, seen, kept) for row in new.rows]
        owners = Counter(twin[0] for twin in twins if twin)
        if 2 * owners.total() > len(new.rows):
            place = owners.most_common(1)[0][0]
            if kept[place].contest.budget is None and new.contest.budget and 2 * owners[place] > len(kept[place].rows):
                kept[place].contest = new.contest
            repeated[new.file] += owners.total()
        else:
            # A few look-alikes between two different lists are different projects.
            place, twins = len(kept), [None] * len(twins)
            kept.append(_List(new.file, new.contest, []))
        for row, twin in zip(new.rows, twins, strict=True):
            if twin:
                twin[1].update({name: value for name, value in row.items() if _unknown(twin[1][name])})
            else:
                kept[place].rows.append(row)
                seen[_key(row)].append((place, row))
    if repeated:
        message = _("Projects that appear in more than one file count once. Repeats: {count}, in {files}.")
        files = [file for file, _count in repeated.most_common(3)] + ["…"] * (len(repeated) > 3)
        notes.append(message.format(count=number(repeated.total()), files=", ".join(files)))
    _refuse_shared_ids(kept)
    details = {
        name: next((value for part in group if (value := getattr(part.campaign, name))), "")
        for name in ("city", "currency", "language")
    }
    rows = (row | {"contest": each.contest.id} for each in kept for row in each.rows)
    contests = {each.contest.id: each.contest for each in reversed(kept)}
    return campaign_from_rows(cycle=group[0].campaign.cycle, rows=rows, contests=contests, **details)


def _key(row: Row) -> tuple[str, float]:
    return fold(row["title"]), -1 if pd.isna(row["cost"]) else row["cost"]


def _unknown(value: Any) -> bool:
    return value == "" or pd.isna(value)


def _twin(
    row: Row, file: str, seen: dict[tuple[str, float], list[tuple[int, Row]]], kept: Sequence[_List]
) -> tuple[int, Row] | None:
    """The same project in another file. Polish contests reuse ids, so an id alone proves nothing."""
    for place, other in seen.get(_key(row), ()):
        ids = (row["project_id"], other["project_id"])
        same_id = ids[0] == ids[1] or any(each.startswith(GENERATED_ID) for each in ids)
        same_votes = row["votes"] == other["votes"] or pd.isna(row["votes"]) or pd.isna(other["votes"])
        if same_id and same_votes and kept[place].file != file:
            return place, other
    return None


def _refuse_shared_ids(kept: Sequence[_List]) -> None:
    files: dict[tuple[str, str], str] = {}
    for each in kept:
        for row in each.rows:
            key = (each.contest.id, row["project_id"])
            if key in files:
                message = _(
                    "{first} and {second} describe project {id} of contest {contest} differently. Leave one file out."
                )
                raise UserError(message.format(first=files[key], second=each.file, id=key[1], contest=key[0]))
            files[key] = each.file

"""Campaigns read from several files, put together so that every project counts once."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from ..campaign import Campaign, Contest, campaign_from_rows
from ..errors import UserError
from ..i18n import _, ngettext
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


def merge(readings: Sequence[Reading], *, results_apart: bool = False) -> tuple[list[Campaign], list[str]]:
    """One campaign per city and cycle, oldest first, and a note wherever files repeat each other.

    A file without a year follows those before it. With `results_apart`, results are not joined with proposals.
    """
    parts = [_Part(reading.file, campaign) for reading in readings for campaign in reading.campaigns]
    groups: list[list[_Part]] = []
    # Parts that know their cycle and city found the groups which the others may join.
    for part in sorted(parts, key=lambda part: (0 if part.campaign.city else 1) if part.campaign.cycle else 2):
        alike = (group for group in groups if not results_apart or group[0].campaign.decided == part.campaign.decided)
        if group := next((group for group in alike if _belongs(part.campaign, group)), None):
            group.append(part)
        else:
            groups.append([part])

    def year(group: list[_Part]) -> int:
        given_before = [part.campaign.cycle for part in parts[: parts.index(group[0])]]
        return group[0].campaign.cycle or max(given_before, default=0)

    notes: list[str] = []
    groups.sort(key=year)
    return [group[0].campaign if len(group) == 1 else _joined(group, notes) for group in groups], notes


def name_in_file(contest: Contest) -> str:
    """For a table with no contest column, whose id is its file's stem: "South" from "South 2024"."""
    return " ".join(re.sub(r"_|(?<!\d)(19|20)\d\d(?!\d)", " ", contest.id).split()).strip(" -")


def _belongs(campaign: Campaign, group: Sequence[_Part]) -> bool:
    first = group[0].campaign
    if campaign.city and first.city and fold(campaign.city) != fold(first.city):
        return False
    if campaign.cycle:
        return campaign.cycle == first.cycle
    if not first.cycle and all(_other_district(campaign, part.campaign) for part in group):
        return True
    # Otherwise, only holding the same projects with the same results ties a file without a year to others.
    own = _fingerprints(campaign)
    return 2 * len(own & set().union(*(_fingerprints(part.campaign) for part in group))) > len(own)


def _other_district(campaign: Campaign, other: Campaign) -> bool:
    """Whether each file is all about one district, and not the same one."""
    ours, theirs = (set(map(fold, one.projects["district"].unique())) for one in (campaign, other))
    return len(ours) == len(theirs) == 1 and ours != theirs and "" not in ours | theirs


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
        files = ", ".join(file for file, _count in repeated.most_common(3)) + (", …" if len(repeated) > 3 else "")
        notes.append(
            ngettext(
                "{count} project in {files} is also in another file, and counts once.",
                "{count} projects in {files} are also in another file, and count once.",
                repeated.total(),
                files=files,
            )
        )
    _refuse_shared_ids(kept)
    details = {
        name: next((value for part in group if (value := getattr(part.campaign, name))), "")
        for name in ("city", "currency", "language")
    }
    rows = (row | {"contest": each.contest.id} for each in kept for row in each.rows)
    contests = {each.contest.id: each.contest for each in reversed(kept)}
    # One file for each district: only its name tells a contest from the others, and finds it again next year.
    if len(nameless := [contest for contest in contests.values() if not contest.name]) > 1:
        contests |= {contest.id: replace(contest, name=name_in_file(contest)) for contest in nameless}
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

"""Saving, editing, renaming and deleting campaigns. Each is one transaction, with all that depends on the campaign."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

import pandas as pd

from ..campaign import Campaign, Contest
from ..errors import UserError
from ..i18n import _
from ..text.words import fold
from .cities import city_names, damaged_campaigns, find_campaign, find_city, saved_campaigns
from .identity import new_id, public_cities
from .intakes import intake_city, intake_of, move_intake, saved_intakes
from .migration import FIRST_YEAR, LAST_YEAR
from .publication import publication, withdrawn
from .records import (
    CAMPAIGNS,
    FORECASTS,
    PRIMERS,
    PUBLICATION,
    UNDO,
    LastChange,
    Publication,
    Renamings,
    SavedCampaign,
    SavedPrimer,
)
from .store import Change, Document, transaction

MAX_CITY_LENGTH = 80


@dataclass(frozen=True)
class ToSave:
    campaign: Campaign
    renamings: Renamings = field(default_factory=dict)
    replaces: SavedCampaign | None = None  # As the organizer saw it. Projects that keep their `stable_id` carry on.


def save_campaigns(batch: Sequence[ToSave]) -> list[SavedCampaign]:
    """Keep cycles of one city, all or none. Refused if what is saved for a cycle is not what it `replaces`."""
    with transaction() as change:
        city_id, city = city_named(batch[0].campaign.city)
        existing = {saved.cycle: saved for saved in saved_campaigns(city_id)}
        written, replaced = [], []
        removed: dict[str, Document] = {}
        before = chosen = publication()
        for item in batch:
            check_year(item.campaign.cycle)
            old = existing.get(item.campaign.cycle)
            if (old and old.revision) != (item.replaces and item.replaces.revision):
                message = _("{city} {cycle} has been saved or changed meanwhile. Look at the difference again.")
                raise UserError(message.format(city=city, cycle=item.campaign.cycle))
            new = existing[item.campaign.cycle] = _record(item, city_id, city)
            change.put(CAMPAIGNS, new)
            written.append(new)
            if old:
                replaced.append(old)
                removed |= _remove_orphans(change, old, new)
                chosen = _still_published(chosen, new)
        if replaced:
            revisions = {new.id: new.revision for new in written}
            change.put(UNDO, LastChange("replace", replaced, revisions, removed, before))
        if chosen != before:
            change.put(PUBLICATION, chosen)
    return written


def edit_campaign(opened: SavedCampaign, edited: Campaign, renamings: Renamings) -> SavedCampaign:
    """Apply what the organizer changed in the copy that was `opened`: its city, year, currency, contests, renamings.

    What was saved meanwhile stays, unless the same thing was changed in both places. Then the edit is refused.
    """
    with transaction() as change:
        current = _current(opened)
        city_id, city = city_named(_merged(opened.city, edited.city, current.city))
        new = replace(
            current,
            city_id=city_id,
            city=city,
            cycle=_merged(opened.cycle, edited.cycle, current.cycle),
            currency=_merged(opened.currency, edited.currency, current.currency),
            renamings=_merged(opened.renamings, _without_empty(renamings), current.renamings),
            contests=_merged_contests(opened, edited, current),
            revision=new_id(),
        )
        check_year(new.cycle)
        _refuse_taken([new])
        change.remove(CAMPAIGNS, current.key)
        change.put(CAMPAIGNS, new)
        _move_primers(change, current.city_id, city_id, [current])
        if intake := intake_of(current.city_id, current.cycle):
            move_intake(change, intake, city_id, city, new.cycle)
        if city_id != current.city_id and current.id in publication().campaigns:
            change.put(PUBLICATION, withdrawn(publication(), current.id))
    return new


def rename_city(city_id: str, name: str) -> str:
    """Give all of a city's saved campaigns this name. If another city has it, they join that one. Returns the id."""
    with transaction() as change:
        campaigns, own = saved_campaigns(city_id), city_id not in public_cities()
        if not campaigns:
            raise UserError(_("This city has no saved campaigns any more."))
        if damaged := damaged_campaigns(city_id, campaigns[0].city):
            raise UserError(" ".join(damaged.values()))
        namesake = _known_city(name)
        stays_itself = own and (namesake is None or namesake[0] == city_id)
        target, name = (city_id, _checked_name(name)) if stays_itself else city_named(name)
        renamed = [replace(saved, city_id=target, city=name) for saved in campaigns]
        _refuse_taken(renamed)
        for old, new in zip(campaigns, renamed, strict=True):
            change.remove(CAMPAIGNS, old.key)
            change.put(CAMPAIGNS, new)
        _move_primers(change, city_id, target, campaigns)
        for intake in saved_intakes(city_id):
            if own or any(saved.cycle == intake.cycle for saved in campaigns):
                move_intake(change, intake, target, name, intake.cycle)
        chosen = publication()
        if chosen.city_id == city_id and (own or chosen.campaigns):
            change.put(PUBLICATION, replace(chosen, city_id=target))
    return target


def delete_campaign(opened: SavedCampaign) -> None:
    """Remove a campaign with its intake, forecasts, track records, runs and publication. Refused if it has changed."""
    with transaction() as change:
        current, chosen = _current(opened), publication()
        if current.revision != opened.revision:
            raise UserError(_("This campaign was changed in another tab. Look at it again before you delete it."))
        change.remove(CAMPAIGNS, current.key)
        removed = change.remove_owned(current.id)
        if intake := intake_of(current.city_id, current.cycle):
            removed |= change.remove_owned(intake.id)
        for primer in _primers_left_alone(current.city_id, [current]):
            change.remove(PRIMERS, primer.key)
            removed[PRIMERS.name(primer.key)] = PRIMERS.document(primer)
        change.put(UNDO, LastChange("delete", [current], {}, removed, chosen))
        if current.id in chosen.campaigns:
            change.put(PUBLICATION, withdrawn(chosen, current.id))


def _record(item: ToSave, city_id: str, city: str) -> SavedCampaign:
    campaign = item.campaign
    known = {row["stable_id"] for row in item.replaces.projects} if item.replaces else set()
    projects = [
        {name: value for name, value in row.items() if value != "" and not pd.isna(value)}
        | {"stable_id": row["stable_id"] if row["stable_id"] in known else new_id()}
        for row in campaign.shuffled().projects.to_dict("records")
    ]
    return SavedCampaign(
        item.replaces.id if item.replaces else new_id(),
        city_id,
        city,
        campaign.cycle,
        new_id(),
        list(campaign.contests.values()),
        projects,
        campaign.currency,
        campaign.language,
        campaign.invented,
        _without_empty(item.renamings),
    )


def _remove_orphans(change: Change, old: SavedCampaign, new: SavedCampaign) -> dict[str, Document]:
    """Remove what was about none of the projects that remain."""
    remaining = set(new.campaign.stable_ids)
    if remaining.isdisjoint(old.campaign.stable_ids):
        return change.remove_owned(old.id)
    orphans = [saved for saved in FORECASTS.all(old.id) if remaining.isdisjoint(row[0] for row in saved.rows)]
    for saved in orphans:
        change.remove(FORECASTS, saved.key)
    return {FORECASTS.name(saved.key): FORECASTS.document(saved) for saved in orphans}


def _primers_left_alone(city_id: str, leaving: Sequence[SavedCampaign]) -> list[SavedPrimer]:
    """The primers of an own city that ends when these campaigns leave it."""
    ends = city_id not in public_cities() and len(leaving) == len(saved_campaigns(city_id))
    return PRIMERS.all(city_id) if ends else []


def _move_primers(change: Change, city_id: str, target: str, leaving: Sequence[SavedCampaign]) -> None:
    for primer in _primers_left_alone(city_id, leaving):
        change.remove(PRIMERS, primer.key)
        change.put(PRIMERS, replace(primer, city_id=target))


def _still_published(chosen: Publication, new: SavedCampaign) -> Publication:
    """Without the contests that are gone, and without the campaign if it no longer has results."""
    if not new.campaign.decided:
        return withdrawn(chosen, new.id)
    if listed := chosen.campaigns.get(new.id):
        remaining = [key for key in listed if key in new.campaign.contests]
        return replace(chosen, campaigns=chosen.campaigns | {new.id: remaining})
    return chosen


def _current(opened: SavedCampaign) -> SavedCampaign:
    if current := find_campaign(opened.id):
        return current
    raise UserError(_("{city} {cycle} is no longer saved.", city=opened.city, cycle=opened.cycle))


def _merged(opened: Any, edited: Any, current: Any) -> Any:
    if edited == opened:
        return current
    if current not in (opened, edited):
        raise _changed_elsewhere()
    return edited


def _merged_contests(opened: SavedCampaign, edited: Campaign, current: SavedCampaign) -> list[Contest]:
    contests = dict(current.campaign.contests)
    for before in opened.contests:
        after = edited.contests[before.id]
        if after == before:
            continue
        if before.id not in contests:
            raise _changed_elsewhere()
        versions = (before, after, contests[before.id])
        values = {one.name: _merged(*(getattr(version, one.name) for version in versions)) for one in fields(Contest)}
        contests[before.id] = Contest(**values)
    return list(contests.values())


def _changed_elsewhere() -> UserError:
    return UserError(_("The same details were changed in another tab, so yours were not saved. Open Edit again."))


def _without_empty(renamings: Renamings) -> Renamings:
    return {kind: dict(names) for kind, names in renamings.items() if names}


def city_named(name: str) -> tuple[str, str]:
    """The id and the spelling of the city that has this name, or of a new one."""
    name = _checked_name(name)
    return _known_city(name) or (new_id(), name)


def _known_city(name: str) -> tuple[str, str] | None:
    city_id = find_city(name)
    return (city_id, city_names()[city_id]) if city_id else intake_city(name)


def _checked_name(name: str) -> str:
    if not fold(name) or len(name) > MAX_CITY_LENGTH:
        raise UserError(_("Give the city a name of at most {limit} characters.", limit=MAX_CITY_LENGTH))
    return " ".join(name.split())


def check_year(cycle: int) -> None:
    if not FIRST_YEAR <= cycle <= LAST_YEAR:
        raise UserError(_("Give the year of the vote, from {first} to {last}.", first=FIRST_YEAR, last=LAST_YEAR))


def _refuse_taken(campaigns: Sequence[SavedCampaign]) -> None:
    for new in campaigns:
        if any(other.cycle == new.cycle and other.id != new.id for other in saved_campaigns(new.city_id)):
            raise UserError(_("{city} {cycle} is already saved. Delete it first.", city=new.city, cycle=new.cycle))

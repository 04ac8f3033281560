"""Taking back the last replacement or deletion."""

from dataclasses import replace

from ..errors import UserError
from ..i18n import _
from .cities import city_names, find_campaign, find_city, saved_campaigns
from .intakes import intake_city, intake_of, removed_intake, restore_intake
from .publication import publication, withdrawn
from .records import CAMPAIGNS, PUBLICATION, UNDO, LastChange, Publication, SavedCampaign
from .store import locked, transaction


def last_change() -> LastChange | None:
    """What can be undone. Nothing can once that would cost later work."""
    with locked():
        last = next(iter(UNDO.all()), None)
        return last if last and all(_restored(last, old) for old in last.before) else None


def undo(last: LastChange) -> None:
    with transaction() as change:
        if last_change() != last:
            raise UserError(_("This can no longer be undone, because something else was saved since."))
        chosen = publication()
        change.documents |= last.removed
        for old in last.before:
            if restored := _restored(last, old):
                change.put(CAMPAIGNS, restored)
                restore_intake(change, last.removed, restored.city_id, restored.city)
                chosen = _as_published_before(chosen, last.publication, restored)
        change.put(PUBLICATION, chosen)
        change.remove(UNDO, last.key)


def forget(last: LastChange) -> None:
    """Erase the earlier version for good."""
    with transaction() as change:
        if last in UNDO.all():
            change.remove(UNDO, last.key)


def _restored(last: LastChange, old: SavedCampaign) -> SavedCampaign | None:
    """The earlier version under its city's present name, or None where something newer is in its place."""
    if last.action == "replace":
        current = find_campaign(old.id)
        untouched = current and current.revision == last.revisions[old.id]
        return replace(old, city_id=current.city_id, city=current.city) if current and untouched else None
    names = city_names()
    city_id = old.city_id if old.city_id in names else find_city(old.city) or old.city_id
    if city_id not in names and (namesake := intake_city(old.city)):
        city_id = namesake[0]
    taken = any(other.cycle == old.cycle for other in saved_campaigns(city_id))
    taken = taken or bool(removed_intake(last.removed) and intake_of(city_id, old.cycle))
    return None if taken else replace(old, city_id=city_id, city=names.get(city_id, old.city))


def _as_published_before(now: Publication, before: Publication, restored: SavedCampaign) -> Publication:
    """Visitors get the earlier version back only if they had it, and the organizer has not chosen otherwise since."""
    if restored.id not in before.campaigns or restored.city_id != now.city_id:
        return withdrawn(now, restored.id)
    entry = before.campaigns[restored.id]
    if now.revision == before.revision or now.campaigns.get(restored.id, []) == entry:
        return replace(now, campaigns=now.campaigns | {restored.id: entry})
    return withdrawn(now, restored.id)

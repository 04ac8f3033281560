"""What a change would do, in sentences that the organizer reads before agreeing to it."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ..campaign import Campaign
from ..i18n import _, ngettext
from ..public_cities import DEMO_CITY, catalogue
from ..sources.demo import demo_campaigns
from ..workspace.cities import city_names, find_city, saved_campaigns
from ..workspace.forecasts import track_records
from ..workspace.identity import is_public, public_cities
from ..workspace.intakes import intake_of
from ..workspace.publication import publication
from ..workspace.records import FORECASTS, PRIMERS, SIMULATIONS, SavedCampaign

_TITLES_NAMED = 3


@dataclass(frozen=True)
class Difference:
    changes: list[str] = field(default_factory=list)
    losses: list[str] = field(default_factory=list)  # These need the organizer's confirmation.


def of_saving(old: Campaign, new: Campaign) -> Difference:
    """`new` is the campaign as it would be saved, with the stable ids of the projects that carry on."""
    before = old.projects.set_axis(old.stable_ids)
    after = new.projects[new.projects["stable_id"] != ""].set_index("stable_id")
    gone, kept = before.drop(after.index), before.loc[after.index]
    added, voted = len(new.projects) - len(after), kept["votes"].notna() & old.finished
    wiped = voted & (after["votes"].isna() | (not new.finished))
    corrected = voted & ~wiped & (after["votes"] != kept["votes"])
    counted = ~voted & after["votes"].notna() & new.finished
    # Beside counts, a verdict goes with its votes, which have their own sentences.
    judged = kept["selected"].notna() & old.decided & ~wiped & ~corrected
    rejudged = judged & (after["selected"] != kept["selected"])
    repriced = kept["cost"].notna() & (after["cost"] != kept["cost"])
    uncounted = new.projects["votes"].isna().sum() if new.finished else 0
    dropped = [contest.label for key, contest in old.contests.items() if key not in new.contests]

    changes, losses = [], []
    if len(kept):
        changes.append(ngettext("{count} project stays.", "{count} projects stay.", len(kept)))
    if added:
        changes.append(ngettext("{count} project is added.", "{count} projects are added.", added))
    if counted.any():
        changes.append(ngettext("{count} project gets its votes.", "{count} projects get their votes.", counted.sum()))
    if uncounted:
        losses.append(
            ngettext(
                "{count} project has no votes, so forecasts will not learn from it.",
                "{count} projects have no votes, so forecasts will not learn from them.",
                uncounted,
            )
        )
    if len(gone):
        losses.append(
            ngettext(
                "{count} project of {total} is removed: {titles}",
                "{count} projects of {total} are removed: {titles}",
                len(gone),
                total=len(before),
                titles=_some(gone["title"]),
            )
        )
    if dropped and len(old.contests) > 1:
        losses.append(
            ngettext(
                "{count} contest is removed: {names}",
                "{count} contests are removed: {names}",
                len(dropped),
                names=_some(dropped),
            )
        )
    if wiped.any():
        losses.append(ngettext("{count} project loses its votes.", "{count} projects lose their votes.", wiped.sum()))
    if corrected.any():
        losses.append(ngettext("{count} vote count changes.", "{count} vote counts change.", corrected.sum()))
    if rejudged.any():
        losses.append(
            ngettext(
                "For {count} project, whether it won changes or is lost.",
                "For {count} projects, whether they won changes or is lost.",
                rejudged.sum(),
            )
        )
    if repriced.any():
        losses.append(ngettext("{count} cost changes.", "{count} costs change.", repriced.sum()))

    if is_public(old.id):
        return Difference(changes, [*losses, _hides(old.city, old.cycle)])
    if lost := sum(set(after.index).isdisjoint(row[0] for row in saved.rows) for saved in FORECASTS.all(old.id)):
        losses.append(_forecasts_go(lost))
    if track_records(old) and (len(gone) or wiped.any() or corrected.any()):
        losses.append(_("Language models that were tested on these results must be tested again."))
    if old.id in publication().campaigns:
        shown = _("Visitors see this cycle, and will see the change at once.")
        losses.append(shown if new.decided else _withdrawal())
    return Difference(changes, losses)


def of_deleting(saved: SavedCampaign) -> list[str]:
    losses = []
    if forecasts := len(FORECASTS.all(saved.id)):
        losses.append(_forecasts_go(forecasts))
    if track_records(saved.campaign):
        losses.append(_("The track records of the language models that were tested on it are removed."))
    if runs := len(SIMULATIONS.all(saved.id)):
        losses.append(ngettext("{count} saved simulation is removed.", "{count} saved simulations are removed.", runs))
    if intake_of(saved.city_id, saved.cycle):
        losses.append(_("This cycle's intake is removed, with its ideas and your decisions on them."))
    if PRIMERS.all(saved.city_id) and saved.city_id not in public_cities() and len(saved_campaigns(saved.city_id)) == 1:
        losses.append(_("It is the city's last campaign, so the city's primers are removed too."))
    return losses + _of_withdrawing(saved)


def of_editing(saved: SavedCampaign, city: str, cycle: int) -> list[str]:
    city_id = find_city(city)
    if (city_id, cycle) == (saved.city_id, saved.cycle):
        return []
    return hidden_cycles(city_id, [cycle]) + (_of_withdrawing(saved) if city_id != saved.city_id else [])


def of_renaming(city_id: str, name: str) -> list[str]:
    target = find_city(name)
    if target is None or target == city_id:
        return []
    city = city_names()[target]
    losses = [_("{city} is already here, so these campaigns join it.", city=city)]
    if publication().city_id == city_id:
        losses.append(_("Visitors will then see {city}, with your published cycles.", city=city))
    return losses + hidden_cycles(target, [saved.cycle for saved in saved_campaigns(city_id)])


def hidden_cycles(city_id: str | None, cycles: list[int]) -> list[str]:
    """A sentence for each of these years that the city has as public data."""
    name = public_cities().get(city_id or "", "")
    public = [past.cycle for past in demo_campaigns()] if name == DEMO_CITY else catalogue().get(name, {})
    return [_hides(name, cycle) for cycle in cycles if cycle in public]


def _of_withdrawing(saved: SavedCampaign) -> list[str]:
    published = publication().campaigns
    if saved.id not in published:
        return []
    if len(published) == 1 and saved.city_id not in public_cities():
        return [_("It is the only cycle that visitors see. They will see the public cities instead.")]
    return [_withdrawal()]


def _withdrawal() -> str:
    return _("Visitors will no longer see this cycle.")


def _hides(city: str, cycle: int) -> str:
    message = _("Yours hides the public {city} {cycle}, and what is saved with it, until you delete yours.")
    return message.format(city=city, cycle=cycle)


def _forecasts_go(count: int) -> str:
    return ngettext("{count} saved forecast is removed.", "{count} saved forecasts are removed.", count)


def _some(titles: Iterable[str]) -> str:
    ordered = sorted(titles)
    named = "; ".join(title[:60] for title in ordered[:_TITLES_NAMED])
    return f"{named}; …" if len(ordered) > _TITLES_NAMED else named

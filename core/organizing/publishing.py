"""What the organizer can publish of a city, and what visitors now see, in words."""

from collections.abc import Sequence

from ..campaign import Campaign
from ..i18n import _
from ..sources.cities import City
from ..text.names import recurring_name
from ..text.words import fold
from ..workspace.identity import is_public


def own_cycles(city: City) -> dict[str, str]:
    """By campaign id, the year of each of the organizer's finished campaigns."""
    return {past.id: str(past.cycle) for past in city.results if not is_public(past.id)}


def contest_choices(city: City, campaign_ids: Sequence[str], chosen: Sequence[str]) -> dict[str, str]:
    """By recurring name: the contests of the last public cycle and of these own ones, and those already `chosen`."""
    last_public = [past for past in city.results if is_public(past.id)][-1:]
    offered = _labels([*last_public, *(past for past in city.results if past.id in campaign_ids)])
    known = _labels(city.results)
    labels = {name: known.get(name, name) for name in chosen} | offered
    return dict(sorted(labels.items(), key=lambda item: (item[0] != "", fold(item[1]))))


def visitors_see(city: City | None) -> str:
    """`city` is as a visitor gets it, or None where they choose among the public ones."""
    if city is None:
        return _("Visitors now see the public cities, and none of your own campaigns.")
    cycles = ", ".join(str(past.cycle) for past in city.results)
    return _("Visitors now see {city}, with the results of {cycles}.", city=city.name, cycles=cycles)


def _labels(campaigns: Sequence[Campaign]) -> dict[str, str]:
    return {recurring_name(contest): contest.label for past in campaigns for contest in past.contests.values()}

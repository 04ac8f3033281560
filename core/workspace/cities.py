"""The cities that have saved campaigns, and reading those campaigns."""

from dataclasses import replace
from functools import lru_cache

from ..campaign import Campaign
from ..errors import UserError
from ..i18n import _
from ..text.words import fold
from .identity import is_public, public_cities, public_city_id
from .migration import old_keys
from .records import CAMPAIGNS, Renamings, SavedCampaign
from .store import locked


def saved_campaigns(city_id: str = "") -> list[SavedCampaign]:
    """Those that open, of one city or of all: by city, then oldest first."""
    return sorted(CAMPAIGNS.all(city_id), key=lambda saved: (fold(saved.city), saved.cycle))


def find_campaign(campaign_id: str) -> SavedCampaign | None:
    return next((saved for saved in CAMPAIGNS.all() if saved.id == campaign_id), None)


def city_names() -> dict[str, str]:
    """By id, the name of every city: the public ones, the demo town and the organizer's own."""
    return {saved.city_id: saved.city for saved in CAMPAIGNS.all()} | public_cities()


def find_city(name: str) -> str | None:
    """The id of the city that has this name, in any letter case and with or without accents."""
    own = (saved.city_id for saved in CAMPAIGNS.all() if fold(saved.city) == fold(name))
    return public_city_id(name) or next(own, None)


def damaged_campaigns(city_id: str, name: str) -> dict[str, str]:
    """By campaign id, a message for each of this city's files that does not open."""
    return {
        key.rpartition(".")[2]: message
        for key, message in CAMPAIGNS.damaged().items()
        if key.startswith(f"{city_id}.") or key in old_keys(name)
    }


def require_owner(campaign_id: str) -> None:
    """Refuse a record for a campaign that is neither public nor still saved. Call it within a transaction."""
    if not is_public(campaign_id) and not find_campaign(campaign_id):
        raise UserError(_("This campaign is no longer saved, so nothing can be kept with it."))


def own_campaigns(city_id: str) -> list[Campaign]:
    """A city's saved campaigns, oldest first, under their confirmed renamings."""
    with locked():
        return list(_renamed_campaigns(city_id, CAMPAIGNS.stamp()))


def renamed(campaign: Campaign, renamings: Renamings) -> Campaign:
    """The campaign under the earlier names. Contests keep their ids."""
    if not any(renamings.values()):
        return campaign
    rows = campaign.projects
    columns = {kind: rows[kind].replace(renamings.get(kind, {})) for kind in ("category", "district")}

    def envelopes(budgets: tuple[tuple[str, float], ...], kind: str) -> tuple[tuple[str, float], ...]:
        return tuple((renamings.get(kind, {}).get(name, name), budget) for name, budget in budgets)

    contests = {
        key: replace(
            contest,
            name=renamings.get("contest", {}).get(contest.name, contest.name),
            district_budgets=envelopes(contest.district_budgets, "district"),
            category_budgets=envelopes(contest.category_budgets, "category"),
        )
        for key, contest in campaign.contests.items()
    }
    return replace(campaign, projects=rows.assign(**columns), contests=contests)


@lru_cache(maxsize=8)
def _renamed_campaigns(city_id: str, stamp: object) -> list[Campaign]:
    campaigns = []
    so_far: Renamings = {}
    for saved in saved_campaigns(city_id):
        # The name that a cycle was matched to may itself have been matched to an older one since.
        renamings = {
            kind: {name: so_far.get(kind, {}).get(earlier, earlier) for name, earlier in names.items()}
            for kind, names in saved.renamings.items()
        }
        campaigns.append(renamed(saved.campaign, renamings))
        for kind, names in renamings.items():
            so_far.setdefault(kind, {}).update(names)
    return campaigns

"""What a visitor may see."""

from collections.abc import Sequence
from dataclasses import replace

from ..campaign import Campaign
from ..errors import UserError
from ..i18n import _, number
from ..text.names import recurring_name
from ..text.web import is_web_address
from .cities import city_names, own_campaigns
from .identity import new_id, public_cities
from .records import CAMPAIGNS, PUBLICATION, Publication
from .store import locked, transaction

MOST_RULE_CHARACTERS = 5000


def publication() -> Publication:
    return PUBLICATION.get(Publication().key) or Publication()


def visitor_cities() -> list[str]:
    """The ids of the cities that a visitor may open. An own city with nothing published is not among them."""
    with locked():
        _refuse_damaged()
        city_id = publication().city_id
        if city_id in public_cities() or (city_id and visible(city_id, [])):
            return [city_id]
        return list(public_cities())


def visible(city_id: str, public: Sequence[Campaign]) -> list[Campaign]:
    """All that a visitor may see of a city, given its public campaigns. Later ones replace earlier ones of a cycle."""
    with locked():
        _refuse_damaged()
        chosen, own = publication(), own_campaigns(city_id)
    if city_id != chosen.city_id:
        return list(public)
    shown = [
        (campaign, [key for key, contest in campaign.contests.items() if recurring_name(contest) in chosen.contests])
        if chosen.contests
        else (campaign, list(campaign.contests))
        for campaign in public
    ]
    for campaign in own:
        if campaign.decided and campaign.id in chosen.campaigns:
            listed = chosen.campaigns[campaign.id]
            shown.append((campaign, [key for key in campaign.contests if listed is None or key in listed]))
    return [campaign.only(*keys) for campaign, keys in shown if keys]


def publish(
    opened: Publication, city_id: str, campaign_ids: Sequence[str], contests: Sequence[str], rules: str, form_url: str
) -> Publication:
    """Save what visitors see. `opened` is what the organizer started from, and `contests` are recurring names."""
    if form_url and not is_web_address(form_url):
        raise UserError(_("The link to the submission form must start with https:// or http://."))
    if len(rules) > MOST_RULE_CHARACTERS:
        raise UserError(_("Keep the local rules under {count} characters.", count=number(MOST_RULE_CHARACTERS)))
    with transaction() as change:
        if publication().revision != opened.revision:
            raise UserError(_("These settings were changed in another tab. Look at them again before you save."))
        own = {campaign.id: campaign for campaign in own_campaigns(city_id) if city_id and campaign.decided}
        if (city_id and city_id not in city_names()) or not own.keys() >= set(campaign_ids):
            raise UserError(_("A campaign that you chose is no longer saved with its results. Choose again."))
        campaigns: dict[str, list[str] | None] = dict.fromkeys(campaign_ids)
        if contests:
            for key in campaign_ids:
                campaigns[key] = [one.id for one in own[key].contests.values() if recurring_name(one) in contests]
        if city_id and city_id not in public_cities() and all(listed == [] for listed in campaigns.values()):
            raise UserError(_("Visitors would see nothing of this city. Choose a finished cycle to publish."))
        saved = Publication(city_id, list(contests), campaigns, rules, form_url, new_id())
        change.put(PUBLICATION, saved)
    return saved


def published_contests(chosen: Publication) -> list[str]:
    """The recurring names of the published contests, as they are now called. Empty where all are published."""
    own = [
        recurring_name(contest)
        for campaign in own_campaigns(chosen.city_id)
        for contest in campaign.contests.values()
        if contest.id in (chosen.campaigns.get(campaign.id) or ())
    ]
    return list(dict.fromkeys([*own, *(chosen.contests if chosen.city_id in public_cities() else ())]))


def withdrawn(chosen: Publication, campaign_id: str) -> Publication:
    return replace(chosen, campaigns={key: listed for key, listed in chosen.campaigns.items() if key != campaign_id})


def _refuse_damaged() -> None:
    """Going on could show more than was chosen, or a history with a hole. Visitors are told of no file."""
    damaged = {key.rpartition(".")[2] for key in CAMPAIGNS.damaged()}
    if PUBLICATION.damaged() or not damaged.isdisjoint(publication().campaigns):
        raise UserError(_("The published results cannot be opened just now. The organizers can see why."))

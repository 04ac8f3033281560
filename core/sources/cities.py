"""Every city that can be chosen: the public ones, the organizer's own and the demo town."""

import logging
from dataclasses import dataclass, field, replace

from ..campaign import Campaign
from ..errors import UserError
from ..i18n import _
from ..jobs import Progress
from ..public_cities import DEMO_CITY, catalogue
from ..text.words import fold
from ..workspace import cities as saved
from ..workspace.identity import public_campaign_id
from ..workspace.publication import visible, visitor_cities
from ..workspace.records import CAMPAIGNS
from . import described_campaigns
from .catalogue import download_city, downloaded_campaigns
from .demo import demo_campaigns

FIRST_CITY = "Toulouse"


@dataclass(frozen=True, eq=False)
class City:
    name: str
    campaigns: list[Campaign]  # Oldest first.
    missing: dict[int, int] = field(default_factory=dict)  # For each incomplete cycle, how many contests it lacks.
    id: str = ""
    undescribed: tuple[int, ...] = ()  # The cycles that lack the forecasting paper's files.
    download_problem: str = ""  # Why the download stopped short, where another try may bring more.

    @property
    def history(self) -> list[Campaign]:
        return [campaign for campaign in self.campaigns if campaign.finished]

    @property
    def results(self) -> list[Campaign]:
        """The history, and the cycles that state only their winners and losers."""
        return [campaign for campaign in self.campaigns if campaign.decided]

    @property
    def invented(self) -> bool:
        return any(campaign.invented for campaign in self.campaigns)

    def campaign(self, cycle: int) -> Campaign:
        for campaign in self.campaigns:
            if campaign.cycle == cycle:
                return campaign
        cycles = ", ".join(str(campaign.cycle) for campaign in self.campaigns)
        raise UserError(_("{city} has no cycle {cycle}. It has: {cycles}.", city=self.name, cycle=cycle, cycles=cycles))

    def before(self, cycle: int) -> list[Campaign]:
        return [campaign for campaign in self.results if campaign.cycle < cycle]

    def gaps(self) -> str:
        """Sentences on what has not been downloaded, or "" for a whole city."""
        sentences = []
        if self.missing:
            cycles = ", ".join(f"{cycle} ({count})" for cycle, count in self.missing.items())
            message = _("The data of {city} is incomplete. Missing contests, by year: {cycles}.")
            sentences.append(message.format(city=self.name, cycles=cycles))
        if self.undescribed:
            cycles = ", ".join(map(str, self.undescribed))
            sentences.append(_("The projects' descriptions are missing for {cycles}.", cycles=cycles))
        if sentences and self.download_problem:
            sentences.append(self.download_problem)
        return " ".join(sentences)


def city_names(*, visitor: bool = False) -> dict[str, str]:
    """By id, the names of the cities on offer: in alphabetical order, with the demo town last."""
    names = saved.city_names()
    offered = visitor_cities() if visitor else names
    return {key: names[key] for key in sorted(offered, key=lambda key: (names[key] == DEMO_CITY, fold(names[key])))}


def load_city(name: str, progress: Progress | None = None, *, visitor: bool = False, download: bool = True) -> City:
    """A city with its campaigns, downloaded if need be. A saved cycle replaces the public one.

    If the source lacks some files, or asks for a long pause, the city comes without them and `City.gaps` says so.

    Args:
        name: The city's name, in any letter case and with or without accents.
        progress: Told how far a download is. Without it, any gaps are logged as a warning.
        visitor: Give only what the organizer has published.
        download: If false, give only what is on this computer already.

    Raises:
        UserError: There is no such city, its data cannot be had, or one of its saved files is damaged.
    """
    names, city_id = city_names(visitor=visitor), saved.find_city(name) or ""
    if not visitor and (damaged := saved.damaged_campaigns(city_id, name)):
        raise UserError(" ".join(damaged.values()))
    if city_id not in names:
        unknown = _("There is no city “{name}”. Choose from: {names}.", name=name, names=", ".join(names.values()))
        raise UserError(" ".join([unknown, *(() if visitor else CAMPAIGNS.damaged().values())]))
    name = names[city_id]
    downloaded = None
    if download and name in catalogue():
        downloaded = download_city(name, progress or Progress())
    public, missing = downloaded_campaigns(name) if name in catalogue() else ([], {})
    public = demo_campaigns() if name == DEMO_CITY else public
    public = [replace(campaign, id=public_campaign_id(city_id, campaign.cycle)) for campaign in public]

    cycles = {}
    for campaign in visible(city_id, public) if visitor else [*public, *saved.own_campaigns(city_id)]:
        own = campaign.id != public_campaign_id(city_id, campaign.cycle)
        if own:
            missing.pop(campaign.cycle, None)
        if own and public:
            currency, language = campaign.currency or public[-1].currency, campaign.language or public[-1].language
            campaign = replace(campaign, currency=currency, language=language)
        cycles[campaign.cycle] = campaign
    if not cycles:
        message = _("The data of {city} has not been downloaded.", city=name)
        raise UserError(f"{message} {downloaded.cause}" if downloaded else message)
    undescribed = tuple(
        campaign.cycle
        for campaign in public
        if campaign.cycle in cycles
        and cycles[campaign.cycle].id == campaign.id
        and not described_campaigns.is_downloaded(name, campaign.cycle)
    )
    problem = downloaded.cause if downloaded and downloaded.problem else ""
    city = City(name, [cycles[cycle] for cycle in sorted(cycles)], missing, city_id, undescribed, problem)
    if progress is None and city.gaps():
        logging.getLogger("ballotcast").warning(city.gaps())
    return city

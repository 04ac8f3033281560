"""Every city that can be chosen: the public ones, the organizer's own and the demo town."""

from dataclasses import dataclass, field, replace

from ..campaign import Campaign
from ..errors import UserError
from ..i18n import _
from ..jobs import Progress
from ..text.words import fold
from .catalogue import catalogue, public_campaigns
from .demo import DEMO_CITY, demo_campaigns
from .stored import stored_campaigns

FIRST_CITY = "Toulouse"


@dataclass(frozen=True, eq=False)
class City:
    name: str
    campaigns: list[Campaign]  # Oldest first.
    missing: dict[int, int] = field(default_factory=dict)  # For each incomplete cycle, how many contests it lacks.

    @property
    def history(self) -> list[Campaign]:
        return [campaign for campaign in self.campaigns if campaign.finished]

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
        return [campaign for campaign in self.history if campaign.cycle < cycle]

    def gaps(self) -> str:
        """A sentence on what the source did not have, or ""."""
        cycles = ", ".join(f"{cycle} ({count})" for cycle, count in self.missing.items())
        return _("Contests that could not be downloaded, by cycle: {cycles}.", cycles=cycles) if cycles else ""


def city_names(*, own: bool = True) -> list[str]:
    """With `own`, also the cities that only the organizer's campaigns have."""
    names = [*(campaign.city for campaign in stored_campaigns() if own), *catalogue()]
    spellings = {fold(name): name for name in names if fold(name) != fold(DEMO_CITY)}
    return [*(spellings[key] for key in sorted(spellings)), DEMO_CITY]


def own_cycles(name: str) -> list[int]:
    """The finished cycles that the organizer has saved for a city."""
    return [saved.cycle for saved in stored_campaigns() if fold(saved.city) == fold(name) and saved.finished]


def load_city(name: str, progress: Progress | None = None, *, own: bool | frozenset[int] = True) -> City:
    """A city by its name in any spelling, downloaded if need be.

    A saved cycle replaces the public one. `own` says whether saved cycles count, or which of them.
    """
    known = {fold(city): city for city in city_names(own=bool(own))}
    if fold(name) not in known:
        raise UserError(
            _("There is no city “{name}”. Choose from: {names}.", name=name, names=", ".join(known.values()))
        )
    name = known[fold(name)]
    public, missing = public_campaigns(name, progress or Progress()) if name in catalogue() else ([], {})
    cycles = {campaign.cycle: campaign for campaign in (demo_campaigns() if name == DEMO_CITY else public)}
    for saved in stored_campaigns() if own else []:
        if fold(saved.city) == fold(name) and (isinstance(own, bool) or saved.cycle in own):
            like = public[-1] if public else saved
            details = {"currency": saved.currency or like.currency, "language": saved.language or like.language}
            cycles[saved.cycle] = replace(saved, city=name, **details)  # type: ignore[arg-type]
            missing.pop(saved.cycle, None)
    if not cycles:
        message = _("The data of {city} cannot be downloaded. Connect to the internet, or set BALLOTCAST_MIRROR.")
        raise UserError(message.format(city=name))
    return City(name, [cycles[cycle] for cycle in sorted(cycles)], missing)

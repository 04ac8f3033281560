"""The primers that an organizer has had written. They belong to a city."""

from dataclasses import replace

from ..errors import UserError
from ..i18n import _
from .cities import city_names, saved_campaigns
from .records import PRIMERS, SavedPrimer
from .store import locked, transaction


def keep_primer(primer: SavedPrimer) -> None:
    with transaction() as change:
        if primer.city_id not in city_names():
            raise UserError(_("This city has no saved campaigns any more."))
        for old, current in zip(PRIMERS.all(primer.city_id), saved_primers(primer.city_id), strict=True):
            if (current.source, current.last_cycle) == (primer.source, primer.last_cycle):
                change.remove(PRIMERS, old.key)
        change.put(PRIMERS, primer)


def saved_primers(city_id: str) -> list[SavedPrimer]:
    """If a campaign that the author saw has since been given a later year, `last_cycle` is that year."""
    with locked():
        primers, years = PRIMERS.all(city_id), {saved.id: saved.cycle for saved in saved_campaigns(city_id)}
    return [replace(one, last_cycle=max([one.last_cycle, *(years.get(key, 0) for key in one.seen)])) for one in primers]

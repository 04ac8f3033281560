"""Finding intakes, and taking them along when their cycle or city is renamed, deleted or restored."""

from collections.abc import Mapping
from dataclasses import replace

from ..errors import UserError
from ..i18n import _
from ..text.words import fold
from .identity import new_id
from .intake_records import INTAKES, SavedIntake
from .store import Change, Document


def saved_intakes(city_id: str = "") -> list[SavedIntake]:
    """Those that open, of one city or of all, oldest first."""
    return sorted((one for one in INTAKES.all() if city_id in ("", one.city_id)), key=lambda one: one.cycle)


def intake_of(city_id: str, cycle: int) -> SavedIntake | None:
    return next((one for one in INTAKES.all() if (one.city_id, one.cycle) == (city_id, cycle)), None)


def intake_city(name: str) -> tuple[str, str] | None:
    """The id and the spelling of the city that has this name and an intake. It may have no campaign yet."""
    return next(((one.city_id, one.city) for one in INTAKES.all() if fold(one.city) == fold(name)), None)


def move_intake(change: Change, intake: SavedIntake, city_id: str, city: str, cycle: int) -> None:
    """Ideas that were published for one city are not published for another."""
    if (other := intake_of(city_id, cycle)) and other.id != intake.id:
        raise UserError(_("{city} {cycle} already has an intake. Delete it first.", city=city, cycle=cycle))
    published = intake.published and city_id == intake.city_id
    moved = replace(intake, city_id=city_id, city=city, cycle=cycle, published=published, revision=new_id())
    change.put(INTAKES, moved)


def removed_intake(removed: Mapping[str, Document]) -> Document | None:
    """The intake among the records that went with a deleted campaign."""
    return next((record for name, record in removed.items() if name.startswith(INTAKES.name(""))), None)


def restore_intake(change: Change, removed: Mapping[str, Document], city_id: str, city: str) -> None:
    """Under the city's present name."""
    if record := removed_intake(removed):
        change.documents[INTAKES.name(f"{record['id']}.intake")] = record | {"city_id": city_id, "city": city}

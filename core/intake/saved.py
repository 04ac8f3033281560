"""Opening, changing and deleting a city's intakes."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache

import pandas as pd

from ..campaign import History
from ..errors import UserError
from ..i18n import _, number
from ..public_cities import DEMO_CITY
from ..text.words import fold
from ..workspace.campaigns import check_year, city_named
from ..workspace.identity import new_id, public_city_id
from ..workspace.intake_records import IDEAS, INTAKES, SavedIdeas, SavedIntake
from ..workspace.intakes import move_intake, saved_intakes
from ..workspace.publication import MOST_RULE_CHARACTERS
from ..workspace.store import Change, locked, transaction
from .demo import demo_intakes
from .ideas import Intake, as_records, ideas_table


def all_intakes() -> list[SavedIntake]:
    """Without their ideas: by city with the demo town last, and the newest first."""
    every = [*(one.saved for one in demo_intakes()), *saved_intakes()]
    latest = {(one.city_id, one.cycle): one for one in every}
    return sorted(latest.values(), key=lambda one: (one.city == DEMO_CITY, fold(one.city), -one.cycle))


def city_intakes(city_id: str, *, visitor: bool = False) -> list[Intake]:
    """Oldest first. A visitor gets the published ones alone, and is told of no damaged file."""
    with locked():
        cycles = {}
        if city_id == public_city_id(DEMO_CITY):
            damaged = INTAKES.damaged()
            cycles = {one.cycle: one for one in demo_intakes() if one.saved.key not in damaged}
        for saved in saved_intakes(city_id) if city_id else ():
            cycles.pop(saved.cycle, None)
            if saved.published or not visitor:
                try:
                    cycles[saved.cycle] = Intake(saved, _exported(saved.id, IDEAS.stamp()))
                except UserError:
                    if not visitor:
                        raise
    return [cycles[cycle] for cycle in sorted(cycles)]


def open_intake(intakes: Sequence[Intake], history: History) -> Intake | None:
    """The newest intake, unless its vote is over."""
    if intakes and all(past.cycle < intakes[-1].cycle for past in history):
        return intakes[-1]
    return None


def current(opened: Intake) -> Intake:
    """The intake with what has been saved since it was opened."""
    with locked():
        saved = INTAKES.get(opened.saved.key) or opened.saved
        for intake in city_intakes(saved.city_id):
            if intake.saved.id == saved.id:
                return intake
    raise UserError(_("This intake is no longer saved."))


def update(opened: Intake, edit: Callable[[Intake], SavedIntake]) -> None:
    """Save what `edit` makes of the intake as it is now, so that another tab's work stays."""
    with transaction() as change:
        now = current(opened)
        put(change, now, edit(now))


def put(change: Change, now: Intake, saved: SavedIntake) -> None:
    if not INTAKES.get(saved.key):  # The demo town's ideas are saved with the first change to them.
        change.put(IDEAS, SavedIdeas(saved.id, as_records(now.exported)))
    change.put(INTAKES, replace(saved, revision=new_id()))


def set_conditions(intake: Intake, cap: float | None, rules: str) -> None:
    check_cap(cap)
    if len(rules) > MOST_RULE_CHARACTERS:
        raise UserError(_("Keep the local rules under {count} characters.", count=number(MOST_RULE_CHARACTERS)))
    update(intake, lambda now: replace(now.saved, cap=cap, rules=rules.strip()))


def check_cap(cap: float | None) -> None:
    if cap is not None and not 0 < cap < math.inf:
        raise UserError(_("Give the cap as an amount above zero, or leave it empty."))


def set_published(intake: Intake, published: bool) -> None:
    update(intake, lambda now: replace(now.saved, published=published))


def publish_all(intakes: Sequence[Intake]) -> None:
    with transaction() as change:
        for now in map(current, intakes):
            put(change, now, replace(now.saved, published=True))


def move(intake: Intake, city: str, cycle: int, with_others: bool = False) -> str:
    """Correct an intake's city or year. The city's other intakes may go along. Returns the city's id."""
    check_year(cycle)
    with transaction() as change:
        now = current(intake)
        if now.invented:
            raise UserError(_("The demo town's ideas are invented, so they stay in the demo town."))
        city_id, name = city_named(city)
        move_intake(change, now.saved, city_id, name, cycle)
        for other in saved_intakes(now.saved.city_id) if with_others and city_id != now.saved.city_id else ():
            if other.id != now.saved.id and not other.invented:
                if other.cycle == cycle:
                    raise UserError(_("Give each round a year of its own."))
                move_intake(change, other, city_id, name, other.cycle)
    return city_id


def delete_intake(opened: Intake) -> None:
    """For good, with its decisions and reviews. The demo town's goes back to how it came."""
    with transaction() as change:
        if current(opened).fingerprint != opened.fingerprint:
            raise UserError(_("This intake was changed in another tab. Look at it again before you delete it."))
        change.remove_owned(opened.saved.id)


@lru_cache(maxsize=32)
def _exported(intake_id: str, stamp: object) -> pd.DataFrame:
    """Empty if the file was set aside. The next upload then brings the ideas back."""
    record = IDEAS.get(SavedIdeas(intake_id, []).key)
    return ideas_table(pd.DataFrame(record.rows if record else []))

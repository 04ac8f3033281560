"""The organizer's own campaigns, kept in the workspace. See docs/storage.md."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import groupby

import filelock
import pandas as pd

from ..campaign import Campaign, Contest
from ..errors import UserError
from ..i18n import _
from ..settings import settings
from ..text.words import fold
from .renaming import Renamings, chained, renamed
from .workspace import Shelf

FIRST_YEAR, LAST_YEAR = 1980, 2099
MAX_CITY_LENGTH = 80


@dataclass(frozen=True)
class StoredCampaign:
    """A campaign as its file holds it: with the names that it was brought with."""

    city: str
    cycle: int
    contests: list[Contest]
    projects: list[dict[str, str | float]]
    currency: str = ""
    language: str = ""
    invented: bool = False
    renamings: dict[str, dict[str, str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        # Found now, faulty content is reported as damage to this one file.
        try:
            self.campaign()
        except UserError as error:
            raise ValueError(str(error)) from error

    def campaign(self) -> Campaign:
        contests = {contest.id: contest for contest in self.contests}
        rows = pd.DataFrame(self.projects)
        return Campaign(self.city, self.cycle, rows, contests, self.currency, self.language, self.invented)


SHELF = Shelf("campaigns", StoredCampaign)


def stamp() -> tuple[object, ...]:
    """Changes whenever the saved campaigns do, also through another process."""
    return (settings().home, SHELF.stamp())


def stored_campaigns() -> list[Campaign]:
    """Every saved campaign that opens, by city and then oldest first, under its confirmed renamings."""
    return list(_renamed_campaigns(stamp()))


def stored_items() -> tuple[list[StoredCampaign], list[str]]:
    """The saved campaigns as they were brought, and a message for each damaged file."""
    return _items(stamp())


def find(city: str, cycle: int) -> StoredCampaign | None:
    return next((item for item in stored_items()[0] if _name(item.city, item.cycle) == _name(city, cycle)), None)


def save(campaign: Campaign, renamings: Renamings | None = None) -> None:
    """Keep a campaign, in place of any of the same city and cycle. Put it through `in_place_of` first."""
    projects = [
        {name: value for name, value in row.items() if value != "" and not pd.isna(value)}
        for row in campaign.shuffled().projects.to_dict("records")
    ]
    item = StoredCampaign(
        campaign.city.strip(),
        campaign.cycle,
        list(campaign.contests.values()),
        projects,
        campaign.currency,
        campaign.language,
        campaign.invented,
        {kind: dict(names) for kind, names in (renamings or {}).items() if names},
    )
    _check_name(item.city, item.cycle)
    with _one_writer():
        SHELF.save(_name(item.city, item.cycle), item)


def rename(city: str, cycle: int, new_city: str, new_cycle: int) -> None:
    _check_name(new_city, new_cycle)
    old, new = _name(city, cycle), _name(new_city, new_cycle)
    with _one_writer():
        item = SHELF.load(old)
        if item is None:
            raise UserError(_("{city} {cycle} is no longer saved.", city=city, cycle=cycle))
        if new != old and SHELF.path(new).exists():
            raise UserError(_("{city} {cycle} is already saved. Delete it first.", city=new_city, cycle=new_cycle))
        # In this order, a crash in between leaves both rather than neither.
        SHELF.save(new, replace(item, city=new_city.strip(), cycle=new_cycle))
        if new != old:
            SHELF.delete(old)


def delete(city: str, cycle: int) -> None:
    with _one_writer():
        SHELF.delete(_name(city, cycle))


def _name(city: str, cycle: int) -> str:
    return f"{fold(city)} {cycle}"


def _check_name(city: str, cycle: int) -> None:
    if not fold(city) or len(city) > MAX_CITY_LENGTH:
        raise UserError(_("Give the city a name of at most {limit} characters.", limit=MAX_CITY_LENGTH))
    if not FIRST_YEAR <= cycle <= LAST_YEAR:
        raise UserError(_("Give the year of the vote, from {first} to {last}.", first=FIRST_YEAR, last=LAST_YEAR))


@contextmanager
def _one_writer() -> Iterator[None]:
    """A single write is atomic, but renaming is a write and a deletion."""
    lock = settings().folder("workspace") / ".campaigns.lock"
    try:
        with filelock.FileLock(lock, timeout=30):
            yield
    except OSError as error:
        raise UserError(_("Cannot write {file}: {cause}.", file=lock.parent, cause=error.strerror or error)) from error


@lru_cache(maxsize=1)
def _items(stamp: tuple[object, ...]) -> tuple[list[StoredCampaign], list[str]]:
    items, problems = SHELF.load_all()
    return sorted(items.values(), key=lambda item: (fold(item.city), item.cycle)), problems


@lru_cache(maxsize=1)
def _renamed_campaigns(stamp: tuple[object, ...]) -> list[Campaign]:
    campaigns = []
    for _city, items in groupby(_items(stamp)[0], key=lambda item: fold(item.city)):
        so_far: dict[str, dict[str, str]] = {}
        for item in items:
            # The name that a cycle was matched to may itself have been matched to an older one since.
            renamings = chained(so_far, item.renamings)
            campaigns.append(renamed(item.campaign(), renamings))
            for kind, names in renamings.items():
                so_far.setdefault(kind, {}).update(names)
    return campaigns

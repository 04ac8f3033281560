"""The organizer's own campaigns, kept in the workspace. See docs/storage.md."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

import pandas as pd

from ..campaign import Campaign, Contest
from ..errors import UserError
from ..settings import settings
from ..text.words import fold
from .workspace import Shelf

Renamings = Mapping[str, Mapping[str, str]]  # For each column, the earlier name that a new name stands for.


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


@lru_cache(maxsize=1)
def _renamed_campaigns(stamp: tuple[object, ...]) -> list[Campaign]:
    items = sorted(SHELF.load_all()[0].values(), key=lambda item: (fold(item.city), item.cycle))
    return [item.campaign() for item in items]

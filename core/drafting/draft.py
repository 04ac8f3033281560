"""A draft, and what is wrong with its fields."""

import math
from dataclasses import dataclass
from functools import lru_cache

import pandas as pd

from ..campaign import Campaign
from ..errors import UserError
from ..i18n import N_, _, money, number, translate
from ..sources.table.numbers import Ambiguous, parse_numbers
from ..text.names import each_name
from ..text.personal import scrub
from ..text.words import words
from .labels import named

MOST_TITLE = 300
MOST_DESCRIPTION = 5000
DRAFT_ID = "draft"


@dataclass(frozen=True)
class Draft:
    title: str
    description: str = ""
    category: str = ""
    district: str = ""
    cost: float | None = None

    def problems(self, contest: Campaign) -> dict[str, str]:
        """A message for each field at fault. `contest` is a campaign of one contest."""
        found = {}
        too_long = _("This has {count} characters. Please keep it to {most}.")
        for name, most in (("title", MOST_TITLE), ("description", MOST_DESCRIPTION)):
            if len(getattr(self, name)) > most:
                found[name] = too_long.format(count=number(len(getattr(self, name))), most=number(most))
        if not words(self.title[:MOST_TITLE]):
            found["title"] = _("Give your proposal a title.")
        budget = next(iter(contest.contests.values())).total_budget
        if self.cost is not None and not 0 < self.cost < math.inf:
            found["cost"] = _("Enter a cost above zero, or leave it empty.")
        elif self.cost and budget and self.cost > budget:
            found["cost"] = _("This is more than the whole budget of {budget}.", budget=money(budget, contest.currency))
        return found

    def alone_in(self, contest: Campaign) -> Campaign:
        """The contest with this draft as its only project. No forecaster gets the price, or personal details."""
        projects = contest.projects
        row = {
            "contest": projects["contest"].iloc[0],
            "project_id": DRAFT_ID,
            "title": scrub(self.title),
            "description": scrub(self.description),
            "category": self.category,
            "district": self.district,
            # The form does not ask for these, and leaving them out must not count against the draft.
            "beneficiaries": projects["beneficiaries"].mode().iloc[0],
        }
        return contest.with_projects(pd.DataFrame([row]))


def read_cost(text: str, currency: str) -> float | None:
    """An amount as a resident types it: "50 000", "50.000", "50k". None for no text."""
    if not text.strip():
        return None
    unreadable = _("Write the cost as a number, such as {example}, or leave it empty.", example=number(50_000))
    try:
        read = parse_numbers([text], counts=True)
    except Ambiguous:
        raise UserError(unreadable) from None
    if math.isnan(read.values[0]):
        raise UserError(unreadable)
    if currency and read.currency not in ("", currency):
        raise UserError(_("Give the cost in {currency}.", currency=currency))
    return read.values[0]


def options(contest: Campaign, column: str) -> dict[str, str]:
    """The categories or districts that the contest's projects named, with their names for a resident."""
    return named(column, _names_in(contest, column))


@lru_cache(maxsize=256)
def _names_in(contest: Campaign, column: str) -> frozenset[str]:
    return frozenset(each_name(contest.projects[column]))


@dataclass(frozen=True)
class Example:
    """An invented draft to start from."""

    label: str
    icon: str
    title: str
    description: str

    def draft_for(self, contest: Campaign) -> Draft:
        """In the city's language where there is a catalogue for it, and in the contest's district if it has one."""
        districts = list(options(contest, "district"))
        title, description = (translate(contest.language, text) for text in (self.title, self.description))
        return Draft(title, description, district=districts[0] if len(districts) == 1 else "")


EXAMPLES = [
    Example(
        N_("Trees"),
        "park",
        N_("Trees and shade on the way to school"),
        N_("Plant a row of trees and add two benches along the street that children take to school."),
    ),
    Example(
        N_("Cycle lane"),
        "pedal_bike",
        N_("A safe cycle lane to the station"),
        N_("Separate bicycles from cars on the last stretch before the station, with lighting at the crossings."),
    ),
    Example(
        N_("Fountains"),
        "water_drop",
        N_("Drinking fountains in the parks"),
        N_("Install drinking fountains beside the playgrounds and sports grounds of three parks."),
    ),
]

"""A draft, and what is wrong with its fields."""

import math
from dataclasses import asdict, dataclass

import pandas as pd

from ..campaign import Campaign
from ..i18n import N_, _, money, number, translate
from ..text.personal import scrub
from ..text.words import words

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
        budget = next(iter(contest.contests.values())).budget
        if self.cost is None or not 0 < self.cost < math.inf:
            found["cost"] = _("Enter a cost above zero. A rough guess will do.")
        elif budget and self.cost > budget:
            found["cost"] = _("This is more than the whole budget of {budget}.", budget=money(budget, contest.currency))
        return found

    def alone_in(self, contest: Campaign) -> Campaign:
        """The contest with this draft as its only project, without personal details."""
        projects = contest.projects
        row = asdict(self) | {
            "contest": projects["contest"].iloc[0],
            "project_id": DRAFT_ID,
            "title": scrub(self.title),
            "description": scrub(self.description),
            # The form does not ask for these, and leaving them out must not count against the draft.
            "beneficiaries": projects["beneficiaries"].mode().iloc[0],
        }
        return contest.with_projects(pd.DataFrame([row]))


def options(contest: Campaign, column: str) -> list[str]:
    """The categories or districts that the contest's projects named."""
    return sorted({part.strip() for text in contest.projects[column].unique() for part in text.split(",")} - {""})


def examples(contest: Campaign, cost: float) -> list[Draft]:
    """Invented drafts to start from, in the city's language where there is a catalogue for it."""
    return [
        Draft(translate(contest.language, title), translate(contest.language, text), cost=float(f"{cost * size:.1g}"))
        for title, text, size in _EXAMPLES
    ]


_EXAMPLES = [
    (
        N_("Trees and shade on the way to school"),
        N_("Plant a row of trees and add two benches along the street that children take to school."),
        1.0,
    ),
    (
        N_("A safe cycle lane to the station"),
        N_("Separate bicycles from cars on the last stretch before the station, with lighting at the crossings."),
        2.0,
    ),
    (
        N_("Drinking fountains in the parks"),
        N_("Install drinking fountains beside the playgrounds and sports grounds of three parks."),
        0.5,
    ),
]

"""A contest as its voters meet it: no votes, no winners, and the projects in the order of their ids."""

import re
from dataclasses import dataclass, replace

import pandas as pd

from ..campaign import Campaign, Contest, campaign_from_rows
from ..errors import UserError
from ..i18n import _

MOST_PROJECTS = 500
DRAFT_ID = "your-draft"


@dataclass(frozen=True)
class Project:
    id: str
    title: str
    category: str = ""
    district: str = ""
    cost: float | None = None

    @property
    def categories(self) -> list[str]:
        return [name.strip() for name in self.category.split(",") if name.strip()]


@dataclass(frozen=True)
class Election:
    city: str
    cycle: int
    contest: str
    projects: tuple[Project, ...]
    budget: float | None = None
    currency: str = ""
    language: str = ""
    invented: bool = False

    @classmethod
    def of(cls, campaign: Campaign, contest: str) -> "Election":
        rows = campaign.projects[campaign.projects["contest"] == contest]
        if not 2 <= len(rows) <= MOST_PROJECTS:
            raise UserError(_("A simulation needs a contest of 2 to {most} projects.", most=MOST_PROJECTS))
        projects = [
            Project(row.project_id, row.title, row.category, row.district, None if pd.isna(row.cost) else row.cost)
            for row in rows.itertuples()
        ]
        ordered = tuple(sorted(projects, key=lambda project: _natural(project.id)))
        details = (campaign.contests[contest].budget, campaign.currency, campaign.language, campaign.invented)
        return cls(campaign.city, campaign.cycle, contest, ordered, *details)

    @property
    def ids(self) -> list[str]:
        return [project.id for project in self.projects]

    @property
    def districts(self) -> list[str]:
        return sorted({project.district for project in self.projects} - {""})

    @property
    def categories(self) -> list[str]:
        return sorted({name for project in self.projects for name in project.categories})

    @property
    def has_draft(self) -> bool:
        return DRAFT_ID in self.ids

    def with_draft(self, draft: Project) -> "Election":
        """In the middle of the list, since either end would favour it with some models."""
        middle = len(self.projects) // 2
        return replace(self, projects=(*self.projects[:middle], replace(draft, id=DRAFT_ID), *self.projects[middle:]))

    def campaign(self) -> Campaign:
        return campaign_from_rows(
            self.city,
            self.cycle,
            (vars(project) | {"contest": self.contest, "project_id": project.id} for project in self.projects),
            contests={self.contest: Contest(self.contest, budget=self.budget)},
            currency=self.currency,
            language=self.language,
        )


def _natural(text: str) -> tuple[list[str], str]:
    """Sorts 9 before 10, also within an id such as B9."""
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", text)], text

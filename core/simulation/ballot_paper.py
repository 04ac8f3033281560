"""A ballot paper is a campaign of one contest as its voters meet it: no results, and in the order of the ids."""

import re
from collections.abc import Mapping

import pandas as pd

from ..campaign import Campaign
from ..errors import UserError
from ..i18n import _
from ..text.names import listed_names
from ..text.personal import scrub

MOST_PROJECTS = 500
DRAFT_ID = "your-draft"
PRINTED = ["project_id", "title", "category", "district", "cost"]


def ballot_paper(campaign: Campaign, contest: str) -> Campaign:
    blind = campaign.only(contest).blind()
    if not 2 <= len(blind.projects) <= MOST_PROJECTS:
        raise UserError(_("A simulation needs a contest of 2 to {most} projects.", most=MOST_PROJECTS))
    rows = blind.projects[["contest", *PRINTED]]
    return blind.with_projects(rows.sort_values("project_id", key=lambda column: column.map(_natural_order)))


def with_draft(paper: Campaign, draft: Mapping[str, object]) -> Campaign:
    """In the middle of the list, since either end would favour it with some models."""
    row = {column: draft.get(column) for column in PRINTED} | {"contest": paper.contest.id, "project_id": DRAFT_ID}
    row["title"] = scrub(str(row["title"] or ""))
    rows = paper.projects.to_dict("records")
    rows.insert(len(rows) // 2, row)
    return paper.with_projects(pd.DataFrame(rows))


def has_draft(paper: Campaign) -> bool:
    return DRAFT_ID in ids_of(paper)


def ids_of(paper: Campaign) -> list[str]:
    return list(paper.projects["project_id"].tolist())


def districts_of(paper: Campaign) -> list[str]:
    return sorted(set(paper.projects["district"].tolist()) - {""})


def categories_of(paper: Campaign) -> list[str]:
    return sorted({name for names in categories_by_project(paper) for name in names})


def categories_by_project(paper: Campaign) -> list[list[str]]:
    cells = paper.projects["category"].tolist()
    names = listed_names(cells)
    return [names[cell] for cell in cells]


def _natural_order(text: str) -> tuple[tuple[str, ...], str]:
    """Sorts 9 before 10, also within an id such as B9."""
    return tuple(part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", text)), text

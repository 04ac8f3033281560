"""Workbooks for organizers to take away. Both read back with no mapping."""

import pandas as pd

from ..campaign import Campaign
from ..i18n import _
from ..spreadsheets import to_xlsx
from ..workspace.records import Renamings
from .export_details import DETAILS_SHEET, details_sheet
from .files import COLUMNS, as_table, filled_columns

_FURTHER_COLUMNS = ["selected", "beneficiaries", "latitude", "longitude", "title_en", "description_en"]


def template() -> bytes:
    """An empty sheet of projects, and a second one that explains its columns."""
    guide = {
        "cycle": _("The year of the vote, such as 2026. One sheet may hold several years."),
        "contest": _("Only if projects compete in separate lists, each with its own budget: the name of the list."),
        "project_id": _("Your own number for the project. It may be left empty."),
        "title": _("The title that voters see. Required."),
        "description": _("Optional. Leave out names and contact details."),
        "category": _("Optional. Use the same names every year."),
        "district": _("Optional. Use the same names every year."),
        "cost": _("Required for past projects. Early proposals can be ranked without it."),
        "votes": _("For past projects, losers included. Leave it empty until the vote is over."),
        "budget": _("What the contest has to spend, the same on each of its rows. It can also be entered later."),
    }
    explanations = pd.DataFrame(guide.items(), columns=[_("Column"), _("What to write")])
    return to_xlsx({"projects": pd.DataFrame(columns=COLUMNS), "guide": explanations})


def export(campaign: Campaign, renamings: Renamings | None = None) -> bytes:
    """A whole copy of the campaign."""
    rows = campaign.projects
    projects = as_table([campaign])[COLUMNS].join(rows[filled_columns(rows, _FURTHER_COLUMNS)])
    if "selected" in projects:
        projects["selected"] = projects["selected"].astype(object).fillna("?")  # Beside a yes, a blank reads as no.
    return to_xlsx({"projects": projects, DETAILS_SHEET: details_sheet(campaign, renamings or {})})

"""A shortlist as CSV, as a workbook and as a report."""

import pandas as pd

from ..drafting.advice import chance_text
from ..drafting.labels import contest_names, named
from ..forecast.run import COLUMNS, DETAILS, rounded
from ..i18n import _
from ..reports import render
from ..rules import describe_rule
from ..spreadsheets import to_csv, to_xlsx
from . import description
from .shortlist import GROUPS, Shortlist


def as_csv(shortlist: Shortlist) -> bytes:
    return to_csv(_rows(shortlist))


def as_xlsx(shortlist: Shortlist) -> bytes:
    spending = {name: shortlist.spending(name).round(1).reset_index(names=name) for name in ("district", "category")}
    budgets = pd.DataFrame(description.budgets(shortlist), columns=["contest_name", "part", "budget", "rule"])
    about = [*description.assumptions(shortlist), *description.edits(shortlist), *_about(shortlist)]
    duplicates = [
        (number, title) for number, group in enumerate(shortlist.duplicates, 1) for title in group["title"].tolist()
    ]
    return to_xlsx(
        {
            "forecast": _rows(shortlist),
            **spending,
            "budgets": budgets,
            "duplicates": pd.DataFrame(duplicates, columns=["group", "title"]),
            "about": pd.DataFrame({"about": about}),
        }
    )


def as_report(shortlist: Shortlist) -> bytes:
    campaign, table = shortlist.forecast.campaign, shortlist.table
    contests = []
    for key, name in contest_names(campaign).items():
        rows = table[table["contest"] == key]
        groups = [(_(label), rows[rows["group"] == group].to_dict("records")) for group, label in GROUPS.items()]
        contests.append((name, campaign.contests[key], [(label, part) for label, part in groups if part]))
    columns = {_("District"): "district", _("Category"): "category"} if table["expected_winner"].any() else {}
    subject = f"{campaign.city} {campaign.cycle or ''}".strip()
    return render(
        "shortlist",
        title=_("Forecast of the shortlist: {campaign}", campaign=subject)
        if subject
        else _("Forecast of the shortlist"),
        invented=description.is_invented(shortlist),
        about=_about(shortlist),
        assumptions=[*description.assumptions(shortlist), *description.edits(shortlist)],
        currency=campaign.currency,
        contests=contests,
        counted=shortlist.leading.counted,
        spending={name: shortlist.spending(column) for name, column in columns.items()},
        duplicates=[group["title"].tolist() for group in shortlist.duplicates],
        flagged=shortlist.flagged,
        chance_text=chance_text,
        describe_rule=describe_rule,
        named=named,
    )


def _about(shortlist: Shortlist) -> list[str]:
    return [sentence for sentence in [*description.about(shortlist), shortlist.gaps] if sentence]


def _rows(shortlist: Shortlist) -> pd.DataFrame:
    """An estimate never stands in the column of stated costs."""
    table = rounded(shortlist.table)
    added = table.drop(columns=[*COLUMNS, *DETAILS, "cost_estimated"])
    rows = table[COLUMNS + DETAILS].assign(
        cost=table["cost"].mask(table["cost_estimated"]),
        model=shortlist.forecast.label,
        estimated_cost=table["cost"].where(table["cost_estimated"]).round(),
        contest_name=table["contest"].map(contest_names(shortlist.forecast.campaign)),
    )
    return rows.join(added)

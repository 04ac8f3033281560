"""A shortlist as CSV, as a workbook and as a report."""

from datetime import date

import pandas as pd

from ..drafting.advice import ADVICE_ONLY, chance_text
from ..forecast.run import rounded
from ..i18n import _
from ..reports import render
from ..spreadsheets import to_csv, to_xlsx
from .outlook import GROUPS, Outlook


def as_csv(outlook: Outlook) -> bytes:
    return to_csv(_rows(outlook))


def as_xlsx(outlook: Outlook) -> bytes:
    spending = {name: outlook.spending(name).round(1).reset_index(names=name) for name in ("district", "category")}
    return to_xlsx({"forecast": _rows(outlook), **spending, "about": pd.DataFrame({"about": about(outlook)})})


def as_report(outlook: Outlook) -> bytes:
    campaign, table = outlook.forecast.campaign, outlook.table
    contests = [
        (
            campaign.contests[str(key)],
            [
                (_(GROUPS[group]), part.to_dict("records"))
                for group in GROUPS
                if len(part := rows[rows["group"] == group])
            ],
        )
        for key, rows in table.groupby("contest")
    ]
    groups = {_("District"): "district", _("Category"): "category"}
    return render(
        "shortlist",
        title=_("Forecast of the shortlist: {campaign}", campaign=f"{campaign.city} {campaign.cycle or ''}".strip()),
        invented=campaign.invented or any(past.invented for past in outlook.history),
        about=about(outlook),
        currency=campaign.currency,
        contests=contests,
        spending={name: outlook.spending(column) for name, column in groups.items() if table["expected_winner"].any()},
        duplicates=[group["title"].tolist() for group in outlook.review.duplicates],
        flagged=outlook.review.addressing_model["title"].tolist(),
        chance_text=chance_text,
    )


def about(outlook: Outlook) -> list[str]:
    """The model, its history, its measured accuracy and its limits."""
    invented = any(past.invented for past in [outlook.forecast.campaign, *outlook.history])
    sentences = [
        _("Forecast by {model} on {date}.", model=outlook.forecast.label, date=date.today()),
        _("This town and its results are invented.") * invented,
        outlook.history_sentence(),
        outlook.accuracy,
        _("Four in five results are expected within their range. Campaigning by proposers cannot be foreseen."),
        *outlook.notes,
        _(ADVICE_ONLY),
    ]
    return [sentence for sentence in sentences if sentence]


def _rows(outlook: Outlook) -> pd.DataFrame:
    return rounded(outlook.table).assign(model=outlook.forecast.label)

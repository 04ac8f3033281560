"""A `result_table` as CSV, as a workbook and as a page."""

import pandas as pd

from ..campaign import Campaign
from ..i18n import _
from ..reports import render
from ..spreadsheets import to_csv, to_xlsx
from .outcomes import caveats
from .wording import describe_rule


def as_csv(campaign: Campaign, table: pd.DataFrame) -> bytes:
    return to_csv(table)


def as_xlsx(campaign: Campaign, table: pd.DataFrame) -> bytes:
    paid = table.groupby("contest")["paid"].sum()
    contests = [
        (key, contest.name, contest.total_budget, paid[key], _terms(campaign, key))
        for key, contest in campaign.contests.items()
    ]
    summary = pd.DataFrame(contests, columns=["contest", "name", "budget", "paid", "rule"])
    return to_xlsx({"result": table, "contests": summary})


def as_report(campaign: Campaign, table: pd.DataFrame) -> bytes:
    contests = []
    for key, rows in table.groupby("contest"):
        contest = campaign.contests[str(key)]
        heading = contest.label if contest.name or len(campaign.contests) == 1 else contest.id
        contests.append((heading, contest, _terms(campaign, contest.id), rows.to_dict("records")))
    subject = f"{campaign.city} {campaign.cycle or ''}".strip()
    return render(
        "result",
        title=_("Result of the vote: {campaign}", campaign=subject) if subject else _("Result of the vote"),
        invented=campaign.invented,
        about=[_("“Money left” is what remained after a project's turn, of the budget that it competed for.")],
        currency=campaign.currency,
        contests=contests,
    )


def _terms(campaign: Campaign, contest_id: str) -> str:
    rule = describe_rule(campaign.contests[contest_id], campaign.currency)
    return " ".join(dict.fromkeys([rule, *caveats(campaign, contest_id)]))

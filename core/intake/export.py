"""Ideas and their findings as a table, which reads back as the same intake."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from ..campaign import History
from ..jobs import Progress
from ..spreadsheets import to_xlsx
from ..workspace.migration import FIRST_YEAR
from .findings import examine
from .ideas import ideas_table
from .worklist import Worklist, cap_flags

COLUMNS = [
    *["cycle", "project_id", "title", "status", "reason", "merged_into", "duplicate_group"],
    *["cost", "estimated_cost", "estimate_low", "estimate_high", "over_cap"],
    *["funded_before", "rejected_before", "reason_then"],
    *["district", "category", "contest", "supports", "description", "url", "latitude", "longitude", "result"],
]


def workbook(work: Worklist) -> bytes:
    table = _with_numbers(work.table.assign(cycle=work.intake.cycle))
    districts = work.by_district().rename(columns={"groups": "open_duplicate_groups"}).reset_index()
    return to_xlsx({"Ideas": table[[*COLUMNS, "likely_ground", "reply"]], "By district": districts})


def findings_table(
    ideas: pd.DataFrame,
    history: History,
    earlier: Sequence[pd.DataFrame],
    cap: float | None = None,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """A row for each idea, in their order. Each `cycle` is examined apart, with what came before it."""
    ideas = ideas.reset_index(drop=True)
    parts, groups = [], 0
    for cycle, rows in ideas.groupby("cycle"):
        before = [table[precedes(table["cycle"], cycle)] for table in earlier]
        before.append(ideas[(ideas["cycle"] > 0) & (ideas["cycle"] < cycle)])
        past = [campaign for campaign in history if precedes(campaign.cycle, cycle)]
        findings = examine(ideas_table(rows), past, [table for table in before if len(table)], progress)
        table = rows.join(findings.table.set_axis(rows.index))
        parts.append(table.assign(duplicate_group=table["duplicate_group"] + groups))
        groups += len(findings.groups)
    table = pd.concat(parts).sort_index()
    table = table.assign(over_cap=cap_flags(table, cap), cycle=table["cycle"].where(table["cycle"] > 0))
    return _with_numbers(table)[COLUMNS]


def precedes(given: Any, cycle: int) -> Any:
    """Of what was given as history. Where years cannot be compared, as with numbered rounds, it is taken as earlier."""
    return (given < cycle) | (cycle == 0) | ((given >= FIRST_YEAR) & (cycle < FIRST_YEAR))


def _with_numbers(table: pd.DataFrame) -> pd.DataFrame:
    """Merges name ideas as the platform does."""
    numbers = dict(zip(table["id"].tolist(), table["project_id"].tolist(), strict=True))
    return table.assign(merged_into=[numbers.get(key, "") for key in table["merged_into"].tolist()])

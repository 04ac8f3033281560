"""Tables as campaigns."""

import hashlib
from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

import pandas as pd

from ...campaign import Campaign, Contest
from ...errors import UserError
from ...i18n import _
from ..cells import matching
from ..merging import GENERATED_ID
from ..reading import VOTE_TYPES, Choices, Reading, usable_rows
from .layout import Table, choose_tables, sole_year
from .mapping import Columns, map_columns, missing_column
from .rows import without_dropouts, without_totals
from .values import Values

_FOOTNOTE = r"(?i)^(?:[[:punct:] ]*$|\*|(?:sources?|notes?|nb|źródło|uwagi?|fuente|quelle|fonte|nota) ?:)"


def read_tables(tables: Sequence[Table], choices: Choices, finished: bool | None) -> Reading:
    """The campaigns on a file's chosen sheets. For `finished`, see `usable_rows`."""
    reading = Reading(tables[0].file)
    chosen = choose_tables(tables, choices.sheet)
    if len(tables) > len(chosen):
        sheets = ", ".join(table.sheet for table in chosen)
        reading.notes.append(_("{file}: only these sheets were read: {sheets}.", file=reading.file, sheets=sheets))
    frames, currency, language = [], "", ""
    for table in chosen:
        if not table.rows:
            message = _("{file} has no projects below its header in row {row}. Export it again, with its rows.")
            raise UserError(message.format(file=table.file, row=table.header_row))
        values = Values(table, map_columns(table, choices.columns), choices.decimal, reading)
        frames.append(_projects(values, finished, among_sheets=len(chosen) > 1))
        currency, language = currency or values.currency, language or values.language
    rows = usable_rows(_with_ids(pd.concat(frames)), reading, finished)
    for cycle, projects in rows.groupby("cycle"):
        contests = {str(key): _contest(str(key), own, reading) for key, own in projects.groupby("contest")}
        reading.campaigns.append(Campaign("", int(cycle), projects, contests, currency, language))
    return reading


def _projects(values: Values, finished: bool | None, *, among_sheets: bool) -> pd.DataFrame:
    table, columns, reading = values.table, values.columns, values.reading
    if "title" not in columns:
        raise missing_column(table, "title")
    rows = values.frame()
    if finished and (rows["votes"] > 0).any() and not columns.keys() & {"cost", "feasibility"}:
        raise missing_column(table, "cost")
    _note_unused(table, columns, reading)
    rows = without_totals(rows, next(iter(table.columns.values())), reading)
    # Their cells may have slipped, and one that is personal may stand where the title should.
    shifted = pd.Series(rows.index.isin(table.overflowing), index=rows.index)
    reading.remark(rows[shifted].assign(title=""), _("more cells than the header"), left_out=True)
    rows = rows[~shifted]
    rows = reading.without(rows, rows["title"] == columns["title"], _("repeats the header"))
    # Stanford's knapsack files give the budget as a row.
    stated = (rows["title"] == "BUDGET") & (rows["project_id"] == "")
    if stated.any():
        rows = rows.assign(budget=rows["cost"][stated].iloc[0])
    rows = reading.without(rows, stated, _("states the budget"))
    no_id, no_title, no_numbers = (
        rows["project_id"] == "",
        rows["title"] == "",
        rows[["cost", "votes"]].isna().all(axis=1),
    )
    heading = no_numbers & (matching(rows["title"], _FOOTNOTE) | (no_id & ~no_id.all()))
    rows = reading.without(rows, heading | (no_id & no_title), _("not a project"))
    rows = without_dropouts(rows, values.statuses(), reading)
    if (rows["cycle"] > 0).any():
        rows = reading.without(rows, rows["cycle"] == 0, _("no year"))
    else:
        of_sheet = sole_year(table.sheet)
        of_file = sole_year(f"{table.file} {table.above}")
        rows = rows.assign(cycle=(of_sheet or of_file) if among_sheets else (of_file or of_sheet))
    reading.remark(rows[rows["title"] == ""], _("no title"))
    # Sheets that are not a year each are a contest each.
    name = table.sheet if among_sheets and not sole_year(table.sheet) else ""
    names = rows["contest"].replace("", name)
    return rows.assign(contest_name=names, contest=names.replace("", PurePath(table.file).stem))


def _note_unused(table: Table, columns: Columns, reading: Reading) -> None:
    if table.removed:
        message = _("{file}: these personal columns were not read: {headers}.")
        reading.notes.append(message.format(file=table.file, headers=", ".join(table.removed)))
    if "supports" in columns and "votes" not in columns:
        message = _("{file}: “{header}” counts supports, which are not final votes, so it was not read.")
        reading.notes.append(message.format(file=table.file, header=columns["supports"]))


def _with_ids(rows: pd.DataFrame) -> pd.DataFrame:
    """Ids for rows without one. They follow from the text, never from the order, which gives the result away."""
    missing = (rows["project_id"] == "").to_numpy()
    if not missing.any():
        return rows
    own = rows[missing].reset_index(drop=True)
    # The title alone where it is unique, so that the id survives a corrected cost.
    own["key"] = own["title"].str.lower()
    scope = ["cycle", "contest", "key"]
    details = own["district"] + own["description"] + own["category"] + own["cost"].fillna(0).astype("str")
    own["key"] += details.where(own.duplicated(scope, keep=False), "")
    own["key"] += own.groupby(scope).cumcount().astype("str")
    ids = rows["project_id"].to_numpy(dtype=object)
    ids[missing] = [
        GENERATED_ID + hashlib.blake2s(key.encode(), digest_size=6).hexdigest() for key in own["key"].tolist()
    ]
    return rows.assign(project_id=ids)


def _contest(key: str, rows: pd.DataFrame, reading: Reading) -> Contest:
    budgets = rows["budget"].dropna().unique()
    if len(budgets) > 1:
        message = _(
            "{file}: the budget differs between the rows of {contest}, so it was not read. "
            "If each district has its own vote, choose the districts' column as the contest."
        )
        reading.notes.append(message.format(file=reading.file, contest=key))
    voters, picks = (int(_shared(rows[name].dropna()) or 0) or None for name in ("voters", "max_choices"))
    vote_type = _shared(rows["vote_type"][rows["vote_type"] != ""])
    if vote_type and vote_type not in VOTE_TYPES:
        message = _("{file}: the kind of ballot “{value}” was not read. Write one of: {known}.")
        reading.notes.append(message.format(file=reading.file, value=vote_type[:40], known=", ".join(VOTE_TYPES)))
    return Contest(
        key,
        rows["contest_name"].iloc[0],
        float(budgets[0]) or None if len(budgets) == 1 else None,
        vote_type=vote_type if vote_type in VOTE_TYPES else Contest.vote_type,
        max_choices=picks,
        voters=voters,
    )


def _shared(values: pd.Series) -> Any:
    """What a contest's rows all state. A column that differs between them is about projects, not the contest."""
    return values.iloc[0] if values.nunique() == 1 else None

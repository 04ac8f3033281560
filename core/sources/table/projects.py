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
from ..reading import VOTE_TYPES, Choices, Question, Reading, usable_rows
from .headers import FIELDS, says_paper
from .layout import Table, choose_tables, sole_year, without_year
from .mapping import candidates, map_columns, missing_column
from .pots import with_budget_row, with_pots, with_stated_budgets
from .shapes import filled_down, with_headings, with_merged_rows, without_second_header
from .statuses import with_statuses
from .tallies import Tally, with_tallies
from .totals import without_totals
from .unexplained import check_title, is_own, with_unused_columns
from .values import Values

_FOOTNOTE = r"(?i)^(?:[[:punct:] ]*$|\*|(?:sources?|notes?|nb|źródło|uwagi?|fuente|quelle|fonte|nota) ?:)"


def read_tables(
    tables: Sequence[Table], choices: Choices, finished: bool | None, tallies: Sequence[Tally] = ()
) -> Reading:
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
        values = Values(table, map_columns(table, choices.mapped), choices, reading)
        if "title" not in values.columns:
            raise missing_column(table, "title")
        check_title(values)
        rows = _placed(_projects(values, chosen), table, chosen)
        rows = _without_dropouts(with_tallies(rows, tallies, values), values, finished)
        others = [] if is_own(table) else [other for other in tables if all(other is not one for one in chosen)]
        frames.append(with_stated_budgets(rows, table, others, reading))
        _account(values)
        currency, language = currency or values.currency, language or values.language
    rows = with_pots(pd.concat(frames), choices, reading)
    rows = usable_rows(_with_ids(_with_distinct_ids(rows, choices, reading)), reading, finished)
    for cycle, projects in rows.groupby("cycle"):
        contests = {str(key): _contest(str(key), own, reading) for key, own in projects.groupby("contest")}
        reading.campaigns.append(Campaign("", int(cycle), projects, contests, currency, language))
    return reading


def read_tally(tables: Sequence[Table], choices: Choices) -> Tally | None:
    """The file as votes for the projects of another, if it has ids and votes but no costs."""
    table, *others = choose_tables(tables, choices.sheet)
    found = {name for name, headers in candidates(table, choices.mapped).items() if headers}
    if others or not table.rows or "project_id" not in found or "cost" in found or not found & {"votes", "paper_votes"}:
        return None
    columns = map_columns(table, choices.mapped)
    if "votes" not in columns:
        columns["votes"] = columns.pop("paper_votes")
    values = Values(table, columns, choices, Reading(table.file))
    rows = _placed(_projects(values, [table]), table, [table])
    _account(values)
    return Tally(values.reading, rows, paper=says_paper(f"{columns['votes']} {table.file} {table.above}"))


def _projects(values: Values, chosen: Sequence[Table]) -> pd.DataFrame:
    """The rows that are projects."""
    table, reading = values.table, values.reading
    rows = values.frame()
    values.statuses()  # Their columns are read later, and must not count as unused.
    rows = with_unused_columns(rows, values)
    # Their cells may have slipped, and one that is personal may stand where the title should.
    reading.skip(table.overflowing, _("more cells than the header"))
    reading.skip(table.repeats, _("repeats the header"))
    reading.skip([number for number, row in table.aside if len(row) - row.count("") > 1], _("outside the table"))
    rows = without_second_header(with_headings(rows.drop(table.overflowing), values), values)
    if "title" in values.columns:
        rows = reading.without(rows, rows["title"] == values.columns["title"], _("repeats the header"))
        rows = with_merged_rows(rows, values)
    rows = without_totals(rows, values.choices, reading, table.sheet if len(chosen) > 1 else "")
    rows = with_budget_row(rows, reading)
    no_id, no_numbers = rows["project_id"] == "", rows[["cost", "votes"]].isna().all(axis=1)
    heading = no_numbers & (matching(rows["title"], _FOOTNOTE) | (no_id & ~no_id.all()))
    rows = rows if is_own(table) else filled_down(rows, values)
    return reading.without(rows, heading | (no_id & (rows["title"] == "")), _("not a project"))


def _placed(rows: pd.DataFrame, table: Table, chosen: Sequence[Table]) -> pd.DataFrame:
    """With the cycle and the contest that the names of the file and the sheet give, where the rows give none."""
    if not (rows["cycle"] > 0).any():
        of_sheet = sole_year(table.sheet)
        of_file = sole_year(f"{table.file} {table.above}")
        rows = rows.assign(cycle=(of_sheet or of_file) if len(chosen) > 1 else (of_file or of_sheet))
    # Sheets whose names differ by more than a year are a contest each.
    name = without_year(table.sheet) if len({without_year(other.sheet) for other in chosen}) > 1 else ""
    if len({sole_year(other.sheet) for other in chosen} - {0}) == len(chosen):
        name = ""
    names = rows["contest"].replace("", name)
    return rows.assign(contest_name=names, contest=names.replace("", PurePath(table.file).stem), own_pot=False)


def _without_dropouts(rows: pd.DataFrame, values: Values, finished: bool | None) -> pd.DataFrame:
    reading = values.reading
    rows = reading.without(rows, rows["withdrawn"] == 1, _("withdrawn"))
    rows = reading.without(rows, rows["amendment"] == 1, _("amends another proposal"))
    if (rows["admitted"] == 1).any():
        rows = reading.without(rows, rows["admitted"] == 0, _("not selected for the ballot"))
    for column in values.statuses():
        rows = with_statuses(rows, column, values.choices, reading, finished)
    if (rows["cycle"] > 0).any():
        rows = reading.without(rows, rows["cycle"] == 0, _("no year"))
    reading.remark(rows[rows["title"] == ""], _("no title"))
    return rows


def _account(values: Values) -> None:
    table, columns, reading = values.table, values.columns, values.reading
    reading.tell(_("Columns read"), [f"{_(FIELDS[name])} ← {source}" for name, source in values.sources.items()])
    read = [header for header in table.columns if header in values.used]
    reading.tell(
        _("Also read"), [header for header in read if all(header not in source for source in values.sources.values())]
    )
    reading.tell(_("Not used"), [header for header in table.columns if header not in read])
    if table.removed:
        message = _("{file}: these personal columns were not read: {headers}.")
        reading.notes.append(message.format(file=table.file, headers=", ".join(table.removed)))
    if "supports" in columns and "votes" not in columns:
        message = _("{file}: “{header}” counts supports, which are not final votes, so it was not read.")
        reading.notes.append(message.format(file=table.file, header=columns["supports"]))


def _with_distinct_ids(rows: pd.DataFrame, choices: Choices, reading: Reading) -> pd.DataFrame:
    """One id on two titles is a slip of the pen. Many such mean that the numbering starts again, in another list."""
    key = ["cycle", "contest", "project_id"]
    shared = rows.duplicated(key, keep=False) & (rows["project_id"] != "")
    if not shared.any() or rows[shared].duplicated([*key, "title"]).any():
        return rows
    if rows["project_id"][shared].nunique() > max(1, len(rows) // 20):
        message = _(
            "{file} uses many ids twice. Does it hold several lists? "
            "If so, say which column holds the contest or the cycle."
        )
        options = {"one": _("No, it is one list")}
        if not rows[shared].duplicated([*key, "district"]).any():
            options["district"] = _("Yes, one for each district")
        if choices.ask(Question(message.format(file=reading.file), "ids", options)) == "district":
            return rows.assign(
                contest_name=rows["district"], contest=rows["district"].where(rows["district"] != "", rows["contest"])
            )
    ids = ", ".join(rows["project_id"][shared].unique()[:10])
    message = _("{file}: different projects share an id, so each got an ending of its own: {ids}.")
    reading.notes.append(message.format(file=reading.file, ids=ids))
    endings = ["-" + hashlib.blake2s(title.encode(), digest_size=2).hexdigest() for title in rows["title"]]
    return rows.assign(project_id=rows["project_id"].mask(shared, rows["project_id"] + endings))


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

"""Organizers' files as campaigns: the one path for the pages and the command line. See docs/file-formats.md."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import pandas as pd

from ..campaign import Campaign
from ..errors import UserError
from ..i18n import _
from ..text.words import fold
from .joining import read_together
from .merging import merge
from .opening import open_path
from .options import choices_for, option_for, spare_files_without
from .reading import Question, Reading

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".json", ".geojson", ".pb")
COLUMNS = ["cycle", "contest", "project_id", "title", "description", "category", "district", "cost", "votes", "budget"]
# A file with no year in it may still say that it is the newest.
_RECENT = re.compile(r"\b(last|latest|previous|recent|dernier|derniere|precedente?|ostatni\w*|poprzedni\w*)\b")
_MOST_QUESTIONS = 20


def read_campaigns(
    paths: Sequence[Path],
    *,
    finished: bool,
    columns: Mapping[str, str] | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    assume: Mapping[str, str] | None = None,
    account: bool = False,
) -> tuple[list[Campaign], list[str]]:
    """The campaigns in these files and folders, oldest first, and notes for the user.

    Args:
        paths: CSV, TSV, XLSX, XLS, ODS, JSON or .pb files, or folders of them. Those without a year go oldest first.
        finished: Whether they are past results, whose projects need votes, or to have won or lost.
        columns: For a field such as "cost", the header of its column, where that is not recognised.
            "a.csv:cost" is for that file alone.
        decimal: "." or ",", where a number such as 1.250 can be read both ways.
        sheet: The workbook's sheet to read, or "*" for all.
        assume: Answers by the subject of their question, as in {"status Parked": "out", "a.csv:pots": "each"}.
        account: Whether the notes also say what became of each column and status.

    Raises:
        UserError: A file cannot be read, or can be understood in two ways.
    """
    notes: list[str] = []
    answers = {"decimal": decimal or "", "sheet": sheet or "", **(assume or {})}
    chosen = {path: choices_for(path, columns or {}, answers) for path in files_in(paths, notes)}
    files = [(open_path(path, choices), choices) for path, choices in chosen.items()]
    spare_files_without(files, columns or {})
    readings = {}
    for (path, choices), outcome in zip(chosen.items(), read_together(files, finished), strict=True):
        if isinstance(outcome, Question):
            only = f"{path.name}:" if len(files) > 1 else ""
            raise UserError(
                "\n".join(f"{each} {option_for(each, only)}" for each in choices.open_questions[:_MOST_QUESTIONS])
            ) from outcome
        if isinstance(outcome, UserError):
            raise outcome
        notes += [f"{outcome.file}: {line}" for line in outcome.account_lines()] if account else []
        notes += outcome.all_notes()
        if outcome.campaigns:
            readings[path] = outcome
    campaigns, repeats = merge(list(readings.values()))
    notes += repeats
    if finished and len(campaigns) > 1 and not all(campaign.cycle for campaign in campaigns):
        notes.append(_order_of_undated(readings, paths))
    return campaigns, notes


def as_table(campaigns: Sequence[Campaign]) -> pd.DataFrame:
    """The campaigns as one table, which reads back with no mapping."""
    tables = []
    for campaign in campaigns:
        budgets = {key: contest.budget for key, contest in campaign.contests.items()}
        rows = campaign.projects
        tables.append(rows.assign(cycle=str(campaign.cycle or ""), budget=rows["contest"].map(budgets)))
    table = pd.concat(tables, ignore_index=True).astype({"budget": float})
    if any(one.projects["votes"].isna().all() and one.projects["selected"].nunique() > 1 for one in campaigns):
        # Who won is then the only result. Beside a yes, a blank would read as no.
        return table[COLUMNS].assign(selected=table["selected"].map({1: "1", 0: "0"}).fillna("?"))
    return table[COLUMNS]


def filled_columns(projects: pd.DataFrame, names: Sequence[str]) -> list[str]:
    return [name for name in names if (projects[name].notna() & (projects[name] != "")).any()]


def files_in(paths: Sequence[Path], notes: list[str]) -> Iterator[Path]:
    for path in paths:
        if not path.is_dir():
            yield path
            continue
        # Hidden files, and the lock files of open workbooks, are nobody's data.
        inside = [file for file in sorted(path.glob("*")) if not file.name.startswith((".", "~$"))]
        readable = [file for file in inside if file.is_file() and file.suffix.lower() in SUFFIXES]
        if not readable:
            raise UserError(_("The folder {folder} has no CSV, TSV, XLSX, XLS, ODS or .pb file.", folder=path))
        if skipped := [file.name for file in inside if file not in readable]:
            notes.append(_("Not read, in the folder {folder}: {files}.", folder=path, files=", ".join(skipped)))
        yield from readable


def _order_of_undated(readings: Mapping[Path, Reading], given: Sequence[Path]) -> str:
    """A note on the order in which results without a year were taken. Refuses where nobody has stated one."""
    undated = [path for path, reading in readings.items() if not reading.campaigns[0].cycle]
    # A folder has no order of its own, unless its files are numbered.
    numbered = len(undated) == len(readings) and len({re.sub(r"\d+", "", path.stem) for path in undated}) == 1
    doubtful = [path for path in undated if path not in given and not numbered]
    doubtful += [path for path in undated if _RECENT.search(fold(path.stem)) and path != list(readings)[-1]]
    if doubtful:
        message = _(
            "{file} states no year, so it is not clear which vote it is from. Put the year in each file's name, "
            "as in “South 2024.csv”. Files of one year are contests of one vote."
        )
        raise UserError(message.format(file=doubtful[0].name))
    message = _(
        "Not every file states a year, so they were taken as successive votes, oldest first: {files}. "
        "If they are districts of one vote, put its year in their names."
    )
    return message.format(files=", ".join(path.name for path in readings))

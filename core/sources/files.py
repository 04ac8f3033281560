"""Organizers' files as campaigns: the one path for the pages and the command line. See docs/file-formats.md."""

import io
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

import pandas as pd

from ..campaign import Campaign
from ..errors import UserError
from ..i18n import _
from ..text.words import fold
from . import limits
from .export_details import DETAILS_SHEET, with_details
from .merging import merge
from .pb import PbFile, campaign_from_pb, check_count, is_pb, read_pb
from .reading import Choices, Question, Reading
from .table.layout import Table, delimited_tables, empty_file, workbook_tables
from .table.projects import read_tables
from .table.sheets import encoding_of, not_a_table, text_stream
from .table.workbook import is_workbook

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".pb")
COLUMNS = ["cycle", "contest", "project_id", "title", "description", "category", "district", "cost", "votes", "budget"]
# A file with no year in it may still say that it is the newest.
_RECENT = re.compile(r"\b(last|latest|previous|recent|dernier|derniere|precedente?|ostatni\w*|poprzedni\w*)\b")


@dataclass(frozen=True)
class OpenFile:
    """A file that has been taken apart but not yet understood: either tables, or a .pb contest."""

    tables: list[Table] = field(default_factory=list)
    pb: PbFile | None = None
    details: Table | None = None  # The second sheet of an export of ours.

    def read(self, choices: Choices, *, finished: bool | None) -> Reading:
        """With `finished`, as history; with None, as history in each cycle that has votes. May raise a Question."""
        if self.pb:
            reading = Reading(self.pb.name)
            reading.campaigns.append(campaign_from_pb([self.pb], reading, finished))
            return reading
        if self.details:
            # An export is a whole copy, so here a project without votes stays.
            return with_details(read_tables(self.tables, choices, bool(finished)), self.details)
        return read_tables(self.tables, choices, finished)


def read_campaigns(
    paths: Sequence[Path],
    *,
    finished: bool,
    columns: Mapping[str, str] | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
) -> tuple[list[Campaign], list[str]]:
    """The campaigns in these files and folders, oldest first, and notes for the user.

    Args:
        paths: CSV, TSV, XLSX, XLS, ODS or .pb files, or folders of them. Files that state no year go oldest first.
        finished: Whether they are past results, whose projects need votes and a cost.
        columns: For a field such as "cost", the header of its column, where that is not recognised.
        decimal: "." or ",", where a number such as 1.250 can be read both ways.
        sheet: The workbook's sheet to read, or "*" for all.

    Raises:
        UserError: A file cannot be read, or can be understood in two ways.
    """
    notes: list[str] = []
    readings = {}
    for path in dict.fromkeys(_files(paths, notes)):
        choices = Choices(dict(columns or {}), decimal or "", sheet or "")
        try:
            readings[path] = open_path(path, choices).read(choices, finished=finished)
        except Question as question:
            raise UserError(f"{question} {_option_for(question)}") from question
    campaigns, repeats = merge(list(readings.values()))
    notes += [note for reading in readings.values() for note in reading.all_notes()] + repeats
    if finished and len(campaigns) > 1 and not all(campaign.cycle for campaign in campaigns):
        notes.append(_order_of_undated(readings, paths))
    return campaigns, notes


def open_path(path: Path, choices: Choices | None = None) -> OpenFile:
    try:
        limits.check_bytes(path.name, path.stat().st_size)
        with path.open("rb") as stream:
            content = stream.read(limits.MAX_BYTES + 1)  # A pipe has no size.
    except OSError as error:
        raise UserError(_("Cannot read {file}: {cause}.", file=path, cause=error.strerror)) from error
    return open_file(path.name, content, choices)


def open_file(name: str, content: bytes, choices: Choices | None = None) -> OpenFile:
    """The content decides the format, since people rename files."""
    limits.check_bytes(name, len(content))
    named = list(choices.columns.values()) if choices else []
    if not content or content.isspace():
        raise empty_file(name)
    if content.startswith(b"%PDF"):
        raise not_a_table(name)
    if is_workbook(content):
        first, *others = workbook_tables(name, content, named)
        details = next((table for table in others if table.sheet == DETAILS_SHEET), None)
        return OpenFile([table for table in (first, *others) if table is not details], details=details)
    encoding = encoding_of(name, content)
    try:
        first_line = text_stream(content, encoding).read(200).lstrip().partition("\n")[0].partition("\r")[0]
        if is_pb(first_line) or name.lower().endswith(".pb"):
            return OpenFile(pb=_open_contest(name, content, encoding))
        return OpenFile(delimited_tables(name, content, encoding, named))
    except UnicodeError as error:
        raise UserError(_("{file} is cut short or mixes encodings. Export it again, as UTF-8.", file=name)) from error


def as_table(campaigns: Sequence[Campaign]) -> pd.DataFrame:
    """The campaigns as one table, which reads back with no mapping."""
    tables = []
    for campaign in campaigns:
        budgets = {key: contest.budget for key, contest in campaign.contests.items()}
        rows = campaign.projects
        tables.append(rows.assign(cycle=str(campaign.cycle or ""), budget=rows["contest"].map(budgets)))
    return pd.concat(tables, ignore_index=True)[COLUMNS].astype({"budget": float})


def filled_columns(projects: pd.DataFrame, names: Sequence[str]) -> list[str]:
    return [name for name in names if (projects[name].notna() & (projects[name] != "")).any()]


def _files(paths: Sequence[Path], notes: list[str]) -> Iterator[Path]:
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


def _option_for(question: Question) -> str:
    if question.subject == "decimal":
        return "Give the decimal mark: --decimal . or --decimal ,"
    if question.subject == "sheet":
        return "Give --sheet NAME, or --sheet '*' for all."
    return f"Give --column {question.subject}=HEADER."


def _open_contest(name: str, content: bytes, encoding: str) -> PbFile:
    file = read_pb(io.BytesIO(content), name, encoding=encoding)
    if not file.rows[0].keys() & {"votes", "score"}:
        limits.check_cells(name, content.count(b"\n") + content.count(b";"))
        return read_pb(io.BytesIO(content), name, ballots=True, encoding=encoding)
    # The totals are at hand, so the ballots are only counted. Two lines before them are titles.
    rest = islice(text_stream(content, encoding), file.lines[-1], limits.MAX_CELLS)
    check_count(file, "num_votes", max(sum(not line.isspace() for line in rest) - 2, 0))
    return file

"""Organizers' files as campaigns: the one path for the pages and the command line. See docs/file-formats.md."""

import io
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

import pandas as pd

from ..campaign import Campaign
from ..errors import UserError
from ..i18n import _
from ..rules.outcomes import tally
from . import limits
from .cells import plain_text
from .merging import merge
from .pb import PbFile, check_count, is_pb, read_pb
from .reading import Choices, Question, Reading, usable_rows
from .table.layout import Table, delimited_tables, empty_file, workbook_tables
from .table.projects import read_tables
from .table.sheets import encoding_of, not_a_table, text_stream
from .table.workbook import is_workbook

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".pb")
COLUMNS = ["cycle", "contest", "project_id", "title", "description", "category", "district", "cost", "votes", "budget"]


@dataclass(frozen=True)
class OpenFile:
    """A file that has been taken apart but not yet understood: either tables, or a .pb contest."""

    tables: list[Table] = field(default_factory=list)
    pb: PbFile | None = None

    def read(self, choices: Choices, *, finished: bool | None) -> Reading:
        """With `finished`, as history; with None, as history in each cycle that has votes. May raise a Question."""
        return _read_contest(self.pb, finished) if self.pb else read_tables(self.tables, choices, finished)


def read_campaigns(
    paths: Sequence[Path],
    *,
    finished: bool,
    columns: Mapping[str, str] | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
) -> tuple[list[Campaign], list[str]]:
    """The campaigns in these files and folders, oldest first, and notes for the user.

    With `finished`, they are history: projects need votes and a cost. `columns` gives the header of a field.
    """
    notes: list[str] = []
    readings = []
    for path in dict.fromkeys(_files(paths, notes)):
        try:
            limits.check_bytes(path.name, path.stat().st_size)
            with path.open("rb") as stream:
                content = stream.read(limits.MAX_BYTES + 1)  # A pipe has no size.
        except OSError as error:
            raise UserError(_("Cannot read {file}: {cause}.", file=path, cause=error.strerror)) from error
        choices = Choices(dict(columns or {}), decimal or "", sheet or "")
        try:
            readings.append(open_file(path.name, content, choices).read(choices, finished=finished))
        except Question as question:
            raise UserError(f"{question} {_option_for(question)}") from question
    campaigns, repeats = merge(readings)
    return campaigns, notes + [note for reading in readings for note in reading.all_notes()] + repeats


def open_file(name: str, content: bytes, choices: Choices | None = None) -> OpenFile:
    """The content decides the format, since people rename files."""
    limits.check_bytes(name, len(content))
    named = list(choices.columns.values()) if choices else []
    if not content or content.isspace():
        raise empty_file(name)
    if content.startswith(b"%PDF"):
        raise not_a_table(name)
    if is_workbook(content):
        return OpenFile(workbook_tables(name, content, named))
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
    tables = [
        campaign.projects.assign(
            cycle=str(campaign.cycle or ""),
            budget=campaign.projects["contest"].map(
                {key: contest.budget for key, contest in campaign.contests.items()}
            ),
        )
        for campaign in campaigns
    ]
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


def _read_contest(file: PbFile, finished: bool | None) -> Reading:
    reading = Reading(file.name)
    rows = pd.DataFrame(file.projects(withdrawn=True), index=file.lines).astype({"cost": float, "votes": float})
    if file.ballots:
        rows["votes"] = tally(rows["project_id"].tolist(), file.ballots, file.contest)
    for name in rows.columns.intersection(["title", "description"]):
        rows[name] = plain_text(rows[name].tolist(), one_line=name == "title").set_axis(rows.index)
    rows = usable_rows(rows.assign(cycle=file.cycle), reading, finished)
    meta = file.meta
    details = meta.get("currency", ""), meta.get("language", "")
    reading.campaigns.append(Campaign(meta.get("unit", ""), file.cycle, rows, {file.stem: file.contest}, *details))
    return reading

"""One file, from its bytes to something that can be read."""

import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path

from ..errors import UserError
from ..i18n import _
from . import limits
from .export_details import DETAILS_SHEET, with_details
from .pb import PbFile, campaign_from_pb, is_pb, read_pb
from .reading import Choices, Question, Reading
from .table.layout import Table, empty_file, tables_of, text_sheet
from .table.projects import read_tables, read_tally
from .table.sheets import Sheet, encoding_of, not_a_table, text_stream
from .table.tallies import Tally
from .table.workbook import is_workbook, workbook_sheets


@dataclass(frozen=True)
class OpenFile:
    """A file that has been taken apart but not yet understood: either tables, or a .pb contest."""

    tables: list[Table] = field(default_factory=list)
    pb: Callable[[str], PbFile] | None = None  # Given the decimal mark.
    details: Table | None = None  # The second sheet of an export of ours.

    def read(self, choices: Choices, *, finished: bool | None, tallies: Sequence[Tally] = ()) -> Reading:
        """With `finished`, as history; with None, as history in each cycle that has results. May raise a Question."""
        with asking(choices):
            if self.pb:
                file = self.pb(choices.decimal)
                reading = Reading(file.name)
                reading.campaigns.append(campaign_from_pb([file], reading, finished))
                return reading
            if self.details:
                # An export is a whole copy, so here a project without votes stays.
                return with_details(read_tables(self.tables, choices, bool(finished)), self.details)
            return read_tables(self.tables, choices, finished, tallies)

    def tally(self, choices: Choices) -> Tally | None:
        with asking(choices):
            return read_tally(self.tables, choices) if self.tables and not self.details else None


@contextmanager
def asking(choices: Choices) -> Iterator[None]:
    """Raises the first question that was left open. It goes before an error, which its answer may well remove."""
    choices.asked.clear()
    try:
        yield
    except Question as question:
        choices.asked[question.subject] = question
    except UserError:
        if not choices.open_questions:
            raise
    if choices.open_questions:
        raise choices.open_questions[0]


def open_path(path: Path, choices: Choices | None = None) -> OpenFile:
    return open_file(path.name, content_of(path), choices)


def content_of(path: Path) -> bytes:
    try:
        limits.check_bytes(path.name, path.stat().st_size)
        with path.open("rb") as stream:
            return stream.read(limits.MAX_BYTES + 1)  # A pipe has no size.
    except OSError as error:
        raise UserError(_("Cannot read {file}: {cause}.", file=path, cause=error.strerror)) from error


def open_file(name: str, content: bytes, choices: Choices | None = None) -> OpenFile:
    """The content decides the format, since people rename files."""
    named = list(choices.mapped.values()) if choices else []
    found = _opened(name, content, named)
    if callable(found):
        return OpenFile(pb=found)
    first, *others = tables_of(name, found, named)
    details = next((table for table in others if table.sheet == DETAILS_SHEET), None)
    return OpenFile([table for table in (first, *others) if table is not details], details=details)


def sheets_of(name: str, content: bytes) -> list[Sheet]:
    found = _opened(name, content, [])
    if callable(found):
        raise not_a_table(name)
    return found


def _opened(name: str, content: bytes, named: Sequence[str]) -> list[Sheet] | Callable[[str], PbFile]:
    limits.check_bytes(name, len(content))
    if not content or content.isspace():
        raise empty_file(name)
    if content.startswith(b"%PDF"):
        raise not_a_table(name)
    if is_workbook(content):
        return workbook_sheets(name, content)
    encoding = encoding_of(name, content)
    try:
        first_line = text_stream(content, encoding).read(200).lstrip().partition("\n")[0].partition("\r")[0]
        if is_pb(first_line) or name.lower().endswith(".pb"):
            return partial(_open_contest, name, content, encoding)
        return [text_sheet(name, content, encoding, named)]
    except UnicodeError as error:
        raise _mixed_encodings(name) from error


def _mixed_encodings(name: str) -> UserError:
    return UserError(_("{file} is cut short or mixes encodings. Export it again, as UTF-8.", file=name))


def _open_contest(name: str, content: bytes, encoding: str, decimal: str) -> PbFile:
    file = read_pb(io.BytesIO(content), name, encoding=encoding, decimal=decimal)
    if file.rows[0].keys() & {"votes", "score"}:
        # The totals are at hand, so the ballots are only counted. Two lines before them are titles.
        rest = islice(text_stream(content, encoding), file.lines[-1], limits.MAX_CELLS)
        try:
            ballots = sum(not line.isspace() for line in rest) - 2
        except UnicodeError as error:
            raise _mixed_encodings(name) from error
        if not 0 < ballots < (file.contest.voters or 0):
            return file
    limits.check_cells(name, content.count(b"\n") + content.count(b";"))
    return read_pb(io.BytesIO(content), name, ballots=True, encoding=encoding, decimal=decimal)

"""A file's cells, before anything is made of them: delimited text here, workbooks in workbook.py."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import count, islice
from typing import IO, Any, cast

import chardet

from ...errors import UserError
from ...i18n import _
from .. import limits

Cell = str | float  # A workbook's numbers stay numbers, so they are never ambiguous.
Row = tuple[int, list[Cell]]  # With its number as a spreadsheet shows it.
HEAD_ROWS = 40  # The header is one of the first so many rows that are not blank.
_SEPARATORS = ";\t,|"
# Those in which spreadsheet programs save. A short file can pass for many others.
_ENCODINGS = [
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{page}" for page in (*range(1250, 1259), 850, 852, 874, 932, 949)),
    *("iso8859-1", "iso8859-2", "iso8859-15", "mac-roman", "gb18030", "big5hkscs"),
]


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: list[Row]
    open_ended: bool = False  # The last row has no line end, as in a file that was cut short.
    merged: dict[int, set[int]] = field(default_factory=dict)  # For a row, the places merged with the cell above.


def as_text(cell: Cell) -> str:
    return cell if isinstance(cell, str) else f"{cell:.15g}"


def encoding_of(file: str, content: bytes) -> str:
    encoding = chardet.detect(content, max_bytes=len(content), include_encodings=_ENCODINGS)["encoding"]
    if not encoding:
        raise not_a_table(file)
    return encoding


def text_stream(content: bytes, encoding: str) -> IO[str]:
    return io.TextIOWrapper(io.BytesIO(content), encoding, newline="")


def not_a_table(file: str) -> UserError:
    return UserError(_("{file} is not a table. Export the projects as CSV, TSV, XLSX, XLS, ODS or .pb.", file=file))


def delimited_sheet(file: str, content: bytes, encoding: str, merit: Callable[[list[Row]], tuple[int, ...]]) -> Sheet:
    """The rows under the separator that gives the first of them the most `merit`."""
    start = text_stream(content, encoding).read(limits.MAX_TEXT)
    if re.match(r"\s*(?:\[\s*)?\{", start):
        return _json_sheet(file, text_stream(content, encoding))
    if start.lstrip().lower().startswith(("<!doctype", "<html", "<?xml", "<table")):
        raise not_a_table(file)
    if len(start) < limits.MAX_TEXT and not start.strip(f"{_SEPARATORS} \r\n"):
        return Sheet("", [])

    def head(separator: str) -> list[Row]:
        rows = csv.reader(io.StringIO(start, newline=""), delimiter=separator, skipinitialspace=True)
        return list(islice(((0, list(row)) for row in rows if any(row)), HEAD_ROWS))

    separator = max(_SEPARATORS, key=lambda separator: merit(head(separator)))
    line_ends = max(content.count(b"\n"), content.count(b"\r"))
    limits.check_cells(file, content.count(separator.encode()) + line_ends)
    if line_ends > limits.MAX_ROWS:
        # Counted without being kept. Lines are not rows: descriptions run over several.
        rows = islice(_rows(file, text_stream(content, encoding), separator), limits.MAX_ROWS + 2)
        limits.check_rows(file, sum(1 for _row in rows) - 1)
    open_ended = not content.rstrip(b"\0").endswith((b"\n", b"\r"))
    return Sheet("", list(_rows(file, text_stream(content, encoding), separator)), open_ended)


def _json_sheet(file: str, stream: IO[str]) -> Sheet:
    """The longest list of objects, with nested keys joined as in Decidim's exports: "title/fr"."""
    try:
        records = [dict(_flattened(record)) for record in max(_lists(json.load(stream)), key=len)]
    except (ValueError, RecursionError) as error:
        raise not_a_table(file) from error
    keys = list(dict.fromkeys(key for record in records for key in record))
    limits.check_rows(file, len(records))
    limits.check_cells(file, len(records) * len(keys))
    rows: list[list[Cell]] = [list(keys), *([record.get(key, "") for key in keys] for record in records)]
    return Sheet("", [(number, row) for number, row in enumerate(rows) if any(row)])


def _lists(value: Any) -> Iterator[list[dict[str, Any]]]:
    if isinstance(value, dict):
        for inner in value.values():
            yield from _lists(inner)
    elif isinstance(value, list) and value and all(isinstance(item, dict) for item in value):
        yield value


def _flattened(value: Any, key: str = "") -> Iterator[tuple[str, Cell]]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _flattened(inner, f"{key}/{name}" if key else name)
    elif isinstance(value, list):
        yield key, ",".join(str(item) for item in value if not isinstance(item, dict | list))
    elif type(value) in (int, float) and abs(value) < limits.MAX_NUMBER:
        yield key, float(value)
    elif value is not None:
        yield key, str(value).encode(errors="replace").decode()


def _rows(file: str, stream: IO[str], separator: str) -> Iterator[Row]:
    lines: list[str] = []  # Those of the row being read.

    def remembered() -> Iterator[str]:
        for line in stream:
            lines.append(line)
            yield line

    reader = csv.reader(remembered(), delimiter=separator, skipinitialspace=True, strict=True)
    for number in count(1):
        lines.clear()
        try:
            row = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if sum(map(len, lines)) > limits.MAX_TEXT and len(lines) == 1:
                raise limits.too_long(file, number) from error
            # Text after a closing quotation mark is harmless. A mark left open would swallow the next rows.
            if len(lines) > 1 or lines[0].count('"') % 2:
                message = _(
                    "{file}, row {row}: a quotation mark is never closed. If the file was cut short, "
                    "export it again; otherwise remove the mark."
                )
                raise UserError(message.format(file=file, row=number)) from error
            row = next(csv.reader(lines, delimiter=separator, skipinitialspace=True))
        if any(row):
            yield number, cast(list[Cell], row)

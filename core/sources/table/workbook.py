"""The visible sheets of an XLSX, XLS or ODS file."""

import io
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from typing import IO, Any

import python_calamine as calamine

from ...errors import UserError
from ...i18n import _
from .. import limits
from .sheets import HEAD_ROWS, Sheet

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# Cells that hold something. Those that are only coloured end in "/>", and cost nothing.
_XLSX_CELL = re.compile(rb' r="([A-Z]{1,7})([0-9]{1,10})"[^>/]*>')
_ODS_ROWS_REPEATED = re.compile(rb'number-rows-repeated="([0-9]{1,12})"')
_ODS_COLUMNS_REPEATED = re.compile(rb'number-columns-repeated="([0-9]{1,12})"')
_ODS_ROW = b"<table:table-row"


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLE))


def workbook_sheets(file: str, content: bytes) -> list[Sheet]:
    try:
        if content.startswith(_ZIP):
            _check_extent(file, content)
        with calamine.CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
            return [
                _sheet(file, book, sheet.name)
                for sheet in book.sheets_metadata
                if sheet.visible == calamine.SheetVisibleEnum.Visible and sheet.typ == calamine.SheetTypeEnum.WorkSheet
            ]
    except calamine.PasswordError as error:
        raise UserError(_("{file} is protected by a password. Save a copy without one.", file=file)) from error
    except (
        calamine.CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        OSError,
        EOFError,
        ValueError,
        RuntimeError,
    ) as error:
        message = _("{file} is damaged, cut short or not a workbook. Export it again, as XLSX or CSV.", file=file)
        raise UserError(message) from error


def _sheet(file: str, book: calamine.CalamineWorkbook, name: str) -> Sheet:
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges
    except calamine.MergedCellsNotSupported:
        sheet, merged = book.get_sheet_by_name(name, load_merged_cells=False), []
    _check_area(file, sheet.height, sheet.width)
    top, left = sheet.start or (0, 0)
    rows: list[list[Any]] = [
        [cell if type(cell) in (str, float) else _cell(cell) for cell in row]
        for row in sheet.to_python(preserve_errors=True)
    ]
    # A district or a year is often written once, in a cell merged down its projects' rows.
    continued = defaultdict(set)
    for (first, column), (last, _last_column) in merged:
        if top <= first < top + len(rows) and left <= column < left + sheet.width:
            for number, row in enumerate(rows[first - top + 1 : last - top + 1], first + 2):
                row[column - left] = rows[first - top][column - left]
                continued[number].add(column - left)
    filled = [(number, row) for number, row in enumerate(rows, top + 1) if any(row) or 0 in row]
    return Sheet(sheet.name, filled, merged=continued)


def _cell(value: Any) -> Any:
    if isinstance(value, calamine.CellError):
        return value.value
    return float(value) if type(value) is int else str(value)


def _check_area(file: str, height: int, width: int) -> None:
    limits.check_rows(file, height - HEAD_ROWS)
    limits.check_cells(file, height * width)


def _check_extent(file: str, content: bytes) -> None:
    """calamine reserves memory for the whole rectangle up to the last cell, so that is measured first."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        limits.check_unpacked(file, sum(member.file_size for member in archive.infolist()))
        cells = 0
        for member in archive.infolist():
            with archive.open(member) as stream:
                area = 0
                for height, width in _ods_extent(stream) if member.filename == "content.xml" else _xlsx_extent(stream):
                    _check_area(file, height, width)
                    area = height * width
            cells += area
            limits.check_cells(file, cells)


def _xlsx_extent(stream: IO[bytes]) -> Iterator[tuple[int, int]]:
    height = width = 0
    for piece in _pieces(stream, b"<"):
        if places := _XLSX_CELL.findall(piece):
            columns, rows = zip(*places, strict=True)
            height, width = max(height, *map(int, set(rows))), max(width, *map(_column_number, set(columns)))
            yield height, width


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _ods_extent(stream: IO[bytes]) -> Iterator[tuple[int, int]]:
    """Runs of equal rows and cells are written once, with a count. Only those before a filled cell matter."""
    position = height = width = 0
    for piece in _pieces(stream, _ODS_ROW):
        for row in piece.split(_ODS_ROW)[1:]:
            repeated = _ODS_ROWS_REPEATED.search(row, 0, row.find(b">"))
            position += int(repeated[1]) if repeated else 1
            if (last_value := row.rfind(b"office:value-type")) >= 0:
                filled = row[: row.find(b">", last_value)]
                runs = sum(int(run) - 1 for run in _ODS_COLUMNS_REPEATED.findall(filled))
                height, width = max(height, position), max(width, filled.count(b"<table:table-cell") + runs)
            if b"</table:table>" in row:
                position = 0
        yield height, width


def _pieces(stream: IO[bytes], start: bytes) -> Iterator[bytes]:
    """The stream a megabyte at a time, cut only where `start` begins."""
    held: list[bytes] = []
    while block := stream.read(limits.MEGABYTE):
        before, found, after = block.rpartition(start)
        if found:
            yield b"".join([*held, before])
            held = []
        held.append(found + after)
    yield b"".join(held)

"""Where the table is in a file: its sheet, its header row and its columns. Personal columns stop here."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import zip_longest

from ...errors import UserError
from ...i18n import _
from ...text.personal import scrub
from ...text.words import fold
from ..reading import Question
from .headers import is_personal, names_author, recognise
from .sheets import HEAD_ROWS, Cell, Row, Sheet, delimited_sheet
from .workbook import workbook_sheets

ALL_SHEETS = "*"  # No sheet's name can hold an asterisk.
_DATE = re.compile(r"\d{4}[-./_]\d\d[-./_]\d\d|\d\d?[-./]\d\d?[-./]\d{4}")
YEAR = re.compile(r"(?<!\d)(?:19[89]|20\d)\d(?!\d)")


@dataclass(frozen=True)
class Table:
    file: str
    sheet: str
    header_row: int
    rows: list[int]  # The number of each row in the file.
    columns: dict[str, Sequence[Cell]]
    above: str  # The title rows.
    overflowing: list[int]  # The rows with more cells than the header, whose values may have shifted.
    removed: list[str]  # The headers of the personal columns.
    authors: list[Sequence[Cell]] = field(repr=False)  # Only to take these names out of the texts.

    @property
    def fields(self) -> set[str]:
        return {found[0] for header in self.columns if (found := recognise(header))}


def workbook_tables(file: str, content: bytes, headers: Collection[str]) -> list[Table]:
    """A table for each sheet that is not empty. `headers` are those that the user has named."""
    return _tables(file, workbook_sheets(file, content), _folded(headers))


def delimited_tables(file: str, content: bytes, encoding: str, headers: Collection[str]) -> list[Table]:
    named = _folded(headers)
    return _tables(file, [delimited_sheet(file, content, encoding, partial(_merit, named=named))], named)


def empty_file(file: str) -> UserError:
    return UserError(_("{file} is empty. Export it again, with a header and a row for each project.", file=file))


def choose_tables(tables: Sequence[Table], sheet: str) -> list[Table]:
    """The sheet that was asked for, or else the one with the projects, or several that are a year each."""
    likely = [table for table in tables if table.rows and "title" in table.fields and table.fields & {"cost", "budget"}]
    if not likely:
        likely = [max(tables, key=lambda table: (len(table.fields), len(table.rows)))]
    if sheet and sheet != ALL_SHEETS and tables[0].sheet:
        if named := [table for table in tables if fold(table.sheet) == fold(sheet)]:
            return named[:1]
        message = _("{file} has no sheet called “{sheet}”. Its sheets are: {sheets}.")
        raise UserError(message.format(file=tables[0].file, sheet=sheet, sheets=", ".join(t.sheet for t in tables)))
    years = {sole_year(table.sheet) for table in likely} - {0}
    if len(likely) == 1 or sheet == ALL_SHEETS or len(years) == len(likely):
        return likely
    options = {table.sheet: table.sheet for table in likely}
    message = _("{file} has projects on several sheets: {sheets}. Which should be read?")
    question = message.format(file=tables[0].file, sheets=", ".join(options))
    raise Question(question, "sheet", options | {ALL_SHEETS: _("All of them")})


def sole_year(text: str) -> int:
    """The year that a name or title gives, or 0 if it gives none or several. A full date is that of the export."""
    years = set(YEAR.findall(_DATE.sub(" ", text)))
    return int(years.pop()) if len(years) == 1 else 0


def as_text(cell: Cell) -> str:
    return cell if isinstance(cell, str) else f"{cell:.15g}"


def _folded(headers: Collection[str]) -> set[str]:
    return {fold(header) for header in headers} - {""}


def _tables(file: str, sheets: Sequence[Sheet], named: set[str]) -> list[Table]:
    tables = [_table(file, sheet, named) for sheet in sheets if sheet.rows]
    if not tables:
        raise empty_file(file)
    return tables


def _labels(row: Sequence[Cell]) -> list[str]:
    return [" ".join(as_text(cell).split()).lstrip("\ufeff") for cell in row]


def _known(row: Sequence[Cell], named: set[str]) -> int:
    """How many fields a row names. One alone may be chance: a category called "Theme"."""
    labels = {label for label in _labels(row) if label}
    own = {label for label in labels if named and fold(label) in named}
    known = len(own) + len({found[0] for label in labels - own if (found := recognise(label))})
    return known if known > 1 else 0


def _header_place(rows: Sequence[Row], named: set[str]) -> int:
    head = [row for _number, row in rows[:HEAD_ROWS]]
    known = [_known(row, named) for row in head]
    if max(known):
        return known.index(max(known))
    widths = [sum(cell != "" for cell in row) for row in head]
    return next(place for place, width in enumerate(widths) if 3 * width >= 2 * max(widths))


def _merit(rows: list[Row], named: set[str]) -> tuple[int, ...]:
    """How much rows look like a table: a header that names fields, and as many cells below it."""
    if not rows:
        return (0,)
    place = _header_place(rows, named)
    header = rows[place][1]
    aligned = sum(len(row) == len(header) for _number, row in rows[place:])
    alone = len(header) == 1
    return _known(header, named), aligned * (not alone or bool(recognise(_labels(header)[0]))), len(header)


def _table(file: str, sheet: Sheet, named: set[str]) -> Table:
    place = _header_place(sheet.rows, named)
    header_row, header = sheet.rows[place]
    body = [(number, row) for number, row in sheet.rows[place + 1 :] if row[0] != "" or any(_labels(row))]
    labels = _labels(header)
    width = len(labels)
    if sheet.open_ended and body and len(body[-1][1]) < min((len(row) for _n, row in body[:-1]), default=width):
        last = _labels(body[-1][1])
        # A lone cell of words is a footnote, and Stanford's budget row has no votes.
        if (len(last) > 1 or " " not in last[0]) and last[0] != "BUDGET":
            message = _(
                "{file}, row {row}: the file ends in the middle of this row. It was cut short: export it again."
            )
            raise UserError(message.format(file=file, row=body[-1][0]))
    overflowing = [number for number, row in body if len(row) > width and any(_labels(row[width:]))]
    cells = list(zip_longest(*(row[:width] if len(row) > width else row for _number, row in body), fillvalue=""))
    columns: dict[str, Sequence[Cell]] = {}
    personal: dict[str, Sequence[Cell]] = {}
    times: Counter[str] = Counter()
    for position, label in enumerate(labels):
        values = cells[position] if position < len(cells) else ("",) * len(body)
        if label or any(values):
            name = scrub(label[:200]) or _("Column {number}", number=position + 1)
            times[name] += 1
            name = name if times[name] == 1 else f"{name} ({times[name]})"
            if is_personal(label) or _is_surname(label, labels):
                personal[name] = values
            else:
                columns[name] = values
    authors = [values for name, values in personal.items() if names_author(name) or _is_surname(name, labels)]
    above = " ".join(label for _number, row in sheet.rows[:place] for label in _labels(row))
    rows = [number for number, _row in body]
    return Table(file, sheet.name, header_row, rows, columns, above, overflowing, list(personal), authors)


def _is_surname(label: str, labels: Sequence[str]) -> bool:
    """Beside a column for the other half of a person's name, a bare "Nom" is not the project's."""
    halves = {"nom": "prenom", "name": "vorname", "nome": "cognome", "nombre": "apellidos"}
    return fold(label) in halves and halves[fold(label)] in map(fold, labels)

"""Where the table is in a file: its sheet, its header row and its columns. Personal columns stop here."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import zip_longest

from ...errors import UserError
from ...i18n import _
from ...text.personal import are_people, scrub
from ...text.words import fold
from ..reading import Question
from .blocks import header_place, labels_of, named_fields, stacked
from .headers import is_personal, names_author, recognise
from .sheets import Cell, Row, Sheet, as_text, delimited_sheet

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
    aside: list[Row] = field(repr=False)  # Title rows, and tables that are not of projects.
    headings: dict[int, str]  # By row.
    repeats: list[int]  # The rows where the header stands again.
    merged: dict[int, set[str]]  # For a row, the columns in which its cell is merged with the one above.
    overflowing: list[int]  # The rows with more cells than the header, whose values may have shifted.
    removed: list[str]  # The headers of the personal columns.
    authors: list[Sequence[Cell]] = field(repr=False)  # Only to take these names out of the texts.

    @property
    def above(self) -> str:
        return " ".join(label for number, row in self.aside if number < self.header_row for label in labels_of(row))

    @property
    def fields(self) -> set[str]:
        return {found[0] for header in self.columns if (found := recognise(header))}


def text_sheet(file: str, content: bytes, encoding: str, headers: Collection[str]) -> Sheet:
    """`headers` are those that the user has named."""
    return delimited_sheet(file, content, encoding, partial(_merit, named=_folded(headers)))


def tables_of(file: str, sheets: Sequence[Sheet], headers: Collection[str]) -> list[Table]:
    """A table for each sheet that is not empty."""
    tables = [_table(file, sheet, _folded(headers)) for sheet in sheets if sheet.rows]
    if not tables:
        raise empty_file(file)
    return tables


def empty_file(file: str) -> UserError:
    return UserError(_("{file} is empty. Export it again, with a header and a row for each project.", file=file))


def choose_tables(tables: Sequence[Table], sheet: str) -> list[Table]:
    """The sheet that was asked for, or else the one with the projects, or several that are a year each."""
    likely = [table for table in tables if table.rows and "title" in table.fields and table.fields & {"cost", "budget"}]
    likely = likely or [table for table in tables if table.rows and {"title", "votes"} <= table.fields]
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


def without_year(text: str) -> str:
    return " ".join(YEAR.sub(" ", text).split()).strip(" -–_,:()")


def _folded(headers: Collection[str]) -> set[str]:
    return {fold(header) for header in headers} - {""}


def _merit(rows: list[Row], named: set[str]) -> tuple[int, ...]:
    """How much rows look like a table: a header that names fields, and as many cells below it."""
    if not rows:
        return (0,)
    place = header_place(rows, named)
    header = rows[place][1]
    aligned = sum(len(row) == len(header) for _number, row in rows[place:])
    alone = len(header) == 1
    return len(named_fields(header, named)), aligned * (not alone or bool(recognise(labels_of(header)[0]))), len(header)


def _table(file: str, sheet: Sheet, named: set[str]) -> Table:
    place = header_place(sheet.rows, named)
    stack = stacked(sheet.rows, place, named)
    labels, body = stack.labels, stack.body
    width = len(labels)
    if sheet.open_ended and body and len(body[-1][1]) < min((len(row) for _n, row in body[:-1]), default=width):
        last = labels_of(body[-1][1])
        # A lone cell of words is a footnote.
        if len(last) > 1 or " " not in last[0]:
            message = _(
                "{file}, row {row}: the file ends in the middle of this row. It was cut short: export it again."
            )
            raise UserError(message.format(file=file, row=body[-1][0]))
    cells = list(zip_longest(*(row[:width] if len(row) > width else row for _number, row in body), fillvalue=""))
    columns: dict[str, Sequence[Cell]] = {}
    personal: dict[str, Sequence[Cell]] = {}
    authors: list[Sequence[Cell]] = []
    names = {}
    times: Counter[str] = Counter()
    for position, label in enumerate(labels):
        values = cells[position] if position < len(cells) else ("",) * len(body)
        if label or any(values):
            name = scrub(label[:200]) or _("Column {number}", number=position + 1)
            times[name] += 1
            name = name if times[name] == 1 else f"{name} ({times[name]})"
            names[position] = name
            of_authors = names_author(label) or _is_surname(label, labels) or _holds_people(label, values)
            if of_authors:
                authors.append(values)
            (personal if of_authors or is_personal(label) else columns)[name] = values
    return Table(
        file,
        sheet.name,
        header_row=sheet.rows[place][0],
        rows=[number for number, _row in body],
        columns=columns,
        aside=stack.aside,
        headings=stack.headings,
        repeats=stack.repeats,
        merged={number: {names[at] for at in places if at in names} for number, places in sheet.merged.items()},
        overflowing=stack.overflowing,
        removed=list(personal),
        authors=authors,
    )


def _holds_people(label: str, values: Sequence[Cell]) -> bool:
    """For headers in other languages. Where one is known, the column is judged when it is mapped."""
    return not recognise(label) and are_people([as_text(cell) for cell in values[:200] if cell != ""])


def _is_surname(label: str, labels: Sequence[str]) -> bool:
    """Beside a column for the other half of a person's name, a bare "Nom" is not the project's."""
    halves = {"nom": "prenom", "name": "vorname", "nome": "cognome", "nombre": "apellidos"}
    return fold(label) in halves and halves[fold(label)] in map(fold, labels)

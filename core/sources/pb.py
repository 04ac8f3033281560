"""Pabulib's .pb format. Only the columns named here are ever read, so age, sex and proposers never are."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import IO, Any

import pandas as pd

from ..campaign import Ballot, Campaign, Contest
from ..errors import UserError
from ..i18n import _
from ..rules.outcomes import tally
from ..text.personal import scrub
from . import limits
from .actual_rules import with_actual_rules
from .cells import plain_text
from .reading import Question, Reading, usable_rows

_TEXT = ("project_id", "name", "description", "category", "district", "neighborhood", "beneficiaries")
_NUMBERS = ("cost", "votes", "score", "selected", "latitude", "longitude")
# A spreadsheet that saves the file again may quote a section's title, pad it, and change the separator.
_TITLE = re.compile(r'[\s"]*(META|PROJECTS|VOTES)[\s";,]*', re.IGNORECASE)
_YEAR = re.compile(r"(?<![0-9])(?:19|20)[0-9]{2}(?![0-9])")
_GROUPED = re.compile(r"([1-9][0-9]{0,2})([.,])([0-9]{3})")
_DECIDIM_HEADER = "project_id;name;cost;votes;selected"
Line = tuple[int, list[str]]  # A row's cells, and its line in the file.


@dataclass(frozen=True)
class PbFile:
    """One contest as its file has it. `rows` are keyed by the format's own column names."""

    name: str
    meta: dict[str, str]
    rows: list[dict[str, Any]]
    ballots: list[Ballot]
    lines: list[int] = field(default_factory=list, compare=False)  # Where each row stands in the file.

    @property
    def stem(self) -> str:
        return re.sub(r"(?i)\.(pb|csv|txt)$", "", self.name)

    @property
    def cycle(self) -> int:
        # Some cities number their votes, and then the opening date has the year.
        year = _YEAR.fullmatch(self.meta.get("instance", "")) or _YEAR.search(self.meta.get("date_begin", ""))
        return int(year[0]) if year else 0

    @property
    def contest(self) -> Contest:
        def stated(key: str) -> float | None:
            return _number(self.meta.get(key, ""), self.name, key)

        return Contest(
            id=self.stem,
            name=self.meta.get("subunit") or self.meta.get("district", ""),
            budget=stated("budget"),
            rule=self.meta.get("rule") or "unknown",
            threshold=stated("min_project_score_threshold") or 0,
            vote_type=self.meta.get("vote_type") or "approval",
            max_choices=int(stated("max_length") or 0) or None,
            max_points=int(stated("max_sum_points") or 0) or None,
            voters=int(stated("num_votes") or 0) or None,
        )


def campaign_from_pb(
    files: Sequence[PbFile], reading: Reading | None = None, finished: bool | None = False
) -> Campaign:
    """The contests of one city and cycle, as one campaign. For `reading` and `finished`, see `usable_rows`."""
    first = files[0]
    rows = pd.DataFrame(
        [project for file in files for project in _campaign_rows(file)],
        [line for file in files for line in file.lines] or None,
    ).astype({"cost": float, "votes": float})
    for name in rows.columns.intersection(["title", "description"]):
        rows[name] = plain_text(rows[name].fillna("").tolist(), one_line=name == "title").to_numpy()
    rows = usable_rows(rows.assign(cycle=first.cycle), reading or Reading(first.name), finished)
    contests = {file.stem: file.contest for file in files}
    city, currency, language = (first.meta.get(key, "") for key in ("unit", "currency", "language"))
    campaign = Campaign(city, first.cycle, rows, contests, currency, language)
    return with_actual_rules(campaign, {file.stem: file.meta for file in files})


def _campaign_rows(file: PbFile) -> list[dict[str, Any]]:
    """The projects in a campaign's columns. Where the file has no totals, its ballots are tallied."""
    totals = [row.get("votes") if row.get("score") is None else row["score"] for row in file.rows]
    if file.ballots and all(total is None for total in totals):
        totals = tally([row["project_id"] for row in file.rows], file.ballots, file.contest).tolist()
    contest, district = file.stem, file.meta.get("district", "")
    return [
        row
        | {
            "contest": contest,
            "title": row.get("name", ""),
            "district": row.get("district") or row.get("neighborhood") or district,
            "votes": total,
            # 2 and 3 mark projects that were funded outside the rule.
            "selected": None if row.get("selected") is None else float(row["selected"] >= 1),
        }
        for row, total in zip(file.rows, totals, strict=True)
    ]


def is_pb(first_line: str) -> bool:
    return _title(first_line) == "META"


def read_pb(
    stream: IO[bytes], name: str, *, ballots: bool = False, encoding: str = "utf-8-sig", decimal: str = ""
) -> PbFile:
    """Read a .pb file. Without `ballots`, the stream is not read past the VOTES line. `decimal` settles "45.000"."""
    text = io.TextIOWrapper(stream, encoding=encoding, newline="")
    try:
        sections = _sections(text, name)
        separator = next((mark for mark in ";\t," if mark in "".join(sections["META"][1][:1])), ";")
        meta = _meta(_rows(*sections["META"], separator, name))
        lines, rows = _projects(*sections.get("PROJECTS", (0, [])), separator, name, decimal)
        meta |= {key: _settled(meta[key], decimal, name, key) for key in ("budget", "num_votes") if key in meta}
        cast = _ballots(text, sections["VOTES"][0], separator, name) if ballots and "VOTES" in sections else []
    except UnicodeDecodeError as error:
        raise UserError(_("{file} is not UTF-8 text, or is cut short. Save it again as UTF-8.", file=name)) from error
    file = PbFile(name, meta, rows, cast, lines)
    _check_count(file, "num_projects", len(rows))
    # Stanford counts empty ballots, and leaves them out. Then those that are there still give every total.
    totals = sum(row.get("votes") or 0 for row in rows)
    if not 0 < totals <= sum(len(ballot.choices) for ballot in cast):
        _check_count(file, "num_votes", len(cast))
    ends_in_a_row = "VOTES" not in sections and not sections["PROJECTS"][1][-1].endswith(("\n", "\r"))
    if file.contest.voters and ends_in_a_row and "votes" in rows[0]:
        raise UserError(_("{file} is cut short in row {row}. Get the whole file.", file=name, row=lines[-1]))
    return file


def _check_count(file: PbFile, key: str, found: int) -> None:
    """Refuse a file that holds some of the projects or ballots that its META announces, but not all."""
    stated = _number(file.meta.get(key, ""), file.name, key)
    if found and stated and found < stated:
        message = _("{file} is cut short: {key} is {stated}, but it holds {found}. Get the whole file.")
        raise UserError(message.format(file=file.name, key=key, stated=int(stated), found=found))


def write_pb(file: PbFile) -> bytes:
    def cell(value: Any) -> Any:
        return int(value) if isinstance(value, float) and value.is_integer() else value

    text = io.StringIO()
    writer = csv.writer(text, delimiter=";")
    columns = list(file.rows[0])
    writer.writerows([["META"], ["key", "value"], *file.meta.items(), ["PROJECTS"], columns])
    writer.writerows([cell(row[column]) for column in columns] for row in file.rows)
    width = 3 if any(ballot.points for ballot in file.ballots) else 2
    writer.writerows([["VOTES"], ["voter_id", "vote", "points"][:width]])
    writer.writerows(
        [ballot.voter_id, ",".join(ballot.choices), ",".join(str(cell(points)) for points in ballot.points)][:width]
        for ballot in file.ballots
    )
    return text.getvalue().encode()


def _title(line: str) -> str:
    found = _TITLE.fullmatch(line)
    return found[1].upper() if found else ""


def _sections(text: IO[str], name: str) -> dict[str, tuple[int, list[str]]]:
    """The lines under each title, with the title's line number. Stops at VOTES."""
    sections: dict[str, tuple[int, list[str]]] = {}
    lines: list[str] = []
    size = 0
    for number, line in enumerate(iter(lambda: text.readline(4 * limits.MAX_TEXT), ""), 1):
        size += len(line)
        if len(line) == 4 * limits.MAX_TEXT:
            raise limits.too_long(name, number)
        if size > limits.MAX_BYTES or max(len(lines), number // 2) > limits.MAX_ROWS + 1:
            limits.check_bytes(name, size)
            limits.check_rows(name, limits.MAX_ROWS + 1)
        title = _title(line)
        if not sections and title != "META" and line.strip():
            break
        if title and title not in sections:
            lines = []
            sections[title] = (number, lines)
            if title == "VOTES":
                break
        else:
            lines.append(line)
    if not sections:
        raise UserError(_("{file} is not a .pb file: its first line must be META.", file=name))
    return sections


def _rows(start: int, lines: Iterable[str], separator: str, name: str, **options: Any) -> Iterator[Line]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, **options)
    try:
        for row in reader:
            if any(map(str.strip, row)):
                yield start + reader.line_num, row
    except csv.Error as error:
        raise limits.too_long(name, start + reader.line_num) from error


def _unpadded(row: list[str], width: int) -> list[str]:
    while len(row) > width and not row[-1].strip():
        row.pop()
    return row


def _meta(rows: Iterable[Line]) -> dict[str, str]:
    meta = {row[0].strip().lower(): ";".join(_unpadded(row, 2)[1:]).strip() for _line, row in rows}
    meta.pop("key", None)
    return meta


def _quoting(lines: Sequence[str]) -> int:
    """One version of Decidim never quotes, which shows when a title has a quotation mark."""
    if lines and lines[0].strip() == _DECIDIM_HEADER:
        try:
            list(csv.reader(lines, delimiter=";", strict=True))
        except csv.Error:
            return csv.QUOTE_NONE
    return csv.QUOTE_MINIMAL


def _projects(
    start: int, lines: list[str], separator: str, name: str, decimal: str
) -> tuple[list[int], list[dict[str, Any]]]:
    table = _rows(start, lines, separator, name, quoting=_quoting(lines))
    header = [cell.strip().lower() for cell in _unpadded(next(table, (0, []))[1], 0)]
    for required in ("project_id", "cost"):
        if required not in header:
            message = _("{file} has no {column} column under PROJECTS. Add it, or get the whole file.")
            raise UserError(message.format(file=name, column=required))
    read = [(at, column) for at, column in enumerate(header) if column in _TEXT or column in _NUMBERS]
    numbers, rows = [], []
    for number, cells in table:
        cells = _unpadded(cells, len(header))
        if (extra := len(cells) - len(header)) > 0 and set(header) - set(_NUMBERS) == {"project_id", "name"}:
            # Where Decidim does not quote, a semicolon in a title adds cells.
            at = header.index("name")
            cells = [*cells[:at], "; ".join(cells[at : at + extra + 1]), *cells[at + extra + 1 :]]
        if len(cells) != len(header):
            message = _("{file}, row {row}: the cells do not match the header. Mend the row, or get the whole file.")
            raise UserError(message.format(file=name, row=number))
        if max(map(len, cells)) > limits.MAX_TEXT:
            raise limits.too_long(name, number)
        numbers.append(number)
        rows.append({column: _value(column, cells[at], name, number, decimal) for at, column in read})
    if not rows:
        raise UserError(_("{file} has no projects.", file=name))
    return numbers, rows


def _value(column: str, cell: str, name: str, row: int, decimal: str) -> str | float | None:
    if column in ("cost", "votes", "score"):
        cell = _settled(cell, decimal, name, column, row)
    if column in _NUMBERS:
        return _number(cell, name, column, row)
    return scrub(cell.strip()) if column in ("name", "description") else cell.strip()


def _settled(text: str, decimal: str, name: str, key: str, row: int = 0) -> str:
    """The format has no thousands separator, but a spreadsheet that saved the file may have written one."""
    if not (found := _GROUPED.fullmatch(text.strip())):
        return text
    whole, fraction = found[1] + found[3], f"{float(f'{found[1]}.{found[3]}')}"
    if decimal:
        return fraction if decimal == found[2] else whole
    place = _("{file}, row {row}", file=name, row=row) if row else name
    options = {mark: f"{float(fraction):g}" if mark == found[2] else whole for mark in ".,"}
    message = _("{place}: {key} is “{value}”, which could be {first} or {second}. Which is it?")
    raise Question(
        message.format(place=place, key=key, value=found[0], first=options["."], second=options[","]),
        "decimal",
        options,
    )


def _ballots(text: IO[str], start: int, separator: str, name: str) -> list[Ballot]:
    reader = csv.reader(text, delimiter=separator, skipinitialspace=True)
    try:
        header = [cell.strip().lower() for cell in next(filter(any, reader), [])]
        if not header:
            return []
        voter, vote = header.index("voter_id"), header.index("vote")
        points = header.index("points") if "points" in header else None
        cast = [
            Ballot(
                row[voter].strip(),
                tuple(row[vote].replace(",", " ").split()),
                () if points is None else tuple(map(float, row[points].replace(",", " ").split())),
            )
            for row in reader
            if any(row)
        ]
    except UnicodeDecodeError:
        raise
    except (ValueError, IndexError, csv.Error) as error:
        message = _("{file}, row {row}: each row under VOTES needs a voter_id and a vote. Get the whole file.")
        raise UserError(message.format(file=name, row=start + reader.line_num)) from error
    if points is not None and not all(map(math.isfinite, chain.from_iterable(ballot.points for ballot in cast))):
        raise UserError(_("{file}: the points under VOTES must be numbers.", file=name))
    return cast


def _number(text: str, name: str, key: str, row: int = 0) -> float | None:
    text = text.strip()
    if text in ("", "None"):
        return None
    try:
        value = float(text.replace(",", "."))
    except ValueError:
        value = math.nan
    coordinate = key in ("latitude", "longitude")
    # A decimal comma occurs in Pabulib, but "45,000" is a spreadsheet's way to write thousands.
    if abs(value) < limits.MAX_NUMBER and (coordinate or (value >= 0 and not re.search(r",[0-9]{3}$", text))):
        return value
    if coordinate:
        return None
    place = _("{file}, row {row}", file=name, row=row) if row else name
    message = _("{place}: {key} is “{value}”. Write it as a plain number, such as 45000.50.")
    raise UserError(message.format(place=place, key=key, value=scrub(text[:200])[:40]))

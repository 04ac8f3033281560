"""Pabulib's .pb format. Only the columns named here are ever read, so age, sex and proposers never are."""

import csv
import io
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import IO, Any

from ..campaign import Ballot, Campaign, Contest, campaign_from_rows
from ..errors import UserError
from ..i18n import _
from ..text.personal import scrub

WITHDRAWN_COST = 999_999_999
_TEXT = ("project_id", "name", "description", "category", "district", "neighborhood", "beneficiaries")
_NUMBERS = ("cost", "votes", "score", "selected", "latitude", "longitude")


@dataclass(frozen=True)
class PbFile:
    """One contest as its file has it. `rows` are keyed by the format's own column names."""

    name: str
    meta: dict[str, str]
    rows: list[dict[str, Any]]
    ballots: list[Ballot]

    @property
    def cycle(self) -> int:
        # Some cities number their votes, and then the opening date has the year.
        for text in (self.meta.get("instance", ""), self.meta.get("date_begin", "")[-4:]):
            if len(text) == 4 and text.isdecimal() and text[:2] in ("19", "20"):
                return int(text)
        return 0

    @property
    def contest(self) -> Contest:
        def stated(key: str) -> float | None:
            return _number(self.meta.get(key, ""), self.name, key)

        return Contest(
            id=self.name.removesuffix(".pb"),
            name=self.meta.get("subunit") or self.meta.get("district", ""),
            budget=stated("budget"),
            rule=self.meta.get("rule") or "unknown",
            threshold=stated("min_project_score_threshold") or 0,
            vote_type=self.meta.get("vote_type") or "approval",
            max_choices=int(stated("max_length") or 0) or None,
            voters=int(stated("num_votes") or 0) or None,
        )

    def projects(self) -> list[dict[str, Any]]:
        """The projects that were not withdrawn, in a campaign's columns."""
        contest, district = self.name.removesuffix(".pb"), self.meta.get("district", "")
        return [
            row
            | {
                "contest": contest,
                "title": row.get("name", ""),
                "district": row.get("district") or row.get("neighborhood") or district,
                "votes": row.get("votes") if row.get("score") is None else row["score"],
                # 2 and 3 mark projects that were funded outside the rule.
                "selected": None if row.get("selected") is None else float(row["selected"] == 1),
            }
            for row in self.rows
            if row.get("cost") != WITHDRAWN_COST
        ]


def campaign_from_pb(files: Sequence[PbFile]) -> Campaign:
    """The contests of one city and cycle, as one campaign."""
    meta = files[0].meta
    return campaign_from_rows(
        meta.get("unit", ""),
        files[0].cycle,
        (project for file in files for project in file.projects()),
        contests={contest.id: contest for contest in (file.contest for file in files)},
        currency=meta.get("currency", ""),
        language=meta.get("language", ""),
    )


def read_pb(stream: IO[bytes], name: str, *, ballots: bool = False) -> PbFile:
    """Read a .pb file. Without `ballots`, the stream is not read past the VOTES line."""
    reader = csv.reader(io.TextIOWrapper(stream, encoding="utf-8-sig", newline=""), delimiter=";", skipinitialspace=True)
    try:
        if next(_section(reader, "META"), None) is not None:
            raise UserError(_("{file} is not a .pb file: its first line must be META.", file=name))
        meta = {row[0].strip().lower(): ";".join(row[1:]).strip() for row in _section(reader, "PROJECTS")}
        meta.pop("key", None)
        rows = _projects(_section(reader, "VOTES"), name)
        cast = _ballots(reader, name) if ballots else []
    except (UnicodeDecodeError, csv.Error) as error:
        raise UserError(_("{file}, line {line}: not UTF-8 .pb text.", file=name, line=reader.line_num + 1)) from error
    for key, found in (("num_projects", len(rows)), ("num_votes", len(cast))):
        stated = _number(meta.get(key, ""), name, key)
        if found and stated and found < stated:
            message = _("{file} is cut short: {key} is {stated}, but it holds {found}. Get the whole file.")
            raise UserError(message.format(file=name, key=key, stated=int(stated), found=found))
    return PbFile(name, meta, rows, cast)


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


def _section(reader: Iterable[list[str]], next_title: str) -> Iterator[list[str]]:
    for row in reader:
        if row and row[0].strip().upper() == next_title and not any(row[1:]):
            return
        if any(cell.strip() for cell in row):
            yield row


def _projects(lines: Iterator[list[str]], name: str) -> list[dict[str, Any]]:
    header = [cell.strip().lower() for cell in next(lines, [])]
    for required in ("project_id", "cost"):
        if required not in header:
            raise UserError(_("{file} has no {column} column under PROJECTS.", file=name, column=required))
    rows = []
    for line in lines:
        if (extra := len(line) - len(header)) > 0 and "name" in header:
            # One version of Decidim does not quote, so a semicolon in a title adds cells.
            at = header.index("name")
            line = [*line[:at], "; ".join(line[at : at + extra + 1]), *line[at + extra + 1 :]]
        if len(line) != len(header):
            raise UserError(_("{file}: the row of project {id} does not match the header.", file=name, id=line[0]))
        rows.append(
            {
                column: scrub(cell.strip()) if column in _TEXT else _number(cell, name, f"{column} ({line[0]})")
                for column, cell in zip(header, line, strict=True)
                if column in _TEXT or column in _NUMBERS
            }
        )
    if not rows:
        raise UserError(_("{file} has no projects.", file=name))
    return rows


def _ballots(reader: Iterator[list[str]], name: str) -> list[Ballot]:
    header = [cell.strip().lower() for cell in next(filter(any, reader), [])]
    if not header:
        return []
    try:
        voter, vote = header.index("voter_id"), header.index("vote")
        points = header.index("points") if "points" in header else None
        return [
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
    except (ValueError, IndexError) as error:
        raise UserError(_("{file}: each row under VOTES needs a voter_id and a vote.", file=name)) from error


def _number(text: str, name: str, place: str) -> float | None:
    if text.strip() in ("", "None"):
        return None
    try:
        value = float(text.replace(",", "."))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise UserError(_("{file}: {place} is “{value}”, which is not a number.", file=name, place=place, value=text))
    return value

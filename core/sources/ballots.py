"""Ballots as a table. Only the voter, the projects and their points or ranks are read."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path

from ..campaign import Ballot
from ..errors import UserError
from ..i18n import _, ngettext
from ..text.words import words
from .opening import content_of, sheets_of
from .table.blocks import labels_of
from .table.numbers import parse_numbers
from .table.sheets import HEAD_ROWS
from .table.statuses import flags

_WORDS = {
    "voter": "voter ballot user participant votant electeur bulletin wyborca wyborcy glosujacy karta karty votante "
    "papeleta wahler stimmzettel elettore scheda eleitor",
    "points": "points score punkty puntos punkte punti pontos",
    "rank": "rank position preference rang miejsce rango platz posizione",
    "choice": "project projects vote votes choice choices projet projets choix projekt projektu projekty glos wybor "
    "proyecto proyectos voto projekte stimme progetto progetti projeto projetos",
}
Choice = tuple[str, float]  # A project, and its points or rank.


def read_ballots(path: Path, project_ids: Collection[str]) -> tuple[list[Ballot], list[str]]:
    """The ballots in a table, and notes for the user.

    A row is a voter's one choice, or all of them: as a list in a cell, in a column each ("Choice 1"), or as marks
    under the projects' ids.
    """
    known = set(project_ids)
    sheets = sheets_of(path.name, content_of(path))
    rows = [(number, labels_of(row)) for number, row in max((sheet.rows for sheet in sheets), key=len, default=[])]
    place = next((at for at, (_n, row) in enumerate(rows[:HEAD_ROWS]) if len(row) > row.count("") + 1), 0)
    header = rows[place][1] if rows else []
    roles = [_role(label, known) for label in header]
    columns = {role: [at for at, own in enumerate(roles) if own == role] for role in (*_WORDS, "project")}
    if not columns["project"] and not columns["choice"]:
        message = _("{file} has no ballots. Give it the columns voter_id and vote, with the ids of the projects.")
        raise UserError(message.format(file=path.name))
    weights = columns["points"] or columns["rank"]
    cast: dict[str, list[Choice]] = defaultdict(list)
    voter = ""
    for number, cells in rows[place + 1 :]:
        cells += [""] * (len(header) - len(cells))
        voter = (cells[columns["voter"][0]] or voter) if columns["voter"] else str(number)
        if columns["project"]:
            choices = [(header[at], mark) for at in columns["project"] if cells[at] and (mark := _mark(cells[at]))]
        else:
            ids = [each for at in columns["choice"] for each in _listed(cells[at], known)]
            amounts = (
                [_mark(each) for at in weights for each in _listed(cells[at], ())] if weights else [1.0] * len(ids)
            )
            choices = list(zip(ids, amounts, strict=True)) if len(ids) == len(amounts) else [("", math.nan)]
        if any(math.isnan(amount) for _id, amount in choices):
            message = _("{file}, row {row}: each chosen project needs one number, or a mark such as x.")
            raise UserError(message.format(file=path.name, row=number))
        cast[voter] += choices
    return _ballots(cast, known, path.name, ranked=bool(columns["rank"] and not columns["points"]))


def _role(label: str, known: Collection[str]) -> str:
    said = words(label)
    if label in known:
        return "project"
    if said == ["id"] or said in (["vote", "id"], ["id", "vote"]):
        return "voter"
    # "Voter age" and "Project title" are about something else.
    core = [
        word
        for word in said
        if not word.isdigit() and word not in ("id", "ids", "nr", "no", "n", "number", "du", "de", "simulated")
    ]
    return next((role for role, names in _WORDS.items() if len(core) == 1 and core[0] in names.split()), "")


def _listed(cell: str, known: Collection[str]) -> list[str]:
    return [cell] if cell in known else cell.translate(str.maketrans(",;|[]'\"", " " * 7)).split()


def _mark(cell: str) -> float:
    if cell.isascii() and cell.isdigit():
        return float(cell)
    amount = parse_numbers([cell], decimal=".").values[0]
    return flags([cell])[0] if math.isnan(amount) else amount


def _ballots(
    cast: dict[str, list[Choice]], known: Collection[str], file: str, *, ranked: bool
) -> tuple[list[Ballot], list[str]]:
    named = {project for choices in cast.values() for project, _amount in choices}
    unknown: Sequence[str] = sorted(named.difference(known))
    if 2 * len(unknown) >= len(named):
        raise UserError(_("The ballots in {file} do not name the projects by their ids.", file=file))
    with_points = not ranked and any(amount > 1 for choices in cast.values() for _project, amount in choices)
    ballots = []
    for number, choices in enumerate(cast.values(), 1):
        ordered = sorted(choices, key=lambda choice: choice[1]) if ranked else choices
        own = {project: amount for project, amount in ordered if project in known and amount}
        # Numbered afresh, since a voter's id may be an address.
        ballots.append(Ballot(str(number), tuple(own), tuple(own.values()) if with_points else ()))
    note = ngettext(
        "{file}: {count} id on the ballots is no project's, and was left out.",
        "{file}: {count} ids on the ballots are no project's, and were left out.",
        len(unknown),
        file=file,
    )
    return ballots, [note] if unknown else []

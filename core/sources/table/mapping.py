"""Which column holds which field. Two candidates for a field are a question, never a guess."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from ...errors import UserError
from ...i18n import _
from ...text.personal import are_names
from ...text.words import fold
from ..reading import Question
from .headers import FIELDS, recognise, split_language
from .layout import Table
from .sheets import Cell, as_text

Columns = dict[str, str]  # The header of each field that the table has.
_NUMERIC = ("cost", "votes", "budget", "cycle")
_DIGIT = re.compile(r"\d")


def map_columns(table: Table, chosen: Mapping[str, str]) -> Columns:
    found = candidates(table, chosen)
    for header in found.get("description", []) if "description" in chosen else ():
        if are_names([as_text(cell) for cell in table.columns[header][:200] if cell != ""]):
            message = _("{file}: the column “{header}” seems to hold people's names, so it cannot be the description.")
            raise UserError(message.format(file=table.file, header=header))
    for name, headers in found.items():
        if len(headers) > 1 and name in FIELDS:
            message = _("{file}, row {row}: several columns could hold the field “{field}”: {headers}. Which is it?")
            text = message.format(
                file=table.file, row=table.header_row, field=_(FIELDS[name]), headers=_quoted(headers)
            )
            raise Question(text, name, {header: header for header in headers})
    return {name: headers[0] for name, headers in found.items() if headers}


def missing_column(table: Table, name: str) -> Question:
    message = _("{file}, row {row}: no column for the field “{field}” was recognised among {headers}. Which is it?")
    text = message.format(file=table.file, row=table.header_row, field=_(FIELDS[name]), headers=_quoted(table.columns))
    return Question(text, name, {header: header for header in table.columns})


def candidates(table: Table, chosen: Mapping[str, str]) -> dict[str, list[str]]:
    """The headers that may hold each field. Those that the user has `chosen` stand alone."""
    given = {name: [_header(table, name, header)] if header else [] for name, header in chosen.items()}
    taken = {header for name, headers in given.items() for header in headers if name != "contest"}
    ranks: dict[str, dict[str, int]] = defaultdict(dict)
    for header in table.columns:
        if header not in taken and (meaning := recognise(header)):
            ranks[meaning[0]][header] = meaning[1]
    _apply_platform_meanings(table, ranks)
    found = {name: _best(table, name, headers) for name, headers in ranks.items()} | given
    _settle_budget(table, found, ranks, given)
    language = split_language(found["title"][0])[1] if found.get("title") else ""
    for name in found.keys() - {"title"}:
        same = [header for header in found[name] if split_language(header)[1] in ("", language)]
        found[name] = same or found[name][:1]
    return found


def translations(table: Table, header: str) -> list[str]:
    """The other columns with the same text in other languages."""
    base = split_language(header)[0]
    return [other for other in table.columns if other != header and split_language(other)[0] == base]


def _header(table: Table, name: str, wanted: str) -> str:
    if name not in FIELDS:
        raise UserError(
            _("There is no field “{field}”. The fields are: {fields}.", field=name, fields=", ".join(FIELDS))
        )
    if wanted in table.columns:
        return wanted
    if similar := [header for header in table.columns if fold(header) == fold(wanted)]:
        return similar[0]
    if fold(wanted) in map(fold, table.removed):
        message = _("{file}: the column “{header}” looks personal, so it is not read. If it is not, rename it.")
    else:
        message = _("{file}, row {row}: there is no column “{header}”. Choose one of {headers}.")
    raise UserError(
        message.format(file=table.file, row=table.header_row, header=wanted, headers=_quoted(table.columns))
    )


def _apply_platform_meanings(table: Table, ranks: dict[str, dict[str, int]]) -> None:
    if any(split_language(header)[0].lower() == "body" and split_language(header)[1] for header in table.columns):
        # Decidim's proposals: their "votes" are supports gathered before the vote.
        ranks["supports"] |= ranks.pop("votes", {})
    if "funded_probability" in table.columns:
        # A forecast of ours, whose estimates are no stated costs.
        ranks["cost"].pop("estimated_cost", None)
        ranks["contest"].pop("contest_name", None)
    if ranks.get("feasibility") and not ranks.get("votes"):
        # CONSUL: "Selected" means admitted to the ballot.
        ranks["admitted"] = {header: rank for header, rank in ranks["selected"].items() if rank}
        ranks["selected"] = {header: rank for header, rank in ranks["selected"].items() if not rank}
    for header, rank in list(ranks.get("status", {}).items()):
        # A "Result" in numbers may be the votes.
        if rank and all(_DIGIT.search(as_text(cell)) for cell in table.columns[header] if cell != ""):
            del ranks["status"][header]
    for header, rank in list(ranks.get("contest", {}).items()):
        # An id is a poor name, and needless for the only contest.
        if rank and len(set(table.columns[header]) - {""}) < 2:
            del ranks["contest"][header]
    for header, rank in list(ranks.get("title", {}).items()):
        # A column called just "Project" holds either titles or numbers.
        if rank and all(as_text(cell).strip().isdigit() for cell in table.columns[header]):
            ranks["project_id"][header] = ranks["title"].pop(header)


def _best(table: Table, name: str, ranks: Mapping[str, int]) -> list[str]:
    """The filled columns of the best rank, of which equal ones count once."""
    filled = [header for header in ranks if _is_filled(table.columns[header], name)]
    if not filled:
        return [header for header in ranks if name != "cycle"][:1]
    top = min(ranks[header] for header in filled)
    best: list[str] = []
    for header in filled:
        if ranks[header] == top and all(table.columns[header] != table.columns[other] for other in best):
            best.append(header)
    if len(best) > 1 and len({split_language(header)[0] for header in best}) == 1:
        # The fullest language is the original, and English beside another is the translation.
        merit = {
            header: ("machine" not in header, sum(map(bool, table.columns[header])), split_language(header)[1] != "en")
            for header in best
        }
        best = [header for header in best if merit[header] == max(merit.values())]
    return best


def _is_filled(cells: Sequence[Cell], name: str) -> bool:
    if name in _NUMERIC:
        return any(_DIGIT.search(as_text(cell)) for cell in cells)
    return any(as_text(cell).strip() for cell in cells)


def _settle_budget(
    table: Table, found: dict[str, list[str]], ranks: Mapping[str, Mapping[str, int]], given: Mapping[str, list[str]]
) -> None:
    """A bare "Budget" is the contest's if it repeats down the rows beside a cost, and otherwise the project's."""
    bare = [header for header in found.get("budget", []) if "budget" not in given and not ranks["budget"][header]]
    if not bare or not _is_filled(table.columns[bare[0]], "budget"):
        return
    # In Go Vocal, "Budget" is the city's correction of the "Proposed Budget", whose name ranks second.
    costs = [header for header in found.get("cost", []) if "cost" in given or not ranks["cost"][header]]
    if costs and _is_shared(table, bare[0], found):
        return
    found["budget"] = _best(table, "budget", {header: rank for header, rank in ranks["budget"].items() if rank})
    if "cost" not in given:
        found["cost"] = _best(table, "cost", dict.fromkeys(costs + bare, 0))


def _is_shared(table: Table, header: str, found: Mapping[str, list[str]]) -> bool:
    """Whether the projects of a contest, or else of a district, all have the same value in a column."""
    place = "contest" if found.get("contest") else "district"
    keys = [table.columns[found[name][0]] for name in ("cycle", place) if found.get(name)]
    rows = {row for row in zip(table.columns[header], *keys, strict=True) if row[0] != ""}
    groups = len({row[1:] for row in rows})
    telling = place == "contest" or groups < len(table.rows) or len({row[0] for row in rows}) == 1
    return len(rows) == groups and telling


def _quoted(headers: Sequence[str] | Mapping[str, object]) -> str:
    return ", ".join(f"“{header[:60]}”" for header in list(headers)[:60])

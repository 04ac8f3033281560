"""Rows that sum up others. Their numbers give them away in any language, and their words settle a doubt."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ...i18n import _, number
from ..cells import matching
from ..reading import Choices, Question, Reading
from .sheets import as_text

_WORDS = (
    "total(?:s|es|e|t)?|totaux|totaal|sub.?totale?|sous.total|sum|somme|razem|suma|og[oó][lł]em|[lł][aą]cznie|gesamt\\w*"
    "|(?:gesamt|zwischen)?summe|insgesamt|soma|celkem"
)
_WORDED = rf"(?i)(?:^|\s)(?:{_WORDS})(?:$|[\s:(])"
_BARE = (
    rf"(?i)^\W*(?:(?:grand )?(?:{_WORDS})(?: (?:g[eé]n[eé]rale?|geral|\d+))?\W*$|(?:sub|sous|zwischen).?(?:tot|sum))"
)
_MEAN = r"(?i)\b(?:average|mean|moyenne?|[sś]redni[ao]?|promedio|m[eé]di[ao]|durchschnitt\w*)\b"
_TEXTS = ["description", "category", "district"]


@dataclass
class _Sum:
    rows: int = 0
    cost: float = 0
    votes: float = 0
    first: float = 0  # The first row's cost.


def without_totals(rows: pd.DataFrame, choices: Choices, reading: Reading, sheet: str) -> pd.DataFrame:
    """A project may be called "Total renovation", or cost as much as two others, so no one sign is enough."""
    if rows.empty:
        return rows
    labels = rows[["project_id", "title", "district", "category"]].assign(
        first=[as_text(cell) for cell in rows["first_cell"]]
    )
    marked = labels.apply(matching, pattern=_WORDED)
    worded = marked.any(axis=1)
    numbered = rows[["cost", "votes"]].notna().any(axis=1)
    no_id = (rows["project_id"] == "") | marked["project_id"]
    # What nearly every project has, and a total lacks.
    filled = (rows[_TEXTS] != "").assign(id=~no_id, votes=rows["votes"].notna(), title=rows["title"] != "")
    bare = ~filled.loc[:, filled[numbered].mean() >= 0.5].all(axis=1) & no_id
    id_missed = no_id & (~no_id).any()
    nothing_else = matching(rows["title"], _BARE)
    signs = rows[["cost", "votes"]].assign(
        certain=worded & ((rows["title"] == "") | id_missed | (no_id & nothing_else)),
        marked=(worded & (no_id | nothing_else)) | id_missed,
        worded=worded,
        suspect=worded | bare,
        mean=matching(rows["title"], _MEAN) & no_id,
        no_id=no_id,
    )
    certain = signs["certain"]
    signs = signs[numbered | certain]
    verdicts = dict(_verdicts(signs, upwards=False))
    # A total may also stand above its rows.
    verdicts |= dict(_verdicts(signs.drop(list(verdicts))[::-1], upwards=True))
    options = {"total": _("A total: leave it out"), "project": _("A project: keep it")}
    is_total = pd.Series(False, index=rows.index)
    for at, sure in sorted(verdicts.items()):
        message = _("{file}, row {row}: “{title}” equals the sum or the mean of other rows. What is it?")
        asked = message.format(file=reading.file, row=at, title=rows.at[at, "title"][:80])
        if (
            certain[at]
            or choices.ask(Question(asked, f"row {at} {sheet}".strip(), options), "total" if sure else "") == "total"
        ):
            is_total[at] = True
    totals = rows[is_total]
    rows = reading.without(rows, is_total, _("total"))
    if len(totals) == 1:
        _compare(totals.iloc[0], rows, reading)
    return rows


def _verdicts(signs: pd.DataFrame, *, upwards: bool) -> Iterator[tuple[int, bool]]:
    """The rows that match those before them, each with whether it is surely a total."""
    block, whole = _Sum(), _Sum()
    last = signs.index[-1] if len(signs) else 0
    row: Any
    for row in signs.itertuples():
        # Nearly every row is less than the sum before it, and has no other sign.
        amount, before = (row.cost, block.cost) if row.cost > 0 else (row.votes, block.votes)
        found = set()
        if row.marked or row.suspect or row.mean or row.Index == last or amount >= before - 1:
            found = {
                _verdict(row, part, whole.rows, last=row.Index == last, upwards=upwards) for part in (block, whole)
            }
        if row.certain or any(found):
            yield row.Index, row.certain or "sure" in found
            block = _Sum()
            continue
        for part in (block, whole):
            part.first = part.first or row.cost
            part.rows += 1
            part.cost += row.cost if row.cost > 0 else 0
            part.votes += row.votes if row.votes > 0 else 0


def _verdict(row: Any, part: _Sum, projects: int, *, last: bool, upwards: bool) -> str:
    """Whether it is "sure" or "doubtful". The fewer numbers match, and the fewer rows, the likelier is chance."""
    sums, means = _matches(row.cost, row.votes, part, 1), _matches(row.cost, row.votes, part, part.rows)
    if part.rows == 1:
        return "sure" if row.marked and (sums > 1 or (sums and projects > 1 and not upwards)) else ""
    long, ending = part.rows > 2, last and row.no_id
    if (sums and row.marked) or (means and row.mean and (means > 1 or last)):
        return "sure"
    if not long and not row.suspect and part.cost == 3 * part.first:
        return ""  # Round amounts in steps, as in 10, 20 and 30.
    if sums > 1 and (row.suspect or (long and last) or (row.no_id and (long or not upwards))):
        return "sure"
    if sums and row.suspect and ending and long:
        return "sure"
    if (sums > 1 and long) or (sums and row.suspect and (long or ending)):
        return "doubtful"
    if ending and long and (sums or means > 1 or (means and row.suspect)):
        return "doubtful"
    # It may sum up rows that have since been deleted.
    return "doubtful" if ending and row.worded and (row.cost > part.cost or row.votes == part.votes) else ""


def _matches(cost: float, votes: float, part: _Sum, divisor: int) -> int:
    """How many of a row's numbers equal the part's, to within rounding. None, if one of them differs."""
    pairs = [(own, total) for own, total in ((cost, part.cost), (votes, part.votes)) if own > 0]
    return len(pairs) if divisor and all(abs(own - total / divisor) <= 0.5 for own, total in pairs) else 0


def _compare(total: pd.Series, rows: pd.DataFrame, reading: Reading) -> None:
    for name in ("cost", "votes"):
        if abs(total[name] - rows[name].sum()) >= 1 and abs(total[name] - rows[name].mean()) >= 1:
            message = _("{file}, row {row}: the total is {stated}, but the rows add up to {found}. Check for gaps.")
            values = {"stated": number(total[name]), "found": number(rows[name].sum())}
            reading.notes.append(message.format(file=reading.file, row=total.name, **values))

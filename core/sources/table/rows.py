"""Rows that are not projects, or no longer: totals, repeated headers, withdrawn and rejected proposals."""

import math
import re
from collections.abc import Sequence

import pandas as pd

from ...i18n import _, number
from ...text.words import fold, words
from ..cells import matching
from ..reading import Reading
from .layout import as_text
from .sheets import Cell

_TOTAL_WORDS = (
    "total|totals|totaux|subtotal|sub.total|sous.total|grand total|sum|somme|razem|suma|og[oó][lł]em|[lł][aą]cznie"
    "|totales|gesamt|gesamtsumme|summe|zwischensumme|insgesamt|totale|subtotale|soma"
)
_TOTAL = rf"(?i)^\s*(?:{_TOTAL_WORDS})(?:$|[\s:(])"
_BARE_TOTAL = re.compile(rf"(?:{_TOTAL_WORDS})(?: (?:general|generale|geral|\d+))?|(?:sub|sous|zwischen).*")
_WITHDRAWN = re.compile(r"\b(?:withdrawn|retiree?|wycofan\w*|retirad[oa]|zuruckgezogen|ritirat[oa])\b")
_REJECTED = re.compile(
    r"\b(?:rejected|ineligible|[ui]nfeasible|not feasible|rejetee?|refusee?|irrecevable|non recevable|irrealisable"
    r"|infaisable|non faisable|odrzucon\w*|niewykonaln\w*|negatywn\w*|rechazad[oa]|inviable|no viable|abgelehnt"
    r"|undurchfuhrbar|nicht (?:machbar|durchfuhrbar)|respint[oa]|rifiutat[oa]|non fattibile|irrealizzabile"
    r"|rejeitad[oa]|inviavel)\b"
)
_YES = frozenset(words("1 x y yes true oui vrai tak prawda si verdadero ja wahr vero sim verdadeiro winner laureat"))
_NO = frozenset(words("0 n no false non faux nie falsz falso nein falsch nao"))


def flags(cells: Sequence[Cell]) -> list[float]:
    """1 for yes or a date, 0 for no, and NaN for the rest. Beside a yes, a blank means no."""

    def flag(cell: Cell) -> float:
        text = fold(as_text(cell).removesuffix(".0"))
        return 1.0 if text in _YES or re.search(r"\d{4}", text) else 0.0 if text in _NO else math.nan

    values = {cell: flag(cell) for cell in set(cells)}
    values[""] = 0.0 if 1.0 in values.values() else math.nan
    return [values[cell] for cell in cells]


def without_totals(rows: pd.DataFrame, first_cells: Sequence[Cell], reading: Reading) -> pd.DataFrame:
    """A project may be called "Total renovation" or "Razem", so a total must also lack an id, or add up."""
    labels = rows[["project_id", "title", "district", "category"]].assign(first=[as_text(cell) for cell in first_cells])
    marked = labels.apply(matching, pattern=_TOTAL)
    suspect = marked.any(axis=1)
    if not suspect.any():
        return rows
    has_ids = (rows["project_id"][~suspect] != "").any()
    running = rows["cost"].where(~suspect).fillna(0).cumsum()
    is_total = pd.Series(False, index=rows.index)
    since = kept = 0.0  # The sum at the last total, and that of the suspects which are projects.
    for at, row in rows[suspect].iterrows():
        bare = not row["title"] or _BARE_TOTAL.fullmatch(fold(row["title"]))
        own_id = row["project_id"] and not marked.at[at, "project_id"]
        above = running[at] + kept
        sums = (above - since, above, running.iloc[-1] + kept)
        # In a short list, a project may cost as much as the only other one.
        adds_up = len(rows) > 2 and at != rows.index[1] and any(math.isclose(row["cost"], each) for each in sums)
        if adds_up or (not own_id and (bare or has_ids)) or not row["title"]:
            is_total[at], since = True, above
        elif row["cost"] > 0:
            kept += row["cost"]
    totals = rows[is_total]
    rows = reading.without(rows, is_total, _("total"))
    if len(totals) == 1:
        _compare(totals.iloc[0], rows, reading)
    return rows


def without_dropouts(rows: pd.DataFrame, status: Sequence[pd.Series], reading: Reading) -> pd.DataFrame:
    """Leave out what a status column calls withdrawn or rejected."""

    def says(pattern: re.Pattern[str]) -> pd.Series:
        found = pd.Series(False, index=rows.index)
        for column in status:
            found |= column[rows.index].isin([text for text in column.unique() if pattern.search(fold(text))])
        return found

    rows = reading.without(rows, says(_WITHDRAWN) | (rows["withdrawn"] == 1), _("withdrawn"))
    rejected = says(_REJECTED)
    if (rows["votes"][rejected] > 0).any():
        # In a table of results, "rejected" is what lost the vote.
        rejected &= rows["votes"].isna()
    return reading.without(rows, rejected, _("rejected"))


def _compare(total: pd.Series, rows: pd.DataFrame, reading: Reading) -> None:
    for name in ("cost", "votes"):
        if abs(total[name] - rows[name].sum()) >= 1:
            message = _("{file}, row {row}: the total is {stated}, but the rows add up to {found}. Check for gaps.")
            values = {"stated": number(total[name]), "found": number(rows[name].sum())}
            reading.notes.append(message.format(file=reading.file, row=total.name, **values))

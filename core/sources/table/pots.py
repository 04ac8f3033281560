"""Which projects compete for which money."""

import math
from collections.abc import Sequence

import pandas as pd

from ...i18n import _
from ...text.words import fold
from ..reading import Choices, Question, Reading
from .blocks import labels_of
from .headers import hinted_fields, recognise
from .layout import YEAR, Table
from .numbers import Ambiguous, parse_numbers
from .sheets import HEAD_ROWS, Cell, as_text


def with_stated_budgets(rows: pd.DataFrame, table: Table, others: Sequence[Table], reading: Reading) -> pd.DataFrame:
    """Budgets that stand outside the table: "Budget: 50,000" in a title row, or a list of districts and amounts."""
    if rows["budget"].notna().any() or rows["cycle"].nunique() > 1:
        return rows
    lists = [[row for _number, row in table.aside]]
    lists += [
        [list(other.columns), *map(list, zip(*other.columns.values(), strict=True))]
        for other in others
        if len(other.rows) < 5 * HEAD_ROWS
    ]
    stated = {name: amount for lines in lists for name, amount in _amounts(lines).items()}
    if not stated:
        return rows
    by_place = (rows[name].map(fold).map(stated).where(rows[name] != "") for name in ("contest_name", "district"))
    budgets = next((found for found in by_place if found.notna().any()), None)
    if budgets is None and "" in stated and rows["contest"].nunique() == 1:
        budgets = pd.Series(stated[""], index=rows.index)
    if budgets is None:
        return rows
    reading.notes.append(_("{file}: the budget was taken from outside the table of projects.", file=reading.file))
    return rows.assign(budget=budgets.astype(float), own_pot=budgets.notna() & (budgets != stated.get("")))


def _amounts(lines: Sequence[Sequence[Cell]]) -> dict[str, float]:
    """The amount of each name, below a word for budget. That of the whole vote is under ""."""
    found = {}
    header, place = "", 0
    for line in lines:
        cells = [cell for cell in line if cell != ""]
        if len(cells) == 1:
            cells = list(labels_of(cells)[0].split(":"))
        texts = labels_of(cells)
        if len(cells) == 2 and names_budget(texts[0]) and (amount := _amount(cells[1], texts[0])):
            found[""] = amount
        elif header and 0 < place < len(cells) and (amount := _amount(cells[place], header)):
            found[fold(texts[0])] = amount
        elif texts:
            named = [at for at, text in enumerate(texts) if "budget" in hinted_fields(text) and len(text.split()) < 5]
            # A lone word for budget is the caption of a list of names and amounts.
            header, place = (texts[named[0]], named[0] or 1) if len(named) == 1 else ("", 0)
    return found


def _amount(cell: Cell, header: str) -> float:
    """0 for what is no amount."""
    if YEAR.fullmatch(as_text(cell).strip()):
        return 0
    try:
        value = parse_numbers([cell], header=header, counts=True).values[0]
    except Ambiguous:
        return 0
    return 0 if math.isnan(value) else value


def names_budget(text: str) -> bool:
    return (recognise(text) or ("",))[0] == "budget"


def with_budget_row(rows: pd.DataFrame, reading: Reading) -> pd.DataFrame:
    """A row near the end that is called "Available budget" gives that, and is no project."""
    tail = rows.tail(3)
    found = tail[tail["title"].map(names_budget).astype(bool) & (tail["project_id"] == "") & tail["votes"].isna()]
    if len(found) != 1:
        return rows
    if rows["budget"].isna().all() and rows["cycle"].nunique() == rows["contest"].nunique() == 1:
        rows = rows.assign(budget=found["cost"].iloc[0])
    return reading.without(rows, rows.index.to_series().isin(found.index), _("states the budget"))


def with_pots(rows: pd.DataFrame, choices: Choices, reading: Reading) -> pd.DataFrame:
    """Districts that have a budget each become a contest each. One amount beside several districts is a question."""
    if rows["budget"].isna().all() or rows["district"].nunique() < 2:
        return rows
    contests = rows.groupby(["cycle", "contest"])
    amounts = contests["budget"].transform("nunique")
    several = contests["district"].transform("nunique") > 1
    steady = rows.groupby(["cycle", "contest", "district"])["budget"].transform("nunique") <= 1
    steady = steady.groupby([rows["cycle"], rows["contest"]]).transform("all")
    apart = several & steady & ((amounts > 1) | contests["own_pot"].transform("any"))
    unclear = several & ~apart & (amounts == 1) & (rows["contest_name"] == "")
    if unclear.any():
        message = _("{file} gives one budget and several districts. Is that one pot for all, or one for each district?")
        options = {"one": _("One pot for all"), "each": _("That much for each district")}
        if choices.ask(Question(message.format(file=reading.file), "pots", options)) == "each":
            apart |= unclear
            rows = rows.assign(budget=rows["budget"].mask(unclear, contests["budget"].transform("max")))
    if not apart.any():
        return rows
    reading.notes.append(_("{file}: each district has its own budget, so each is a contest.", file=reading.file))
    names = (rows["contest_name"] + " " + rows["district"]).str.strip()
    apart &= names != ""
    return rows.assign(contest_name=rows["contest_name"].mask(apart, names), contest=rows["contest"].mask(apart, names))

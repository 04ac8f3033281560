"""Columns that fed no field. One that could change a result is a question, whatever the language of its header."""

import math
import re
from collections.abc import Mapping, Sequence
from itertools import islice, permutations

import numpy as np
import pandas as pd

from ...i18n import _
from ...text.personal import are_names, are_people
from ...text.words import words
from ..reading import Question
from .headers import FIELDS, ONLINE, hinted_fields, is_harmless, recognise, says_total, split_language
from .layout import YEAR, Table
from .numbers import Ambiguous, Numbers, parse_numbers, unknown_unit
from .sheets import Cell, as_text
from .statuses import flags, meaning
from .values import Values

_SAMPLE = 200
_MOST_PARTS = 30  # So many columns are tried as parts of a sum.
_OWN_HEADERS = {"funded_probability", "last_cycle"}  # Of the forecasts and primers that Ballotcast writes.
_NOT_PROSE = re.compile(r"https?:|[\W\d]*$|\d{4}-\d\d")


def is_own(table: Table) -> bool:
    return not _OWN_HEADERS.isdisjoint(table.columns)


def check_title(values: Values) -> None:
    """Ask for the titles' column if the one that is called so repeats itself, or may hold people's names."""
    table, header = values.table, values.columns["title"]
    if "title" in values.choices.mapped or is_own(table) or split_language(header)[1]:
        return
    titles = _sample(table.columns[header])
    unmapped = {other: _sample(cells) for other, cells in table.columns.items() if other not in values.columns.values()}
    rivals = [
        other
        for other, texts in unmapped.items()
        if 2 * sum(not _NOT_PROSE.match(text) for text in texts) > len(titles)
        and (recognise(other) or ("title",))[0] == "title"
        and len(set(texts)) >= len(set(titles))
    ]
    repeats = 3 * len(set(titles)) <= 2 * len(titles)
    # A bare "Name" may be the proposer's.
    bare = words(header) in (["name"], ["nom"], ["nombre"], ["nome"])
    if are_people(titles) or (bare and rivals and (are_names(titles) or any(map(recognise, rivals)))):
        message = _("{file}: the column “{header}” may hold people's names. Which column holds the titles?")
    elif repeats and any(len(set(unmapped[other])) > len(set(titles)) for other in rivals):
        message = _("{file}: the column “{header}” repeats itself. Which column holds the titles?")
    else:
        return
    options = dict.fromkeys([*rivals, header, *table.columns])
    raise Question(message.format(file=table.file, header=header), "title", {other: other for other in options})


def with_unused_columns(rows: pd.DataFrame, values: Values) -> pd.DataFrame:
    """Ask about them, and add to the votes or take from them as the answers say."""
    table = values.table
    unused = {header: _sample(cells) for header, cells in table.columns.items() if header not in values.used}
    if is_own(table):
        return rows
    numeric = [header for header, texts in unused.items() if _is_numeric(texts, header)]
    doubted = {header: _guesses(header, unused[header], values) for header in numeric}
    explained = _parts_of_a_sum(rows, numeric[:_MOST_PARTS], table) if any(doubted.values()) else set()
    for header, texts in unused.items():
        if header in doubted:
            guesses = doubted[header] if header not in explained else []
            answers = guesses or (["add", "subtract"] if "votes" in values.columns else [])
        else:
            answers = guesses = _text_guesses(header, texts, values)
        if not answers:
            continue
        message = _("{file}: the column “{header}” could change the result. What does it hold?")
        options = {answer: _label(answer) for answer in [*answers, "ignore"]}
        question = Question(message.format(file=table.file, header=header), f"column {header}", options)
        answer = values.choices.ask(question, "" if guesses else "ignore")
        if answer in FIELDS:
            question.answer = ""  # Said of all columns at once, which cannot all hold one field.
        elif answer in ("add", "subtract"):
            extra = np.nan_to_num(values.numbers(header, counts=True).values)
            rows = rows.assign(votes=(rows["votes"] + (extra if answer == "add" else -extra)).clip(lower=0))
            values.sources["votes"] += f" {'+' if answer == 'add' else '−'} {header}"
    return rows


def _label(answer: str) -> str:
    labels = {"add": _("Votes to add"), "subtract": _("Votes to subtract"), "ignore": _("Nothing that matters")}
    return labels.get(answer) or _(FIELDS[answer])


def _sample(cells: Sequence[Cell]) -> list[str]:
    return [as_text(cell).strip() for cell in islice((cell for cell in cells if cell != ""), _SAMPLE)]


def _amounts(cells: Sequence[Cell], header: str) -> Numbers:
    """Good enough to judge a column by, and never a question."""
    try:
        return parse_numbers(cells, header=header, counts=True)
    except Ambiguous:
        return parse_numbers(cells, header=header, decimal=",")


def _is_numeric(texts: list[str], header: str) -> bool:
    readable = [value for value in _amounts(texts, header).values if not math.isnan(value)]
    return (2 * len(readable) > len(texts) and any(readable)) or bool(unknown_unit(texts))


def _guesses(header: str, texts: list[str], values: Values) -> list[str]:
    """What an unused column of numbers may hold, the likeliest first. Nothing, if it cannot matter."""
    columns, known = values.columns, recognise(header)
    counted = ["add", "subtract", "votes"] if "votes" in columns else ["votes"]
    if known and known[0] == "paper_votes":
        online = any(
            recognise(other) == ("votes", ONLINE) for other in values.table.columns if other not in values.used
        )
        return [] if online or says_total(columns.get("votes", "")) else counted
    if known or is_harmless(header, strictly=True):
        return []
    amounts = _amounts(texts, header)
    # In a language that is not known, "Papírové hlasy" still shares a word with "Hlasy".
    own = set(words(header)) - set(words(columns.get("title", "")))
    hints = hinted_fields(header) | {name for name in ("cost", "votes") if own & set(words(columns.get(name, "")))}
    if amounts.currency or hints & {"cost", "budget"}:
        guesses = ["cost", "budget"] + (counted if "votes" in hints else [])
    elif "votes" in hints:
        guesses = counted
    elif all(YEAR.fullmatch(text[:4]) and not text[4:].strip(".0") for text in texts):
        guesses = [] if "cycle" in columns else ["cycle"]
    elif (
        (is_harmless(header) and ("votes" in columns or " / " not in header))
        or _is_serial(amounts.values)
        or all(re.search(r"[.,]\d{4}|^0\d", text) for text in texts)
    ):
        guesses = []
    else:
        guesses = [
            *(["cost"] if "cost" not in columns else []),
            *counted,
            "cost",
            "budget",
            "project_id",
            "cycle",
            "contest",
            "district",
        ]
    return [guess for guess in dict.fromkeys(guesses) if guess not in values.choices.mapped]


def _is_serial(amounts: Sequence[float]) -> bool:
    """Row numbers, ranks, or a yes and a no."""
    found = sorted(amount for amount in amounts if not math.isnan(amount))
    return bool(found) and (found[-1] <= 1 or found == list(range(int(found[0] > 0), int(found[0] > 0) + len(found))))


def _text_guesses(header: str, texts: list[str], values: Values) -> list[str]:
    columns, distinct = values.columns, set(texts)
    years = {int(found[0]) for text in distinct if len(text) < 30 and (found := YEAR.search(text))}
    # Proposals are often handed in over a New Year, so dates of two years say little unless they are the vote's.
    of_vote = hinted_fields(header) & {"cycle", "votes"} or words(header) in (["date"], ["data"], ["datum"], ["fecha"])
    if "cycle" not in columns and len(years) > (1 if of_vote else 2) and all(map(YEAR.search, distinct)):
        return [] if "cycle" in values.choices.mapped else ["cycle"]
    if not texts or recognise(header) or "/" in header.replace(" / ", "") or len(distinct) > 30:
        return []
    kinds = [meaning(text) for text in distinct]
    decisive = {"withdrawn", "rejected"} | (set() if "votes" in columns else {"lost", "unchosen"})
    ticked = meaning(header) in ("withdrawn", "rejected", "admitted") and not np.isnan(flags(texts)).any()
    if ticked or (decisive.intersection(kinds) and 2 * kinds.count("") <= len(kinds)):
        guesses = ["status"]
    elif "cycle" not in columns and "cycle" in hinted_fields(header) and all(map(YEAR.search, distinct)):
        guesses = ["cycle"]
    elif "contest" not in columns and 1 < len(distinct) < len(texts):
        named_so = "budget" in hinted_fields(header) and len(words(header)) < 3
        has_pots = named_so or ("budget" in columns and "district" not in columns)
        guesses = ["contest", "district"] if has_pots else []
    else:
        guesses = []
    return [guess for guess in guesses if guess not in values.choices.mapped]


def _parts_of_a_sum(rows: pd.DataFrame, headers: Sequence[str], table: Table) -> set[str]:
    """The columns that the costs or the votes already account for: copies, parts side by side, for less against."""

    def amounts(header: str) -> np.ndarray:
        return np.nan_to_num(_amounts(table.columns[header][:_SAMPLE], header).values)

    parts: Mapping[str, np.ndarray] = {header: amounts(header) for header in headers}
    runs = [headers[start:end] for start in range(len(headers)) for end in range(start + 1, len(headers) + 1)]
    sums = [(run, sum(parts[header] for header in run)) for run in runs]
    sums += [((one, other), parts[one] - parts[other]) for one, other in permutations(headers, 2)]
    targets = [rows[name].head(_SAMPLE).fillna(0).to_numpy() for name in ("cost", "votes")]
    return {
        header
        for run, total in sums
        for target in targets
        if target.any() and np.allclose(total, target)
        for header in run
    }

"""A sheet as clerks lay it out: headers on two rows, tables stacked under headings, and rows beside the point."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise, zip_longest

from ...text.words import fold
from .headers import recognise
from .numbers import unit_power
from .sheets import HEAD_ROWS, Cell, Row, as_text

_NUMBER = re.compile(r"\W{0,2}[1-9]|0$")
_BRACKETED = re.compile(r"[(\[].*[)\]]")


@dataclass
class Stack:
    """The tables of a sheet as one, under the first one's header."""

    labels: list[str]
    body: list[Row] = field(default_factory=list)
    aside: list[Row] = field(default_factory=list)  # Title rows, and tables that are not of projects.
    headings: dict[int, str] = field(default_factory=dict)  # By row.
    repeats: list[int] = field(default_factory=list)  # The rows of the later headers.
    overflowing: list[int] = field(default_factory=list)


def labels_of(row: Sequence[Cell]) -> list[str]:
    return [" ".join(as_text(cell).split()).lstrip("\ufeff") for cell in row]


def named_fields(row: Sequence[Cell], named: set[str]) -> set[str]:
    """The fields that a row names. One alone may be chance: a category called "Theme"."""
    labels = {label for label in labels_of(row) if label}
    own = {label for label in labels if named and fold(label) in named}
    fields = own | {found[0] for label in labels - own if (found := recognise(label))}
    return fields if len(fields) > 1 else set()


def header_place(rows: Sequence[Row], named: set[str]) -> int:
    head = [row for _number, row in rows[:HEAD_ROWS]]
    fields = [named_fields(row, named) for row in head]
    best = max(fields, key=lambda own: ("title" in own and not named, len(own)))
    if best:
        # Of stacked tables, the first may have fewer columns than a later one.
        place = fields.index(best)
        earlier = (at for at in range(place - 1) if "title" in fields[at] and _has_number(head[at + 1]))
        return next((at for at in earlier if len(fields[at] & best) > 1), place)
    widths = [sum(cell != "" for cell in row) for row in head]
    return next(place for place, width in enumerate(widths) if 3 * width >= 2 * max(widths))


def stacked(rows: Sequence[Row], place: int, named: set[str]) -> Stack:
    rows = [*rows[: place + 1], *(row for row in rows[place + 1 :] if row[1][0] != "" or any(labels_of(row[1])))]
    starts = [place, *_later_headers(rows, place, named)]
    stack = Stack([], aside=list(rows[:place]))
    captions = {}
    for start, end in pairwise([*starts, len(rows)]):
        labels, depth = _header(rows, start, end)
        block = rows[start + depth : end]
        if start > place:
            if "title" in named_fields(stack.labels, set()) - named_fields(labels, set()) and not named:
                stack.aside += rows[start:end]
                continue
            stack.repeats += [number for number, _row in rows[start : start + depth]]
        caption = _lone(rows[start - 1][1]) if start and len(labels) > 1 else ""
        captions[rows[start - 1 if caption else start][0]] = caption
        width = len(labels)
        stack.overflowing += [number for number, row in block if len(row) > width and any(labels_of(row[width:]))]
        stack.labels = stack.labels or labels
        stack.body += block if labels == stack.labels else _aligned(block, labels, stack.labels)
    # A lone caption right below a row is more likely the foot of a printed page.
    numbers = {number for number, _row in rows} if len(captions) > 1 else set()
    distinct = {text for text in captions.values() if text or max(captions) - 1 not in numbers}
    stack.headings = captions if len(distinct) > 1 else _section_headings(stack)
    return stack


def _has_number(row: Sequence[Cell]) -> bool:
    return any(not isinstance(cell, str) or _NUMBER.match(cell) for cell in row)


def _lone(row: Sequence[Cell]) -> str:
    """The text of a row that has nothing else."""
    return max(labels_of(row)) if len(row) - row.count("") == 1 else ""


def _later_headers(rows: Sequence[Row], place: int, named: set[str]) -> list[int]:
    first = set(rows[place][1]) - {""}
    found = []
    for at in range(place + _header(rows, place, len(rows))[1], len(rows)):
        (before, previous), (number, row) = rows[at - 1], rows[at]
        shared = len(first.intersection(row))
        fresh = shared > 1 or at == place + 1 or number > before + 1 or len(previous) - previous.count("") == 1
        if not fresh or (_has_number(row) and shared < len(first)):
            continue
        filled = len(row) - row.count("")
        if 3 * max(shared if shared > 1 else 0, len(named_fields(row, named))) >= 2 * filled:
            found.append(at)
    return found


def _header(rows: Sequence[Row], at: int, end: int) -> tuple[list[str], int]:
    """The labels, and how many rows they take from `at` on. "Votes" over "Online" and "Paper" gives two labels."""
    labels = labels_of(rows[at][1])
    if at + 1 < end and _is_lower_header(labels, below := labels_of(rows[at + 1][1])):
        return _joined(labels, below), 2
    if at and rows[at - 1][0] + 1 == rows[at][0]:
        above = labels_of(rows[at - 1][1])
        joined = _joined(above, labels)
        if not above[0] or not _lone(above):
            better = (both if _says_more(both, own) else own for both, own in zip(joined, labels, strict=False))
            return list(better), 1
    return labels, 1


def _says_more(both: str, own: str) -> bool:
    return bool(recognise(both)) and not recognise(own)


def _is_lower_header(labels: list[str], below: list[str]) -> bool:
    pairs = list(zip_longest(labels, below, fillvalue=""))
    new = [(top, own) for top, own in pairs if own and own != top]
    top, own = next(((top, own) for top, own in pairs if top), ("", ""))
    if not new or own not in ("", top) or _has_number([own for _top, own in new if not unit_power(own)]):
        return False
    spans = len(new) > 1 and any(not top or labels.count(top) > 1 for top, _own in new)
    return spans or all(_BRACKETED.fullmatch(own) or unit_power(own, strict=True) for _top, own in new)


def _joined(upper: list[str], lower: list[str]) -> list[str]:
    labels, group = [], ""
    for top, own in zip_longest(upper, lower, fillvalue=""):
        group = top or (group if own else "")
        labels.append(own if own == group else f"{group} {own}".strip())
    return labels


def _aligned(block: Sequence[Row], labels: list[str], first: list[str]) -> list[Row]:
    """The rows with their cells in the order of the `first` header, which gains the columns that it lacks."""

    def meaning(label: str) -> object:
        return (found[0], unit_power(label)) if (found := recognise(label)) else label.casefold()

    places: list[int] = []
    for label in labels:
        free = [at for at in range(len(first)) if at not in places]
        same = [at for at in free if first[at] == label] or [at for at in free if meaning(first[at]) == meaning(label)]
        places.append(same[0] if same else len(first))
        if not same:
            first.append(label)
    by_place = ((number, dict(zip(places, row, strict=False))) for number, row in block)
    return [(number, [cells.get(at, "") for at in range(len(first))]) for number, cells in by_place]


def _section_headings(stack: Stack) -> dict[int, str]:
    """Lone cells that each stand over a run of full rows, from the first row on."""
    if len(stack.labels) < 2 or not stack.body or not _lone(stack.body[0][1]):
        return {}
    texts = [(number, _lone(row)) for number, row in stack.body]
    headings = {number: text for (number, text), (_next, following) in pairwise(texts) if text and not following}
    years = "".join(headings.values()).isdigit()
    # With two columns, a lone cell is more likely a project without a cost.
    return headings if years or (len(headings) > 1 and len(stack.labels) > 2) else {}

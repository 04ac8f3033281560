"""Reading an LLM's answer for a whole list: JSON, CSV or a table, with any chatter around it."""

import csv
import json
import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...errors import UserError
from ...i18n import _, number
from ...text.words import words
from ..scale import centred

MOST_CHARACTERS = 1_000_000
_MOST_JSON_STARTS = 200
_FEWEST_TO_ECHO = 4
_ID = re.compile(r"(?<![A-Za-z0-9])[A-Za-z]{2}\d{3,5}(?![A-Za-z0-9])")
_COUNT = re.compile(
    r"[~≈]? ?(?P<digits>-?\d{1,3}(?:[ ,.\u00a0\u202f]\d{3}){1,3}|-?\d{1,12}(?:[.,]\d+)?)"
    r"(?P<words>(?: ?[^\W\d]+\.?){0,2})[.,]?"
)
_THOUSANDS_MARK = re.compile(r"[ ,.\u00a0\u202f](?=\d{3}(?!\d))")
_THOUSAND_WORDS = {"k", "thousand", "mille", "tys", "tysiac", "tysiace", "tysiecy"}
_VOTES_WORDS = {"votes", "vote", "voix", "glosy", "glosow", "score", "points", "forecast", "prediction", "estimate"}
_UNIT_WORDS = _VOTES_WORDS | {"glos", "point", "pts", "pkt", "punktow", "stemmen", "stimmen", "votos"}
_RANK_WORDS = {"rank", "rang", "ranking", "place", "position", "miejsce", "pozycja", "classement"}

# An id, its votes and its rank, as far as the answer gives them.
Entry = tuple[str, float | None, float | None]


@dataclass
class ListAnswer:
    """Higher scores are better. They are votes where `counted`, else negated places."""

    scores: dict[str, float] = field(default_factory=dict)
    counted: bool = True
    repeated: list[str] = field(default_factory=list)  # With values that disagree, so left without a score.
    invented: list[str] = field(default_factory=list)


def read_answer(text: str, ids: Collection[str]) -> ListAnswer:
    if len(text) > MOST_CHARACTERS:
        raise UserError(_("The answer is longer than {count} characters.", count=number(MOST_CHARACTERS)))
    entries = max(list(_json_entries(text)), list(_line_entries(text)), key=_substance)
    counted, ranked = (sum(entry[at] is not None for entry in entries) for at in (1, 2))
    answer = ListAnswer(counted=counted > 0 and counted * 2 >= len({entry[0] for entry in entries}))
    keys = list(dict.fromkeys(entry[0] for entry in entries))
    if not (answer.counted or ranked) and len(keys) >= _FEWEST_TO_ECHO and keys == sorted(keys):
        return answer  # The ids as they were shown, with no number that could be read, are no ranking.
    values = defaultdict(set)
    for place, (key, votes, rank) in enumerate(entries):
        order = rank if ranked else place
        value = votes if answer.counted else None if order is None else -order
        if value is not None and (value >= 0 or not answer.counted):
            values[key].add(value)
    for key, given in values.items():
        if key not in ids:
            answer.invented.append(key)
        elif len(given) > 1:
            answer.repeated.append(key)
        else:
            answer.scores[key] = given.pop()
    return answer


def joined_scores(answers: Sequence[ListAnswer]) -> dict[str, float]:
    """One score for each id. Each answer may be off by a factor, which the ids that answers share reveal."""
    given = [
        (part, key, math.log1p(score) if answer.counted else score / len(answer.scores))
        for part, answer in enumerate(answers)
        for key, score in answer.scores.items()
    ]
    if not given:
        return {}
    parts, keys, scores = map(np.array, zip(*given, strict=True))
    ids, columns = np.unique(keys, return_inverse=True)
    # Least squares for each answer's offset, with each id's own mean taken out first.
    membership = np.eye(len(answers))[parts]
    apart = np.column_stack([centred(column, columns) for column in membership.T])
    levelled = scores - membership @ np.linalg.lstsq(apart, centred(scores, columns))[0]
    # Rounded, so that equal answers stay equal.
    return dict(
        zip(ids.tolist(), (np.bincount(columns, levelled) / np.bincount(columns)).round(9).tolist(), strict=True)
    )


def _substance(entries: list[Entry]) -> tuple[int, int]:
    return sum(votes is not None or rank is not None for _key, votes, rank in entries), len(entries)


def _json_entries(text: str) -> Iterator[Entry]:
    # Objects become tuples of pairs, since a dict would hide a repeated id.
    decoder, at = json.JSONDecoder(object_pairs_hook=tuple), 0
    for _attempt in range(_MOST_JSON_STARTS):
        if not (start := re.compile(r"[\[{]").search(text, at)):
            return
        try:
            value, at = decoder.raw_decode(text, start.start())
            yield from _walk(value)
        except (ValueError, RecursionError):
            at = start.end()


def _walk(value: Any) -> Iterator[Entry]:
    if isinstance(value, tuple):
        if key := next(filter(None, (_as_id(item) for _name, item in value)), None):
            yield from _entries(key, value)
            return
        for name, item in value:
            if key := _as_id(name):
                yield from _entries(key, item if isinstance(item, tuple) else (("votes", item),))
            elif not isinstance(item, str):
                yield from _walk(item)
    elif isinstance(value, list) and len(value) in (2, 3) and _as_id(value[0]) and not _as_id(value[-1]):
        yield from _entries(_as_id(value[0]), (("votes", value[-1]),))
    elif isinstance(value, list):
        for item in value:
            yield from _walk(item)
    elif key := _as_id(value):
        yield key, None, None


def _line_entries(text: str) -> Iterator[Entry]:
    header: list[str] = []
    for line in text.splitlines():
        cells = _cells(line[:2000])
        keys = [_as_id(cell) for cell in cells]
        if len(cells) > 1 and not _ID.search(line) and "id" in words(line) and all(len(cell) < 40 for cell in cells):
            header = cells
        elif len(cells) > 1 and all(keys):
            yield from ((key, None, None) for key in keys)
        elif header and len(cells) == len(header) and any(keys):
            yield from _entries(next(filter(None, keys)), tuple(zip(header, cells, strict=True)))
        elif row := re.fullmatch(rf"[\W\d]{{0,10}}?({_ID.pattern})[*`\"']*(.{{0,500}})", line.strip()):
            rest = row[2].strip(" \t|,;:=-–—→*`\"'") if not row[2].startswith(" -") else row[2].strip(" \t|")
            # The number stands alone, or last after a title. Anything else that opens with an id is chatter.
            votes = next((n for n in map(_count, [rest, *_cells(rest)[-1:]]) if n is not None), None)
            if votes is not None or not rest or re.match(r"\W*\d", line):
                yield row[1].upper(), votes, None


def _cells(line: str) -> list[str]:
    separator = next((mark for mark in ("|", "\t", ";", ": ", " – ", " — ", "- ") if mark in line), ",")
    parts = next(csv.reader([line], skipinitialspace=True), []) if separator == "," else line.split(separator)
    return [part.strip(" *`\"'") for part in parts]


def _entries(key: str, pairs: tuple[tuple[str, Any], ...]) -> Iterator[Entry]:
    """The project's entry, or none if its votes or rank cannot be read: its place in the answer then means nothing."""
    ranks = [_count(item) for name, item in pairs if set(words(name)) & _RANK_WORDS]
    counts = [
        _count(item) for name, item in pairs if set(words(name)) & _VOTES_WORDS and not set(words(name)) & _RANK_WORDS
    ]
    votes, rank = (next((one for one in given if one is not None), None) for given in (counts, ranks))
    if votes is not None or rank is not None or not (counts or ranks):
        yield key, votes, rank


def _as_id(value: Any) -> str:
    return value.strip().upper() if isinstance(value, str) and _ID.fullmatch(value.strip()) else ""


def _count(value: Any) -> float | None:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return float(value) if abs(value) < 1e12 else None
    if not (found := isinstance(value, str) and _COUNT.fullmatch(value.strip())):
        return None
    suffix = set(words(found["words"]))
    if suffix - _THOUSAND_WORDS - _UNIT_WORDS:
        return None
    if suffix & _THOUSAND_WORDS:
        decimal = found["digits"].replace(",", ".")
        return round(1000 * float(decimal), 3) if re.fullmatch(r"\d+(\.\d+)?", decimal) else None
    # Votes are whole, so three digits after a mark are thousands.
    return float(_THOUSANDS_MARK.sub("", found["digits"]).replace(",", "."))

"""The ballot paper that each voter is shown, and reading what they wrote on it."""

import re
from collections.abc import Mapping

import numpy as np

from .setup import POINTS, Setup

_ID = re.compile(r"#(\d{1,9})")
_AMOUNT = r"(\d{1,4}(?:\.\d+)?)"
# "#5: 3", "#5 - Bike paths - 3 points" and "#5 (3 points)", but not a cost or the number of a list's next line.
_NAMED_POINTS = re.compile(rf"(?<![\d.]){_AMOUNT}\s*(?:points?|pts?)\b", re.IGNORECASE)
_BARE_POINTS = re.compile(rf"^(?:\s*[-–=(,]|[^\n:]*:)\s*{_AMOUNT}(?!\d)(?!\.?\d)(?![ \t]*[A-Za-z])")
_LEADING_POINTS = re.compile(
    rf"{_AMOUNT}\s*(?:points?|pts?)\s*(?:to|for|on)\s*(?:project\s*)?#(\d{{1,9}})", re.IGNORECASE
)


def layout(setup: Setup, projects: int) -> tuple[np.ndarray, np.ndarray]:
    """For each voter and line of their list: which project stands there, and under which id.

    A shuffled list is numbered afresh, or a model's liking for certain ids would survive the shuffle.
    """
    shape = (setup.count, projects)
    forwards = np.broadcast_to(np.arange(projects), shape)
    backwards = forwards[:, ::-1]
    if setup.order == "shuffled":
        return np.random.default_rng([setup.seed, 3, setup.shuffle]).random(shape).argsort(axis=1), forwards + 1
    standing = backwards if setup.order == "reversed-order" else forwards
    return standing, (forwards if setup.order == "original" else backwards) + 1


def read_text(text: str, method: str) -> dict[int, float]:
    """The ids that a free answer names, in order, with their points. As in the paper, an id is any #number."""
    if method != "cumulative":
        return dict.fromkeys(map(int, _ID.findall(text)), 1.0)
    given: dict[int, float] = {}
    pieces = _ID.split(text)
    leading = _LEADING_POINTS.search(text)
    if leading and leading.end() <= len(pieces[0]) + 1 + len(pieces[1]):
        for points, shown in _LEADING_POINTS.findall(text):
            given.setdefault(int(shown), float(points))
    else:
        for shown, following in zip(pieces[1::2], pieces[2::2], strict=True):
            if found := _BARE_POINTS.match(following) or _NAMED_POINTS.search(following):
                given.setdefault(int(shown), float(found[1]))
    return {shown: points for shown, points in given.items() if points}


def judge(
    named: Mapping[int, float], projects: Mapping[int, int], setup: Setup
) -> tuple[tuple[int, ...], tuple[float, ...], tuple[str, ...]]:
    """A vote's choices, points and faults. `projects` says which project each id stood for."""
    known = {projects[shown]: points for shown, points in named.items() if shown in projects and points > 0}
    counts, cumulative = setup.method in ("k-approval", "ranked"), setup.method == "cumulative"
    spent = round(sum(named.values()), 6)
    faults = {
        "empty": not named,
        "unknown": any(shown not in projects for shown in named),
        "too-many": counts and len(named) > setup.k,
        "too-few": counts and 0 < len(named) < setup.k,
        "over": cumulative and spent > POINTS,
        "under": cumulative and bool(named) and spent < POINTS,
    }
    choices = tuple(sorted(known, key=lambda at: -known[at]) if cumulative else known)
    points = tuple(known[at] for at in choices) if cumulative else ()
    return choices, points, tuple(name for name, found in faults.items() if found)

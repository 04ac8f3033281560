"""Which contests of an earlier cycle are the same as this one's, whatever they were called then."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher

from ..campaign import Campaign
from ..sources.merging import name_in_file
from ..text.names import recurring_name
from ..text.words import fold, words

_YEAR = re.compile(r"(19|20)\d\d")
_SAME_SPELLING = 0.85
_MOST_PAIRS = 20_000  # Beyond it, only equal names and districts are matched.


@dataclass(frozen=True)
class Name:
    """The ways in which a contest can be recognised."""

    recurring: str  # Empty for the city-wide contest, and for a table that names none.
    of_file: str  # For those, what the id says.
    own_words: frozenset[str]  # Without those that all of the cycle's names have, such as "district".
    district: str  # Of nearly all its projects, if they share one.


def names_of(campaign: Campaign) -> dict[str, Name]:
    """By contest id."""
    spelled = {
        key: {word for word in words(contest.name or name_in_file(contest)) if not _YEAR.fullmatch(word)}
        for key, contest in campaign.contests.items()
    }
    named = [spelled[key] for key, contest in campaign.contests.items() if contest.name]
    shared = set.intersection(*named) if len(named) > 1 else set()
    districts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for key, district in zip(
        campaign.projects["contest"].tolist(), campaign.projects["district"].tolist(), strict=True
    ):
        districts[key][district] += 1
    return {
        key: Name(
            recurring_name(contest),
            "" if contest.name else "".join(words(name_in_file(contest))),
            frozenset(spelled[key] - shared or spelled[key]),
            next((fold(name) for name, count in districts[key].items() if count >= 0.9 * districts[key].total()), ""),
        )
        for key, contest in campaign.contests.items()
    }


def same_contests(new: dict[str, Name], old: dict[str, Name]) -> dict[str, list[str]]:
    """For each new contest that the old cycle had, its ids there: several for namesakes or joined contests."""
    if len(new) == len(old) == 1:
        return {key: list(old) for key in new}
    found: dict[str, list[str]] = {}
    for step in (_by(_stated_name), _by(_recurring), _by_words, _by_spelling, _by(_district)):
        # A name that is still in use was not renamed.
        taken = {key for keys in found.values() for key in keys}
        left = {key: name for key, name in new.items() if key not in found}
        found |= step(left, {key: name for key, name in old.items() if key not in taken})
    return found


Step = Callable[[dict[str, Name], dict[str, Name]], dict[str, list[str]]]


def _stated_name(name: Name) -> str | None:
    return name.recurring or name.of_file or None


def _recurring(name: Name) -> str:
    return name.recurring


def _district(name: Name) -> str | None:
    return name.district or None


def _by(mark: Callable[[Name], str | None]) -> Step:
    def step(new: dict[str, Name], old: dict[str, Name]) -> dict[str, list[str]]:
        marked = defaultdict(list)
        for key, name in old.items():
            marked[mark(name)].append(key)
        return {key: marked[mark(name)] for key, name in new.items() if mark(name) is not None and mark(name) in marked}

    return step


def _by_words(new: dict[str, Name], old: dict[str, Name]) -> dict[str, list[str]]:
    """One name has all the words of the other, as "South district" has those of "South"."""

    def score(ours: frozenset[str], theirs: frozenset[str]) -> float:
        return len(ours & theirs) / len(ours | theirs) if ours <= theirs or theirs <= ours else 0

    return _best(new, old, score)


def _by_spelling(new: dict[str, Name], old: dict[str, Name]) -> dict[str, list[str]]:
    def score(ours: frozenset[str], theirs: frozenset[str]) -> float:
        matcher = SequenceMatcher(None, " ".join(sorted(ours))[:100], " ".join(sorted(theirs))[:100])
        ratio = matcher.ratio() if matcher.quick_ratio() >= _SAME_SPELLING else 0
        return ratio if ratio >= _SAME_SPELLING else 0

    return _best(new, old, score)


def _best(
    new: dict[str, Name], old: dict[str, Name], score: Callable[[frozenset[str], frozenset[str]], float]
) -> dict[str, list[str]]:
    found = {}
    for key, name in new.items() if len(new) * len(old) <= _MOST_PAIRS else ():
        scores = {
            other: score(name.own_words, earlier.own_words)
            for other, earlier in old.items()
            if name.own_words and earlier.own_words and not _numbered_apart(name.own_words, earlier.own_words)
        }
        if best := max(scores.values(), default=0):
            found[key] = [other for other, value in scores.items() if value == best]
    return found


def _numbered_apart(ours: Iterable[str], theirs: Iterable[str]) -> bool:
    """However alike they look, "Ward 1" is not "Ward 2"."""
    own, other = ({word for word in name if word.isdigit()} for name in (ours, theirs))
    return bool(own and other and own != other)

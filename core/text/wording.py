"""Projects as weighted word stems and names. What is common or boilerplate is learned from the list itself."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from .words import words

_WORD = re.compile(r"[^\W_]+")
_SENTENCE_END = re.compile(r"[.!?:;\n]+")
# An abbreviation's full stop ("ul. Polna") does not start a sentence.
_CLAUSE_START = re.compile(r"(?<=\w{4})[.!?]|[!?:\n]|\s[-–—]\s")
_NUMERAL = re.compile(r"\d+|[IVX]+")
_YEAR = re.compile(r"20\d\d")
_STEM_LETTERS = 5
_BOILERPLATE_PROJECTS = 3


@dataclass(frozen=True)
class Wording:
    """One project's words. A name is a capitalised word inside a sentence, or a number that tells things apart."""

    title: dict[str, float]  # A word that no other title has weighs 1.
    names: frozenset[str]
    description: dict[str, float]  # Of unit length, or empty.
    description_names: frozenset[str]

    @cached_property
    def roots(self) -> set[str]:
        return set(map(root, self.title))

    @cached_property
    def idea(self) -> dict[str, float]:
        """The title without its names: what is to be done, apart from where."""
        return {stem: weight for stem, weight in self.title.items() if stem not in self.names} or self.title


class Vocabulary:
    """How common each stem and sentence is in a list of projects."""

    def __init__(self, titles: Sequence[str], descriptions: Sequence[str]) -> None:
        self._size = len(titles)
        self._in_titles = Counter(stem for title in titles for stem in _stems(title))
        # Counted by title, so that copies of one project do not turn its text into boilerplate.
        uses = {(line, title) for title, text in zip(titles, descriptions, strict=True) for line in _sentences(text)}
        repeats = Counter(line for line, _title in uses)
        self._boilerplate = {line for line, count in repeats.items() if count >= _BOILERPLATE_PROJECTS}
        self._in_descriptions = Counter(stem for text in descriptions for stem in _stems(text))

    def wording(self, title: str, description: str, district: str) -> Wording:
        names, stems = _names(title), _stems(title)
        # Naming one's own district adds no weight.
        local = {root(stem) for stem in _stems(district) if not stem.isdecimal()}
        implied = {name for name in names if root(name) in local and names != stems}
        own_text = "\n".join(line for line in _sentences(description) if line not in self._boilerplate)
        weights = {stem: self._rarity(self._in_descriptions[stem]) ** 2 for stem in _stems(own_text)}
        length = math.hypot(*weights.values())
        return Wording(
            {stem: 0 if stem in implied else self._title_weight(stem) for stem in stems},
            frozenset(names),
            {stem: weight / length for stem, weight in weights.items()},
            frozenset(_names(own_text)),
        )

    def _title_weight(self, stem: str) -> float:
        # Short words are mostly grammar, which a short list cannot show by counting.
        return self._rarity(self._in_titles[stem]) / self._rarity(1) * (0.5 if len(stem) <= 3 and stem.isalpha() else 1)

    def _rarity(self, count: int) -> float:
        return math.log((self._size + 20) / (count + 1))


def root(stem: str) -> str:
    """What the inflected forms of a name have in common."""
    return stem if stem.isdecimal() else stem[: _STEM_LETTERS - 1]


def _sentences(text: str) -> Iterable[str]:
    return filter(None, map(str.strip, _SENTENCE_END.split(text)))


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    """Empty for a word that says nothing."""
    if _NUMERAL.fullmatch(word):
        return "" if _YEAR.fullmatch(word) else word
    return "".join(words(word))[:_STEM_LETTERS] if len(word) > 2 else ""


def _stems(text: str) -> set[str]:
    return set(map(_stem, _WORD.findall(text))) - {""}


def _names(text: str) -> set[str]:
    found = set()
    for clause in _CLAUSE_START.split(text):
        shouted, parts = clause.isupper(), _WORD.findall(clause)
        # Every first word has a capital, so it counts only as the start of a longer name ("Oak Street").
        opens_with_name = len(parts) > 1 and parts[1].istitle()
        for word in parts if opens_with_name else parts[1:]:
            if word.isdecimal() or (word[0].isupper() and not shouted):
                found.add(_stem(word))
    return found - {""}

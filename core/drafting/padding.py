"""Popular words piled onto a text. They would lift the forecast and win no votes, so they are not counted."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise

from ..text.words import fold, words

_SHORTEST = 4  # Letters. Shorter words are mostly grammar, which real sentences have and piles of words do not.
_STEM = 6
_PILE_WORDS = 6
_LONGEST_LIST = 12  # Words. Up to here, a list with its commas is taken to name things to install.
_KEPT_OF_PILE = 2
_SEEN_PAIRS_IN_PROSE = 0.25
_WORD_AND_SPACE = re.compile(r"\S+\s*")
_ENDS_AN_ITEM = re.compile(r"[,;.:\n]")


class Padding:
    """Knows which words recur in a city's titles, and which follow one another there."""

    def __init__(self, titles: Sequence[str]) -> None:
        stems = [[word[:_STEM] for word in words(title)] for title in titles]
        counts = Counter(stem for title in stems for stem in set(title) if len(stem) >= _SHORTEST)
        self._popular = {stem for stem, count in counts.items() if count > 1}
        self._pairs = {pair for title in stems for pair in pairwise(title)}

    def removed_from(self, text: str) -> str:
        """The text without runs of repeated words and bare piles of popular ones."""
        given = _WORD_AND_SPACE.findall(text)
        kept: list[str] = []
        for popular, group in groupby(given, lambda word: _stem(word) in self._popular):
            run = list(group)
            kept += self._counted(run) if popular else run
        return text if len(kept) == len(given) else "".join(kept).strip()

    def _counted(self, run: list[str]) -> list[str]:
        stems = [_stem(word) for word in run]
        items = 1 + sum(bool(_ENDS_AN_ITEM.search(word)) for word in run[:-1])
        is_list = len(run) <= _LONGEST_LIST and 2 * items >= len(run)
        is_prose = sum(pair in self._pairs for pair in pairwise(stems)) >= _SEEN_PAIRS_IN_PROSE * len(run)
        if len(run) >= _PILE_WORDS and not (is_list or is_prose):
            return run[:_KEPT_OF_PILE]
        # A word may come twice in a list ("park benches, park bins"), but not twice in a row.
        return [
            word for at, word in enumerate(run) if stems[:at].count(stems[at]) < 2 and stems[at - 1 : at] != [stems[at]]
        ]


def _stem(word: str) -> str:
    return fold(re.sub(r"^\w['’]", "", word))[:_STEM]

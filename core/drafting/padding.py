"""Popular words piled onto a text. They would lift the forecast and win no votes, so they are not counted."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise

from ..text.words import fold, words

_SHORTEST = 4  # Letters. Shorter words are mostly grammar, which real sentences have and lists do not.
_STEM = 6
_LIST_LENGTH = 6
_KEPT_OF_LIST = 2
_SEEN_PAIRS_IN_PROSE = 0.25
_ADDED_POPULAR_SHARE = 0.7


class Padding:
    """Knows which words recur in a city's titles, and which follow one another there."""

    def __init__(self, titles: Sequence[str]) -> None:
        stems = [[word[:_STEM] for word in words(title)] for title in titles]
        counts = Counter(stem for title in stems for stem in set(title) if len(stem) >= _SHORTEST)
        self._popular = {stem for stem, count in counts.items() if count > 1}
        self._pairs = {pair for title in stems for pair in pairwise(title)}

    def removed_from(self, text: str) -> str:
        """The text without runs of repeated words and bare lists of popular ones."""
        kept: list[str] = []
        for listed, group in groupby(text.split(), lambda word: _stem(word) in self._popular):
            run = list(group)
            stems = [_stem(word) for word in run]
            seen = sum(pair in self._pairs for pair in pairwise(stems))
            if listed and len(run) >= _LIST_LENGTH and seen < _SEEN_PAIRS_IN_PROSE * len(run):
                run = run[:_KEPT_OF_LIST]
            elif listed:
                run = [word for at, word in enumerate(run) if stems[at] not in stems[:at]]
            kept += run
        return text if len(kept) == len(text.split()) else " ".join(kept)

    def only_adds_to(self, text: str, earlier: str) -> bool:
        """Whether the text is the earlier one with little but popular words added."""
        now, before = (Counter(word[:_STEM] for word in words(one)) for one in (text, earlier))
        added = [stem for stem in (now - before).elements() if len(stem) >= _SHORTEST]
        popular = sum(stem in self._popular for stem in added)
        return not before - now and len(added) > 1 and popular >= _ADDED_POPULAR_SHARE * len(added)


def _stem(word: str) -> str:
    return fold(re.sub(r"^\w['’]", "", word))[:_STEM]

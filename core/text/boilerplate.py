"""A proposer's own words, without what the city's platform adds to every description."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import median

_WORD = re.compile(r"\w+")
_PHRASE_WORDS = 3
_FEWEST_TEXTS = 8
_OPENING_WORDS = 6


def own_words(descriptions: Sequence[str]) -> list[str]:
    """Cut the standing opening of a campaign's descriptions, and all that follows a standing heading.

    A phrase is standing when most descriptions have it, so no city's wording is listed here. What follows
    such a heading is the city's opinion, which a resident's draft never has.
    """
    tokens = [list(_WORD.finditer(text.lower())) for text in descriptions]
    places = [_first_places([token[0] for token in text]) for text in tokens]
    written = sum(map(bool, tokens))
    counts = Counter(phrase for text in places for phrase in text)
    standing = [phrase for phrase, count in counts.items() if count > written / 2 and written >= _FEWEST_TEXTS]
    openings = {p for p in standing if median(text[p] for text in places if p in text) < _OPENING_WORDS}
    kept = []
    for description, found, place in zip(descriptions, tokens, places, strict=True):
        opening = [place[p] + _PHRASE_WORDS - 1 for p in openings if place.get(p, _OPENING_WORDS) < _OPENING_WORDS]
        heading = [place[p] for p in standing if p in place and p not in openings]
        start = found[max(opening)].end() if opening else 0
        kept.append(description[start : found[min(heading)].start() if heading else None].strip())
    return kept


def _first_places(words: list[str]) -> dict[tuple[str, ...], int]:
    return {tuple(words[at : at + _PHRASE_WORDS]): at for at in reversed(range(len(words) - _PHRASE_WORDS + 1))}

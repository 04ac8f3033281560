"""Text reduced to what comparisons need."""

import re
import unicodedata

_WORD = re.compile(r"[^\W_]+")
_ACCENT = re.compile("[\u0300-\u036f]")


def words(text: str) -> list[str]:
    """Lower-case words without accents."""
    # Unicode does not decompose the Polish ł.
    return _WORD.findall(_ACCENT.sub("", unicodedata.normalize("NFKD", text.casefold().replace("ł", "l"))))


def fold(text: str) -> str:
    """One spelling for names that differ in case, accents or punctuation."""
    return " ".join(words(text))

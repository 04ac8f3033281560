"""Cells of text as plain text. Whole columns at a time, because Arrow matches them in linear time.

Not through `Series.str`, which hands many of these patterns to Python's backtracking engine.
"""

import html
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..text.personal import HINT, scrub

_BLOCKS = "p|div|br|hr|li|ul|ol|h[1-6]|tr|td|th|table|thead|tbody|blockquote|section|figure|figcaption|pre|details"
_INLINE = "a|b|i|u|s|em|strong|span|font|sub|sup|small|mark|code|del|ins|img|iframe|video|summary|o:p"
# Only the tags that editors write, so that "cost <budget" stays. A parser per cell is ten times slower.
_MARKUP = (
    (r"(?is)<script\b.*?</script>|<style\b.*?</style>|<!--.*?-->", ""),
    (rf"(?i)</?(?:{_BLOCKS})(?:[\s/][^<>]*)?>", "\n"),
    (rf"(?i)</?(?:{_INLINE})(?:[\s/][^<>]*)?>", ""),
)
_TIDYING = (
    ("\x1b\\[[0-9;]*m|[\\x00-\\x08\\x0e-\\x1f\\x7f\u200b\ufeff]", ""),
    ("[\t\u00a0\u202f]", " "),
    (r" *\r\s*| +\n\s*|\n\s+", "\n"),
    # The apostrophe with which exports, ours included, keep a spreadsheet from running a cell.
    (r"^'(\s*[=+@-])", r"\1"),
    (r"(?i)^\s*no description\.?\s*$", ""),  # Stanford's word for an empty cell.
)
_QUOTED = r"'[^']*'|\"[^\"]*\""
_WRITTEN_LIST = re.compile(rf"[\[{{](?:(?:{_QUOTED}),? ?)*[\]}}]")  # As Python, JSON and PostgreSQL write one.


def plain_text(cells: Iterable[str], *, one_line: bool = True) -> pd.Series:
    """Without markup, control characters or personal details, and with one spelling of each accent."""
    texts = _replaced(pd.Series([unicodedata.normalize("NFC", cell) for cell in cells], dtype="str"), _MARKUP)
    # Without its semicolon, "&copy" is more likely part of a link.
    escaped = matching(texts, r"&#?[0-9A-Za-z]{1,8};")
    if escaped.any():
        texts[escaped] = [html.unescape(text) for text in _replaced(texts[escaped], [(r"&#\d{8,}", "")]).tolist()]
    texts = _replaced(texts, (*_TIDYING, (r"\n", " ")) if one_line else _TIDYING).str.strip()
    suspect = matching(texts, HINT)
    if suspect.any():
        texts[suspect] = [scrub(text) for text in texts[suspect].tolist()]
    return texts


def matching(texts: pd.Series, pattern: str) -> pd.Series:
    found = pc.match_substring_regex(pa.array(texts, pa.large_string()), pattern)
    return pd.Series(found.to_numpy(zero_copy_only=False), index=texts.index)


def listed_once(cells: pd.Series) -> pd.Series:
    """Names that differ only in case or a final full stop, all as most rows write them. "['A', 'B']" becomes "A,B"."""
    lists = {cell: _names(cell) for cell in cells.unique()}
    counts: Counter[str] = Counter()
    for cell, count in cells.value_counts().to_dict().items():
        counts.update(dict.fromkeys(lists[cell], count))
    usual: dict[str, str] = {}
    for name in sorted(counts, key=lambda name: (-counts[name], name.isupper(), name)):
        usual.setdefault(_loosely(name), name)
    spelled = {cell: ",".join(usual[_loosely(name)] for name in names) for cell, names in lists.items()}
    return cells.map(spelled).astype("str")


def _names(cell: str) -> list[str]:
    if _WRITTEN_LIST.fullmatch(cell):
        return [quoted[1:-1] for quoted in re.findall(_QUOTED, cell)]
    return re.split(r",(?! )", cell)


def _loosely(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".")


def _replaced(texts: pd.Series, replacements: Iterable[tuple[str, str]]) -> pd.Series:
    column = pa.array(texts)
    for pattern, replacement in replacements:
        if pc.any(pc.match_substring_regex(column, pattern)).as_py():
            column = pc.replace_substring_regex(column, pattern, replacement)
    return pd.Series(column, dtype="str")

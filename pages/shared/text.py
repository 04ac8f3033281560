"""Users' and models' text, kept as text."""

import html
import re
from collections.abc import Iterable

import streamlit as st

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Links, e-mail addresses and :icons: are recognised after escapes are undone, so an invisible joiner breaks them up.
_RECOGNISED_LATER = re.compile(r"(?<=[:@])(?=\S)|(?<=www)(?=\.)", re.IGNORECASE)


def escape(text: object) -> str:
    """For anything that Streamlit reads as Markdown: labels, captions, alerts, headings, `st.table`."""
    one_line = " ".join(str(text).split())
    return _PUNCTUATION.sub(r"\\\g<0>", _RECOGNISED_LATER.sub("\u2060", one_line))


def chart_text(text: object, most: int = 70) -> str:
    """For Plotly, which reads some HTML, links included."""
    one_line = " ".join(str(text).split())
    return html.escape(one_line if len(one_line) <= most else one_line[: most - 1] + "…", quote=False)


def captions(notes: Iterable[str]) -> None:
    for note in notes:
        if note:
            st.caption(escape(note))


def bullets(lines: Iterable[str]) -> None:
    st.markdown("\n".join(f"- {escape(line)}" for line in lines))

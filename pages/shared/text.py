"""Users' and models' text, kept as text."""

import html
import re
from collections.abc import Iterable

import streamlit as st

from core.i18n import _
from core.reports import render

# No-break spaces stay: they hold an amount together.
_BREAKING_SPACE = re.compile(r"[^\S\u00a0\u202f]+")
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Links, e-mail addresses and :icons: are recognised after escapes are undone, so an invisible joiner breaks them up.
_RECOGNISED_LATER = re.compile(r"(?<=[:@])(?=\S)|(?<=www)(?=\.)", re.IGNORECASE)


def escape(text: object) -> str:
    """For anything that Streamlit reads as Markdown: labels, captions, alerts, headings, `st.table`."""
    return _PUNCTUATION.sub(r"\\\g<0>", _RECOGNISED_LATER.sub("\u2060", _one_line(text)))


def chart_text(text: object, most: int = 70) -> str:
    """For Plotly, which reads some HTML, links included."""
    one_line = _one_line(text)
    return html.escape(one_line if len(one_line) <= most else one_line[: most - 1] + "…", quote=False)


def captions(notes: Iterable[str]) -> None:
    for note in notes:
        if note:
            st.caption(escape(note))


def bullets(lines: Iterable[str]) -> None:
    st.markdown("\n".join(f"- {escape(line)}" for line in lines))


def show_template(template: str, **values: object) -> None:
    """A piece of a page from data/templates, in which every value is escaped."""
    st.html(render(template, **values).decode())


def copyable(text: str, label: str = "") -> None:
    """A prompt with a copy button. `st.code` loses its own when the tables' export is off."""
    show_template("copyable", text=text, label=label or _("Copy the prompt"))


def _one_line(text: object) -> str:
    return _BREAKING_SPACE.sub(" ", str(text)).strip()

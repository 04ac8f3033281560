"""What surrounds every page: the language, and errors as messages."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from itertools import count
from typing import Any

import streamlit as st

from core.i18n import _, language, languages
from core.jobs import explain
from core.settings import DATA
from pages.shared import access
from pages.shared.text import escape

_ICON = (DATA / "icon.svg").read_text(encoding="utf-8").strip()
_runs = count()
_STYLE = """<style>
[data-testid="stMainBlockContainer"] { max-width: 76rem; padding-top: 3.75rem; }
[data-testid="stCaptionContainer"] { opacity: 1; color: color-mix(in srgb, currentColor 78%, transparent); }
/* No one accent colour is readable both under white labels and on a dark page, so text does not use it. */
[data-testid="stTab"][aria-selected="true"], [data-testid="stSliderThumbValue"],
[data-testid="stButtonGroup"] button[aria-checked="true"] { color: inherit; font-weight: 600; }
[data-testid="stExpander"] summary { color: inherit; opacity: 1; }
.st-key-forecast { scroll-margin-top: 4rem; }
</style>"""


def begin() -> None:
    """Each run has a thread of its own, which must be told the visitor's language."""
    if st.session_state.get("language") not in languages():
        preferred = (st.context.locale or "en").partition("-")[0].lower()
        st.session_state["language"] = preferred if preferred in languages() else "en"
    language.set(st.session_state["language"])


def configure() -> None:
    """Before the navigation, or the browser fetches each page's own icon from Google."""
    st.set_page_config(page_icon=_ICON, layout="wide")


def surround(title: str) -> None:
    st.set_page_config(page_title=f"{title} · Ballotcast")
    st.html(_STYLE)
    with st.sidebar:
        st.selectbox(_("Language"), list(languages()), format_func=languages().__getitem__, key="language")
        if language.get() != "en":
            st.caption(_("This interface is model-translated from English."))
        access.sign_out_button()
        # Screen readers choose their voice by this. The code is one of ours, never a visitor's text.
        st.html(f"<script>document.documentElement.lang = '{language.get()}'</script>", unsafe_allow_javascript=True)


def reload_if_first_link(path: str) -> None:
    """A fresh Streamlit server says "Page not found" to its first deep link, before the app has named its pages."""
    if next(_runs) == 0 and path and st.context.url:
        st.html("<script>location.reload()</script>", unsafe_allow_javascript=True)
        st.stop()


@contextmanager
def errors_as_messages() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        st.error(escape(explain(error)), icon=":material/error:")


def fragment(body: Callable[..., None], *, run_every: float | None = None) -> Callable[..., None]:
    """`st.fragment`, whose reruns skip streamlit_app.py and so need the language and error handling again."""

    @wraps(body)
    def framed(*args: Any, **kwargs: Any) -> None:
        begin()
        with errors_as_messages():
            body(*args, **kwargs)

    return st.fragment(framed, run_every=run_every)

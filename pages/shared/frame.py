"""What surrounds every page: the name and the look, the language, and errors as messages."""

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
_STYLE = (DATA / "style.css").read_text(encoding="utf-8")
_SCRIPT = (DATA / "frame.js").read_text(encoding="utf-8")
_LANGUAGE_COOKIE = "ballotcast_language"
_runs = count()


def begin() -> None:
    """Each run has a thread of its own, which must be told the visitor's language."""
    if st.session_state.get("language") not in languages():
        wishes = st.context.cookies.get(_LANGUAGE_COOKIE), _browser_language(), "en"
        st.session_state["language"] = next(code for code in wishes if code in languages())
    language.set(st.session_state["language"])


def configure() -> None:
    """Before the navigation, or the browser fetches each page's own icon from Google."""
    st.set_page_config(page_icon=_ICON, layout="wide", initial_sidebar_state="collapsed")


def surround(title: str) -> None:
    st.set_page_config(page_title=f"{title} · Ballotcast")
    st.logo(_ICON, size="large")
    st.html(f"<style>{_STYLE}</style>")
    with st.container(key="corner", width="content"):
        names = languages()
        st.selectbox(
            _("Language"),
            list(names),
            format_func=names.__getitem__,
            key="language",
            label_visibility="collapsed",
            width=112,
        )
    # Drawn first, since a page may stop early. The style sheet moves it to the end.
    with st.container(key="footer", horizontal=True, vertical_alignment="center"):
        about = _("Ballotcast forecasts participatory budgets from past votes.")
        if language.get() != "en":
            about += " " + _("This interface is model-translated from English.")
        st.caption(about)
        access.sign_out_button()
    with st.container(key="scripts"):
        st.html(f"<script>{_SCRIPT}</script>", unsafe_allow_javascript=True)
        _tell_the_browser(language.get())


def _browser_language() -> str:
    return (st.context.locale or "en").partition("-")[0].lower()


def _tell_the_browser(code: str) -> None:
    """Screen readers choose their voice by `lang`. A choice that differs from the browser's outlasts a reload."""
    seconds = 0 if code == _browser_language() else 365 * 24 * 3600
    cookie = f"{_LANGUAGE_COOKIE}={code}; path=/; max-age={seconds}; samesite=lax"
    script = f"document.documentElement.lang = '{code}'; document.cookie = '{cookie}'"
    st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)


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

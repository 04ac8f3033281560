"""What a click does. It runs before the page is drawn, so that the page shows its result at once."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from core.i18n import _
from core.jobs import explain
from pages.shared.access import is_organizer
from pages.shared.frame import begin
from pages.shared.text import escape

_REFUSAL = "intake_refusal"  # In the session: where on the page a click was refused, and why.
_PER_PAGE = 8


def act(place: str, work: Callable[..., object], *arguments: Any) -> Callable[[], None]:
    """A button's callback. If it fails, `show_refusal(place)` says why."""

    def clicked() -> None:
        begin()
        if not is_organizer():  # Callbacks run before the access check.
            return
        try:
            work(*arguments)
        except Exception as error:
            st.session_state[_REFUSAL] = place, explain(error)

    return clicked


def show_refusal(place: str | None = None) -> None:
    """Without a place, whatever has not been shown: its idea may have left the list."""
    if _REFUSAL in st.session_state and place in (None, st.session_state[_REFUSAL][0]):
        message = escape(st.session_state.pop(_REFUSAL)[1])
        if place:
            st.error(message, icon=":material/error:")
        else:
            st.toast(message, icon=":material/error:", duration="long")


def page_of(count: int, key: str) -> slice:
    """The part of a long list to show. `page_buttons` moves through it."""
    last = max(count - 1, 0) // _PER_PAGE
    page = st.session_state[key] = min(st.session_state.get(key, 0), last)
    return slice(page * _PER_PAGE, (page + 1) * _PER_PAGE)


def page_buttons(count: int, key: str) -> None:
    if count <= _PER_PAGE:
        return
    page, pages = st.session_state[key], (count - 1) // _PER_PAGE + 1
    turn = st.session_state.update
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(_("Previous"), key=f"{key}_previous", disabled=page == 0, on_click=turn, args=({key: page - 1},))
        st.button(_("Next"), key=f"{key}_next", disabled=page + 1 == pages, on_click=turn, args=({key: page + 1},))
        st.caption(_("Page {page} of {pages}", page=page + 1, pages=pages))

"""Arrangements that several pages use."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from core.i18n import language
from pages.shared.frame import errors_as_messages


def lazy_tabs(key: str, contents: Mapping[str, Callable[[], None]]) -> None:
    """Tabs of which only the open one runs. An error stays within its tab."""
    for tab, fill in zip(st.tabs(list(contents), key=key, on_change="rerun"), contents.values(), strict=True):
        if tab.open:
            with tab, errors_as_messages():
                fill()


def lasting(key: str) -> dict[str, Any]:
    """Arguments for a choice that outlasts a change of page and of language.

    The browser knows an option by its label. Once that is translated, the choice must be sent to it again.
    """
    if key in st.session_state and st.session_state.get(f"{key}_language") != language.get():
        st.session_state[key] = st.session_state[key]
    st.session_state[f"{key}_language"] = language.get()
    return {"key": key, "persist_state": "session"}

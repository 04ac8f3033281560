"""Arrangements that several pages use."""

from collections.abc import Callable, Mapping

import streamlit as st

from pages.shared.frame import errors_as_messages


def lazy_tabs(key: str, contents: Mapping[str, Callable[[], None]]) -> None:
    """Tabs of which only the open one runs. An error stays within its tab."""
    for tab, fill in zip(st.tabs(list(contents), key=key, on_change="rerun"), contents.values(), strict=True):
        if tab.open:
            with tab, errors_as_messages():
                fill()

"""A field for money. Streamlit's number field reads "500.000" as 500."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from core.drafting.draft import read_cost
from core.errors import UserError
from core.i18n import _, number
from pages.shared.frame import begin
from pages.shared.text import escape


def amount_input(
    label: str,
    amount: float | None,
    key: str,
    placeholder: str = "",
    on_change: Callable[..., None] | None = None,
    args: tuple[Any, ...] = (),
) -> float | None:
    """The amount as last entered, which the session holds under `key`. The field always shows the one in use."""
    state, text_key, refused_key = st.session_state, f"{key}_text", f"{key}_refused"
    if text_key not in state:
        state[key] = amount
    shown = "" if state[key] is None else number(state[key], 2 if state[key] % 1 else 0)
    if state.get(text_key) != shown:
        state[text_key] = shown

    def read() -> None:
        begin()
        try:
            state[key] = read_cost(state[text_key], "")
        except UserError:
            state[refused_key] = state[text_key]
            return
        if on_change:
            on_change(*args)

    st.text_input(label, key=text_key, placeholder=placeholder, on_change=read)
    if typed := state.pop(refused_key, ""):
        st.error(
            escape(_("“{text}” is not an amount. Write one such as {example}.", text=typed, example=number(50_000)))
        )
    return state[key]

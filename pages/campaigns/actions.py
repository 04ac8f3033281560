"""Asking before a loss, and saying what was done."""

from collections.abc import Sequence

import streamlit as st

from core.i18n import _
from pages.shared.text import escape

_OUTCOME = "campaigns-outcome"  # Shown once, after the page has run again.


def confirmed(losses: Sequence[str], key: str) -> bool:
    """Whether the organizer has agreed to exactly these losses, if there are any."""
    if not losses:
        return True
    st.warning("\n".join(f"- {escape(loss)}" for loss in losses), icon=":material/warning:")
    return st.checkbox(_("Go ahead with this"), key=f"{key}-agreed-{hash(tuple(losses))}")


def finish(outcome: str) -> None:
    st.session_state[_OUTCOME] = outcome
    st.rerun()


def show_outcome() -> None:
    if outcome := st.session_state.pop(_OUTCOME, ""):
        st.toast(escape(outcome), icon=":material/check:")

"""`whole-list` through any chat assistant."""

import streamlit as st

from core.errors import UserError
from core.forecast.pasted import CopyPastePrompt
from core.forecast.run import Forecast
from core.i18n import _, number
from pages.shared.text import captions, escape


def paste_forecast(exchange: CopyPastePrompt, key: str) -> Forecast | None:
    """The pasted forecast, on the run in which it is checked."""
    prompt = exchange.prompt()
    st.markdown(
        _(
            "**1.** Copy this prompt ({count} characters) into a new chat, with web search off.",
            count=number(len(prompt)),
        )
    )
    st.code(prompt, language=None, height=160)
    st.download_button(_("Download the prompt"), prompt, "prompt.txt", key=f"{key}_prompt", on_click="ignore")
    with st.form(f"{key}_form", border=False):
        answer = st.text_area(_("**2.** Paste its whole answer here"), height=140)
        assistant = st.text_input(_("Which assistant and model answered?"), max_chars=60)
        if not st.form_submit_button(_("Check and use the answer"), type="primary"):
            return None
    try:
        forecast, follow_up = exchange.read(answer, assistant)
    except UserError as error:
        st.error(escape(error))
        return None
    captions(forecast.notes)
    if follow_up:
        st.warning(_("Some projects are missing. Ask the assistant this, and add its reply below the first:"))
        st.code(follow_up, language=None, wrap_lines=True)
    else:
        st.success(_("Every project has a forecast."))
    return forecast

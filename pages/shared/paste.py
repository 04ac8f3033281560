"""`whole-list` through any chat assistant."""

from collections.abc import Callable

import streamlit as st

from core.comparison.replies import Replies, read_reply
from core.errors import UserError
from core.forecast.pasted import CopyPastePrompt
from core.forecast.run import Forecast
from core.i18n import _, number
from pages.shared.text import captions, copyable, escape


def paste_forecast(prompt: CopyPastePrompt, key: str, use: Callable[[Forecast], None]) -> None:
    """The prompt to copy, and a form for the reply. `use` is given the forecast from each reply that can be read."""
    text = prompt.prompt()
    slot = f"{key}_{hash(text)}"
    st.markdown(
        _("**1.** Copy this prompt ({count} characters) into a new chat, with web search off.", count=number(len(text)))
    )
    copyable(text)
    st.download_button(_("Download the prompt"), text, "prompt.txt", key=f"{key}_prompt", on_click="ignore")
    with st.form(f"{key}_form", border=False):
        answer = st.text_area(_("**2.** Paste its whole answer here"), height=140, key=f"{slot}_answer")
        assistant = st.text_input(
            _("Which assistant and model answered?"), max_chars=60, key="pasting_assistant", persist_state="session"
        )
        submitted = st.form_submit_button(_("Check and use the answer"), type="primary")
    replies: Replies | None = st.session_state.get(slot)
    if submitted:
        try:
            replies = read_reply(prompt, answer, assistant, replies)
            with st.spinner(_("Working…")):
                use(replies.forecast)
        except UserError as error:
            st.error(escape(error))
            return
        st.session_state[slot] = replies
        captions(replies.forecast.notes)
        if not replies.follow_up:
            st.success(_("Every project has a forecast."))
    if replies and replies.follow_up:
        st.warning(
            _(
                "Some projects are missing. Ask the assistant this, and paste its reply above. Until then, "
                "a fuller answer from before stays in use."
            )
        )
        copyable(replies.follow_up, _("Copy the question"))

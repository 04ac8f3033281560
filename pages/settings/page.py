"""What visitors see, and the language model."""

import streamlit as st

from core.i18n import _, number
from core.settings import settings
from pages.settings.publication_form import publication_form
from pages.shared import llm
from pages.shared.frame import errors_as_messages

st.title(_("Settings"))

st.header(_("What visitors see"))
with st.container(), errors_as_messages():
    publication_form()

st.header(_("Language model"))
llm.connection("settings_llm")
st.caption(
    _(
        "Each visitor may make {each} calls a day, and all together {all}: see BALLOTCAST_VISITOR_CALLS "
        "and BALLOTCAST_DAILY_CALLS.",
        each=number(settings().visitor_calls),
        all=number(settings().daily_calls),
    )
)

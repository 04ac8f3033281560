"""Bring a city's own results and proposals, and keep them."""

import streamlit as st

from core.errors import UserError
from core.i18n import _
from pages.campaigns.saved import OUTCOME, save_form, saved_campaigns
from pages.shared.text import escape
from pages.shared.upload import upload_campaigns

st.title(_("Campaigns"))
st.write(_("Bring your city's past results and this year's proposals. You need not edit the files."))
if outcome := st.session_state.pop(OUTCOME, ""):
    st.toast(escape(outcome), icon=":material/check:")

# An uploader is emptied by giving it a new key.
key = f"campaigns-{st.session_state.setdefault('campaigns-saves', 0)}"
if brought := upload_campaigns(key, finished=None):
    st.header(_("Name and save"))
    try:
        if save_form(brought, key):
            st.session_state["campaigns-saves"] += 1
            del st.session_state[f"{key}-uploads"]
            st.rerun()
    except UserError as error:
        st.error(escape(error))

st.header(_("Saved campaigns"))
saved_campaigns()

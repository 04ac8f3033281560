"""Bring a city's own results and proposals, and keep them."""

import streamlit as st

from core.i18n import _
from pages.campaigns import saved
from pages.campaigns.actions import finish, show_outcome
from pages.campaigns.save_form import save_form
from pages.shared.cities import CITY
from pages.shared.frame import errors_as_messages
from pages.shared.upload import upload_campaigns

st.title(_("Campaigns"))
st.write(_("Bring your city's past results and this year's proposals. You need not edit the files."))
show_outcome()
saved.damaged_files()

# An uploader is emptied by giving it a new key.
key = f"campaigns-{st.session_state.setdefault('campaigns-saves', 0)}"
with st.container(), errors_as_messages():
    if brought := upload_campaigns(key, finished=None):
        st.header(_("Name and save"))
        if kept := save_form(brought, key):
            st.session_state["campaigns-saves"] += 1
            st.session_state[CITY] = kept[0].city_id  # The other pages open on it.
            del st.session_state[f"{key}-uploads"]
            finish(_("Saved: {names}.", names=", ".join(f"{one.city} {one.cycle}" for one in kept)))

st.header(_("Saved campaigns"))
with st.container(), errors_as_messages():
    saved.undo_bar()
saved.campaign_list()

st.header(_("Primers"))
# Closed at first, since measuring a primer loads the city and its model.
section = st.expander(_("Sharpen a city's forecasts with a primer"), key="primers", on_change="rerun")
if section.open:
    from pages.campaigns.primers import primer_section

    with section, errors_as_messages():
        primer_section()

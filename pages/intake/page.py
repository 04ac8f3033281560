"""An organizer works through a cycle's submitted ideas."""

import streamlit as st

from core.i18n import _
from pages.intake import advice, finish, overview
from pages.intake.actions import show_refusal
from pages.intake.choice import choose_intake, worklist
from pages.intake.duplicates import duplicate_groups
from pages.intake.ideas import idea_list
from pages.intake.upload import upload, upload_key
from pages.shared.frame import errors_as_messages
from pages.shared.layout import lazy_tabs

st.title(_("Sort the submitted ideas"))
with st.container(width=420):
    intake, intakes = choose_intake()
with st.expander(_("Upload an export"), icon=":material/upload:", key=upload_key()), errors_as_messages():
    upload(intake)
# Parts that come and go stand in containers, so that what follows them keeps its place.
with st.container():
    work = worklist(intake, intakes)
overview.totals(work)
lazy_tabs(
    "intake_tab",
    {
        _("Ideas"): lambda: idea_list(work),
        _("Duplicates"): lambda: duplicate_groups(work),
        _("By district"): lambda: overview.districts(work),
        _("Map"): lambda: overview.idea_map(work),
        _("Language model"): lambda: advice.reviews(work),
        _("Send on"): lambda: finish.send_on(work, intakes),
        _("Cap and rules"): lambda: finish.details(intake),
    },
)
show_refusal()

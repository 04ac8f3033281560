"""Navigation and access. Every page runs through here, so no link can skip the check."""

import sys
from pathlib import Path

import streamlit as st

# Streamlit puts this folder on the path only while a script runs, and background jobs import later.
if (root := str(Path(__file__).parent)) not in sys.path[1:]:
    sys.path.append(root)

from core.i18n import N_, _
from pages.shared import access, frame

# Each page is pages/<its URL>/page.py.
OPEN_PAGES = [
    ("draft", N_("Draft a proposal"), "edit_note"),
    ("past_projects", N_("Past projects"), "search"),
    ("how_it_works", N_("How it works"), "help"),
    ("simulation", N_("Simulation"), "groups"),
]
ORGANIZER_PAGES = [
    ("intake", N_("Intake"), "inbox"),
    ("shortlist", N_("Shortlist"), "checklist"),
    ("compare_models", N_("Compare models"), "leaderboard"),
    ("campaigns", N_("Campaigns"), "folder_open"),
    ("settings", N_("Settings"), "settings"),
]

frame.configure()
frame.begin()
with frame.errors_as_messages():
    for_all, for_organizers = (
        [
            st.Page(f"pages/{url}/page.py", title=_(title), icon=f":material/{icon}:", url_path=url)
            for url, title, icon in pages
        ]
        for pages in (OPEN_PAGES, ORGANIZER_PAGES)
    )
    page = st.navigation({"": for_all, _("Organizers"): for_organizers}, position="top")
    frame.reload_if_first_link(page.url_path)
    frame.surround(page.title)
    access.identify()
    if page in for_organizers and not access.is_organizer():
        access.sign_in()
    else:
        page.run()

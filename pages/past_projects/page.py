"""Search and filter past projects, and see what won votes."""

from functools import partial

import streamlit as st

from core.drafting import archive
from core.i18n import _, money, ngettext, number
from core.jobs import Job
from core.rules import outcome_note
from pages.past_projects.charts import cost_chart, group_chart, project_table
from pages.past_projects.filters import filtered_projects
from pages.shared.cities import pick_city, require_history
from pages.shared.jobs import wait_for
from pages.shared.projects import show_projects
from pages.shared.text import captions, show_template

SHOWN = 6

title_column, city_column = st.columns([5, 4], vertical_alignment="bottom")
with title_column.container(gap=None):
    st.title(_("Past projects"))
    st.caption(_("What your neighbours proposed, and how it did."))
city = pick_city(city_column.container(horizontal=True, horizontal_alignment="right", key="pickers"))
history = require_history(city)
currency = history[-1].currency

search_column, cycle_column, contest_column = st.columns([2, 1, 1])
query = search_column.text_input(
    _("Search by meaning, in any language"),
    placeholder=_("for example: shade in summer"),
    max_chars=300,
    icon=":material/search:",
    key="past_query",
    persist_state="session",
).strip()
found = filtered_projects(city, cycle_column, contest_column)
if found.empty:
    st.info(_("No project matches these filters."))
    st.stop()
if query:
    found = wait_for(Job(partial(archive.searched, found, query)), _("Searching…"))
if found.empty:
    st.info(_("No project matches this search. Try other words, more cycles or fewer filters."))
    st.stop()

official = bool(found["official"].all())
tiles = [
    (number(len(found)), ngettext("project", "projects", len(found))),
    (number(found["votes"].median()), _("votes for the middle project")),
]
if found["funded"].notna().any():
    tiles.insert(1, (number(found["funded"].sum()), _("with funding") if official else _("with funding (worked out)")))
if found["cost"].notna().any():
    tiles.append((money(found["cost"].median(), currency), _("middle cost")))
show_template("tiles", tiles=tiles)
if not official:
    unofficial = set(found.loc[~found["official"], "cycle"])
    captions(dict.fromkeys(outcome_note(past) for past in history if past.cycle in unofficial))

list_column, chart_column = st.columns(2, gap="large")
with list_column:
    st.header(_("Closest matches") if query else _("Most votes"))
    show_projects(found.head(SHOWN), currency, descriptions=True)
with chart_column:
    st.header(_("What won votes"))
    groupings = {"category": _("Category"), "district": _("District")}
    groupings = {column: name for column, name in groupings.items() if len(archive.choices(found, column)) > 1}
    grouping = next(iter(groupings), None)
    if len(groupings) > 1:
        grouping = st.radio(_("Votes by"), list(groupings), format_func=groupings.__getitem__, horizontal=True)
    if grouping:
        group_chart(archive.votes_by(found, grouping), groupings[grouping])
    if found["cost"].notna().any():
        cost_chart(found, currency)
st.header(ngettext("{count} project found", "{count} projects found", len(found)))
project_table(found)

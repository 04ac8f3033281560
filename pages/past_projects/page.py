"""Search and filter past projects, and see what won votes."""

import streamlit as st

from core.drafting import advice, archive
from core.i18n import N_, _, money, number
from core.jobs import Job
from pages.past_projects.charts import cost_chart, group_chart, project_table
from pages.shared.cities import pick_city, require_history
from pages.shared.jobs import wait_for
from pages.shared.text import captions, escape

SHOWN = 8
OUTCOMES = {None: N_("All"), 1: N_("Funded"), 0: N_("Not funded")}

st.title(_("Past projects"))
city_column, cycle_column = st.columns([2, 3])
city = pick_city(city_column)
history = {past.cycle: past for past in require_history(city)}
cycles = cycle_column.multiselect(
    _("Cycles"), list(history), max(history), placeholder=_("All"), key=f"cycles_{city.name}"
)
projects = archive.past_projects([history[cycle] for cycle in cycles or history])
currency = history[max(history)].currency

query = st.text_input(
    _("Search by meaning, in any language"), placeholder=_("for example: shade in summer"), max_chars=300
)
with st.expander(_("Filters")):
    chosen = {
        column: st.multiselect(label, options, placeholder=_("All"))
        for column, label in (("contest", _("Contest")), ("category", _("Category")), ("district", _("District")))
        if len(options := archive.labels(projects, column)) > 1
    }
    most_cost = st.number_input(_("Cost at most"), min_value=0, value=None, step=10_000)
    funded = st.radio(
        _("Outcome"), list(OUTCOMES), format_func={key: _(name) for key, name in OUTCOMES.items()}.get, horizontal=True
    )
found = archive.filtered(projects, chosen, most_cost, funded)
if found.empty:
    st.info(_("No project matches these filters."))
    st.stop()
if query.strip():
    found = wait_for(Job(lambda progress: archive.searched(found, query, progress)), _("Searching…"))

list_column, chart_column = st.columns(2, gap="large")
with list_column:
    st.header(_("Closest matches") if query.strip() else _("Most votes"))
    for _row, project in found.head(SHOWN).iterrows():
        facts = " · ".join(
            filter(None, [advice.outcome_sentence(project), money(project["cost"], currency), project["district"]])
        )
        st.markdown(f"**{escape(project['title'])}**  \n:small[{escape(facts)}]")
        if project["description"]:
            st.expander(_("Description"), type="compact").text(project["description"])
with chart_column:
    st.header(_("What won votes"))
    views = {"category": _("Category"), "district": _("District"), "cost": _("Cost")}
    views = {key: name for key, name in views.items() if key == "cost" or len(archive.labels(found, key)) > 1}
    view = st.radio(_("Votes by"), list(views), format_func=views.__getitem__, horizontal=True)
    if view == "cost":
        cost_chart(found)
    else:
        group_chart(archive.votes_by(found, view), views[view])
st.header(_("All {count} projects", count=number(len(found))))
project_table(found)
captions([city.gaps()])

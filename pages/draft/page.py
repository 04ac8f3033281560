"""A resident drafts a proposal and sees how it would have done in the last cycle."""

import streamlit as st

from core.drafting.draft import EXAMPLES
from core.drafting.standings import standings_of
from core.drafting.versions import Version, add_version, versions_in
from core.i18n import _
from pages.draft.charts import standings_chart
from pages.draft.form import draft_form, scroll_to
from pages.draft.verdicts import draft_without_counts
from pages.shared import llm as llms
from pages.shared.access import is_organizer
from pages.shared.cities import DRAFT_CONTEST, pick_city, pick_contest, require_history
from pages.shared.desks import desk_job
from pages.shared.jobs import wait_for
from pages.shared.text import escape

title_column, city_column = st.columns([5, 4], vertical_alignment="bottom")
with title_column.container(gap=None):
    st.title(_("How would your proposal do?"))
    st.caption(_("See the votes that your idea would likely have won last time. Nothing you type is stored."))
pickers = city_column.container(horizontal=True, horizontal_alignment="right", key="pickers")
city = pick_city(pickers)
if city.results and not city.history:
    draft_without_counts(city, pickers)
    st.stop()
last = require_history(city)[-1]
contest = pick_contest(last, "draft_contest", pickers)
st.session_state[DRAFT_CONTEST] = city.id, last.contests[contest].name
standings, llm = standings_of(last, contest), llms.current(private=True)

form_column, forecast_column = st.columns([3, 7], gap="medium")
with form_column:
    preview = st.empty()
    sent = draft_form(standings.result, llm)
    if llm and is_organizer():
        llms.connection("draft_llm", city)
    elif llm:
        st.caption(escape(f"{llms.destination(llm)} {llm.model.caution}"))
kept = st.session_state.setdefault("drafts", [])
if sent and sent.draft:
    add_version(kept, city.name, contest, sent.draft)
versions = versions_in(kept, city.name, contest)
if sent and sent.draft:
    # In the session, since a click during the wait below starts the page again.
    st.session_state["to_ask"] = versions[-1] if sent.to_llm else None

with forecast_column, st.container(key="forecast", gap="xsmall"):
    if sent and not sent.draft:
        st.info(_("Correct the form to see your forecast."), icon=":material/edit:")
        standings_chart(standings)
        scroll_to(".st-key-form [data-testid=stAlert]", "center")
        st.stop()

    job, meanwhile = desk_job(city), st.empty()  # Only now, with the form on screen, does the model start to load.
    if job.running:
        with meanwhile.container():
            standings_chart(standings)
            wait_for(job, _("Getting the forecast ready. The first time takes a minute."))
    desk = wait_for(job, "")
    meanwhile.empty()

    from pages.draft import methods, other_ideas, result, tabs  # The form does not wait for SciPy.

    example = Version(city.name, contest, EXAMPLES[0].draft_for(standings.result))
    version = versions[-1] if versions else st.session_state.setdefault(f"example_{last.id}_{contest}", example)
    if st.session_state.pop("to_ask", None) is version and llm:
        methods.ask_all(desk, version, llm)
    shown, remarks = result.forecast(city, desk, version, llm, preview)
    with remarks:  # Filled last, so that the forecast never waits for a changed intake to be read.
        others = wait_for(other_ideas.other_ideas_job(city), _("Looking for similar ideas"))
        if version.number:
            version.alike = others.alike(version.draft)
            other_ideas.show_alike(version.alike)
    tabs.next_steps(desk, version)

tabs.below(desk, others, version, shown, versions, llm)
if sent:
    scroll_to(".st-key-forecast", "start", phone_only=True)

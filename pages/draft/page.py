"""A resident drafts a proposal and sees how it would have done in the last cycle."""

import streamlit as st

from core.drafting.standings import standings_of
from core.i18n import _
from pages.draft.charts import standings_chart
from pages.draft.desks import desk_job
from pages.draft.form import draft_form, scroll_to_forecast
from pages.shared.cities import pick_city, pick_contest, require_history
from pages.shared.jobs import wait_for
from pages.shared.text import captions

MOST_VERSIONS = 20

st.title(_("How would your proposal do?"))
st.caption(
    _("Describe your idea, and see the votes that it would likely have won last time. Nothing you type is stored.")
)
notices = st.container()
form_column, forecast_column = st.columns([2, 3], gap="large")
with notices:
    city = pick_city(form_column)
last = require_history(city)[-1]
contest = pick_contest(last, "draft_contest", form_column)
standings = standings_of(last, contest)
with form_column:
    draft = draft_form(standings.result, standings.usual_cost)
kept = st.session_state.setdefault("drafts", [])
versions = [version for version in kept if (version.city, version.contest) == (city.name, contest)]

if not (draft or versions):
    with forecast_column:
        st.header(_("The vote in {cycle}", cycle=last.cycle))
        standings_chart(standings, None)
        captions([city.gaps()])
    desk_job(city.history)  # Only now, with the page on screen, does the model start to load.
    st.stop()

from pages.draft import result  # noqa: E402 - The empty form does not wait for SciPy.

with forecast_column, st.container(key="forecast"):
    desk = wait_for(desk_job(city.history), _("Getting the forecast ready. The first time takes a minute."))
    if draft and not (versions and versions[-1].draft == draft):
        versions.append(desk.assess(draft, contest, versions))
        kept[:] = [*kept, versions[-1]][-MOST_VERSIONS:]
        st.session_state["opinions"] = {}
    result.forecast(desk, versions[-1])
    if draft:
        scroll_to_forecast()

result.more(desk, versions)

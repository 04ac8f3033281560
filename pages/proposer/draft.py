"""A resident drafts a proposal and sees how it would have done in the last cycle."""

import streamlit as st

from core.drafting import advice
from core.drafting.standings import standings_of
from core.i18n import _
from core.site import site
from pages.parts import draft_advice
from pages.parts.cities import pick_city, pick_contest, require_history
from pages.parts.desks import desk_job
from pages.parts.draft_charts import standings_chart
from pages.parts.draft_form import draft_form, scroll_to_forecast
from pages.parts.draft_llm import second_opinions
from pages.parts.jobs import wait_for
from pages.parts.layout import lazy_tabs
from pages.parts.text import captions, escape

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
    desk_job(city.history)  # Only now, with the page on screen, does the model start to load.
    st.stop()

with forecast_column, st.container(key="forecast"):
    desk = wait_for(desk_job(city.history), _("Getting the forecast ready. The first time takes a minute."))
    if draft and not (versions and versions[-1].draft == draft):
        versions.append(desk.assess(draft, contest, versions))
        kept[:] = [*kept, versions[-1]][-MOST_VERSIONS:]
        st.session_state["opinions"] = {}
    version = versions[-1]
    if version.placing:
        st.header(advice.votes_sentence(version), anchor=False)
        st.write(advice.place_sentence(version.placing, last.cycle))
        if chance := advice.chance_text(version.chance):
            st.write(
                _("Allowing for the forecast's error, its chance of funding is about **{chance}**.", chance=chance)
            )
    else:
        st.warning(_(advice.NOT_ENOUGH), icon=":material/help:")
    for note in version.notes:
        st.info(note)
    for _row, twin in version.similar[version.similar["verdict"] == "duplicate"].head(1).iterrows():
        st.info(
            escape(_("This is nearly the same as “{title}” ({fate}).", title=twin["title"], fate=advice.fate(twin)))
        )
    standings_chart(standings, version)
    captions([f"{desk.accuracy} {_(advice.ADVICE_ONLY)}", *advice.caveats(desk, contest)])
    with st.container(horizontal=True):
        draft_advice.download(desk, version, "summary")
        if url := site().form_url:
            st.link_button(_("Go to the real submission form"), url, type="primary", icon=":material/send:")
    if draft:
        scroll_to_forecast()

lazy_tabs(
    "advice",
    {
        _("Similar projects"): lambda: draft_advice.similar(desk, version),
        _("Why"): lambda: draft_advice.reasons(desk, version),
        _("Cost"): lambda: draft_advice.costs(desk, version),
        _("Checklist"): lambda: draft_advice.checklist(desk, version),
        _("Versions"): lambda: draft_advice.versions(desk, versions),
    },
)
second_opinions(desk, version)

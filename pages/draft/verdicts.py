"""The Draft page of a city whose results say only who won."""

import math
from typing import Any

import streamlit as st

from core.drafting.draft import Draft
from core.i18n import _, percent
from core.sources.cities import City
from pages.draft.form import draft_form, scroll_to
from pages.shared.cities import pick_contest
from pages.shared.jobs import remembered, wait_for
from pages.shared.text import bullets, captions, show_template


def draft_without_counts(city: City, pickers: Any) -> None:
    last = city.results[-1]
    contest = pick_contest(last, "draft_contest", pickers)
    form_column, forecast_column = st.columns([3, 7], gap="medium")
    with form_column:
        sent = draft_form(last.only(contest), None)
    slot = f"draft_without_counts_{last.id}_{contest}"
    if sent:
        st.session_state[slot] = sent.draft
    with forecast_column, st.container(key="forecast"):
        st.info(_("This city publishes who won, but no vote counts. So you get a chance, and no number of votes."))
        if draft := st.session_state.get(slot):
            _forecast(city, contest, draft)
    if sent and sent.draft:
        scroll_to(".st-key-forecast", "start", phone_only=True)


def _forecast(city: City, contest: str, draft: Draft) -> None:
    # Imported late, so that the form does not wait for SciPy.
    from core.drafting.advice import ADVICE_ONLY, NOT_ENOUGH, chance_text
    from core.drafting.verdict_desk import VerdictDesk, verdict_sentence
    from pages.draft.other_ideas import other_ideas_job, show_alike

    key = "verdict-desk", *(past.fingerprint for past in city.results)
    desk = remembered(key, lambda progress: VerdictDesk(city.results, progress))
    prospects = desk.assess(draft, contest)
    if math.isnan(prospects.chance):
        st.warning(_(NOT_ENOUGH))
    else:
        tiles = [
            (chance_text(prospects.chance), _("chance of funding once on the ballot, cost aside")),
            (percent(prospects.usual_chance), _("of projects won last time")),
            (percent(prospects.ahead_of), _("of last time's projects would likely be behind yours")),
        ]
        show_template("tiles", tiles=tiles)
    captions([*map(_, prospects.notes), f"{desk.accuracy()} {_(ADVICE_ONLY)}"])
    show_alike(wait_for(other_ideas_job(city), _("Looking for similar ideas")).alike(draft))
    st.header(_("Similar past projects"))
    bullets([f"{past['title']} ({verdict_sentence(past)})" for past in prospects.similar.to_dict("records")])

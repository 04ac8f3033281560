"""Choosing the Shortlist page's model: one with no LLM leads, and an LLM's forecast stands beside it."""

from dataclasses import replace

import streamlit as st

from core.campaign import Campaign, History
from core.comparison.saved import save_forecast
from core.forecast.base import Options
from core.forecast.pasted import CopyPastePrompt
from core.forecast.registry import FORECASTERS, usable
from core.forecast.run import Forecast
from core.i18n import _
from core.shortlist.forecasting import ask_llm, estimate_asking, forecast_shortlist, saved_answer
from core.shortlist.proposals import under_own_names
from core.shortlist.shortlist import Shortlist
from core.workspace.records import PRIMERS, Scenario
from pages.shared import llm as llms
from pages.shared.frame import errors_as_messages
from pages.shared.jobs import find_jobs, follow, forget_job, remembered, start_job
from pages.shared.layout import lasting
from pages.shared.paste import paste_forecast
from pages.shared.text import escape

_PASTED = "pasted"


def choose_forecast(history: History, campaign: Campaign) -> Shortlist:
    """The shortlist before any scenario."""
    labels = {name: f"{name}: {_(FORECASTERS[name].summary)}" for name in usable(history)}
    labels[_PASTED] = _("whole-list, through any chat assistant: needs no key")
    model = st.selectbox(_("Model"), list(labels), format_func=labels.__getitem__, **lasting("shortlist_model"))
    with_llm = model == _PASTED or FORECASTERS[model].uses_llm
    leading = "learned" if with_llm else model
    campaigns = [*history, campaign, under_own_names(campaign)]
    shortlist = remembered(
        ("shortlist", leading, PRIMERS.stamp(), *(one.fingerprint for one in campaigns)),
        lambda progress: forecast_shortlist(
            history, campaign, leading, scenario=Scenario(), options=Options(progress=progress)
        ),
    )
    llm = None
    if with_llm:
        with st.container(border=True), errors_as_messages():
            llm = _pasted(history, campaign) if model == _PASTED else _asked(model, history, campaign)
    return shortlist.with_llm(llm) if llm else shortlist


def _pasted(history: History, campaign: Campaign) -> Forecast | None:
    slot = f"shortlist_pasted_{hash(tuple(one.fingerprint for one in [*history, campaign]))}"

    def use(forecast: Forecast) -> None:
        earlier: Forecast | None = st.session_state.get(slot)
        if campaign.id:
            save_forecast(forecast, history, before_vote=not campaign.decided)
        elif not earlier or forecast.predictions["votes"].count() >= earlier.predictions["votes"].count():
            st.session_state[slot] = forecast

    paste_forecast(CopyPastePrompt(history, campaign), "shortlist_paste", use)
    return saved_answer(history, campaign) if campaign.id else st.session_state.get(slot)


def _asked(model: str, history: History, campaign: Campaign) -> Forecast | None:
    if not (llm := llms.require("shortlist_llm")):
        return None
    key = "shortlist-llm", model, llm.model.identity, tuple(one.fingerprint for one in [*history, campaign])
    job = find_jobs(*key).get(key)
    if job and follow(job, "shortlist_llm"):
        return None
    made: Forecast | None = job.result if job else None
    if job and job.error:
        st.error(escape(job.error))
    if not made or made.predictions["votes"].isna().any():
        options = Options(llm=llm)
        st.write(estimate_asking(history, campaign, model, llm, options).describe())
        if st.button(_("Ask the model"), type="primary"):
            forget_job(key)
            start_job(key, lambda progress: ask_llm(history, campaign, model, replace(options, progress=progress)))
            st.rerun()
    return made

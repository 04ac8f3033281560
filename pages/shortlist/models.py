"""The Shortlist page's forecasts: one with no LLM, which leads, and an LLM's beside it."""

from dataclasses import replace

import streamlit as st

from core.campaign import Campaign, History
from core.comparison.saved import save_forecast, saved_forecasts
from core.evaluate.accuracy import accuracy_of, tested_tau
from core.evaluate.track_record import headline
from core.forecast.base import Options
from core.forecast.pasted import CopyPastePrompt
from core.forecast.registry import FORECASTERS, create, usable
from core.forecast.run import Forecast, forecast
from core.i18n import _
from core.jobs import Job, Progress
from pages.shared import llm as llms
from pages.shared.jobs import follow, remembered
from pages.shared.paste import paste_forecast
from pages.shared.text import escape

_PASTED = "pasted"


def forecasts(history: History, campaign: Campaign, kept: bool, key: str) -> tuple[Forecast, Forecast | None, str]:
    """The forecast that leads, an LLM's if there is one, and their measured accuracy."""
    labels = {name: f"{name}: {_(FORECASTERS[name].summary)}" for name in usable(history)}
    labels[_PASTED] = _("whole-list, through any chat assistant: needs no key")
    model = st.selectbox(
        _("Model"), list(labels), format_func=labels.__getitem__, key="shortlist_model", persist_state="session"
    )
    with_llm = model == _PASTED or FORECASTERS[model].uses_llm
    leading = "learned" if with_llm else model

    def work(progress: Progress) -> tuple[Forecast, str]:
        forecaster = create(leading, Options(progress=progress))
        return forecast(forecaster, history, campaign), accuracy_of(forecaster, tested_tau(forecaster))

    made, accuracy = remembered(("shortlist", leading, *(one.fingerprint for one in [*history, campaign])), work)
    made = replace(made, campaign=campaign.blind())  # The budgets may have changed since.
    if not with_llm:
        return made, None, accuracy
    llm = _pasted(history, campaign, kept, key) if model == _PASTED else _asked(model, history, campaign, key)
    if not llm:
        return made, None, accuracy
    lead, llm_accuracy = headline(made, llm)
    return lead, llm, f"{accuracy} {llm.label}: {llm_accuracy}"


def _pasted(history: History, campaign: Campaign, kept: bool, key: str) -> Forecast | None:
    if fresh := paste_forecast(CopyPastePrompt(history, campaign), key):
        st.session_state[f"{key}_pasted"] = fresh
        if kept:
            save_forecast(fresh)
    saved = [one for one in saved_forecasts(campaign, dated=False).values() if kept and one.model == "whole-list"]
    return st.session_state.get(f"{key}_pasted") or (saved[-1] if saved else None)


def _asked(model: str, history: History, campaign: Campaign, key: str) -> Forecast | None:
    if not (llm := llms.require("shortlist_llm")):
        return None
    slot = f"{key}_{model}_{llm.model.identity}"
    job: Job[Forecast] | None = st.session_state.get(slot)
    if job and follow(job, "shortlist_llm"):
        return None
    if job and job.error:
        st.error(escape(job.error))
    if not (job and job.result) or job.result.predictions["votes"].isna().any():
        st.write(llm.estimate(create(model, Options(llm=llm)).fit(history).requests(campaign.blind())).describe())
        if st.button(_("Ask the model"), type="primary"):
            st.session_state[slot] = Job(
                lambda progress: forecast(create(model, Options(llm=llm, progress=progress)), history, campaign)
            )
            st.rerun()
    return job.result if job else None

"""LLM runs on the Compare models page."""

from functools import partial

import pandas as pd
import streamlit as st

from core.comparison.saved import save_forecast
from core.evaluate import exposure, runs
from core.evaluate.backtest import Backtest
from core.forecast.pasted import CopyPastePrompt
from core.forecast.registry import FORECASTERS, usable
from core.i18n import _
from core.jobs import Job
from pages.shared import llm as llms
from pages.shared.charts import show_table
from pages.shared.jobs import follow
from pages.shared.paste import paste_forecast
from pages.shared.text import captions, escape


def running(whole: Backtest) -> None:
    """Runs in progress, and those that an error or a restart left unfinished."""
    llm = llms.current()
    for at, (run, job, unfinished) in enumerate(runs.known(whole.result.city, whole.result.cycle)):
        with st.container(border=True):
            st.markdown(f"**{escape(', '.join(run.models))}** · {escape(run.llm)}")
            if job and follow(job, f"run_{at}"):
                continue
            if job and job.error:
                st.error(escape(job.error))
            captions((job.result or []) if job else [_("This run was interrupted. Its finished answers are kept.")])
            with st.container(horizontal=True):
                if unfinished and llm and llm.model.name == run.llm:
                    st.button(
                        _("Resume"), key=f"resume_{at}", type="primary", on_click=runs.start, args=(run, whole, llm)
                    )
                st.button(_("Dismiss"), key=f"dismiss_{at}", on_click=runs.dismiss, args=(run,))


def new_run(whole: Backtest, contests: list[str]) -> None:
    if not (llm := llms.require("compare_llm")):
        return
    labels = {
        name: f"{name}: {_(FORECASTERS[name].summary)}" for name in usable(whole.history) if FORECASTERS[name].uses_llm
    }
    models = [name for name, label in labels.items() if st.checkbox(label, name == "whole-list", key=f"llm_{name}")]
    english = whole.result.has_english and st.toggle(_("Use the English translations and prompts"))
    shuffles = (
        st.number_input(_("Shuffles for whole-list to average"), 1, 10, width=260) if "whole-list" in models else 1
    )
    run = runs.Run(
        whole.result.city, whole.result.cycle, tuple(contests), tuple(models), llm.model.name, english, shuffles
    )
    st.write(llm.estimate(run.test(whole).requests(models, run.options(llm))).describe())
    if st.button(_("Run in the background"), type="primary", disabled=not models):
        runs.start(run, whole, llm)
        st.rerun()


def pasted(test: Backtest) -> None:
    if forecast := paste_forecast(CopyPastePrompt(test.history, test.result), "compare_paste"):
        save_forecast(forecast)
        test.record(forecast)


def prior_exposure(test: Backtest) -> None:
    st.write(
        _("A model that met this campaign in training would look better than it is. This asks it to recall a sample.")
    )
    if not (llm := llms.require("exposure_llm")):
        return
    slot = f"exposure_{test.result.checksum}_{llm.model.identity}"
    job: Job[pd.DataFrame] | None = st.session_state.get(slot)
    if job and follow(job, "exposure"):
        return
    if job and job.result is not None:
        st.info(exposure.verdict(job.result))
        names = [_("Recall of"), _("Answered"), _("Failed"), _("Score"), _("By chance"), "p"]
        show_table(job.result.round(3).set_axis(names, axis=1), _("The model's recall against chance"))
        return
    if job:
        st.error(escape(job.error))
    st.write(llm.estimate(exposure.requests(test.result)).describe())
    if st.button(_("Run the check"), type="primary"):
        st.session_state[slot] = Job(partial(exposure.check, test.result, llm))
        st.rerun()

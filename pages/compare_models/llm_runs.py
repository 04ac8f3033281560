"""LLM runs on the Compare models page."""

from functools import partial
from typing import Any, cast

import streamlit as st

from core.comparison.compare import save_backtest
from core.comparison.runs import complete_run, estimate_run
from core.drafting.labels import contest_names
from core.evaluate import exposure
from core.evaluate.backtest import Backtest
from core.forecast.base import Options
from core.forecast.pasted import CopyPastePrompt
from core.forecast.registry import FORECASTERS, usable
from core.i18n import _, language
from core.jobs import Job
from core.llm.runner import Llm
from core.sources.cities import City
from core.workspace.records import RUNS, BacktestRun
from pages.shared import llm as llms
from pages.shared.charts import show_table
from pages.shared.jobs import find_jobs, follow, forget_job, start_job
from pages.shared.paste import paste_forecast
from pages.shared.text import captions, escape

_JOBS = "backtest-run"


def new_run(city: City, test: Backtest) -> None:
    if not (llm := llms.require("compare_llm")):
        return
    labels = {
        name: f"{name}: {_(FORECASTERS[name].summary)}" for name in usable(test.history) if FORECASTERS[name].uses_llm
    }
    models = [name for name, label in labels.items() if st.checkbox(label, name == "whole-list", key=f"llm_{name}")]
    english = test.result.has_english and st.toggle(_("Use the English translations and prompts"))
    shuffles = 1
    if "whole-list" in models:
        shuffles = st.number_input(_("Shuffles for whole-list to average"), 1, 10, width=260)
    run = BacktestRun(test.result.id, test.contests, tuple(models), llm.model.name, english, shuffles)
    st.write(estimate_run(run, city, test.result.cycle, llm).describe())
    if st.button(_("Run in the background"), type="primary", disabled=not models):
        _start(run, city, test.result.cycle, llm)


def runs(city: City, cycle: int) -> None:
    """Runs in progress, those that have ended, and those that a restart left unfinished."""
    campaign, llm = city.campaign(cycle), llms.current()
    jobs = {cast(BacktestRun, key[2]): job for key, job in find_jobs(_JOBS, campaign.id).items()}
    unfinished, names = RUNS.all(campaign.id), contest_names(campaign)
    for run in dict.fromkeys([*reversed(jobs), *unfinished]):
        job = jobs.get(run)
        with st.container(border=True):
            details = [run.llm, *(names[key] for key in run.contests if key in names)]
            details += [_("English")] if run.english else []
            st.markdown(f"**{escape(', '.join(run.models))}** · {escape(' · '.join(details))}")
            if job and follow(job, f"run_{run.key}"):
                continue
            _outcome(job, unfinished=run in unfinished)
            resumable = run in unfinished and llm is not None and llm.model.name == run.llm
            if run in unfinished and not resumable:
                st.caption(escape(_("To resume it, connect {model} again.", model=run.llm)))
            with st.container(horizontal=True):
                if llm and resumable and st.button(_("Resume"), key=f"resume_{run.key}", type="primary"):
                    _start(run, city, cycle, llm)
                st.button(_("Dismiss"), key=f"dismiss_{run.key}", on_click=_dismiss, args=(run,))


def pasted(test: Backtest) -> None:
    prompt = CopyPastePrompt(test.history, test.result)
    paste_forecast(prompt, "compare_paste", lambda forecast: save_backtest(test, forecast, Options()))


def prior_exposure(test: Backtest) -> None:
    st.write(
        _("A model that met this campaign in training would look better than it is. This asks it to recall a sample.")
    )
    if not (llm := llms.require("exposure_llm")):
        return
    key = "exposure", test.result.fingerprint, llm.model.identity, language.get()
    job = find_jobs(*key).get(key)
    if job and follow(job, "exposure"):
        return
    if job and job.error:
        st.error(escape(job.error))
    elif job and job.result is not None:
        st.info(exposure.verdict(job.result))
        names = [_("Recall of"), _("Answered"), _("Failed"), _("Score"), _("By chance"), "p"]
        show_table(job.result.round(3).set_axis(names, axis=1), _("The model's recall against chance"))
        if not job.result["failed"].any():
            return
    st.write(llm.estimate(exposure.requests(test.result)).describe())
    if st.button(_("Run the check"), type="primary"):
        forget_job(key)
        start_job(key, partial(exposure.check, test.result, llm))
        st.rerun()


def _outcome(job: Job[Any] | None, *, unfinished: bool) -> None:
    if job is None:
        st.caption(_("This run was interrupted. Its finished answers are kept."))
    elif job.error:
        st.error(escape(job.error))
    else:
        outcome, *notes = job.result or [""]
        show = st.warning if unfinished else st.success
        show(escape(outcome))
        captions(notes)


def _start(run: BacktestRun, city: City, cycle: int, llm: Llm) -> None:
    key = _JOBS, run.campaign_id, run
    if not any(job.running for job in find_jobs(*key).values()):
        forget_job(key)
        start_job(key, partial(complete_run, run, city, cycle, llm))
    st.rerun()


def _dismiss(run: BacktestRun) -> None:
    RUNS.delete(run.key)
    forget_job((_JOBS, run.campaign_id, run))

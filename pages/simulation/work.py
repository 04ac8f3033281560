"""Carrying out a plan: at once, or for live voters after an estimate, with progress, cancel and resume."""

import secrets
from functools import partial

import streamlit as st

from core.i18n import _, ngettext, number
from core.jobs import Job
from core.llm.runner import Llm
from core.simulation.recorded import NotRecorded
from core.simulation.run import Run
from core.workshop.plan import Plan, Report
from pages.shared.access import is_organizer
from pages.shared.jobs import Key, find_jobs, follow, forget_job, start_job
from pages.shared.text import escape
from pages.simulation.result import show_partial

_JOBS = "simulation"
_SHARED = ""  # The owner of a job that every organizer may see.
_KEPT = 8
_CACHED_RUN_SECONDS = 2


def runs_of(plan: Plan, llm: Llm | None) -> list[Run]:
    """Empty while there is nothing to show."""
    if llm:
        return _live_runs(plan, llm)
    _show_runs_under_way()
    try:
        with st.spinner(_("The voters are voting…")):
            return plan.carry_out().runs
    except NotRecorded as error:
        st.info(escape(error), icon=":material/videocam_off:")
        return []


def _live_runs(plan: Plan, llm: Llm) -> list[Run]:
    key = (_JOBS, _visit() if plan.private else _SHARED, plan.fingerprint, llm.model.identity)
    jobs = find_jobs(_JOBS)
    if running := next((other for other, job in jobs.items() if job.running), None):
        if running != key:
            st.caption(_("A run with other settings is under way. Cancel it, or wait, to start this one."))
        _follow(running, jobs[running])
        return []
    job, needed = jobs.get(key), plan.estimate(llm)
    if job is None and not needed.calls:
        # All answers are cached, so a setting that was run before comes back without a click.
        _start(key, plan, llm).wait(_CACHED_RUN_SECONDS)
        st.rerun()
    if needed.calls or (job and job.error):
        with st.container(horizontal=True, vertical_alignment="center"):
            if st.button(_start_label(job), type="primary", key="simulation_start"):
                _start(key, plan, llm)
                st.rerun()
            st.caption(escape(needed.describe()))
    return _finished_runs(job) if job else []


def _show_runs_under_way() -> None:
    """A reload puts the controls back, and the calls go on being paid for."""
    running = [job for job in find_jobs(_JOBS).values() if job.running]
    if running and is_organizer():
        st.caption(_("Live voters are still voting. Their run will be listed under Compare, unless it holds a draft."))
        follow(running[0], "simulation")


def _follow(key: Key, job: Job[Report]) -> None:
    """Any organizer can cancel a run, but only its own visit sees one that holds a draft."""
    if not follow(job, "simulation", show_partial if key[1] in (_SHARED, _visit()) else None):
        st.rerun()


def _visit() -> str:
    return st.session_state.setdefault("simulation_visit", secrets.token_hex(8))


def _start_label(job: Job[Report] | None) -> str:
    if job is None:
        return _("Start the vote")
    return _("Resume") if job.error else _("Ask the failed voters again")


def _start(key: Key, plan: Plan, llm: Llm) -> Job[Report]:
    forget_job(key)
    return start_job(key, partial(plan.carry_out, llm, save=not plan.private), kept=_KEPT)


def _finished_runs(job: Job[Report]) -> list[Run]:
    if job.result is None:
        st.warning(escape(job.error), icon=":material/pause_circle:")
        if job.progress.partial:
            show_partial(job.progress.partial)
        return []
    if (usage := job.result.usage) and usage.calls:
        made = ngettext(
            "{count} call was made, with {read} tokens in and {written} out.",
            "{count} calls were made, with {read} tokens in and {written} out.",
            usage.calls,
            read=number(usage.input_tokens),
            written=number(usage.output_tokens),
        )
        st.caption(escape(made))
    return job.result.runs

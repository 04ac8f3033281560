"""Getting a run or an experiment: at once, or for live voters after an estimate, with progress, cancel and resume."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import streamlit as st

from core.i18n import _, number
from core.jobs import Job, Progress
from core.llm.runner import Llm, Usage
from core.simulation.experiments import Experiment
from core.simulation.recorded import NotRecorded
from core.simulation.run import Run
from core.simulation.setup import Setup
from core.simulation.simulate import estimate
from core.simulation.studies import Study
from core.workshop.saved import save_run
from pages.shared.jobs import follow
from pages.shared.text import escape

T = TypeVar("T", Run, Experiment)
_TASK = "simulation_task"


@dataclass(frozen=True)
class _Task:
    asked: tuple[object, ...]
    job: Job
    usage: Usage


def obtain(
    work: Callable[[Progress], T], study: Study, setups: list[Setup], llm: Llm | None, partial: Callable[[Run], None]
) -> T | None:
    """What `work` gives, or None while there is nothing to show. `setups` are the runs that it makes."""
    if llm is None:
        try:
            with st.spinner(_("The voters are voting…")):
                return work(Progress())
        except NotRecorded as error:
            st.info(escape(error), icon=":material/videocam_off:")
            return None
    asked = (study.election, setups, llm.model.identity)
    task: _Task | None = st.session_state.get(_TASK)
    if task and task.asked != asked and task.job.running:
        st.caption(_("A run with other settings is under way. Cancel it, or wait, to start this one."))
    if task and follow(task.job, "simulation", partial):
        return None
    task = task if task and task.asked == asked else None
    needed = estimate(study, setups, llm)
    if task is None and not needed.calls:
        # All answers are cached, so a setting that was run before comes back without a click.
        task = _start(asked, work, llm)
        task.job.wait(2)
        st.rerun()
    if task and task.job.error:
        st.warning(escape(task.job.error), icon=":material/pause_circle:")
    if needed.calls or (task and task.job.error):
        label = (
            _("Start the vote") if task is None else _("Resume") if task.job.error else _("Ask the failed voters again")
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            if st.button(label, type="primary", key="simulation_start"):
                _start(asked, work, llm)
                st.rerun()
            st.caption(escape(needed.describe()))
    if task is None:
        return None
    if task.job.error and task.job.progress.partial:
        partial(task.job.progress.partial)
    elif task.usage.calls:
        counts = {name: number(value) for name, value in vars(task.usage).items()}
        st.caption(_("Calls made: {calls}. Tokens: {input_tokens} in, {output_tokens} out.", **counts))
    return task.job.result


def _start(asked: tuple[object, ...], work: Callable[[Progress], T], llm: Llm) -> _Task:
    def work_and_keep(progress: Progress) -> T:
        done = work(progress)
        for run in [done] if isinstance(done, Run) else done.runs:
            if run.counted and not run.election.has_draft:
                save_run(run, "zurich-2023")
        return done

    llm.usage = Usage()
    st.session_state[_TASK] = _Task(asked, Job(work_and_keep), llm.usage)
    return st.session_state[_TASK]

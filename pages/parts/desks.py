"""Each city's fitted model, shared by all visitors and prepared in the background."""

from typing import TYPE_CHECKING

import streamlit as st

from core.campaign import History
from core.jobs import Job, Progress
from pages.parts.cities import retried

if TYPE_CHECKING:
    from core.drafting.desk import Desk


def desk_job(history: History) -> "Job[Desk]":
    return retried(_preparing, tuple(map(id, history)), history)


@st.cache_resource(max_entries=6, show_spinner=False)
def _preparing(identity: tuple[int, ...], _history: History) -> "Job[Desk]":
    def prepare(progress: Progress) -> "Desk":
        from core.drafting.desk import Desk

        return Desk(_history, progress)

    job = Job(prepare)
    job.progress.partial = _history  # Held, so that no other campaigns can take these ids.
    return job

"""Showing background work."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import streamlit as st

from core.errors import UserError
from core.i18n import _, number
from core.jobs import Job
from pages.parts.frame import fragment
from pages.parts.text import escape

T = TypeVar("T")
POLL_SECONDS = 0.7


def wait_for(job: Job[T], label: str) -> T:
    """Hold the page, with a bar, until a short job ends. Any click interrupts the wait but not the job."""
    slot = st.empty()
    while not job.wait(0.25):
        with slot:
            _bar(job, label)
    slot.empty()
    if job.error:
        raise UserError(job.error)
    return cast(T, job.result)


def follow(job: Job[Any], key: str, partial: Callable[[Any], None] | None = None) -> bool:
    """Whether a long job is still running. If so, shows its progress, `partial` results and a cancel button.

    The page stays usable meanwhile, and runs again when the job ends.
    """
    if not job.running:
        return False

    def poll() -> None:
        if not job.running:
            st.rerun()
        with st.container(horizontal=True, vertical_alignment="bottom"):
            _bar(job, _("Starting…"))
            st.button(_("Cancel"), key=f"{key}_cancel", on_click=job.cancel)
        if partial and job.progress.partial is not None:
            partial(job.progress.partial)

    with st.container(key=f"{key}_progress"):
        fragment(poll, run_every=POLL_SECONDS)()
    return True


def _bar(job: Job[Any], label: str) -> None:
    progress = job.progress
    if progress.done < progress.total:
        label = f"{progress.label}: {number(progress.done)} / {number(progress.total)}"
    st.progress(progress.share if progress.done < progress.total else 0.0, escape(label))

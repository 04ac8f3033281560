"""Background work: the one cache of jobs, which all visits share, and showing how far a job is."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

import streamlit as st

from core.errors import UserError
from core.i18n import _, language
from core.jobs import Job, Progress
from pages.shared.frame import fragment
from pages.shared.text import escape

T = TypeVar("T")
POLL_SECONDS = 0.7
_RETRY_SECONDS = 60
_KEPT_OF_A_KIND = 24

Key = tuple[Hashable, ...]  # The kind of work first, then all that its result depends on.

_lock = threading.Lock()
_jobs: OrderedDict[Key, Job[Any]] = OrderedDict()


def start_job(
    key: Key, work: Callable[[Progress], T], *, retry_after: float = _RETRY_SECONDS, kept: int = _KEPT_OF_A_KIND
) -> Job[T]:
    """The job under this key, started if there is none, or if it failed and is older than `retry_after` seconds.

    It outlasts a rerun, a reload and a visit. Of each kind, the `kept` that were last asked for stay.
    """
    with _lock:
        job = _jobs.get(key)
        if job is None or (job.error and job.age >= retry_after):
            job = _jobs[key] = Job(work)
        _jobs.move_to_end(key)
        for old in [other for other in _jobs if other[0] == key[0]][:-kept]:
            if not _jobs[old].running:
                del _jobs[old]
        return job


def find_jobs(*start: Hashable) -> dict[Key, Job[Any]]:
    """The jobs whose key starts so."""
    with _lock:
        return {key: job for key, job in _jobs.items() if key[: len(start)] == start}


def forget_job(key: Key) -> None:
    with _lock:
        _jobs.pop(key, None)


def remembered(key: Key, work: Callable[[Progress], T]) -> T:
    """The result of `work` in the reader's language, worked out once. A failure is not remembered."""
    return wait_for(start_job((*key, language.get()), work, retry_after=0), _("Working…"))


def wait_for(job: Job[T], label: str) -> T:
    """Hold the page, with a bar, until a short job ends. Any click interrupts the wait but not the job."""
    slot = st.empty()
    while not job.wait(0.25):
        with slot:
            show_progress(job, label)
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
            show_progress(job, _("Starting…"))
            st.button(_("Cancel"), key=f"{key}_cancel", on_click=job.cancel)
        if partial and job.progress.partial is not None:
            partial(job.progress.partial)

    with st.container(key=f"{key}_progress"):
        fragment(poll, run_every=POLL_SECONDS)()
    return True


def show_progress(job: Job[Any], label: str) -> None:
    progress = job.progress
    if progress.done < progress.total:
        label = progress.describe()
    st.progress(progress.share if progress.done < progress.total else 0.0, escape(label))

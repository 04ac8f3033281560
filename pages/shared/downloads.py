"""A public city downloads in the background, and its pages say what is not there yet."""

import math
from collections.abc import Callable
from functools import partial

import streamlit as st

from core.errors import UserError
from core.i18n import _
from core.jobs import Job
from core.public_cities import catalogue
from core.sources.catalogue import Download, download_city
from core.sources.cities import City
from core.text import encoder
from pages.shared.access import is_organizer
from pages.shared.frame import fragment
from pages.shared.jobs import find_jobs, forget_job, start_job
from pages.shared.text import escape

_PATIENCE_SECONDS = 3  # A download that ends within this time is not shown half done.
_POLL_SECONDS = 3
_RETRY_SECONDS = 600


def await_first_cycle(name: str) -> int:
    """Hold the page until there is something of this city to show. The result changes when more has come."""
    if name not in catalogue():
        return 0
    job = _job(name)
    if job.result and job.result.problem and job.age > _RETRY_SECONDS:
        forget_job(_key(name))
        job = _job(name)
    slot = st.empty()
    while not job.wait(0.1) and not (job.progress.partial and job.age > _PATIENCE_SECONDS):
        if job.progress.total:
            slot.progress(job.progress.share, escape(job.progress.describe()))
    slot.empty()
    if job.error:
        raise UserError(job.error)
    return _state(job).lacking


def open_with_notice(name: str, open_city: Callable[[str], City]) -> City:
    """The city, under a notice of what it lacks. If it cannot be opened at all, the notice still says why."""
    if name not in catalogue():
        return open_city(name)
    lacking = await_first_cycle(name)
    try:
        city = open_city(name)
    except UserError:
        if lacking:
            _notice(_job(name), lacking, None)
        raise
    _notice(_job(name), lacking, city)
    return city


def retry_offered() -> bool:
    """Say why the demo town stands in for the real cities. True once the user has asked for another try."""
    causes = [_cause(job) for job in find_jobs("download").values() if _state(job).lacking]
    st.caption(escape(" ".join([_("The real cities could not be downloaded."), *causes[-1:]])))
    return _retry_button("retry_real_cities")


def _notice(job: Job[Download], lacking: int, city: City | None) -> None:
    gaps = city.gaps() if city else ""

    def poll() -> None:
        if not job.running or _state(job).lacking != lacking:
            st.rerun()
        cause = _cause(job) if _state(job).problem else ""
        going_on = _("The download goes on, and this page will update by itself.")
        st.info(escape(" ".join(filter(None, [gaps, cause, going_on]))), icon=":material/downloading:")

    if job.running or _state(job).lacking != lacking:
        fragment(poll, run_every=_POLL_SECONDS)()
    elif city is None or (gaps and _state(job).problem):
        if message := f"{gaps} {_cause(job)}".strip():
            st.warning(escape(message), icon=":material/cloud_off:")
        _retry_button("retry_city")
    elif gaps:
        st.caption(escape(gaps))


def _cause(job: Job[Download]) -> str:
    """It may name the server's mirror, which is no visitor's business."""
    return _state(job).cause if is_organizer() else ""


def _retry_button(key: str) -> bool:
    return st.button(_("Try the download again"), icon=":material/refresh:", key=key, on_click=_retry)


def _retry() -> None:
    encoder.forget_failures()
    for key, job in find_jobs("download").items():
        if not job.running:
            forget_job(key)
    for key, desk in find_jobs("desk").items():
        if desk.result and not desk.result.has_encoder:
            forget_job(key)


def _key(name: str) -> tuple[str, str]:
    return "download", name


def _job(name: str) -> Job[Download]:
    return start_job(_key(name), partial(download_city, name, longest_pause=math.inf))


def _state(job: Job[Download]) -> Download:
    return job.result or job.progress.partial or Download(0)

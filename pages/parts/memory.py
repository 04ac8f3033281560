"""Slow results that organizers' pages share between runs and visits."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar

import streamlit as st

from core.campaign import Campaign
from core.i18n import _, language
from core.jobs import Job, Progress
from pages.parts.jobs import wait_for

T = TypeVar("T")


def content_of(campaigns: Sequence[Campaign]) -> tuple[Hashable, ...]:
    """Equal for campaigns with the same city, cycle and projects."""
    return tuple((one.city, one.cycle, one.checksum) for one in campaigns)


def remembered(key: tuple[Hashable, ...], work: Callable[[Progress], T]) -> T:
    """The result of `work`, run once in the background for this key. A failure is not remembered."""
    job = _started((language.get(), *key), work)
    try:
        return wait_for(job, _("Working…"))
    finally:
        if job.error:
            _started.clear((language.get(), *key), work)


@st.cache_resource(max_entries=32, show_spinner=False)
def _started(key: tuple[Hashable, ...], _work: Callable[[Progress], Any]) -> Job[Any]:
    return Job(_work)

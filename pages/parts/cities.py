"""Choosing a city and a contest. A visitor is offered only what the organizer has published."""

from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st

from core.campaign import Campaign
from core.errors import UserError
from core.forecast.scale import lineage
from core.i18n import _
from core.jobs import Job
from core.site import site
from core.sources import stored
from core.sources.cities import FIRST_CITY, City, city_names, load_city
from core.sources.demo import DEMO_CITY
from core.text.words import fold
from pages.parts.access import is_organizer
from pages.parts.jobs import wait_for
from pages.parts.text import escape

T = TypeVar("T")
_RETRY_SECONDS = 60


def pick_city(where: Any = st) -> City:
    """The city that this visit works on, on every page."""
    chosen = site()
    names = city_names() if is_organizer() else [chosen.city] if chosen.city else city_names(own=False)
    if st.session_state.get("city") not in names:
        first = next((name for name in (chosen.city, FIRST_CITY) if name in names), names[0])
        st.session_state["city"] = first if _can_be_had(first) or DEMO_CITY not in names else DEMO_CITY
        st.session_state["offline"] = st.session_state["city"] != first
    where.selectbox(_("City"), names, format_func=_labelled, key="city", persist_state="session")
    city = open_city(st.session_state["city"])
    if city.invented:
        notice = _("{city} and its results are invented, to show how Ballotcast works.", city=city.name)
        if st.session_state.get("offline"):
            notice += " " + _("For the real cities, connect to the internet and run: ballotcast download Toulouse")
        st.info(escape(notice), icon=":material/science:")
    return city


def open_city(name: str) -> City:
    chosen = site()
    own = is_organizer() or (frozenset(chosen.published_cycles) if fold(name) == fold(chosen.city) else False)
    key = name, own or False, stored.stamp() if own else None
    return wait_for(retried(_loading, *key), _("Opening {city}", city=name))


def require_history(city: City) -> list[Campaign]:
    if not city.history:
        raise UserError(
            _(
                "{city} has no results yet. Organizers can forecast its first cycle on the Shortlist page.",
                city=city.name,
            )
        )
    return city.history


def published(campaign: Campaign) -> Campaign | None:
    """The contests of a campaign that this visit may see."""
    if is_organizer() or not (lineages := site().contests):
        return campaign
    keys = [key for key, contest in campaign.contests.items() if lineage(contest) in lineages]
    return campaign.only(*keys) if keys else None


def pick_contest(campaign: Campaign, key: str, where: Any = st) -> str:
    """A contest's id. The city-wide one comes first."""
    if not (shown := published(campaign)):
        raise UserError(_("The organizers have not published a contest for this cycle."))
    contests = shown.contests.values()
    ids = [contest.id for contest in sorted(contests, key=lambda contest: fold(contest.name))]
    if len(ids) == 1:
        return ids[0]
    labels = {key: contest.label for key, contest in campaign.contests.items()}
    key = f"{key}_{campaign.city}_{campaign.cycle}"
    return str(where.selectbox(_("Contest"), ids, format_func=labels.__getitem__, key=key, persist_state="session"))


def retried(cached: Callable[..., Job[T]], *key: object) -> Job[T]:
    """A job from a cached function. One that failed is tried again after a minute, rather than on every click."""
    job = cached(*key)
    if job.error and job.age > _RETRY_SECONDS:
        cached.clear(*key)  # type: ignore[attr-defined]
        job = cached(*key)
    return job


@st.cache_resource(max_entries=12, show_spinner=False)
def _loading(name: str, own: bool | frozenset[int], stamp: object) -> Job[City]:
    return Job(lambda progress: load_city(name, progress, own=own))


def _can_be_had(name: str) -> bool:
    try:
        open_city(name)
    except UserError:
        return False
    return True


def _labelled(name: str) -> str:
    return _("{city} (invented)", city=name) if name == DEMO_CITY else name

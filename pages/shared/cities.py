"""Choosing a city and a contest. A visitor is given only what the organizer has published."""

import html
from functools import partial
from typing import Any

import streamlit as st

from core.campaign import Campaign
from core.drafting.labels import contest_names
from core.errors import UserError
from core.i18n import _
from core.public_cities import DEMO_CITY
from core.sources.cities import FIRST_CITY, City, city_names, load_city
from core.workspace.identity import public_city_id
from core.workspace.publication import publication
from core.workspace.records import CAMPAIGNS, PUBLICATION
from pages.shared import downloads
from pages.shared.access import is_organizer
from pages.shared.jobs import start_job, wait_for
from pages.shared.layout import lasting

CITY = "city"  # In the session: the id of the city that this visit works on.
DRAFT_CONTEST = "draft_contest"  # In the session: the city's id and the contest's name that Draft last showed.


def pick_city(where: Any = st, slot: str = CITY) -> City:
    """The city that this visit works on. A page with a `slot` of its own starts from that one, and never changes it."""
    names, demo = city_names(visitor=not is_organizer()), public_city_id(DEMO_CITY)
    notices = st.container()  # One place for every wait and notice, so that the page keeps its shape between runs.
    if st.session_state.get(CITY) not in names:
        first = next(key for key in (publication().city_id, public_city_id(FIRST_CITY), *names) if key in names)
        with notices:
            st.session_state[CITY] = first if demo not in names or _can_be_had(names[first]) else demo
        st.session_state["offline"] = st.session_state[CITY] != first
    if st.session_state.get(slot) not in names:
        st.session_state[slot] = st.session_state[CITY]
    labels = {key: _("{city} (invented)", city=name) if key == demo else name for key, name in names.items()}
    # Under a key of its own, since the browser would go on showing the label from before a renaming.
    widget = f"{slot}_{hash(tuple(labels.values()))}"
    st.session_state[widget] = st.session_state[slot]
    where.selectbox(_("City"), list(labels), format_func=labels.get, key=widget, on_change=_chosen, args=(widget, slot))
    with notices:
        city = downloads.open_with_notice(names[st.session_state[slot]], open_city)
        if city.invented:
            notice = _("{city} and its results are invented, to show how Ballotcast works.", city=city.name)
            st.html(f'<p class="bc-invented" role="note">{html.escape(notice)}</p>')
            if st.session_state.get("offline") and downloads.retry_offered():
                for key in {CITY, slot}:
                    del st.session_state[key]
                st.rerun()
    return city


def open_city(name: str) -> City:
    visitor = not is_organizer()
    key = "city", name, downloads.await_first_cycle(name), CAMPAIGNS.stamp(), PUBLICATION.stamp() if visitor else None
    job = start_job(key, partial(load_city, name, visitor=visitor, download=False), kept=12)
    return wait_for(job, _("Opening {city}", city=name))


def require_history(city: City) -> list[Campaign]:
    if city.results and not city.history:
        message = _(
            "This page needs vote counts, and the results of {city} say only who won. Drafts and shortlists can "
            "still be forecast."
        )
        raise UserError(message.format(city=city.name))
    if not city.history:
        raise UserError(
            _(
                "{city} has no results yet. Organizers can forecast its first cycle on the Shortlist page.",
                city=city.name,
            )
        )
    return city.history


def pick_contest(campaign: Campaign, key: str, where: Any = st) -> str:
    """A contest's id. The city-wide one comes first."""
    labels = contest_names(campaign)
    if len(labels) == 1:
        return next(iter(labels))
    return str(where.selectbox(_("Contest"), list(labels), format_func=labels.get, **lasting(f"{key}_{campaign.id}")))


def _chosen(widget: str, slot: str) -> None:
    st.session_state[slot] = st.session_state[widget]


def _can_be_had(name: str) -> bool:
    try:
        open_city(name)
    except UserError:
        return False
    return True

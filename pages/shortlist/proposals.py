"""Choosing or uploading the proposals and their history."""

import streamlit as st

from core.campaign import Campaign, History
from core.forecast.own_results import before
from core.i18n import _
from core.shortlist.proposals import in_city, latest_proposals
from pages.shared.cities import pick_city
from pages.shared.layout import lasting
from pages.shared.text import captions, escape
from pages.shared.upload import upload_campaigns


def choose_proposals() -> tuple[History, Campaign, str]:
    """The history, the proposals, and what their city's download lacks."""
    sources = {True: _("A campaign that is already here"), False: _("Upload files")}
    kept = st.radio(
        _("Proposals"),
        list(sources),
        format_func=sources.__getitem__,
        horizontal=True,
        **lasting("shortlist_source"),
    )
    history, campaign, gaps = _from_city() if kept else _from_files()
    return history, in_city(campaign, history), gaps


def _from_city() -> tuple[History, Campaign, str]:
    left, right = st.columns(2)
    city = pick_city(left)
    labels = {
        one.cycle: _("{cycle}, as if not yet voted on", cycle=one.cycle) if one.decided else str(one.cycle)
        for one in reversed(city.campaigns)
    }
    # A new cycle, or new results, start the choice afresh at the newest.
    key = f"shortlist_cycle_{city.id}_{[(one.cycle, one.decided) for one in city.campaigns]}"
    cycle = right.selectbox(_("Cycle"), list(labels), format_func=labels.__getitem__, **lasting(key))
    return city.before(cycle), city.campaign(cycle), city.gaps()


def _from_files() -> tuple[History, Campaign, str]:
    left, right = st.columns(2)
    gaps = ""
    with left:
        brought = _uploaded("shortlist_proposals", finished=False)
    with right:
        history: History = _uploaded("shortlist_history", finished=True)
        label = _("Use the results of a city that is already here")
        if not history and st.toggle(label, **lasting("shortlist_city_history")):
            city = pick_city()
            history, gaps = city.results, city.gaps()
    if not brought:
        st.stop()
    campaign, notes = latest_proposals(brought)
    history, more_notes = before(campaign, history)
    captions(notes + more_notes)
    return history, campaign, gaps


def _uploaded(key: str, *, finished: bool) -> list[Campaign]:
    """Streamlit empties an uploader when the page is left, so what it held is carried in the session."""
    state, last, carried = st.session_state, f"{key}_last", f"{key}_carried"
    if key not in state and state.get(last):
        state[carried] = state[last]
    campaigns = upload_campaigns(key, finished=finished)
    state[last] = ([file.name for file in state[key]], campaigns) if campaigns else None
    if state[key]:
        state.pop(carried, None)
    if carried not in state:
        return campaigns
    names, campaigns = state[carried]
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        st.markdown(escape(_("Uploaded earlier: {files}", files=", ".join(names))))
        st.button(_("Remove"), key=f"{key}_remove", on_click=state.pop, args=(carried, None))
    return campaigns

"""Choosing an intake, and waiting for its findings."""

import html
from functools import partial

import streamlit as st

from core.campaign import History
from core.errors import UserError
from core.i18n import _
from core.intake.findings import examine_intake
from core.intake.ideas import Intake
from core.intake.saved import all_intakes, city_intakes
from core.intake.worklist import Worklist
from core.sources.cities import city_names
from core.workspace.intake_records import INTAKES, SavedIntake
from pages.shared.cities import CITY, open_city
from pages.shared.jobs import start_job, wait_for
from pages.shared.text import escape

CHOSEN = "intake_chosen"  # In the session and the address: the id of the intake on show.


def choose_intake() -> tuple[Intake, list[Intake]]:
    """The intake on show, and all of its city's."""
    offered = {one.id: one for one in all_intakes()}
    labels = {key: _label(one) for key, one in offered.items()}
    of_this_visit = [key for key, one in offered.items() if one.city_id == st.session_state.get(CITY)]
    wishes = st.session_state.get(CHOSEN), st.query_params.get("intake"), *of_this_visit, *offered
    chosen = st.session_state[CHOSEN] = next(key for key in wishes if key in offered)
    if st.query_params.get("intake") != chosen:
        st.query_params["intake"] = chosen
    # Under a key of its own, since the browser would go on showing the label from before a renaming.
    widget = f"{CHOSEN}_{hash(tuple(labels.values()))}"
    st.session_state[widget] = chosen
    st.selectbox(
        _("City and cycle"),
        list(labels),
        format_func=labels.__getitem__,
        key=widget,
        on_change=lambda: st.session_state.update({CHOSEN: st.session_state[widget]}),
    )
    for message in INTAKES.damaged().values():
        st.warning(escape(message))
    intakes = city_intakes(offered[chosen].city_id)
    if not (found := [one for one in intakes if one.saved.id == chosen]):
        raise UserError(_("This intake is no longer saved."))
    return found[0], intakes


def worklist(intake: Intake, intakes: list[Intake]) -> Worklist:
    if intake.invented:
        notice = _("{city} and its ideas are invented, to show how Ballotcast works.", city=intake.saved.city)
        st.html(f'<p class="bc-invented" role="note">{html.escape(notice)}</p>')
    if intake.exported.empty:
        raise UserError(_("This intake's ideas are missing. Upload its export again: your decisions are kept."))
    history = [past for past in _history(intake) if past.cycle < intake.cycle]
    earlier = [one for one in intakes if one.cycle < intake.cycle]
    key = "intake", intake.saved.id, intake.saved.ideas_revision, *(one.fingerprint for one in history)
    key += tuple(one.fingerprint for one in earlier)
    job = start_job(key, partial(examine_intake, intake, history, earlier), kept=4, retry_after=0)
    return Worklist(intake, wait_for(job, _("Comparing the ideas")))


def _label(saved: SavedIntake) -> str:
    city = _("{city} (invented)", city=saved.city) if saved.invented else saved.city
    return f"{city} {saved.cycle}"


def _history(intake: Intake) -> History:
    if intake.saved.city_id not in city_names():
        return []
    try:
        return open_city(intake.saved.city).history
    except UserError as error:
        st.warning(escape(_("Past results are left out of the comparison. {cause}", cause=error)))
        return []

"""The filters of Past projects. Each city keeps its own for the whole visit."""

from typing import Any

import pandas as pd
import streamlit as st

from core.drafting import archive
from core.drafting.draft import read_cost
from core.errors import UserError
from core.i18n import _
from core.sources.cities import City
from pages.shared.cities import DRAFT_CONTEST
from pages.shared.layout import lasting
from pages.shared.text import escape

_FOLLOWED = "past_followed"


def filtered_projects(city: City, cycle_column: Any, contest_column: Any) -> pd.DataFrame:
    _follow_draft(city)
    labels = {past.cycle: str(past.cycle or _("Last cycle")) for past in reversed(city.history)}
    st.session_state.setdefault(f"past_cycles_{city.id}", [city.history[-1].cycle])
    projects = archive.past_projects(
        city.history, _several(cycle_column, _("Cycles"), labels, f"past_cycles_{city.id}")
    )

    def by(where: Any, label: str, column: str) -> list[str]:
        key = f"past_{column}_{city.id}"
        chosen = st.session_state.get(key, [])
        names = archive.choices(projects, column, chosen)
        return _several(where, label, names, key) if chosen or len(names) > 1 else []

    chosen = {"contest": by(contest_column, _("Contest"), "contest")}
    with st.expander(_("More filters"), icon=":material/filter_list:"), st.container(horizontal=True):
        chosen |= {"category": by(st, _("Category"), "category"), "district": by(st, _("District"), "district")}
        typed = st.text_input(_("Cost at most"), key=f"past_cost_{city.id}", persist_state="session", width=160)
        outcomes = {None: _("All"), 1: _("Funded"), 0: _("Not funded")}
        funded = st.selectbox(
            _("Outcome"), list(outcomes), 0, outcomes.__getitem__, width=160, **lasting("past_outcome")
        )
    try:
        most_cost = read_cost(typed, city.history[-1].currency)
    except UserError as error:
        st.error(escape(error))
        most_cost = None
    return archive.filtered(projects, chosen, most_cost, funded)


def _follow_draft(city: City) -> None:
    """Take over Draft's contest once each time that it changes, so that clearing the filter here holds."""
    city_id, name = drafted = st.session_state.get(DRAFT_CONTEST, ("", ""))
    if city_id == city.id and drafted != st.session_state.get(_FOLLOWED) and len(city.history[-1].contests) > 1:
        st.session_state[_FOLLOWED] = drafted
        st.session_state[f"past_contest_{city.id}"] = [name]


def _several(where: Any, label: str, names: dict[Any, str], key: str) -> list[Any]:
    return list(
        where.multiselect(label, list(names), format_func=names.__getitem__, placeholder=_("All"), **lasting(key))
    )

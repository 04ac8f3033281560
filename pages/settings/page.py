"""What visitors see, and the language model."""

from dataclasses import replace

import streamlit as st
from core.site import MOST_RULE_CHARACTERS, choose_llm, save_site, site

from core.i18n import _, number
from core.llm.models import LlmChoice
from core.settings import settings
from core.sources.cities import city_names, own_cycles
from pages.shared import llm
from pages.shared.cities import open_city
from pages.shared.text import escape

st.title(_("Settings"))
saved = site()

st.header(_("What visitors see"))
names = city_names()
city = st.selectbox(
    _("City"), names, names.index(saved.city) if saved.city in names else None, placeholder=_("Every public city")
)
contests, cycles = [], []
if city:
    same = city == saved.city
    offered = {
        recurring_name(one): one.label for past in open_city(city).history[-1:] for one in past.contests.values()
    }
    if len(offered) > 1:
        before = [key for key in saved.contests if same and key in offered]
        contests = st.multiselect(
            _("Contests"), list(offered), before, format_func=offered.__getitem__, placeholder=_("All")
        )
    if own := own_cycles(city):
        before_cycles = [cycle for cycle in saved.published_cycles if same and cycle in own]
        cycles = st.multiselect(_("Your own finished cycles to publish"), own, before_cycles, placeholder=_("None"))
rules = st.text_area(_("Local rules for proposals, one a line"), saved.rules, max_chars=MOST_RULE_CHARACTERS)
form_url = st.text_input(_("Link to the real submission form"), saved.form_url, placeholder="https://")
if st.button(_("Save"), type="primary"):
    save_site(
        replace(
            saved, city=city or "", contests=contests, published_cycles=cycles, rules=rules, form_url=form_url.strip()
        )
    )
    st.success(_("Saved."))

st.header(_("Language model"))
if current := llm.current():
    st.write(escape(llm.destination(current)))
    if saved.llm:
        st.button(_("Stop using it"), on_click=choose_llm, args=(LlmChoice(""),))
llm.set_up("settings_llm")
caps = {"each": number(settings().visitor_calls), "all": number(settings().daily_calls)}
st.caption(
    _(
        "Each visitor may make {each} calls a day, and all together {all}: see BALLOTCAST_VISITOR_CALLS "
        "and BALLOTCAST_DAILY_CALLS.",
        **caps,
    )
)

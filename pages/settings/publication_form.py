"""The form for what visitors see."""

import streamlit as st

from core.i18n import _
from core.organizing.publishing import contest_choices, own_cycles, visitors_see
from core.sources.cities import city_names, load_city
from core.workspace.identity import new_id
from core.workspace.publication import MOST_RULE_CHARACTERS, publication, publish, published_contests
from core.workspace.records import CAMPAIGNS, PUBLICATION, Publication
from pages.shared.cities import open_city
from pages.shared.frame import errors_as_messages
from pages.shared.jobs import remembered
from pages.shared.layout import lasting
from pages.shared.text import escape

_OPENED, _FORM = "settings-opened", "settings-form"


def publication_form() -> None:
    # Streamlit forgets a widget's state when its page is left, so this is true on each arrival.
    if f"{st.session_state.get(_FORM)}-rules" not in st.session_state:
        _open_again()
    opened, key = st.session_state[_OPENED], st.session_state[_FORM]
    city_id, campaign_ids, contests = _choices(opened, key)
    with st.form(key, border=False):
        label = _("Local rules for proposals, one a line")
        rules = st.text_area(label, opened.rules, max_chars=MOST_RULE_CHARACTERS, key=f"{key}-rules")
        label = _("Link to the real submission form")
        link = st.text_input(label, opened.form_url, placeholder="https://", key=f"{key}-link").strip()
        saving = st.form_submit_button(_("Save"), type="primary")
    with st.container(), errors_as_messages():
        if saving:
            st.session_state[_OPENED] = publish(opened, city_id, campaign_ids, contests, rules, link)
            st.success(_("Saved."))
    if publication().revision != st.session_state[_OPENED].revision:
        st.button(_("Load the settings that were saved in the other tab"), on_click=_open_again)
    names = list(city_names(visitor=True).values())
    city = None
    if len(names) == 1:
        stamps = CAMPAIGNS.stamp(), PUBLICATION.stamp()
        city = remembered(("published", *stamps), lambda progress: load_city(names[0], progress, visitor=True))
    st.info(escape(visitors_see(city)), icon=":material/visibility:")


def _open_again() -> None:
    st.session_state.update({_OPENED: publication(), _FORM: f"settings-{new_id()}"})


def _choices(opened: Publication, key: str) -> tuple[str, list[str], list[str]]:
    """The city's id, the ids of its own campaigns to publish, and the recurring names of the contests."""
    names = {"": _("Every public city")} | city_names()
    first = list(names).index(opened.city_id) if opened.city_id in names else 0
    city_id = st.selectbox(_("City"), list(names), first, names.__getitem__, **lasting(f"{key}-city"))
    if not city_id:
        return "", [], []
    with st.container(), errors_as_messages():
        city, same, campaign_ids = open_city(names[city_id]), city_id == opened.city_id, []
        if own := own_cycles(city):
            before = [one for one in opened.campaigns if one in own]
            label = _("Your own finished cycles to publish")
            campaign_ids = st.multiselect(
                label, own, before, own.__getitem__, f"{key}-{city_id}", placeholder=_("None")
            )
        # What is chosen stays on offer, since an empty choice would publish every contest.
        widget = f"{key}-{city_id}-contests"
        before = published_contests(opened) if same else []
        offered = contest_choices(city, campaign_ids, [*before, *st.session_state.get(widget, [])])
        if len(offered) < 2 and not before and not st.session_state.get(widget):
            return city_id, campaign_ids, []
        contests = st.multiselect(
            _("Contests"), offered, before, offered.__getitem__, placeholder=_("All"), **lasting(widget)
        )
        return city_id, campaign_ids, contests
    # The city cannot be opened, and the message says why. What was published of it stays as it is.
    same = city_id == opened.city_id
    return city_id, list(opened.campaigns) if same else [], published_contests(opened) if same else []

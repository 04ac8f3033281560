"""The list of ideas, with a decision on each."""

from collections.abc import Mapping

import streamlit as st

from core.i18n import _, ngettext
from core.intake.decisions import MOST_REASON, decide, merge_by_number
from core.intake.ideas import STATUSES
from core.intake.worklist import FLAGS, ORDERS, Filter, Worklist
from pages.intake.actions import act, page_buttons, page_of, show_refusal
from pages.intake.cards import show_card
from pages.shared.layout import lasting
from pages.shared.text import copyable

_ALL = "*"
_FORM = "intake_form"  # In the session: the idea whose form is open, and which form.


def idea_list(work: Worklist) -> None:
    wanted = _filter(work)
    ideas = work.select(wanted)
    st.caption(ngettext("{count} idea", "{count} ideas", len(ideas)))
    key = f"intake_page_{work.intake.saved.id}_{hash(wanted)}"
    for row in ideas.index[page_of(len(ideas), key)]:
        with st.container(border=True):
            show_card(work, row)
            _decisions(work, row)
    page_buttons(len(ideas), key)


def district_choice(work: Worklist) -> str | None:
    names = {name: name or _("No district") for name in sorted(work.intake.ideas["district"].unique())}
    return _choice(_("District"), names, f"intake_district_{work.intake.saved.id}")


def _filter(work: Worklist) -> Filter:
    status_key = f"intake_status_{work.intake.saved.id}"
    if status_key not in st.session_state:
        st.session_state[status_key] = "new" if (work.table["status"] == "new").any() else _ALL
    with st.container(horizontal=True):
        search = st.text_input(_("Search"), max_chars=100, **lasting(f"intake_search_{work.intake.saved.id}"))
        status = _choice(_("Status"), {key: _(label) for key, label in STATUSES.items()}, status_key)
        district = district_choice(work)
        flag = _choice(_("Finding"), {key: _(label) for key, label in FLAGS.items()}, "intake_flag")
        orders = {key: _(label) for key, label in ORDERS.items()}
        order = st.selectbox(_("Order"), list(orders), format_func=orders.__getitem__, **lasting("intake_order"))
    return Filter(search, status, district, flag, order)


def _choice(label: str, options: Mapping[str, str], key: str) -> str | None:
    labels = {_ALL: _("All"), **options}
    chosen = st.selectbox(label, list(labels), format_func=labels.__getitem__, **lasting(key))
    return None if chosen == _ALL else chosen


def _decisions(work: Worklist, row: int) -> None:
    intake, idea, status = work.intake, work.table.at[row, "id"], work.table.at[row, "status"]
    key = f"{intake.saved.id}_{idea}"
    if st.session_state.get(_FORM) == (key, "reject"):
        _rejection_form(work, row, key)
    elif st.session_state.get(_FORM) == (key, "merge"):
        _merge_form(work, row, key)
    else:
        with st.container(horizontal=True):
            if status != "admitted":
                admit = act(key, decide, intake, [idea], "admitted")
                st.button(_("Admit"), key=f"admit_{key}", icon=":material/check:", on_click=admit)
            label = _("Change the reason") if status == "rejected" else _("Reject")
            st.button(label, key=f"reject_{key}", icon=":material/close:", on_click=_open, args=((key, "reject"),))
            st.button(_("Merge"), key=f"merge_{key}", type="tertiary", on_click=_open, args=((key, "merge"),))
            other, label = ("withdrawn", _("Withdraw")) if status == "new" else ("new", _("Reopen"))
            st.button(label, key=f"{other}_{key}", type="tertiary", on_click=act(key, decide, intake, [idea], other))
    show_refusal(key)


def _open(form: tuple[str, str] | None) -> None:
    st.session_state[_FORM] = form


def _rejection_form(work: Worklist, row: int, key: str) -> None:
    idea = work.table.iloc[row]

    def reject() -> None:
        decide(work.intake, [idea["id"]], "rejected", st.session_state[f"reason_{key}"])
        _open(None)

    with st.form(f"rejection_{key}", border=False):
        st.text_area(
            _("Reason, which residents see once the intake is published"),
            idea["reason"] if idea["status"] == "rejected" else idea["likely_ground"],
            max_chars=MOST_REASON,
            key=f"reason_{key}",
        )
        with st.container(horizontal=True):
            st.form_submit_button(_("Reject with this reason"), type="primary", on_click=act(key, reject))
            st.form_submit_button(_("Cancel"), on_click=_open, args=(None,))
    if idea["reply"]:
        copyable(idea["reply"], _("Copy the draft reply"))


def _merge_form(work: Worklist, row: int, key: str) -> None:
    def merge() -> None:
        merge_by_number(work.intake, work.table.at[row, "id"], st.session_state[f"target_{key}"])
        _open(None)

    with st.form(f"merging_{key}", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input(_("Number of the idea that stays"), max_chars=80, key=f"target_{key}", width=250)
        st.form_submit_button(_("Merge into it"), type="primary", on_click=act(key, merge))
        st.form_submit_button(_("Cancel"), on_click=_open, args=(None,))

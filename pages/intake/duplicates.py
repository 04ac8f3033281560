"""Groups of duplicates, side by side."""

import streamlit as st

from core.i18n import _, ngettext
from core.intake.decisions import dismiss, merge
from core.intake.worklist import Worklist
from pages.intake.actions import act, page_buttons, page_of, show_refusal
from pages.intake.cards import show_card
from pages.intake.ideas import district_choice

_ACROSS = 3


def duplicate_groups(work: Worklist) -> None:
    with st.container(width=300):
        district = district_choice(work)
    districts = work.intake.ideas["district"].tolist()
    groups = [rows for rows in work.open_groups if district is None or district in (districts[row] for row in rows)]
    if not groups:
        st.success(_("No group of duplicates is left to look at."))
        return
    st.caption(ngettext("{count} group, the most alike first", "{count} groups, the most alike first", len(groups)))
    key = f"intake_groups_{work.intake.saved.id}_{district}"
    for rows in groups[page_of(len(groups), key)]:
        with st.container(border=True):
            _group(work, rows)
    page_buttons(len(groups), key)


def _group(work: Worklist, rows: list[int]) -> None:
    intake, ids = work.intake, work.intake.ideas["id"].iloc[rows].tolist()
    key = f"{intake.saved.id}_group_{ids[0]}"

    def merge_ticked(into: str) -> None:
        merge(intake, [idea for idea in ids if st.session_state.get(f"in_{key}_{idea}", True)], into)

    for start in range(0, len(rows), _ACROSS):
        columns = st.columns(min(len(rows), _ACROSS))
        for column, row, idea in zip(columns, rows[start:], ids[start:], strict=False):
            with column:
                show_card(work, row, brief=True)
                with st.container(horizontal=True, vertical_alignment="center"):
                    st.button(_("Merge into this one"), key=f"keep_{key}_{idea}", on_click=act(key, merge_ticked, idea))
                    if len(rows) > 2:
                        st.checkbox(_("Include"), True, key=f"in_{key}_{idea}")
    st.button(
        _("Not duplicates"),
        key=f"dismiss_{key}",
        type="tertiary",
        icon=":material/call_split:",
        on_click=act(key, dismiss, intake, ids),
    )
    show_refusal(key)

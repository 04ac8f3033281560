"""The cycle's conditions, and where an intake goes: to Shortlist, into a workbook, to residents."""

from functools import partial

import streamlit as st

from core.drafting.draft import read_cost
from core.errors import UserError
from core.i18n import _, ngettext, number
from core.intake.advice import rules_of
from core.intake.ballot import send_to_shortlist, sending
from core.intake.export import workbook
from core.intake.ideas import Intake
from core.intake.saved import delete_intake, move, publish_all, set_conditions, set_published
from core.intake.worklist import Worklist
from core.workspace.campaigns import MAX_CITY_LENGTH
from core.workspace.migration import FIRST_YEAR, LAST_YEAR
from core.workspace.publication import MOST_RULE_CHARACTERS, visitor_cities
from pages.intake.actions import act, show_refusal
from pages.shared.cities import CITY
from pages.shared.text import escape


def send_on(work: Worklist, intakes: list[Intake]) -> None:
    _shortlist(work.intake)
    st.subheader(_("Workbook"))
    st.caption(_("Every idea with its decision and findings. It can be uploaded here again."))
    st.download_button(
        _("Download the workbook"),
        partial(workbook, work),
        f"intake-{work.intake.cycle}.xlsx",
        icon=":material/download:",
        on_click="ignore",
    )
    _publication(work.intake, intakes)


def details(intake: Intake) -> None:
    saved, state = intake.saved, st.session_state
    key = f"{saved.id}_{hash((saved.cap, saved.rules, saved.city, saved.cycle))}"

    def save_conditions() -> None:
        set_conditions(intake, read_cost(state[f"cap_{key}"], saved.currency), state[f"rules_{key}"])
        st.toast(_("Saved."))

    with st.form(f"conditions_{key}"):
        label = _("The most that one project may cost") + (f" ({saved.currency})" if saved.currency else "")
        st.text_input(label, number(saved.cap) if saved.cap else "", 30, key=f"cap_{key}", width=320)
        label = _("The city's rules, one a line, for the language model")
        st.text_area(label, rules_of(intake), max_chars=MOST_RULE_CHARACTERS, key=f"rules_{key}")
        st.form_submit_button(_("Save"), on_click=act("conditions", save_conditions))
        show_refusal("conditions")
    if not intake.invented:
        with st.form(f"place_{key}"):
            with st.container(horizontal=True, vertical_alignment="bottom"):
                st.text_input(_("City"), saved.city, MAX_CITY_LENGTH, key=f"city_{key}", width=250)
                st.number_input(_("Year of the vote"), FIRST_YEAR, LAST_YEAR, saved.cycle, key=f"year_{key}", width=160)
            st.checkbox(_("Take the city's other intakes along to the new name"), True, key=f"others_{key}")
            moved = act("move", lambda: move(intake, *(state[f"{name}_{key}"] for name in ("city", "year", "others"))))
            st.form_submit_button(_("Move this intake"), on_click=moved)
            show_refusal("move")
    with st.container(border=True):
        warning = _("Delete this cycle's uploaded ideas, decisions and reviews. This cannot be undone.")
        sure = st.checkbox(warning, key=f"sure_{intake.fingerprint}")
        st.button(_("Delete the intake"), disabled=not sure, on_click=act("delete", delete_intake, intake))
        show_refusal("delete")


def _shortlist(intake: Intake) -> None:
    st.subheader(_("Shortlist"))
    try:
        plan = sending(intake)
    except UserError as error:
        st.caption(escape(error))
        return
    st.caption(plan.describe())
    label = ngettext(
        "Send {count} admitted idea to Shortlist", "Send {count} admitted ideas to Shortlist", len(plan.ideas)
    )
    if st.button(label, type="primary"):
        send_to_shortlist(intake)
        st.session_state.update({CITY: intake.saved.city_id, "shortlist_source": True})
        st.switch_page("pages/shortlist/page.py")


def _publication(intake: Intake, intakes: list[Intake]) -> None:
    st.subheader(_("Residents"))
    published = intake.saved.published
    st.toggle(
        _("Publish this intake"),
        published,
        key=f"publish_{intake.fingerprint}",
        on_change=act("publish", set_published, intake, not published),
    )
    st.caption(
        _(
            "Whoever drafts a proposal then sees similar ideas, with their links and the reasons for rejections. "
            "Estimates and the language model's reviews stay private."
        )
    )
    if published and (private := [one for one in intakes if one.cycle < intake.cycle and not one.saved.published]):
        label = _("Publish the earlier ones too: {years}", years=", ".join(str(one.cycle) for one in private))
        st.button(label, on_click=act("publish", publish_all, private))
    if published and intake.saved.city_id not in visitor_cities():
        st.warning(_("Visitors cannot open this city yet. Publish one of its finished cycles in Settings."))
    show_refusal("publish")

"""The checklist, for the resident to tick and for a language model to answer."""

from functools import partial
from typing import Literal

import streamlit as st

from core.drafting.checklist import checklist
from core.drafting.desk import Assessment
from core.drafting.other_ideas import OtherIdeas
from core.drafting.versions import Version
from core.errors import UserError
from core.i18n import N_, _
from core.jobs import Job
from core.llm.runner import Llm
from core.screening.reviews import IdeaReview
from core.workspace.publication import publication
from pages.shared.jobs import follow
from pages.shared.llm import destination
from pages.shared.text import copyable, escape

_ANSWERS: dict[str, tuple[Literal["green", "red", "gray"], str]] = {
    "yes": ("green", N_("AI: yes")),
    "no": ("red", N_("AI: no")),
    "unclear": ("gray", N_("AI: cannot tell")),
}


def show_checklist(others: OtherIdeas, version: Version, assessed: Assessment, llm: Llm | None) -> None:
    rules, review = publication().rules, version.review
    left, right = st.columns([3, 2], gap="large")
    with left:
        st.write(_("Cities most often turn proposals down on these points. You should be able to tick each."))
        for check in checklist(assessed, rules):
            label = escape(check.question) + (f" **{escape(check.hint)}**" if check.hint else "")
            key = f"check_{check.key}"
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
                st.checkbox(
                    label,
                    check.key in ticked(),
                    key,
                    on_change=_tick,
                    args=(check.key, key),
                    width="stretch",
                    wrap=True,
                )
                if review and check.key in review.checklist:
                    colour, answer = _ANSWERS[review.checklist[check.key]]
                    st.badge(_(answer), color=colour)
    with right, st.container(key="draft_review"):
        if review:
            _note(review)
            st.button(_("Remove this reply"), "remove_review", on_click=version.forget_review, type="tertiary")
        else:
            if llm:
                _ask(others, version, rules, llm)
            _paste(others, version, rules)


def ticked() -> set[str]:
    """Apart from the checkboxes, which exist only while their tab is open."""
    checks: set[str] = st.session_state.setdefault("ticked", set())
    return checks


def _tick(check: str, widget: str) -> None:
    if st.session_state[widget]:
        ticked().add(check)
    else:
        ticked().discard(check)


def _note(review: IdeaReview) -> None:
    """Without the model's risk, which is too rough to put before a resident."""
    if review.ground:
        st.write(escape(_("A possible obstacle: {ground}", ground=review.ground)))
    if review.precedent:
        st.write(escape(_("Compare with this rejected idea: {idea}", idea=review.precedent)))
    st.write(escape(review.reply))
    st.caption(_("An AI wrote this from your text, and may be wrong. It is not the city's answer."))


def _ask(others: OtherIdeas, version: Version, rules: str, llm: Llm) -> None:
    job = version.asked_review
    if job and follow(job, "review"):
        return
    if job and job.result:  # It ended while the page was being drawn.
        st.rerun()
    if job and job.error:
        st.error(escape(_("Failed: {cause}", cause=job.error)))
    if st.button(_("Have an AI answer the checklist"), icon=":material/fact_check:"):
        version.asked_review = Job(partial(others.ask_review, version.draft, rules, llm))
        st.rerun()
    st.caption(escape(destination(llm)))


def _paste(others: OtherIdeas, version: Version, rules: str) -> None:
    box = st.expander(_("Have any chat assistant answer it"), key="paste_review", on_change="rerun")
    if not box.open:
        return
    with box:
        st.markdown(_("**1.** Copy this prompt, which holds your draft, into a new chat with web search off."))
        copyable(others.prompt_to_copy(version.draft, rules))
        with st.form("review_reply", border=False):
            reply = st.text_area(_("**2.** Paste its whole reply here"), height=130, key="review_text")
            if not st.form_submit_button(_("Use this reply"), type="primary"):
                return
        try:
            version.pasted_review = others.read_review(version.draft, rules, reply)
        except UserError as error:
            st.error(escape(_("Failed: {cause}", cause=error)), icon=":material/error:")
            return
        st.rerun()

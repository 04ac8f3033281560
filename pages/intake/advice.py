"""A language model's reviews, through an endpoint or by pasting."""

from collections import Counter
from functools import partial

import pandas as pd
import streamlit as st

from core.i18n import _, ngettext, number
from core.intake.advice import ask_for_reviews, forget_reviews, paste_reviews, review_prompt
from core.intake.worklist import Worklist
from core.screening.reviews import PASTED_BATCH, prompt_to_copy, review_requests
from pages.intake.actions import act, show_refusal
from pages.shared import llm as llms
from pages.shared.jobs import find_jobs, follow, forget_job, remembered, start_job
from pages.shared.layout import lasting
from pages.shared.text import copyable, escape

_PASTED = "intake_pasted"  # In the session: how many reviews the last pasted answer had.


def reviews(work: Worklist) -> None:
    st.write(
        _(
            "A language model reads the city's rules and earlier rejections. For each idea it gives the likely ground "
            "for rejection and a draft reply, which then appear in the list. It can be wrong, and it decides nothing."
        )
    )
    ideas = work.unreviewed(decided=st.toggle(_("Include the ideas that are already decided"), **lasting("intake_all")))
    reviewed = int(work.table["risk"].notna().sum())
    st.caption(_("Reviewed: {done}. Left to review: {left}.", done=number(reviewed), left=number(len(ideas))))
    ways = {"paste": _("Paste into a chat assistant"), "endpoint": _("Use a connected model")}
    if "intake_way" not in st.session_state:
        st.session_state["intake_way"] = "endpoint" if llms.current() else "paste"
    way = st.radio(_("How"), list(ways), format_func=ways.__getitem__, horizontal=True, **lasting("intake_way"))
    with st.container():
        if way == "paste":
            _by_pasting(work, ideas)
        else:
            _by_endpoint(work, ideas)
    if reviewed:
        with st.popover(_("Start afresh")):
            st.button(_("Delete all reviews"), on_click=act("forget", forget_reviews, work))


def _by_endpoint(work: Worklist, ideas: pd.DataFrame) -> None:
    if not (llm := llms.require("intake_llm")):
        return
    key = "intake-reviews", work.intake.saved.id
    job = find_jobs(*key).get(key)
    if job and follow(job, "intake_reviews"):
        return
    if job and job.error:
        st.error(escape(job.error))
    elif job and job.result:
        for cause, count in Counter(job.result.failed.values()).most_common(3):
            failed = ngettext("{count} idea could not be reviewed.", "{count} ideas could not be reviewed.", count)
            st.error(escape(f"{failed} {cause}"))
    prompt = review_prompt(work)
    if ideas.empty:
        return
    estimate = remembered(
        ("intake-estimate", work.intake.fingerprint, len(ideas), prompt.rules, llm.model.identity, llm.price(1, 1)),
        lambda _progress: llm.estimate(review_requests(prompt, ideas, llm)).describe(),
    )
    st.write(estimate)
    if st.button(ngettext("Review {count} idea", "Review {count} ideas", len(ideas)), type="primary"):
        forget_job(key)
        start_job(key, partial(ask_for_reviews, work, ideas, llm))
        st.rerun()


def _by_pasting(work: Worklist, ideas: pd.DataFrame) -> None:
    if count := st.session_state.pop(_PASTED, 0):
        st.success(ngettext("{count} review is saved.", "{count} reviews are saved.", count))
    if ideas.empty:
        return
    text = prompt_to_copy(review_prompt(work), ideas)

    def use() -> None:
        st.session_state[_PASTED] = paste_reviews(work, st.session_state["intake_answer"])
        st.session_state["intake_answer"] = ""

    with st.container():
        copy = _("**1.** Copy this prompt ({count} characters) into a new chat, with web search off.")
        st.markdown(copy.format(count=number(len(text))))
        copyable(text)
        if len(ideas) > PASTED_BATCH:
            st.caption(_("It covers {count} ideas. After each answer, the next prompt appears.", count=PASTED_BATCH))
    st.download_button(_("Download the prompt"), text, "prompt.txt", on_click="ignore")
    with st.form("intake_paste", border=False):
        st.text_area(_("**2.** Paste its whole answer here"), height=140, key="intake_answer")
        st.form_submit_button(_("Check and use the answer"), type="primary", on_click=act("paste", use))
    show_refusal("paste")

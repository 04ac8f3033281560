"""A language model's clearer wording of a draft, beside the resident's own."""

from functools import partial

import streamlit as st

from core.drafting import advice
from core.drafting.desk import Desk
from core.drafting.rewrite import rewrite
from core.drafting.versions import Version
from core.i18n import _
from core.jobs import Job
from core.llm.runner import Llm
from pages.draft.form import restore_button
from pages.shared.jobs import follow
from pages.shared.llm import destination
from pages.shared.text import captions, escape


def suggest_rewrite(desk: Desk, version: Version, llm: Llm) -> None:
    st.caption(escape(destination(llm)))
    if st.button(_("Suggest a rewrite"), icon=":material/edit:"):
        version.rewritten = Job(partial(rewrite, version.draft, llm))
    if not (job := version.rewritten) or follow(job, "rewrite"):
        return
    if not job.result:
        st.error(escape(_("Failed: {cause}", cause=job.error)))
        return
    original, suggested = version.result(desk).instant, desk.assess(job.result, version.contest)
    columns = st.columns(2, border=True)
    for column, label, one in zip(columns, (_("Yours"), _("Suggested")), (original, suggested), strict=True):
        column.caption(label)
        column.text(f"{one.draft.title}\n\n{one.draft.description}".strip())
        if figures := advice.figures(one):
            column.markdown(f"**{figures['votes']} {figures['unit']}** · {figures['place']}")
    captions(
        [advice.change_sentence(suggested, original), _("A model wrote this. Check that it says only what you mean.")]
    )
    restore_button(_("Put it into the form"), "take_rewrite", job.result, desk.standings(version.contest).result)

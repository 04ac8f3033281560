"""Instant, IC and RAG side by side, and the two ways to an LLM's answer: a connected model, or pasting."""

from functools import partial

import streamlit as st

from core.drafting import advice
from core.drafting.desk import Desk
from core.drafting.opinions import DRAFT_MODELS, accuracy_of_prompt, prompt_to_copy
from core.drafting.result import INSTANT, METHOD_NAMES, METHOD_SUMMARIES, Result
from core.drafting.versions import Version
from core.errors import UserError
from core.i18n import _
from core.llm.runner import Llm
from core.sources.cities import City
from pages.shared import llm as llms
from pages.shared.charts import MARKS, model_colour
from pages.shared.frame import begin, errors_as_messages, fragment
from pages.shared.jobs import POLL_SECONDS
from pages.shared.text import copyable, escape, show_template

_PASTING = "pasting"  # In the session: the method whose dialog is open, so that an arriving answer does not close it.


def ask_all(desk: Desk, version: Version, llm: Llm) -> None:
    """Gibberish is not worth a paid call. The cards still offer one."""
    if version.result(desk).instant.placing:
        version.ask(desk, DRAFT_MODELS, llm)


def method_cards(city: City, desk: Desk, version: Version, result: Result, llm: Llm | None, waiting: set[str]) -> None:
    methods = [INSTANT, *DRAFT_MODELS]
    with st.container(key="methods", gap="xsmall"):
        for method, column in zip(methods, st.columns(len(methods), gap="xsmall"), strict=True):
            with column.container(border=True, key=f"method_{method}", height="stretch", gap="xsmall"):
                _card(desk, version, result, method, llm, working=method in waiting)
                if method in waiting:
                    st.button(_("Cancel"), f"cancel_{method}", on_click=version.asked[method].cancel, type="tertiary")
                elif method not in result.methods:
                    _ways_on(city, desk, version, method, llm)
                elif method in version.pasted:
                    forget = partial(version.forget_reply, method)
                    st.button(
                        _("Remove this reply"), f"remove_{method}", on_click=forget, type="tertiary", size="small"
                    )
    if pasting := st.session_state.get(_PASTING):
        title = _("Get the {method} forecast from any chat assistant", method=_(METHOD_NAMES[pasting]))
        st.dialog(title, width="medium", on_dismiss=_close)(_paste)(desk, version, pasting)


def watch(version: Version, waiting: set[str]) -> None:
    """Run the page again as each answer arrives."""

    def poll() -> None:
        if version.waiting != waiting:
            st.rerun()

    if waiting:
        fragment(poll, run_every=POLL_SECONDS)()


def _card(desk: Desk, version: Version, result: Result, method: str, llm: Llm | None, *, working: bool) -> None:
    answer, job = result.methods.get(method), version.asked.get(method)
    if answer:
        right, accuracy = answer.right, answer.accuracy
    else:
        measured = accuracy_of_prompt(desk, method, llm.model.name if llm else "")
        right, accuracy = measured.right, measured.sentence
    show_template(
        "draft_method",
        name=_(METHOD_NAMES[method]),
        summary=_(METHOD_SUMMARIES[method]),
        mark=MARKS[method].sign,
        colour=model_colour(method),
        leads=answer is result.headline and len(result.methods) > 1,
        figures=advice.figures(answer.version) if answer else {},
        reasoning=answer.reasoning if answer else "",
        working=working,
        failure=job.error if job else "",
        empty=_("Not enough to go on") if answer else _("Not asked yet. A second opinion, with its reasons."),
        right=right,
        accuracy=accuracy,
        notes=answer.notes if answer else [],
    )


def _ways_on(city: City, desk: Desk, version: Version, method: str, llm: Llm | None) -> None:
    with st.container(horizontal=True, gap="xsmall", key=f"ways_{method}"):
        if llm:
            label = _("Send to {destination}", destination=llms.short_destination(llm))
            if st.button(escape(label), f"ask_{method}", icon=":material/send:", wrap=True):
                version.ask(desk, [method], llm)
                st.rerun()
        else:
            llms.connect_button(key=f"draft_llm_{method}", city=city)
        st.button(
            _("Copy and paste"), f"paste_{method}", on_click=_open, args=(method,), icon=":material/content_paste:"
        )


def _open(method: str) -> None:
    st.session_state[_PASTING] = method


def _close() -> None:
    st.session_state.pop(_PASTING, None)


def _paste(desk: Desk, version: Version, method: str) -> None:
    begin()
    with errors_as_messages():
        st.markdown(_("**1.** Copy this prompt, which holds your draft, into a new chat with web search off."))
        copyable(prompt_to_copy(desk, version.draft, version.contest, method))
        with st.form(f"reply_{method}", border=False):
            reply = st.text_area(_("**2.** Paste its whole reply here"), height=130)
            if not st.form_submit_button(_("Use this reply"), type="primary"):
                return
        try:
            version.paste(desk, method, reply)
        except UserError as error:
            st.error(escape(_("Failed: {cause}", cause=error)), icon=":material/error:")
            return
        _close()
        st.rerun()

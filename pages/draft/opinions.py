"""LLM opinions on a draft, which arrive beside the instant forecast without holding up the page."""

from functools import partial
from typing import Any

import streamlit as st

from core.drafting import advice
from core.drafting.desk import Assessment, Desk
from core.drafting.opinions import DRAFT_MODELS, Opinion, ask_opinion, combined, rewrite
from core.evaluate.track_record import describe
from core.i18n import N_, _, number
from core.jobs import Job
from pages.draft.form import fill
from pages.shared import llm as llms
from pages.shared.access import is_organizer
from pages.shared.frame import fragment
from pages.shared.jobs import POLL_SECONDS
from pages.shared.text import captions, escape

_TITLES = {
    "ic": N_("Having read all past results"),
    "rag": N_("Having read the most similar projects"),
    "whole-list": N_("Placing it in last cycle's list"),
    "rewrite": N_("A suggested rewrite"),
}
_METHODS = {"ic": "IC", "rag": "RAG", "whole-list": "whole-list"}
Jobs = dict[str, Job[Any]]


def second_opinions(desk: Desk, version: Assessment) -> None:
    if not (is_organizer() or llms.current()):
        return
    st.header(_("Ask a language model too"))
    if not (llm := llms.require("draft_llm", private=True)):
        return
    english = desk.history[-1].language not in ("", "en") and st.toggle(_("Ask in English"), key="draft_english")
    asked: dict[object, Jobs] = st.session_state.setdefault("opinions", {})
    jobs = asked.setdefault((version.draft, version.contest, llm.model.identity, english), {})
    work: dict[str, Any] = {model: partial(ask_opinion, desk, version, model, llm, english) for model in DRAFT_MODELS}
    work["rewrite"] = partial(rewrite, desk, version, llm)
    buttons = {
        _("Get two LLM forecasts"): ("ic", "rag"),
        _("Place it in the list"): ("whole-list",),
        _("Suggest a rewrite"): ("rewrite",),
    }
    with st.container(horizontal=True):
        for label, names in buttons.items():
            if st.button(label):
                jobs.update({name: Job(work[name]) for name in names if name not in jobs or jobs[name].error})
    waiting = any(job.running for job in jobs.values())
    fragment(_answers, run_every=POLL_SECONDS if waiting else None)(desk, version, jobs, waiting)


def _answers(desk: Desk, version: Assessment, jobs: Jobs, waiting: bool) -> None:
    if waiting and not any(job.running for job in jobs.values()):
        st.rerun()  # To stop the polling.
    cycle, models = desk.history[-1].cycle, [model for model in DRAFT_MODELS if model in jobs]
    if placing := combined(desk, version, [opinion for model in models if (opinion := jobs[model].result)]):
        sentence = _("Combined forecast: about {votes} votes.", votes=advice.about(placing.votes))
        st.success(f"**{sentence}** {advice.place_sentence(placing, cycle)}")
    if models:
        instant, *columns = st.columns(len(models) + 1, border=True)
        with instant:
            _heading(_("The instant forecast"), _("Method: {method}", method="learned"))
            _assessed(version, cycle)
            st.caption(escape(desk.accuracy))
        for model, column in zip(models, columns, strict=True):
            with column, st.container(key=f"opinion_{model}"):
                _heading(_(_TITLES[model]), _("Method: {method}", method=_METHODS[model]))
                if _arrived(jobs[model], model):
                    _opinion(jobs[model].result, cycle)
    if "rewrite" in jobs:
        with st.container(border=True):
            _heading(_(_TITLES["rewrite"]), _("A model wrote this. Check that it says only what you mean."))
            if _arrived(jobs["rewrite"], "rewrite"):
                _rewritten(desk, version, jobs["rewrite"].result)


def _heading(title: str, caption: str) -> None:
    st.markdown(f"**{title}**  \n:small[{caption}]")


def _arrived(job: Job[Any], key: str) -> bool:
    if job.running:
        st.markdown(":material/hourglass_top: " + _("The model is working…"))
        st.button(_("Cancel"), key=f"cancel_{key}", on_click=job.cancel)
    elif job.error:
        st.error(escape(_("Failed: {cause}", cause=job.error)))
    return not (job.running or job.error)


def _opinion(opinion: Opinion | Any, cycle: int) -> None:
    st.markdown("**" + _("{votes} votes", votes=number(opinion.placing.votes)) + "**")
    st.write(advice.place_sentence(opinion.placing, cycle))
    st.text(opinion.reasoning)
    captions([describe(opinion.record), *opinion.notes])


def _assessed(version: Assessment, cycle: int) -> None:
    st.markdown(f"**{advice.votes_sentence(version)}**")
    if version.placing:
        st.write(advice.place_sentence(version.placing, cycle))


def _rewritten(desk: Desk, original: Assessment, suggested: Assessment | Any) -> None:
    for column, label, version in zip(st.columns(2), (_("Yours"), _("Suggested")), (original, suggested), strict=True):
        with column:
            st.caption(label)
            st.text(f"{version.draft.title}\n\n{version.draft.description}".strip())
            _assessed(version, desk.history[-1].cycle)
    if change := advice.change_sentence(suggested, original, desk.deviations.own):
        st.write(_("The rewrite's forecast is {change}.", change=change))
    captions(suggested.notes)
    if st.button(_("Put it into the form"), on_click=fill, args=(suggested.draft,)):
        st.rerun()

"""A city's primers, and having one written."""

from functools import partial

import streamlit as st

from core.i18n import _, ngettext
from core.primers.prompt import PrimerPrompt
from core.primers.saved import CityPrimer, city_primers, save_pasted, save_written
from core.primers.table import as_table
from core.primers.writing import MOST_SOURCE_CHARACTERS
from core.sources.cities import City
from core.spreadsheets import to_csv
from core.workspace.records import PRIMERS
from pages.shared import llm as llms
from pages.shared.cities import pick_city
from pages.shared.jobs import find_jobs, follow, forget_job, remembered, start_job
from pages.shared.layout import lasting, lazy_tabs
from pages.shared.text import captions, copyable, escape


def primer_section() -> None:
    st.write(
        _(
            "A strong language model writes a city's primer once: invented proposals, with the votes that it expects. "
            "The instant forecast learns from them, for free and without a resident's text leaving this computer."
        )
    )
    city = pick_city()
    listed = st.container()
    st.subheader(_("Have one written"), anchor=False)
    prompt = PrimerPrompt.of(city.name, city.campaigns, _last_cycle_shown(city))
    lazy_tabs(
        "primer_way",
        {
            _("Paste from a chat assistant"): lambda: _paste(city, prompt),
            _("Ask the connected model"): lambda: _ask(city, prompt),
        },
    )
    with listed:
        key = "primers", city.id, PRIMERS.stamp(), *(past.fingerprint for past in city.history)
        primers = remembered(key, lambda progress: city_primers(city.id, city.history))
        if not primers:
            st.caption(_("This city has no primer yet."))
        for at, one in enumerate(primers):
            _card(one, one.key or str(at))


def _card(one: CityPrimer, key: str) -> None:
    primer = one.primer
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{escape(primer.source)}**", width="content")
            if one.in_use:
                st.badge(_("In use"), icon=":material/check:", color="green")
            else:
                st.badge(_("Switched off: it made forecasts worse"), icon=":material/block:", color="orange")
        size = ngettext("{count} invented example.", "{count} invented examples.", len(primer.examples))
        seen = _("Its author saw the results up to {cycle}.", cycle=primer.last_cycle)
        st.write(escape(size + " " + (seen if primer.last_cycle else _("Its author saw no results."))))
        st.caption(escape(one.describe_gain()))
        with st.container(horizontal=True, vertical_alignment="center"):
            name = f"primer-{primer.last_cycle}.csv"
            content = partial(to_csv, as_table(primer))
            st.download_button(_("Download"), content, name, key=f"primer-{key}", icon=":material/download:")
            if not one.key:
                st.caption(_("It comes with Ballotcast."))
                return
            with st.popover(_("Delete"), icon=":material/delete:"):
                st.write(_("This cannot be undone."))
                st.button(_("Delete the primer"), f"delete-{key}", on_click=PRIMERS.delete, args=(one.key,))


def _last_cycle_shown(city: City) -> int | None:
    if not city.history:
        return None
    *earlier, last = [0, *(past.cycle for past in city.history)]
    labels = {
        last: _("All of them, for the best primer"),
        earlier[-1]: _("All but {cycle}, so that the primer can be tested on it", cycle=last),
    }
    label = _("Which results does its author see?")
    return st.radio(label, list(labels), format_func=labels.__getitem__, **lasting(f"primer_until_{city.id}"))


def _paste(city: City, prompt: PrimerPrompt) -> None:
    st.markdown(_("**1.** Copy this prompt into a new chat, with web search off."))
    copyable(prompt.text)
    with st.form(f"primer_paste_{city.id}_{prompt.last_cycle}", border=False):
        answer = st.text_area(_("**2.** Paste its answer here, and then each further one"), height=140)
        assistant = st.text_input(_("Which assistant and model answered?"), max_chars=MOST_SOURCE_CHARACTERS)
        if not st.form_submit_button(_("Check and add the answer"), type="primary"):
            return
    primer, notes = save_pasted(city.id, prompt, answer, assistant)
    _saved(len(primer.examples), notes)
    if follow_up := prompt.follow_up(len(primer.examples)):
        st.markdown(_("More examples make it better. Send this in the same chat, and paste the answer above."))
        copyable(follow_up)


def _ask(city: City, prompt: PrimerPrompt) -> None:
    if not (llm := llms.require("primer_llm")):
        return
    key = "primer", city.id, llm.model.identity, prompt.text
    job = find_jobs(*key).get(key)
    if job and follow(job, "primer"):
        return
    if job and job.error:
        st.error(escape(job.error))
    elif job and job.result:
        _saved(len(job.result[0].examples), job.result[1])
    needed = llm.estimate(prompt.requests())
    st.write(escape(needed.describe()))
    begun = 0 < needed.calls < len(prompt.requests())
    if st.button(_("Resume") if begun else _("Write the primer"), type="primary", key="primer_start"):
        forget_job(key)
        start_job(key, partial(save_written, city.id, prompt, llm))
        st.rerun()


def _saved(count: int, notes: list[str]) -> None:
    st.success(
        ngettext("The primer is saved, with {count} example.", "The primer is saved, with {count} examples.", count)
    )
    captions(notes)

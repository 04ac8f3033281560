"""The quick check of the model in use: its price, its progress and what it found. It stands in a dialog."""

from functools import partial

import streamlit as st

from core.drafting.quick_check import check_records, describe_check, estimate_check, run_check, sample_of, wins
from core.errors import UserError
from core.i18n import _, number
from core.jobs import Progress
from core.llm.runner import Llm
from core.sources.cities import City, city_names
from core.workspace.records import TrackRecord
from pages.shared.cities import CITY, open_city
from pages.shared.desks import desk_job
from pages.shared.frame import begin, fragment
from pages.shared.jobs import POLL_SECONDS, Key, find_jobs, forget_job, show_progress, start_job
from pages.shared.text import escape


def quick_check(llm: Llm, city: City | None) -> None:
    st.markdown("**" + _("Quick check") + "**")
    city = city or _chosen_city()
    if city is None:
        return
    history = city.history
    try:
        sample = sample_of(history)
    except UserError as error:
        st.info(escape(error))
        return
    explanation = _(
        "The model forecasts {count} projects of {city} {cycle} as if they were drafts, from the cycle before. "
        "If it beats the instant forecast, and does not know the results by heart, it leads the forecast of drafts."
    )
    st.write(escape(explanation.format(count=number(len(sample.projects)), city=sample.city, cycle=sample.cycle or "")))
    if sample.invented:
        st.caption(_("This town is invented, so the check says nothing of accuracy in a real city."))
    # It polls by itself, since a rerun of the whole page would close the dialog.
    fragment(_panel, run_every=POLL_SECONDS)(city, llm, {})


def _chosen_city() -> City | None:
    names = city_names()
    first = list(names).index(st.session_state[CITY]) if st.session_state.get(CITY) in names else None
    city = st.selectbox(
        _("City"), list(names), first, names.__getitem__, key="llm_check_city", placeholder=_("Choose a city")
    )
    return open_city(names[city]) if city else None


def _panel(city: City, llm: Llm, prices: dict[object, str]) -> None:
    """`prices` keeps the price after each job, which saves working it out at every poll."""
    key = ("quick-check", llm.model.identity, *(past.fingerprint for past in city.history))
    job = find_jobs(*key).get(key)
    if job and job.running:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            show_progress(job, _("Starting…"))
            st.button(_("Cancel"), key="llm_check_cancel", on_click=job.cancel)
        return
    if job and job.error:
        st.error(escape(job.error))
    _findings(check_records(city.history, llm.model.name))
    if job not in prices:
        with st.spinner(_("Working out the price…")):
            prices[job] = estimate_check(city.history, llm).describe()
    st.caption(escape(prices[job]))
    st.button(_("Run the quick check"), type="primary", key="llm_run_check", on_click=_start, args=(key, city, llm))


def _start(key: Key, city: City, llm: Llm) -> None:
    begin()  # A callback runs before its fragment, and the job takes its language from here.
    if not any(job.running for job in find_jobs(*key).values()):
        forget_job(key)
    start_job(key, partial(_check, city, llm))


def _check(city: City, llm: Llm, progress: Progress) -> list[TrackRecord]:
    desk = desk_job(city)
    desk.wait()
    if desk.result is None:
        raise UserError(desk.error)
    return run_check(desk.result.model, llm, progress)


def _findings(records: list[TrackRecord]) -> None:
    for record in records:
        st.markdown(f"**{record.model.upper()}** · {escape(describe_check(record))}")
    if winners := [record for record in records if wins(record)]:
        best = max(winners, key=lambda record: record.tau)
        st.success(_("{method} now leads the forecast of drafts.", method=best.model.upper()))
    elif records:
        st.info(_("The instant forecast goes on leading. This model's forecasts stand beside it."))

"""Any one voter's persona, prompt, answer and ballot."""

import pandas as pd
import streamlit as st

from core.i18n import _, number
from core.simulation import patterns
from core.simulation.run import FAULTS, Run, Vote
from pages.shared.charts import show_table
from pages.shared.text import escape

MOST_LISTED = 20


def show_voters(run: Run) -> None:
    st.caption(escape(run.label))
    at = st.number_input(_("Voter"), 1, len(run.votes), key="simulation_voter", width=200)
    if faulty := [number(place + 1) for place, vote in enumerate(run.votes) if vote.faults or vote.error]:
        listed = "; ".join(faulty[:MOST_LISTED])
        if len(faulty) > MOST_LISTED:
            listed += "; …"
        st.caption(escape(_("Voters with an invalid ballot or no answer: {voters}", voters=listed)))
    vote = run.votes[min(at, len(run.votes)) - 1]
    if run.personas:
        st.header(_("Persona"))
        st.write(escape(run.personas[vote.voter].describe()))
        if not run.setup.personas:
            st.caption(_("Personas are off, so the voter was not told this."))
    left, right = st.columns(2, gap="medium")
    with left:
        st.header(_("Simulated ballot"))
        if vote.error:
            st.error(escape(vote.error))
        if vote.faults:
            st.warning(escape("; ".join(_(FAULTS[fault]) for fault in vote.faults)))
        _ballot(run, vote, _("Simulated ballot"))
        if vote.answer and vote.choices:
            st.caption(_("The answer names each project by the number that it had on this voter's list."))
    if run.humans and run.humans.votes and run.setup.persona_source == "survey":
        with right:
            st.header(_("The real person's ballot"))
            _ballot(run, run.humans.votes[vote.voter % len(run.humans.votes)], _("The real person's ballot"))
    for heading, text in ((_("Answer"), vote.answer), (_("Prompt"), vote.prompt)):
        if text:
            st.header(heading)
            st.code(text, language=None, wrap_lines=True)


def _ballot(run: Run, vote: Vote, alt: str) -> None:
    titles = patterns.titles(run)
    table = pd.DataFrame({_("Project"): [titles[at] for at in vote.choices]})
    if vote.answer:
        table.insert(0, _("Number shown"), patterns.shown_ids(run, vote))
    if vote.points:
        table.insert(0, _("Points"), vote.points)
    elif run.setup.method == "ranked":
        table.insert(0, _("Rank"), range(1, len(table) + 1))
    if vote.choices:
        show_table(table, alt)

"""One-click experiments, with the paper's figure for each."""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from core.i18n import _
from core.llm.runner import Llm
from core.simulation import patterns
from core.simulation.experiments import EXPERIMENTS, Experiment, votes_moved
from core.simulation.run import Run
from core.simulation.setup import RECORDED, Setup
from core.simulation.studies import Study
from core.workshop.plan import Plan
from pages.shared.layout import lasting
from pages.shared.text import escape
from pages.simulation import figures
from pages.simulation.compare import show_agreement, show_measures
from pages.simulation.result import show_failures
from pages.simulation.work import runs_of


def show_experiments(study: Study, setup: Setup, llm: Llm | None) -> None:
    labels = {name: _(label) for name, label in EXPERIMENTS.items()}
    question = _("What do you want to vary?")
    kind = st.radio(
        question, list(labels), format_func=labels.__getitem__, horizontal=True, **lasting("simulation_experiment")
    )
    if setup.voters in RECORDED:
        st.caption(_("These are the paper's recordings, so they use its settings rather than those above."))
    done = Experiment(kind, runs_of(Plan(study, setup, kind), llm))
    show_failures(done.runs)
    if not any(run.counted for run in done.runs):
        return
    runs = dict(zip(done.labels, done.runs, strict=True))
    st.info(escape(done.conclusion()), icon=":material/lightbulb:")
    show_measures(runs)
    left, right = st.columns(2, gap="medium")
    with left:
        {"order": _rank_shifts, "personas": _categories}.get(kind, _concentration)(runs)
    with right:
        if kind == "order":
            _votes_moved(done.runs)
        show_agreement(runs)


def _votes_moved(runs: list[Run]) -> None:
    heading, axis = _("How many votes moved"), _("Share of the votes")
    table = votes_moved(runs).to_frame(axis)
    if table[axis].max() < 0.001:
        return
    st.header(heading)
    figures.show(figures.bars(table, axis), heading, table, _("List"), "moved")


def _rank_shifts(runs: dict[str, Run]) -> None:
    titles, heading = patterns.titles(next(iter(runs.values()))), _("How each project's rank moved")
    table = pd.DataFrame({name: patterns.ranks(run.totals) for name, run in runs.items()}, index=titles)
    st.header(heading)
    st.caption(_("A line for each project: orange if it ranked in the top half with the original list."))
    figures.show(figures.rank_shifts(table), heading, table, _("Project"), "rank_shifts")


def _categories(runs: dict[str, Run]) -> None:
    table, heading = (
        patterns.side_by_side(runs, partial(patterns.shares_by, trait="category")),
        _("Where the votes went"),
    )
    st.header(heading)
    chart = figures.bars(table, _("Share of the votes"), real=next(iter(runs.values())).humans_label)
    figures.show(chart, heading, table, _("Category"), "categories")


def _concentration(runs: dict[str, Run]) -> None:
    table = patterns.side_by_side(runs, patterns.results).apply(lambda shares: -np.sort(-shares))
    table.index += 1
    heading = _("How much goes to the leading projects")
    st.header(heading)
    chart = figures.lines(table, _("Rank"), _("Share of the votes"), real=next(iter(runs.values())).humans_label)
    figures.show(chart, heading, table, _("Rank"), "concentration")

"""Runs side by side."""

import pandas as pd
import streamlit as st

from core.i18n import _, ngettext
from core.simulation import measures, patterns
from core.simulation.run import Run, distinct_labels
from core.workshop.saved import delete_runs, saved_runs
from pages.shared.access import is_organizer
from pages.shared.charts import show_table
from pages.shared.layout import lasting
from pages.shared.text import captions, escape
from pages.simulation import figures
from pages.simulation.result import MOST_BARS, figure

MOST_COMPARED, MOST_HELD = 5, 8
_HELD, _CHOSEN = "simulation_held", "simulation_compared"


def show_comparison(current: Run | None) -> None:
    held: dict[str, Run] = st.session_state.setdefault(_HELD, {})
    stored, problems = saved_runs() if is_organizer() else ({}, {})
    # A run that is both held and stored is listed once.
    runs = {run.name: run for run in [*held.values(), *stored.values()]}
    st.session_state[_CHOSEN] = [name for name in st.session_state.get(_CHOSEN, []) if name in runs]
    if current and current.counted:
        _offer_to_add(held, current)
    if problems:
        captions(problems.values())
        _offer_to_delete(_("Delete the damaged runs"), list(problems), "damaged")
    labels = dict(zip(runs, distinct_labels(list(runs.values())), strict=True))
    names = st.multiselect(
        _("Runs"), list(runs), format_func=labels.__getitem__, max_selections=MOST_COMPARED, **lasting(_CHOSEN)
    )
    chosen = {letter: runs[name] for letter, name in zip("ABCDE", names, strict=False)}
    if not chosen:
        st.caption(_("Add a run, change the settings above, and add another."))
        return
    captions(f"{letter}: {labels[run.name]}" for letter, run in chosen.items())
    show_measures(chosen)
    if len({run.paper.checksum for run in chosen.values()}) > 1:
        st.caption(_("These runs had different projects, so only their measures can be compared."))
    else:
        _shares(chosen)
        show_agreement(chosen)
    if deletable := [key for key, run in stored.items() if run.name in names]:
        _offer_to_delete(_("Delete the chosen runs from the server"), deletable, "chosen")


def show_measures(runs: dict[str, Run]) -> None:
    rows = [
        {
            _("Run"): name,
            "τ": figure(found.kendall_tau),
            _("Overlap"): figure(found.jaccard_similarity),
            _("Diversity"): figure(found.diversity),
            _("Invalid"): found.invalid,
            _("Failed"): found.failed,
        }
        for name, found in zip(runs, map(measures.summarise, runs.values()), strict=True)
    ]
    show_table(pd.DataFrame(rows), _("The measures of each run"))


def show_agreement(runs: dict[str, Run]) -> None:
    """The real voters get a row for each voting method that they used."""
    totals = {name: run.totals for name, run in runs.items()}
    real = {tuple(run.humans.totals): run for run in runs.values() if run.humans}
    for run in real.values():
        name = _("Real: {method}", method=run.setup.method_label) if len(real) > 1 else run.humans_label
        totals[name] = measures.human_totals(run)
    heading, table = _("How far the results agree (τ)"), patterns.tau_matrix(totals)
    st.header(escape(heading))
    figures.show(figures.heat_map(table), heading, table, _("Run"), "agreement")


def _shares(runs: dict[str, Run]) -> None:
    first = next(iter(runs.values()))
    table, real = patterns.side_by_side(runs, patterns.results).set_axis(patterns.titles(first)), first.humans_label
    table = table.sort_values(table.columns[-1], ascending=False)
    st.header(_("Votes for each project"))
    leaders = table.rank(ascending=False).min(axis=1).rank(method="first") <= MOST_BARS
    chart = figures.bars(table[leaders.to_numpy()], _("Share of the votes"), real=real)
    figures.show(chart, _("Each project's share of the votes in each run"), table, _("Project"), "compared_shares")


def _offer_to_add(held: dict[str, Run], run: Run) -> None:
    full = len(st.session_state[_CHOSEN]) >= MOST_COMPARED
    st.button(_("Add this run to the comparison"), type="primary", on_click=_hold, args=(held, run), disabled=full)
    if full:
        st.caption(_("The comparison is full. Take a run out of it to add another."))


def _offer_to_delete(label: str, keys: list[str], kind: str) -> None:
    with st.popover(label):
        st.write(ngettext("Delete {count} run for good?", "Delete {count} runs for good?", len(keys)))
        st.button(_("Delete"), type="primary", on_click=delete_runs, args=(keys,), key=f"simulation_delete_{kind}")


def _hold(held: dict[str, Run], run: Run) -> None:
    held[run.name] = run
    st.session_state[_CHOSEN] = list(dict.fromkeys([*st.session_state.get(_CHOSEN, []), run.name]))
    for name in list(held)[:-MOST_HELD]:
        if name not in st.session_state[_CHOSEN]:
            del held[name]

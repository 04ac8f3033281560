"""A run's result, beside the real one."""

from collections import Counter
from contextvars import copy_context
from functools import partial

import pandas as pd
import streamlit as st

from core.drafting.labels import named
from core.errors import UserError
from core.i18n import N_, _, money, ngettext, number, percent
from core.rules import describe_rule
from core.simulation import choice, export, measures, patterns
from core.simulation.ballot_paper import DRAFT_ID, districts_of, has_draft, ids_of
from core.simulation.run import FAULTS, Run
from pages.shared.charts import show_table
from pages.shared.text import captions, escape
from pages.simulation import figures

MOST_BARS = 24
_ABOUT = {
    "gpt-4": N_("A recording: these answers were collected by Yang and others in 2024. No model is running now."),
    "choice-model": N_(
        "Not an LLM: a formula adds up each project's traits for each voter, plus chance that grows with the "
        "temperature. It cannot see the order of the list, and was not fitted to the votes of a project that it scores."
    ),
    "blend": N_(
        "The choice model's formula, with GPT-4's recorded ballots as two more traits. It cannot see the order of "
        "the list. Its settings were chosen on this same experiment, so its agreement here is on the hopeful side."
    ),
}
_ABOUT["llama-2"] = _ABOUT["gpt-4"]


def show_partial(run: Run) -> None:
    st.caption(escape(run.label))
    _measures(run)
    _totals(run)


def show_result(run: Run) -> None:
    captions([run.label, _(_ABOUT[run.setup.voters]) if run.setup.voters in _ABOUT else ""])
    if run.paper.invented:
        st.caption(_("These projects and their result are invented."))
    _measures(run)
    if not run.counted:
        return
    if has_draft(run.paper):
        _draft(run)
    _totals(run)
    _winners(run)
    if run.setup.voters in choice.fitted():
        with st.expander(_("The formula's weights")):
            weights = choice.fitted()[run.setup.voters]["weights"]
            rows = [(_(choice.TRAITS[name]), round(weight, 2)) for name, weight in weights.items()]
            show_table(pd.DataFrame(rows, columns=[_("Trait"), _("Weight")]), _("The formula's weights"))
    _downloads(run)


def figure(value: float | None) -> str:
    return "–" if value is None else number(value, 2)


def _measures(run: Run) -> None:
    show_failures([run])
    if run.errors.total() == len(run.votes):
        return
    found = measures.summarise(run)
    shown = [
        (
            _("Agreement with the real result (τ)"),
            found.kendall_tau,
            _("1 if the projects come in the same order as in the real vote, 0 if the two orders are unrelated."),
        ),
        (
            _("Overlap with the same person's ballot"),
            found.jaccard_similarity,
            _("Jaccard similarity: 1 if every voter picks just what the person whom they stand for picked."),
        ),
        (
            _("Diversity of the ballots"),
            found.diversity,
            _("0 if everyone votes alike, 1 if no two ballots share a project."),
        ),
    ]
    with st.container(horizontal=True):
        for label, value, meaning in shown:
            if value is not None:
                st.metric(label, figure(value), help=meaning, border=True)
    if found.human_diversity is not None:
        st.caption(escape(_("The real voters' diversity was {value}.", value=figure(found.human_diversity))))
    if run.humans is None:
        st.caption(_("The real result is not available here, so there is nothing to compare with."))
    if found.invalid:
        faults = "; ".join(f"{_(FAULTS[fault])}: {number(count)}" for fault, count in found.faults.items())
        invalid = ngettext(
            "{count} ballot is invalid ({faults}).",
            "{count} ballots are invalid ({faults}).",
            found.invalid,
            faults=faults,
        )
        st.warning(escape(f"{invalid} {_('As in the paper, what can be read of an invalid ballot is counted.')}"))


def show_failures(runs: list[Run]) -> None:
    """How many voters gave no answer, and the commonest causes."""
    errors = sum((run.errors for run in runs), Counter[str]())
    if not errors:
        return
    voters = sum(len(run.votes) for run in runs)
    sentence = ngettext(
        "{count} voter of {all} gave no answer.",
        "{count} voters of {all} gave no answer.",
        errors.total(),
        all=number(voters),
    )
    if errors.total() == voters:
        sentence = _("No voter answered.")
    st.error(escape(" ".join([sentence, *(cause for cause, _count in errors.most_common(3))])))


def _totals(run: Run) -> None:
    real = run.humans_label
    table = patterns.results(run).set_axis(patterns.titles(run))
    # In the real order, so that the bars move and the rows stay put when a control does.
    table = table.sort_values("human_rank" if run.humans and not has_draft(run.paper) else "rank")
    shares = table[["share", "human_share"]].set_axis([_("Simulated"), real], axis=1).dropna(axis=1, how="all")
    counts = table[["votes", "rank", "human_votes", "human_rank"]].dropna(axis=1, how="all")
    names = [_("Simulated votes"), _("Simulated rank"), _("Real votes"), _("Real rank")]
    st.header(_("Votes for each project"))
    if len(table) > MOST_BARS:
        st.caption(
            _("The chart has {count} projects, with the leaders of each result; the table has all.", count=MOST_BARS)
        )
    chart = figures.bars(shares[patterns.charted(table, MOST_BARS).to_numpy()], _("Share of the votes"), real=real)
    alt = _("Each project's share of the simulated and of the real votes")
    figures.show(chart, alt, counts.set_axis(names[: counts.shape[1]], axis=1), _("Project"), "totals")


def _winners(run: Run) -> None:
    st.header(_("What would be funded"))
    simulated = measures.winners(run)
    if not simulated:
        st.caption(_("Without a budget and costs, no rule can pick winners."))
        return
    real, ids = measures.human_winners(run), ids_of(run.paper)
    columns = {}
    for rule in simulated:
        name = _("Equal Shares") if rule == measures.EQUAL_SHARES else _("Most votes first")
        columns[_("{rule}, simulated", rule=name)] = pd.Index(ids).isin(simulated[rule])
        if rule in real:
            columns[_("{rule}, real votes", rule=name)] = pd.Index(ids).isin(real[rule])
    table = pd.DataFrame(columns, index=patterns.titles(run)).iloc[(-run.totals).argsort(kind="stable")]
    marked = table[table.any(axis=1)].map({True: "✓", False: ""}.get)
    narrow = {_("Project"): st.column_config.TextColumn(width=220)}
    show_table(marked.rename_axis(_("Project")).reset_index(), _("What would be funded"), narrow)
    equal_shares = _(
        "Equal Shares gives every voter an equal part of the budget to spend on what is on their ballot, "
        "whatever its points or rank."
    )
    contest, currency = run.paper.contest, run.paper.currency
    budget = _("Budget: {amount}.", amount=money(contest.total_budget or 0, currency))
    notes = [f"{budget} {describe_rule(contest, currency)}", equal_shares]
    if contest.threshold:
        notes.append(
            _("For simulated voters the minimum shrinks with their number. With no real result, it is dropped.")
        )
    if real:
        notes.append(_("The columns for the real votes are worked out by these rules too, and are not official."))
    captions(notes)


def _draft(run: Run) -> None:
    at = ids_of(run.paper).index(DRAFT_ID)
    st.header(_("Who backs your draft"))
    sentence = _(
        "{share} of these simulated voters chose your draft, which puts it in place {rank} of {projects}.",
        share=percent(float((run.scores[:, at] > 0).mean()), 1),
        rank=number(patterns.ranks(run.totals)[at]),
        projects=number(len(run.totals)),
    )
    st.write(escape(sentence if run.totals[at] else _("None of these simulated voters chose your draft.")))
    st.caption(_("This shows whom it appeals to. For how many votes to expect, rely on the Draft page's forecast."))
    if districts_of(run.paper) and not run.paper.projects["district"][at]:
        st.caption(_("Your draft names no district, so no voter counts it as close to home."))
    if pd.isna(run.paper.projects["cost"][at]):
        st.caption(_("Your draft states no cost, so it is left out of what would be funded."))
    if not run.totals[at]:
        return
    traits = {"district": _("District"), "main_interest": _("Main interest")}
    for column, (trait, name) in zip(st.columns(2), traits.items(), strict=True):
        table = patterns.draft_backers(run, trait).set_axis([_("Voters"), _("Share who chose it")], axis=1)
        table = table.rename(index=named("district" if trait == "district" else "category", table.index))
        with column:
            chart = figures.bars(table.iloc[:10, 1:], _("Share who chose it"))
            figures.show(chart, f"{_('Who backs your draft')}: {name}", table, name, f"draft_{trait}")


def _downloads(run: Run) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        offer = partial(st.download_button, icon=":material/download:", on_click="ignore")
        # Written only when asked for, on another thread, which must be told the language.
        offer(_("Ballots as CSV"), partial(copy_context().run, export.ballots_csv, run), "simulated-ballots.csv")
        try:
            offer(_("Ballots as .pb"), export.ballots_pb(run), "simulated-ballots.pb")
        except UserError as error:
            st.caption(escape(error))
    if left_out := len(run.counted) - len(export.valid_votes(run)):
        sentence = ngettext(
            "The CSV's “counted” column adds up to the totals above. "
            "The .pb format has no place for {count} invalid ballot.",
            "The CSV's “counted” column adds up to the totals above. "
            "The .pb format has no place for {count} invalid ballots.",
            left_out,
        )
        st.caption(escape(sentence))

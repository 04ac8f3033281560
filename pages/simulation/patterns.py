"""Where a run's votes went, as in the paper's figures."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from core.drafting.labels import named
from core.i18n import _, number, percent
from core.simulation import patterns
from core.simulation.measures import as_humans
from core.simulation.run import Run
from pages.shared.text import escape
from pages.simulation import figures
from pages.simulation.result import show_failures

MOST_GROUPS = 12


def show_patterns(run: Run) -> None:
    st.caption(escape(run.label))
    if not run.counted:
        show_failures([run])
        st.info(_("No voter cast a ballot."))
        return
    real = run.humans_label
    sides = {_("Simulated"): run} | ({real: humans} if (humans := as_humans(run)) else {})
    _groups(run, real)
    left, right = st.columns(2, gap="medium")
    with left:
        _self_interest(sides, real)
        _counts(sides, real, patterns.ballot_lengths, _("Projects on a ballot"), "lengths")
    with right:
        _positions(run)
        if run.setup.method == "cumulative":
            _counts(sides, real, patterns.point_sums, _("Points on a ballot"), "points")


def _position_sentence(run: Run) -> str:
    correlation = patterns.position_correlation(run)
    if correlation is None:
        return ""
    r, p = correlation
    test = f"r = {number(r, 2)}, p = {number(p, 3)}" if p >= 0.001 else f"r = {number(r, 2)}, p < {number(0.001, 3)}"
    if p >= 0.05:
        return _("Rank and place in the list show no clear link ({test}).", test=test)
    if r > 0:
        found = _("Projects near the top of the list ranked higher ({test}).", test=test)
    else:
        found = _("Projects near the end of the list ranked higher ({test}).", test=test)
    if run.setup.order == "shuffled":
        return found
    return found + " " + _("They may simply be better liked: the List order experiment can tell.")


def _groups(run: Run, real: str) -> None:
    st.header(_("Where the votes went"))
    traits = {"category": _("Category"), "district": _("District"), "cost": _("Cost")}
    for column, (trait, name) in zip(st.columns(3, gap="medium"), traits.items(), strict=True):
        table = patterns.shares_by(run, trait).set_axis([_("Simulated"), real], axis=1).dropna(axis=1, how="all")
        if trait != "cost":
            table = table.rename(index=named(trait, table.index))
        largest = table.nlargest(MOST_GROUPS, table.columns[0]) if len(table) > MOST_GROUPS else table
        with column:
            st.markdown(f"**{escape(name)}**")
            if len(largest) < len(table):
                st.caption(_("The chart has the {count} largest; the table has all.", count=MOST_GROUPS))
            chart = figures.bars(largest, _("Share of the votes"), real=real)
            figures.show(chart, f"{_('Share of the votes')}: {name}", table, name, f"by_{trait}")


def _self_interest(sides: dict[str, Run], real: str) -> None:
    table = pd.DataFrame({name: patterns.self_interest(run).mean() for name, run in sides.items()})
    table = table.set_axis([_("Own district"), _("Main interest")]).dropna(how="all").dropna(axis=1, how="all")
    if not table.empty:
        heading = _("Votes for one's own district and interest")
        st.header(heading)
        figures.show(figures.bars(table, _("Share of the votes"), real=real), heading, table, _("Trait"), "own")


def _positions(run: Run) -> None:
    shares, heading, line = patterns.position_shares(run), _("Votes by place in the list"), _("Line of the list")
    st.header(heading)
    table = pd.DataFrame({_("Share of the votes"): shares}, index=range(1, len(shares) + 1))
    figures.show(figures.columns(table, line, _("Share of the votes")), heading, table, line, "positions")
    top = _("The first quarter of the list got {share} of the votes.", share=percent(shares[: len(shares) // 4].sum()))
    st.caption(escape(f"{top} {_position_sentence(run)}"))


def _counts(sides: dict[str, Run], real: str, count: Callable[[Run], pd.Series], heading: str, key: str) -> None:
    st.header(heading)
    table = pd.DataFrame({name: count(run) for name, run in sides.items()}).fillna(0)
    if len(table) == 1:
        st.write(_("The same on every ballot: {count}.", count=number(table.index[0])))
        return
    chart = figures.columns(table / table.sum(), heading, _("Share of the voters"), real=real)
    figures.show(chart.update_xaxes(dtick=1 if len(table) < 8 else None), heading, table, heading, key)

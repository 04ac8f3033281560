"""The Compare models page's forecasts, and the tabs that need more work than a chart."""

from collections.abc import Hashable
from functools import partial

import pandas as pd
import streamlit as st

from core.comparison.compare import Comparison, compare_models
from core.evaluate import analysis
from core.evaluate.backtest import Backtest
from core.evaluate.other_rules import under_rule
from core.evaluate.scores import Scores
from core.forecast.base import Options
from core.i18n import _, money, ngettext, number
from core.rules import RULES, outcome_note, rule_label
from core.sources.cities import City
from core.workspace.records import PRIMERS
from pages.compare_models import charts
from pages.shared.charts import show_table
from pages.shared.cities import pick_contest
from pages.shared.jobs import remembered
from pages.shared.layout import lasting
from pages.shared.text import captions


def compared(
    city: City, test: Backtest, *, primer: bool, paper_dimensions: bool = False, english: bool = False
) -> Comparison:
    """The models run once. The saved forecasts are read each time."""
    made = remembered(
        ("comparison", primer, PRIMERS.stamp(), paper_dimensions, english, *_fingerprints(test)),
        lambda progress: compare_models(
            city,
            test.result.cycle,
            contests=test.contests,
            options=Options(english=english, progress=progress),
            primer=primer,
            recorded=True,
            paper_dimensions=paper_dimensions,
        ),
    )
    return made.with_saved()


def one_contest(test: Backtest, scores: Scores, key: str) -> pd.DataFrame:
    contest = pick_contest(test.result.only(*scores.projects["contest"].unique()), key)
    return scores.projects[scores.projects["contest"] == contest]


def one_model(scores: Scores) -> tuple[pd.DataFrame, str]:
    label = st.selectbox(_("Model"), list(scores.summary.index), **lasting("compare_model"))
    return scores.projects[scores.projects["label"] == label], scores.summary.loc[label, "model"]


def dimensions(test: Backtest, scores: Scores) -> None:
    st.write(
        _("The paper kept the dimension that scored best on the result. Ballotcast picks it on the history instead.")
    )
    taus = remembered(("dimensions", *_fingerprints(test)), partial(analysis.tau_by_dimension, test))
    charts.lines(taus, scores, _("PCA dimension"), "τ", "dimensions")


def languages(city: City, original: Comparison, *, primer: bool) -> None:
    if not original.test.result.has_english:
        st.info(_("This campaign has no English translation. Toulouse 2024 and Wrocław 2017 do."))
        return
    english = compared(city, original.test, primer=primer, english=True)
    charts.language_chart(analysis.by_language(original.scores, english.scores))


def other_rules(test: Backtest) -> None:
    contest = pick_contest(test.result, "rule_contest")
    rule = st.selectbox(
        _("What would this rule have funded?"),
        RULES,
        RULES.index("equalshares"),
        format_func={rule: rule_label(rule) for rule in RULES}.__getitem__,
        **lasting("other_rule"),
    )
    rows = remembered(
        ("rule", rule, contest, test.result.fingerprint), lambda _progress: under_rule(test.result, contest, rule)
    )
    outcomes = {"funded": _("Funded"), "instead": _("Under this rule")}
    with st.container(horizontal=True):
        for column, label in outcomes.items():
            spent = money(rows.loc[rows[column], "cost"].sum(), test.result.currency)
            st.metric(label, number(rows[column].sum()), spent, delta_color="off", delta_arrow="off", border=True)
    captions([outcome_note(test.result.only(contest)), _("The other rule is worked out on one list for the contest.")])
    names = {"title": _("Title"), "votes": _("Votes"), "cost": _("Cost")} | outcomes
    changed = rows.loc[rows["funded"] != rows["instead"], list(names)].rename(columns=names)
    heading = ngettext(
        "The outcome differs for {count} project", "The outcome differs for {count} projects", len(changed)
    )
    st.markdown(f"**{heading}**")
    show_table(changed, heading)


def _fingerprints(test: Backtest) -> list[Hashable]:
    return [campaign.fingerprint for campaign in [*test.history, test.result]]

"""The Compare models page's forecasts, and the tabs that need more work than a chart."""

from functools import partial

import pandas as pd
import streamlit as st
from core.evaluate.runs import in_english

from core.evaluate import analysis
from core.evaluate.backtest import Backtest
from core.evaluate.other_rules import under_rule
from core.evaluate.published import PAPER_DIMENSIONS
from core.evaluate.recordings import recorded_contests, recordings
from core.evaluate.scores import Scores
from core.forecast.base import Options
from core.forecast.run import Forecast
from core.i18n import _, money, number
from core.rules import RULES
from pages.compare_models import charts
from pages.shared.charts import show_table
from pages.shared.cities import pick_contest
from pages.shared.jobs import remembered


def forecast_of(test: Backtest, model: str, dimension: int | None = None) -> Forecast:
    key = (
        "backtest",
        model,
        dimension,
        *test.result.contests.values(),
        *(one.fingerprint for one in [*test.history, test.result]),
    )
    return remembered(key, lambda progress: test.forecast(model, Options(dimension=dimension, progress=progress)))


def recorded(test: Backtest, english: bool = False) -> list[Forecast]:
    return remembered(
        ("recordings", english, *(one.fingerprint for one in [test.result])),
        lambda progress: recordings(test.result, english=english),
    )


def live_forecasts(test: Backtest, models: list[str]) -> list[Forecast]:
    """The chosen models and `cost`."""
    label = _("Use the paper's PCA dimensions, which it chose on this very result")
    as_paper = recorded_contests(test.result) and st.toggle(label)
    return [
        forecast_of(test, name, PAPER_DIMENSIONS.get((name, test.result.city)) if as_paper else None)
        for name in [*models, "cost"]
    ]


def one_contest(test: Backtest, scores: Scores) -> pd.DataFrame:
    contest = pick_contest(test.result.only(*scores.projects["contest"].unique()), "compare_contest")
    return scores.projects[scores.projects["contest"] == contest]


def one_model(scores: Scores) -> tuple[pd.DataFrame, str]:
    label = st.selectbox(_("Model"), list(scores.summary.index), key="compare_model", persist_state="session")
    return scores.projects[scores.projects["label"] == label], scores.summary.loc[label, "model"]


def dimensions(test: Backtest, scores: Scores) -> None:
    st.write(
        _("The paper kept the dimension that scored best on the result. Ballotcast picks it on the history instead.")
    )
    taus = remembered(
        ("dimensions", *(one.fingerprint for one in [*test.history, test.result])),
        partial(analysis.tau_by_dimension, test),
    )
    charts.lines(taus, scores, _("PCA dimension"), "τ", "dimensions")


def languages(test: Backtest, scores: Scores, models: list[str], saved: list[Forecast]) -> None:
    if not test.result.has_english:
        st.info(_("This campaign has no English translation. Toulouse 2024 and Wrocław 2017 do."))
        return
    english = test.in_english()
    forecasts = [*(forecast_of(english, name) for name in models), *recorded(test, english=True), *in_english(saved)]
    charts.language_chart(analysis.by_language(scores, test.score(forecasts or [forecast_of(english, "cost")])))


def other_rules(test: Backtest) -> None:
    contest = pick_contest(test.result, "rule_contest")
    rule = st.selectbox(_("What would this rule have funded?"), RULES, RULES.index("equalshares"))
    rows = remembered(
        ("rule", rule, test.result.contests[contest], *(one.fingerprint for one in [test.result])),
        lambda progress: under_rule(test.result, contest, rule),
    )
    with st.container(horizontal=True):
        for label, column in ((_("Projects funded"), "funded"), (_("Under {rule}", rule=rule), "instead")):
            spent = money(rows.loc[rows[column], "cost"].sum(), test.result.currency)
            st.metric(label, number(rows[column].sum()), spent, delta_color="off", delta_arrow="off", border=True)
    names = {"title": _("Title"), "votes": _("Votes"), "cost": _("Cost"), "funded": _("Funded"), "instead": rule}
    changed = rows.loc[rows["funded"] != rows["instead"], list(names)].rename(columns=names)
    st.markdown("**" + _("Projects whose outcome differs: {count}", count=len(changed)) + "**")
    show_table(changed, _("Projects whose outcome differs: {count}", count=len(changed)))

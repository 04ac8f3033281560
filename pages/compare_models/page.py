"""An organizer backtests forecasters on a finished campaign."""

import streamlit as st

from core.comparison.saved import SHELF, saved_forecasts
from core.evaluate.backtest import Backtest
from core.evaluate.recordings import recorded_contests
from core.forecast.registry import FORECASTERS, usable
from core.i18n import _
from pages.compare_models import charts, llm_runs, views
from pages.shared.cities import pick_city, require_history
from pages.shared.layout import lazy_tabs
from pages.shared.text import captions, escape

st.title(_("Compare models"))
st.caption(_("Each model forecasts a finished campaign from earlier cycles alone, and is scored against the result."))
city_column, cycle_column, contest_column = st.columns(3)
city = pick_city(city_column)
cycles = [past.cycle for past in reversed(require_history(city))]
whole = Backtest.of(
    city, cycle_column.selectbox(_("Cycle"), cycles, key=f"compare_{city.name}", persist_state="session")
)
contests = []
if len(labels := {key: contest.label for key, contest in whole.result.contests.items()}) > 1:
    first = recorded_contests(whole.result)
    contests = contest_column.multiselect(
        _("Contests"), list(labels), first, format_func=labels.__getitem__, placeholder=_("All")
    )
test = Backtest.of(city, whole.result.cycle, contests)

offered = [name for name in usable(test.history) if not FORECASTERS[name].uses_llm and name != "cost"]
models = st.multiselect(_("Models, besides cost"), offered, offered, placeholder=_("None"))
forecasts = views.live_forecasts(test, models)
llm_runs.running(whole)
results = st.container()

st.header(_("Add a language model"))
lazy_tabs(
    "compare_llm_tab",
    {
        _("Run one"): lambda: llm_runs.new_run(whole, contests),
        _("Paste from a chat assistant"): lambda: llm_runs.pasted(test),
        _("Has it seen this campaign?"): lambda: llm_runs.prior_exposure(test),
    },
)

with results:
    saved = {one.label: one for one in saved_forecasts(test.result).values()}
    if saved:
        full = [label for label, one in saved.items() if one.predictions["votes"].notna().mean() >= 0.5]
        forecasts += [
            saved[label]
            for label in st.multiselect(_("Saved forecasts and LLM runs"), list(saved), full, placeholder=_("None"))
        ]
    recorded = views.recorded(test)
    with_recorded = recorded and st.toggle(_("Show the paper's recorded forecasts (Zambrano et al., 2025)"), True)
    scores = test.score([*forecasts, *(recorded if with_recorded else [])])
    if city.invented:
        st.warning(_("These scores come from invented data, and show nothing about accuracy."))
    st.success(escape(scores.verdict([one.label for one in forecasts])), icon=":material/recommend:")
    charts.summary_table(scores)
    captions([" ".join([*scores.notes, city.gaps()]), *SHELF.load_all()[1]])
    lazy_tabs(
        "compare_tab",
        {
            _("Ranking"): lambda: charts.tau_chart(scores),
            _("Top projects"): lambda: charts.top_projects(scores, views.one_contest(test, scores)),
            _("Votes"): lambda: charts.scatter(*views.one_model(scores)),
            _("Errors"): lambda: charts.misses(*views.one_model(scores)),
            _("Chances"): lambda: charts.reliability(scores),
            _("PCA dimension"): lambda: views.dimensions(test, scores),
            _("Language"): lambda: views.languages(test, scores, models, list(saved.values())),
            _("Other rules"): lambda: views.other_rules(test),
        },
    )

"""An organizer backtests forecasters on a finished campaign."""

import streamlit as st

from core.comparison.compare import chosen_backtest, default_models
from core.drafting.labels import contest_names
from core.evaluate.recordings import recorded_contests
from core.i18n import _
from pages.compare_models import charts, llm_runs, views
from pages.shared.cities import pick_city, require_history
from pages.shared.frame import errors_as_messages
from pages.shared.layout import lasting, lazy_tabs
from pages.shared.saved_forecasts import list_saved_forecasts
from pages.shared.text import captions, escape

st.title(_("Compare models"))
st.caption(_("Each model forecasts a finished campaign from earlier cycles alone, and is scored against the result."))
city_column, cycle_column, contest_column = st.columns(3)
city = pick_city(city_column)
cycles = [past.cycle for past in reversed(require_history(city))]
cycle = cycle_column.selectbox(_("Cycle"), cycles, **lasting(f"compare_cycle_{city.id}_{cycles}"))
campaign, contests = city.campaign(cycle), []
if len(names := contest_names(campaign)) > 1:
    contests = contest_column.multiselect(
        _("Contests"),
        list(names),
        recorded_contests(campaign),
        format_func=names.__getitem__,
        placeholder=_("All"),
        **lasting(f"compare_contests_{campaign.id}"),
    )
test = chosen_backtest(city, cycle, contests)
results = st.container()

st.header(_("Add a language model"))
lazy_tabs(
    "compare_llm_tab",
    {
        _("Run one"): lambda: llm_runs.new_run(city, test),
        _("Paste from a chat assistant"): lambda: llm_runs.pasted(test),
        _("Has it seen this campaign?"): lambda: llm_runs.prior_exposure(test),
    },
)
with st.container():
    llm_runs.runs(city, cycle)
list_saved_forecasts(campaign)

# Drawn last, so that it includes an answer that has just been pasted.
with results, errors_as_messages():
    with st.expander(_("Which models to show"), icon=":material/tune:"):
        offered = [name for name in default_models(test) if name != "cost"]
        models = st.multiselect(
            _("Models, besides cost"),
            offered,
            offered,
            placeholder=_("None"),
            **lasting(f"compare_models_{offered}"),
        )
        recorded = st.toggle(_("Recorded forecasts"), True, **lasting("compare_recorded"))
        primer = st.toggle(_("The city's primer, if it has one"), True, **lasting("compare_primer"))
        label = _("Use the paper's PCA dimensions, which it chose on this very result")
        as_paper = bool(recorded_contests(test.result)) and st.toggle(label, key="compare_as_paper")
    comparison = views.compared(city, test, primer=primer, paper_dimensions=as_paper).only(models, recorded=recorded)
    scores = comparison.scores
    st.success(escape(comparison.verdict), icon=":material/recommend:")
    left, right = st.columns(2, gap="large")
    with left:
        charts.tau_chart(scores)
    with right:
        charts.top_jaccard(scores, views.one_contest(test, scores, "compare_top"))
    charts.summary_table(scores)
    with st.container():
        captions([charts.legend(), " ".join([*comparison.notes, *scores.notes]), comparison.describe_recordings()])
        for part in comparison.partial_scores:
            st.markdown(f"**{escape(comparison.describe_part(part))}**")
            charts.summary_table(part)
    lazy_tabs(
        "compare_tab",
        {
            _("Votes"): lambda: charts.scatter(*views.one_model(scores)),
            _("Errors"): lambda: charts.misses(*views.one_model(scores)),
            _("Cost of the top"): lambda: charts.top_costs(scores, views.one_contest(test, scores, "compare_cost")),
            _("Chances"): lambda: charts.reliability(scores),
            _("PCA dimension"): lambda: views.dimensions(test, scores),
            _("Language"): lambda: views.languages(city, comparison, primer=primer),
            _("Other rules"): lambda: views.other_rules(test),
        },
    )

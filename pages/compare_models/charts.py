"""The Compare models page's table and charts."""

import textwrap
from collections import defaultdict
from collections.abc import Iterator
from itertools import cycle

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from core.evaluate import analysis
from core.evaluate.scores import Scores
from core.forecast.registry import FORECASTERS
from core.i18n import _, number, percent
from pages.shared.charts import BLUE, GREY, ORANGE, bar_chart, log_axis, model_colour, show_chart, show_table
from pages.shared.text import chart_text, escape

_MOST_LINES = 8
_MAIN_MODELS = ("learned", "cost", "ic", "rag", "whole-list")


def summary_table(scores: Scores) -> None:
    rows = scores.summary.sort_values("tau", ascending=False)
    numbers = rows[["tau_b", "rmse", "jaccard", "coverage", "brier", "seconds", "tokens"]].astype(float)
    table = {
        _("Model"): rows.index,
        "τ": rows["tau"].round(3),
        _("95% interval"): [
            f"{number(low, 2)} – {number(high, 2)}" for low, high in zip(rows["tau_low"], rows["tau_high"], strict=True)
        ],
        "τ-b": numbers["tau_b"].round(3),
        _("RMSE, % of voters"): (100 * numbers["rmse"]).round(2),
        _("Top-30% Jaccard"): numbers["jaccard"].round(2),
        _("Coverage, %"): (100 * numbers["coverage"]).round(),
        "Brier": numbers["brier"].round(3),
        _("Seconds"): numbers["seconds"].round(1),
        _("Tokens"): numbers["tokens"],
    }
    show_table(pd.DataFrame(table), _("Each model's scores"))


def legend() -> str:
    return _(
        "τ is 1 for the right order and 0 for chance; τ-b, which the paper uses, also rewards ties. Coverage is "
        "the share of results within the 80% interval. Brier scores the chances of funding: lower is better."
    )


def tau_chart(scores: Scores) -> None:
    st.markdown("**" + _("How well does each model order the projects?") + "**")
    rows = scores.summary.sort_values("tau")
    spread = {"array": rows["tau_high"] - rows["tau"], "arrayminus": rows["tau"] - rows["tau_low"], "color": GREY}
    marker = {
        "color": rows["model"].map(model_colour),
        "pattern_shape": ["/" if source else "" for source in rows["source"]],
    }
    figure = go.Figure(
        go.Bar(
            x=rows["tau"],
            orientation="h",
            error_x=spread,
            marker=marker,
            hovertext=rows.index.map(chart_text),
            hoverinfo="text+x",
        )
    )
    ticks = {
        "tickvals": list(range(len(rows))),
        "ticktext": [_tick(row.model, row.source) for row in rows.itertuples()],
    }
    figure.update_layout(xaxis_title="τ", yaxis=ticks | {"showgrid": False, "zeroline": False})
    table = (
        rows[["tau", "tau_low", "tau_high"]]
        .round(3)
        .set_axis(["τ", _("Low"), _("High")], axis=1)
        .reset_index(names=_("Model"))
    )
    show_chart(figure, _("Each model's τ with its 95% interval"), table, "tau", height=80 + 44 * len(rows))


def lines(curves: pd.DataFrame, scores: Scores, x_title: str, y_title: str, key: str) -> None:
    """A line for each column. Of many, only the main models' are drawn until the legend is clicked."""
    figure = go.Figure()
    references = cycle(("longdash", "dashdot"))
    dashes: defaultdict[str, Iterator[str]] = defaultdict(lambda: cycle(("solid", "dot", "dash", "dashdot")))
    # The better a forecast, the more solid its line among those of its model.
    models = scores.summary.sort_values("tau", ascending=False)["model"]
    styles = {label: {"color": model_colour(model), "dash": next(dashes[model])} for label, model in models.items()}
    for label in curves:
        line = styles.get(label) or {"color": GREY, "dash": next(references)}
        if label in FORECASTERS and label not in styles:
            line = {"color": model_colour(label)}
        minor = len(curves.columns) > _MOST_LINES and label in models and models[label] not in _MAIN_MODELS
        points = curves[label].dropna()
        figure.add_scatter(
            x=points.index,
            y=points,
            name=chart_text(label, 40),
            mode="lines+markers" if len(points) < 12 else "lines",
            line=line,
            visible="legendonly" if minor else True,
        )
    figure.update_layout(xaxis_title=x_title, yaxis_title=y_title)
    table = curves.round(3).reset_index(names=x_title)
    show_chart(figure, f"{y_title} / {x_title}", table, key, height=380 + 14 * len(curves.columns))


def top_jaccard(scores: Scores, projects: pd.DataFrame) -> None:
    st.markdown("**" + _("How much of the real top k does each model find?") + "**")
    lines(analysis.top_jaccard_curves(projects), scores, "k", _("Jaccard index"), "jaccard")


def top_costs(scores: Scores, projects: pd.DataFrame) -> None:
    st.markdown("**" + _("What would its top k cost?") + "**")
    lines(analysis.cumulative_costs(projects), scores, "k", _("Cumulative cost"), "cumulative")


def scatter(rows: pd.DataFrame, model: str) -> None:
    ends = [max(rows[["votes", "predicted_votes"]].min().min(), 1), rows[["votes", "predicted_votes"]].max().max()]
    figure = go.Figure(
        go.Scatter(x=ends, y=ends, mode="lines", line={"color": GREY, "dash": "dot"}, name=_("Exactly right"))
    )
    marker = {"color": model_colour(model), "opacity": 0.6}
    figure.add_scatter(
        x=rows["votes"],
        y=rows["predicted_votes"],
        mode="markers",
        marker=marker,
        hovertext=rows["title"].map(chart_text),
        name=_("Projects"),
    )
    figure.update_layout(xaxis=log_axis(ends, _("Real votes")), yaxis=log_axis(ends, _("Forecast votes")))
    table = pd.DataFrame(
        {
            _("Title"): rows["title"],
            _("Real votes"): rows["votes"],
            _("Forecast votes"): rows["predicted_votes"].round(),
        }
    )
    show_chart(figure, _("Forecast against real votes"), table, "scatter", height=440)
    tied = percent(rows.duplicated(["contest", "predicted_votes"], keep=False).mean())
    st.caption(
        _("Dots in a level row are ties: {share} of the projects share their forecast with another.", share=tied)
    )


def misses(rows: pd.DataFrame, model: str) -> None:
    names = {"district": _("District"), "category": _("Category"), "cost": _("Cost")}
    column = st.radio(_("Errors by"), list(names), format_func=names.__getitem__, horizontal=True)
    bias = analysis.bias_by(rows, column).sort_values("projects", ascending=False)
    if bias.empty:
        st.caption(_("The data does not have this column."))
    else:
        table = {
            names[column]: bias.index,
            _("Forecast too high, %"): (100 * bias["over"]).round(),
            _("Projects"): bias["projects"],
        }
        bar_chart(
            pd.DataFrame(table | {_("More than noise"): bias["clear"]}),
            _("Over- and under-prediction in each group"),
            "bias",
            model_colour(model),
        )
        clear = "; ".join(bias.index[bias["clear"]]) or _("None")
        st.caption(escape(_("After allowing for turnout. More than noise: {groups}.", groups=clear)))
    st.markdown("**" + _("The largest misses") + "**")
    for project in analysis.largest_misses(rows).to_dict("records"):
        votes = _(
            "forecast {forecast}, got {real}",
            forecast=number(project["predicted_votes"]),
            real=number(project["votes"]),
        )
        st.expander(escape(f"{project['title']}: {votes}")).text(
            project["reasoning"] or _("This model gives no reasons.")
        )


def reliability(scores: Scores) -> None:
    bands = analysis.reliability(scores.projects)
    if bands.empty:
        st.info(_("This needs a forecast and the contest's budget."))
        return
    st.write(_("Of the projects given a chance of 70%, about 70% should be funded. Good chances follow the diagonal."))
    curves = {label: rows.set_index("chance")["funded"] for label, rows in bands.groupby("label")}
    curves[_("Exactly right")] = pd.Series([0.0, 1.0], [0.0, 1.0])
    lines(pd.DataFrame(curves).sort_index(), scores, _("Chance of funding"), _("Share funded"), "reliability")


def language_chart(taus: pd.DataFrame) -> None:
    figure = go.Figure()
    for language, colour in zip(taus, (BLUE, ORANGE), strict=True):
        figure.add_bar(
            y=[chart_text(label, 26) for label in taus.index],
            x=taus[language],
            name=language,
            orientation="h",
            marker_color=colour,
        )
    figure.update_layout(xaxis_title="τ", yaxis_autorange="reversed")
    table = taus.round(3).reset_index(names=_("Model"))
    show_chart(
        figure,
        _("τ on the original texts and on their English translations"),
        table,
        "languages",
        height=100 + 44 * len(taus),
    )


def _tick(model: str, source: str) -> str:
    source_lines = textwrap.wrap(source, 30, max_lines=2, placeholder="…")
    return "<br>".join([f"<b>{chart_text(model, 26)}</b>", *map(chart_text, source_lines)])

"""The Draft page's charts."""

import math
from typing import TYPE_CHECKING

import pandas as pd
import plotly.graph_objects as go

from core.drafting.labels import for_reader, funded_label
from core.drafting.standings import Placing, Standings
from core.i18n import _, number
from pages.shared.charts import BLUE, FUNDED, MARKS, NOT_FUNDED, RED, log_axis, model_colour, show_chart
from pages.shared.text import chart_text, show_template

if TYPE_CHECKING:
    from core.drafting.desk import Assessment
    from core.drafting.result import Result

_MOST_SPACED_BARS = 80


def standings_chart(standings: Standings, result: "Result | None" = None, line: float | None = None) -> None:
    """Last cycle's projects by place, with each method's forecast and the draft's funding line."""
    rows = for_reader(standings.projects).assign(place=range(1, len(standings.projects) + 1))
    figure, legend = go.Figure(), []
    funded = rows["funded"] == 1
    others = _("Not funded") if rows["funded"].notna().any() else _("Projects")
    for name, part, colour in (
        (funded_label(True, standings.official), rows[funded], FUNDED),
        (others, rows[~funded], NOT_FUNDED),
    ):
        hover = [chart_text(title) for title in part["title"].tolist()]
        bars = {"x": part["place"].to_numpy(), "y": part["votes"].to_numpy(), "hovertext": hover}
        figure.add_bar(**bars, name=name, marker={"color": colour, "line_width": 0}, hoverinfo="text+y")
        if len(part):
            legend.append(("▮", colour, name))
    if result and line is not None and math.isfinite(line):
        name = _line_name(standings, result.instant, line)
        dashes = {"color": RED, "dash": "dash", "width": 1.5}
        figure.add_scatter(x=[0.5, len(rows) + 0.5], y=[line, line], name=name, mode="lines", line=dashes)
        legend.append(("- -", RED, name))
    for method in result.methods.values() if result else ():
        if method.version.placing:
            _mark(figure, method.method, method.name, method.version.placing, method.version)
            legend.append((MARKS[method.method].sign, model_colour(method.method), method.name))
    show_template("legend", entries=legend)  # On a phone, Plotly's own would take half of the chart.
    cycle = standings.result.cycle
    figure.update_layout(
        xaxis_title=_("Projects of {cycle}, by place", cycle=cycle) if cycle else _("Place"),
        yaxis_title=_("Votes"),
        barmode="overlay",
        showlegend=False,
        bargap=0 if len(rows) > _MOST_SPACED_BARS else 0.15,
    )
    table = pd.DataFrame(
        {
            _("Place"): rows["place"],
            _("Title"): rows["title"],
            _("Votes"): rows["votes"],
            funded_label(True, standings.official): funded,
        }
    )
    alt = _("The last cycle's projects by votes, with the funding line")
    show_chart(figure, alt, table, "standings" if result else "standings_alone", height=230)


def _line_name(standings: Standings, version: "Assessment", line: float) -> str:
    if not standings.by_district:
        return _("Funding line: {votes}", votes=number(line))
    if version.draft.district:
        return _("Line in its district: {votes}", votes=number(line))
    return _("Line in a typical district: {votes}", votes=number(line))


def _mark(figure: go.Figure, method: str, name: str, placing: Placing, version: "Assessment") -> None:
    colour = model_colour(method)
    spread = {"array": [version.high - placing.votes], "arrayminus": [placing.votes - version.low], "color": colour}
    marker = {"color": colour, "size": 14, "symbol": MARKS[method].symbol, "line": {"color": "white", "width": 1.5}}
    point = {"x": [placing.rank - 0.5], "y": [round(placing.votes)], "error_y": spread, "marker": marker}
    figure.add_scatter(**point, name=name, mode="markers", hoverinfo="name+y")


def cost_chart(curve: pd.DataFrame, version: "Assessment", currency: str) -> None:
    figure = go.Figure()
    figure.add_scatter(
        x=curve["cost"].round(), y=curve["chance"], mode="lines", line_color=BLUE, name=_("Chance of funding")
    )
    marker = {"size": 13, "symbol": "diamond", "color": BLUE}
    figure.add_scatter(x=[version.cost], y=[version.chance], mode="markers", marker=marker, name=_("Your draft"))
    title = f"{_('Cost')} ({currency})" if currency else _("Cost")
    figure.update_layout(
        xaxis=log_axis(curve["cost"], chart_text(title)), yaxis={"tickformat": ".0%", "range": [0, 1.03]}
    )
    table = pd.DataFrame({title: curve["cost"].round(), _("Chance of funding (%)"): (100 * curve["chance"]).round()})
    show_chart(figure, _("The chance of funding for the same project at other costs"), table, "by_cost", height=260)

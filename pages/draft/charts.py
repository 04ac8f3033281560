"""The Draft page's charts."""

import math
from typing import TYPE_CHECKING

import pandas as pd
import plotly.graph_objects as go

from core.drafting.standings import Standings
from core.i18n import _
from pages.shared.charts import BLUE, GREEN, GREY, RED, show_chart
from pages.shared.text import chart_text

if TYPE_CHECKING:
    from core.drafting.desk import Assessment


def standings_chart(standings: Standings, version: "Assessment | None") -> None:
    """Last cycle's projects by place, with the funding line and the draft."""
    rows = standings.projects.assign(place=range(1, len(standings.projects) + 1))
    figure = go.Figure()
    others = _("Not funded") if standings.contest.budget else _("Projects")
    for name, part, colour in (
        (_("Funded"), rows[rows["funded"] == 1], GREEN),
        (others, rows[rows["funded"] != 1], GREY),
    ):
        hover = [chart_text(title) for title in part["title"].tolist()]
        bars = {"x": part["place"].to_numpy(), "y": part["votes"].to_numpy(), "hovertext": hover}
        figure.add_bar(**bars, name=name, marker={"color": colour, "line_width": 0}, hoverinfo="text+y")
    line = standings.votes_needed((version and version.draft.cost) or standings.usual_cost)
    if math.isfinite(line):
        name = _("Funding line at your cost") if version else _("Funding line at a usual cost")
        figure.add_scatter(
            x=[0.5, len(rows) + 0.5], y=[line, line], name=name, mode="lines", line={"color": RED, "dash": "dash"}
        )
    if version and (placing := version.placing):
        spread = {"array": [version.high - placing.votes], "arrayminus": [placing.votes - version.low], "color": BLUE}
        marker = {"color": BLUE, "size": 15, "symbol": "diamond", "line": {"color": "white", "width": 1.5}}
        point = {"x": [placing.rank - 0.5], "y": [round(placing.votes)], "error_y": spread, "marker": marker}
        figure.add_scatter(**point, name=_("Your draft"), mode="markers", hoverinfo="name+y")
    figure.update_layout(
        xaxis_title=_("Place"), yaxis_title=_("Votes"), barmode="overlay", bargap=0 if len(rows) > 80 else 0.15
    )
    table = pd.DataFrame(
        {
            _("Place"): rows["place"],
            _("Title"): rows["title"],
            _("Votes"): rows["votes"],
            _("Funded"): rows["funded"] == 1,
        }
    )
    show_chart(figure, _("The last cycle's projects by votes, with the funding line"), table, "standings", height=320)


def cost_chart(curve: pd.DataFrame, version: "Assessment") -> None:
    figure = go.Figure()
    figure.add_scatter(
        x=curve["cost"].round(), y=curve["chance"], mode="lines", line_color=BLUE, name=_("Chance of funding")
    )
    marker = {"size": 13, "symbol": "diamond", "color": BLUE}
    figure.add_scatter(x=[version.draft.cost], y=[version.chance], mode="markers", marker=marker, name=_("Your draft"))
    figure.update_layout(xaxis={"title": _("Cost"), "type": "log"}, yaxis={"tickformat": ".0%", "range": [0, 1.03]})
    table = pd.DataFrame(
        {_("Cost"): curve["cost"].round(), _("Chance of funding (%)"): (100 * curve["chance"]).round()}
    )
    show_chart(figure, _("The chance of funding for the same project at other costs"), table, "by_cost", height=260)

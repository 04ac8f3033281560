"""The Past projects page's charts and table."""

import pandas as pd
import plotly.graph_objects as go

from core.i18n import _
from pages.shared.charts import BLUE, GREEN, GREY, bar_chart, show_chart, show_table
from pages.shared.text import chart_text


def group_chart(groups: pd.DataFrame, name: str) -> None:
    table = pd.DataFrame(
        {
            name: groups.index,
            _("Median votes"): groups["votes"].round(),
            _("Projects"): groups["projects"],
            _("Funded (%)"): (100 * groups["funded"]).round(),
        }
    )
    bar_chart(table, _("Median votes in each group"), "groups", BLUE)


def cost_chart(projects: pd.DataFrame) -> None:
    figure = go.Figure()
    for name, funded, colour, symbol in ((_("Funded"), True, GREEN, "circle"), (_("Not funded"), False, GREY, "x")):
        part = projects[(projects["funded"] == 1) == funded]
        marker, hover = {"color": colour, "symbol": symbol}, [chart_text(title) for title in part["title"].tolist()]
        figure.add_scatter(x=part["cost"], y=part["votes"], name=name, mode="markers", marker=marker, hovertext=hover)
    figure.update_layout(xaxis={"title": _("Cost"), "type": "log"}, yaxis={"title": _("Votes"), "type": "log"})
    table = pd.DataFrame({_("Title"): projects["title"], _("Cost"): projects["cost"], _("Votes"): projects["votes"]})
    show_chart(figure, _("Each project's votes against its cost"), table, "costs", height=440)


def project_table(projects: pd.DataFrame) -> None:
    shown = projects.assign(cycle=projects["cycle"].astype(str), funded=projects["funded"] == 1)
    names = {"title": _("Title"), "cycle": _("Cycle"), "votes": _("Votes"), "rank": _("Place"), "funded": _("Funded")}
    names |= {"cost": _("Cost"), "category": _("Category"), "district": _("District"), "contest": _("Contest")}
    show_table(shown[list(names)].rename(columns=names), _("Past projects with their votes and outcome"))

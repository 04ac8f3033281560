"""The Past projects page's charts and table."""

import pandas as pd
import plotly.graph_objects as go

from core.drafting.labels import category_name, for_reader, funded_label, named
from core.i18n import _
from core.text.names import listed_names
from pages.shared.charts import BLUE, GREEN, GREY, bar_chart, log_axis, show_chart, show_table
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


def cost_chart(projects: pd.DataFrame, currency: str) -> None:
    figure, projects = go.Figure(), for_reader(projects)
    official = bool(projects["official"].all())
    for funded, colour, symbol in ((True, GREEN, "circle"), (False, GREY, "x")):
        part = projects[(projects["funded"] == 1) == funded]
        name = funded_label(funded, official) if projects["funded"].notna().any() else _("Projects")
        marker, hover = {"color": colour, "symbol": symbol}, [chart_text(title) for title in part["title"].tolist()]
        figure.add_scatter(x=part["cost"], y=part["votes"], name=name, mode="markers", marker=marker, hovertext=hover)
    cost = f"{_('Cost')} ({currency})" if currency else _("Cost")
    figure.update_layout(
        xaxis=log_axis(projects["cost"], chart_text(cost)), yaxis=log_axis(projects["votes"], _("Votes"))
    )
    table = pd.DataFrame({_("Title"): projects["title"], cost: projects["cost"], _("Votes"): projects["votes"]})
    show_chart(figure, _("Each project's votes against its cost"), table, "costs", height=380)


def project_table(projects: pd.DataFrame) -> None:
    categories = {
        cell: ", ".join(map(category_name, names)) for cell, names in listed_names(projects["category"]).items()
    }
    table = {
        _("Title"): for_reader(projects)["title"],
        _("Cycle"): projects["cycle"].astype(str),
        _("Votes"): projects["votes"],
        _("Place"): projects["rank"],
        funded_label(True, bool(projects["official"].all())): projects["funded"] == 1,
        _("Cost"): projects["cost"],
        _("Category"): projects["category"].map(categories),
        _("District"): projects["district"].map(named("district", projects["district"])),
        _("Contest"): projects["contest"].map(named("contest", projects["contest"])),
    }
    show_table(pd.DataFrame(table), _("Past projects with their votes and outcome"))

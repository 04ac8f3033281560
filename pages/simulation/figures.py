"""The simulation's charts. Each is drawn from the table that is shown under it."""

import pandas as pd
import plotly.graph_objects as go

from core.i18n import _
from pages.shared.charts import GREY, PALETTE, show_chart
from pages.shared.text import chart_text

_LABEL_LENGTH = 26
_LABEL_PIXELS, _BAR_PIXELS = 22, 6


def show(figure: go.Figure, alt: str, table: pd.DataFrame, rows: str, key: str) -> None:
    """`rows` names what the table's index holds."""
    listed = table.round(3).rename_axis(rows).reset_index(allow_duplicates=True)
    show_chart(figure, alt, listed, f"simulation_{key}", height=figure.layout.height)


def bars(table: pd.DataFrame, axis: str, *, real: str = "") -> go.Figure:
    """A group of horizontal bars for each row. The column named `real` is grey."""
    rows = list(range(len(table)))
    pitch = _LABEL_PIXELS + _BAR_PIXELS * len(table.columns)
    figure = _figure(90 + len(table) * pitch)
    for at, (name, colour) in enumerate(_coloured(table, real)):
        figure.add_bar(
            y=rows,
            x=table[name],
            name=chart_text(name),
            orientation="h",
            offset=at * _BAR_PIXELS / pitch,
            width=_BAR_PIXELS / pitch,
            marker_color=colour,
            hovertext=[chart_text(label) for label in table.index],
            hovertemplate="%{hovertext}<br>%{x:.1%}",
        )
    # Above their bars rather than beside them, names have the whole width even on a phone.
    place = {"x": 0, "xref": "paper", "xanchor": "left", "yanchor": "bottom", "showarrow": False, "borderpad": 0}
    names = [place | {"y": row, "text": chart_text(label, 56)} for row, label in enumerate(table.index)]
    figure.update_yaxes(visible=False, range=[len(table) - _LABEL_PIXELS / pitch, -_LABEL_PIXELS / pitch])
    figure.update_xaxes(title=axis, tickformat=".1~%", rangemode="nonnegative")
    return figure.update_layout(annotations=names, barmode="overlay", showlegend=len(table.columns) > 1)


def columns(table: pd.DataFrame, across: str, up: str, *, real: str = "") -> go.Figure:
    """Shares over a numeric index."""
    figure = _figure(280)
    for name, colour in _coloured(table, real):
        figure.add_bar(x=table.index, y=table[name], name=chart_text(name), marker_color=colour)
    return figure.update_xaxes(title=across).update_yaxes(title=up, tickformat=".1~%")


def lines(table: pd.DataFrame, across: str, up: str, *, real: str = "") -> go.Figure:
    figure = _figure(340)
    for name, colour in _coloured(table, real):
        line = {"color": colour, "dash": "dot" if name == real else "solid"}
        figure.add_scatter(x=table.index, y=table[name], name=chart_text(name), mode="lines", line=line)
    return figure.update_xaxes(title=across).update_yaxes(title=up, tickformat=".1~%")


def heat_map(table: pd.DataFrame) -> go.Figure:
    places, names = list(range(len(table))), _short(table.index)
    figure = _figure(190 + 34 * len(table)).add_heatmap(
        z=table.round(2).replace(-0.0, 0).to_numpy(),
        zmin=-1,
        zmax=1,
        colorscale="RdBu",
        showscale=False,
        texttemplate="%{z:.2f}",
        hoverinfo="skip",
        xgap=2,
        ygap=2,
    )
    figure.update_xaxes(tickvals=places, ticktext=names, showgrid=False, zeroline=False, tickangle=-90)
    return figure.update_yaxes(tickvals=places, ticktext=names, autorange="reversed", showgrid=False, zeroline=False)


def rank_shifts(ranks: pd.DataFrame) -> go.Figure:
    """A line for each project through its ranks, coloured by the half in which the first column has it."""
    figure, names = _figure(460), _short(ranks.columns)
    for title, row in ranks.iterrows():
        figure.add_scatter(
            x=names,
            y=row,
            mode="lines+markers",
            line={"color": PALETTE[int(row.iloc[0] <= len(ranks) / 2)], "width": 1.5},
            hovertext=chart_text(title),
            hovertemplate="%{hovertext}: %{y}<extra></extra>",
        )
    return figure.update_layout(showlegend=False).update_yaxes(title=_("Rank"), autorange="reversed", zeroline=False)


def _figure(height: int) -> go.Figure:
    return go.Figure(layout={"height": height})


def _coloured(table: pd.DataFrame, real: str) -> list[tuple[str, str]]:
    return [(name, GREY if name == real else PALETTE[at % len(PALETTE)]) for at, name in enumerate(table.columns)]


def _short(labels: pd.Index) -> list[str]:
    return [chart_text(label, _LABEL_LENGTH) for label in labels]

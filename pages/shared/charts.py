"""One look for all charts, each with its figures as a table."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from babel.numbers import format_compact_decimal, get_decimal_symbol, get_group_symbol

from core.i18n import _, language, number
from pages.shared.text import chart_text

# Okabe and Ito's colours, which colour-blind readers tell apart, then three of Paul Tol's.
BLUE, ORANGE, GREEN, PINK, SKY, RED = "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"
GREY = "#8a8f98"
FUNDED, NOT_FUNDED = "#4db89a", "rgba(138, 148, 166, 0.45)"  # Soft, as the ground that forecasts are marked on.
PALETTE = [BLUE, ORANGE, GREEN, PINK, SKY, RED, "#999933", "#aa4499", "#44aa99"]
_MOST_BARS = 25
_MOST_TICKS = 7
_MODELS = ["learned", "ic", "rag-sb", "rag", "pvm", "whole-list", "knn", "nc"]


class Mark(NamedTuple):
    """A method's shape, on its card and in Plotly's words."""

    sign: str
    symbol: str


MARKS = {"learned": Mark("◆", "diamond"), "ic": Mark("●", "circle"), "rag": Mark("■", "square")}


def model_colour(model: str) -> str:
    return GREY if model == "cost" else PALETTE[_MODELS.index(model) if model in _MODELS else -1]


def log_axis(values: Iterable[float], title: str) -> dict[str, Any]:
    """A logarithmic axis for these values. Plotly's own labels read "2 3 4 5 6 7 8 9 100k"."""
    drawn = [value for value in values if 0 < value < math.inf] or [1]
    low, high = min(drawn) / 1.25, max(drawn) * 1.25
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    for steps in ((1, 1.5, 2, 3, 4, 5, 6, 8), (1, 2, 5), (1, 3), (1,)):
        ticks = [step * 10**power for power in powers for step in steps if low <= step * 10**power <= high]
        if len(ticks) <= _MOST_TICKS:
            break
    return {"type": "log", "title": title, "tickvals": ticks, "ticktext": [_tick_text(tick) for tick in ticks]}


def _tick_text(value: float) -> str:
    if value < 10_000:
        return number(value, 0 if value == round(value) else 1)
    return format_compact_decimal(value, fraction_digits=1, locale=language.get())


def show_chart(
    figure: go.Figure, alt: str, table: pd.DataFrame, key: str, *, height: int = 340, zoom: bool = False
) -> None:
    """`alt` says what the chart shows. Text in the figure must have been through `chart_text`."""
    marks = get_decimal_symbol(language.get()) + get_group_symbol(language.get())
    legend = {"orientation": "h", "yanchor": "bottom", "y": 1.02, "x": 0, "title": None}
    # No dragging: on a phone it would take over scrolling.
    figure.update_layout(
        margin={"l": 0, "r": 8, "t": 8, "b": 0}, legend=legend, separators=marks, dragmode=False, height=height
    )
    if zoom:
        figure.update_layout(dragmode="zoom")
    st.plotly_chart(figure, height=height, key=key, alt=alt, config={"displayModeBar": False})
    with st.expander(_("These figures as a table"), type="compact"):
        show_table(table, alt)


def show_table(table: pd.DataFrame, alt: str, formats: dict[str, Any] | None = None) -> None:
    """Cells stay plain text. `formats` are `st.column_config` entries by column."""
    numbers = {name: st.column_config.NumberColumn(format="localized") for name in table.select_dtypes("number")}
    st.dataframe(table, hide_index=True, alt=alt, placeholder="", column_config=numbers | (formats or {}))


def bar_chart(table: pd.DataFrame, alt: str, key: str, colour: str) -> None:
    """Horizontal bars of the table's second column, named by its first. The table has the rows that do not fit."""
    names, values = (table.iloc[:_MOST_BARS, column] for column in (0, 1))
    rows = list(range(len(names)))
    hover = [chart_text(name) for name in names]
    figure = go.Figure(
        go.Bar(y=rows, x=values, orientation="h", marker_color=colour, hovertext=hover, hoverinfo="text+x")
    )
    ticks = {"tickvals": rows, "ticktext": [chart_text(name, 26) for name in names], "autorange": "reversed"}
    figure.update_layout(yaxis=ticks | {"showgrid": False, "zeroline": False}, xaxis_title=chart_text(table.columns[1]))
    show_chart(figure, alt, table, key, height=70 + 26 * len(rows))

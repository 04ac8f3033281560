"""What is left to do, in all and by district, and the map."""

import math

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from core.i18n import _, number
from core.intake.decisions import last_step, undo
from core.intake.ideas import STATUSES
from core.intake.worklist import Worklist
from core.settings import settings
from pages.intake.actions import act, show_refusal
from pages.shared.charts import BLUE, GREEN, GREY, ORANGE, PINK, RED, SKY, show_chart, show_table
from pages.shared.text import chart_text, escape, show_template

_MARKS = {
    "new": (BLUE, "circle"),
    "admitted": (GREEN, "square"),
    "merged": (SKY, "triangle-up"),
    "rejected": (RED, "x"),
    "withdrawn": (GREY, "cross"),
}
_MAP_HEIGHT = 520


def totals(work: Worklist) -> None:
    counts = work.intake.ideas["status"].value_counts()
    tiles = [(number(counts.get(key, 0)), _(STATUSES[key])) for key in ("new", "admitted", "merged", "rejected")]
    show_template("tiles", tiles=tiles)
    with st.container(horizontal=True, vertical_alignment="center"):
        step = last_step(work.intake)
        undone = act("undo", undo, work.intake)
        st.button(_("Undo"), key="intake_undo", icon=":material/undo:", disabled=not step, on_click=undone)
        st.caption(escape(step or _("You decide. Nothing is admitted or rejected automatically.")))
    with st.container():
        show_refusal("undo")


def districts(work: Worklist) -> None:
    names = {key: _(label) for key, label in STATUSES.items()} | {"groups": _("Groups of duplicates")}
    table = work.by_district().rename(columns=names, index={"": _("No district")})
    show_table(table.rename_axis(_("District")).reset_index(), _("Each district's ideas by status"))


def idea_map(work: Worklist) -> None:
    ideas, past = _located(work.intake.ideas), _located(work.findings.past.ideas)
    if ideas.empty and past.empty:
        st.info(_("No idea or past project has coordinates. An export gives them as latitude and longitude."))
        return
    layers = [
        (_("Earlier, not funded"), past[past["outcome"] != "funded"], (PINK, "circle-open"), "legendonly"),
        (_("Funded earlier"), past[past["outcome"] == "funded"], (ORANGE, "star"), True),
        *((_(STATUSES[status]), ideas[ideas["status"] == status], mark, True) for status, mark in _MARKS.items()),
    ]
    figure, tiles = go.Figure(), settings().map_tiles
    for name, rows, (colour, symbol), visible in layers:
        if len(rows):
            hover = [chart_text(title) for title in rows["title"].tolist()]
            shared = {"name": name, "mode": "markers", "hovertext": hover, "hoverinfo": "text", "visible": visible}
            marker = {"color": colour, "size": 10 if len(ideas) < 200 else 6}
            if tiles:
                figure.add_scattermap(lon=rows["longitude"], lat=rows["latitude"], marker=marker, **shared)
            else:
                figure.add_scatter(
                    x=rows["longitude"], y=rows["latitude"], marker=marker | {"symbol": symbol}, **shared
                )
    shown = ideas if len(ideas) else past
    if tiles:
        _over_tiles(figure, shown, tiles)
    else:
        _on_plain_ground(figure, shown)
    names = {"title": _("Title"), "district": _("District"), "latitude": _("Latitude"), "longitude": _("Longitude")}
    table = shown[list(names)].rename(columns=names)
    show_chart(figure, _("Where the ideas are"), table, "intake_map", height=_MAP_HEIGHT, zoom=True)
    counts = {"located": number(len(ideas)), "all": number(len(work.intake.ideas))}
    st.caption(_("Ideas with coordinates: {located} of {all}. Drag to zoom in, and double-click to go back.", **counts))


def _located(rows: pd.DataFrame) -> pd.DataFrame:
    """Some platforms write 0, 0 for no place."""
    return rows[(rows["latitude"].abs() < 90) & rows["longitude"].notna() & (rows["latitude"] != 0)]


def _bounds(degrees: pd.Series) -> tuple[float, float]:
    """Without the few pins that were dropped in another country."""
    low, high = degrees.quantile([0.02, 0.98])
    margin = 0.15 * (high - low) + 0.002
    return low - margin, high + margin


def _on_plain_ground(figure: go.Figure, rows: pd.DataFrame) -> None:
    """North is up and distances are true. The districts' names stand in for a street map."""
    stretch = 1 / math.cos(math.radians(rows["latitude"].median()))
    figure.update_layout(
        xaxis={"visible": False, "range": _bounds(rows["longitude"])},
        yaxis={"visible": False, "range": _bounds(rows["latitude"]), "scaleanchor": "x", "scaleratio": stretch},
        plot_bgcolor="rgba(138, 148, 166, 0.1)",
    )
    centres = rows[rows["district"] != ""].groupby("district")[["longitude", "latitude"]].median()
    names = [chart_text(name, 24) for name in centres.index]
    figure.add_scatter(
        x=centres["longitude"], y=centres["latitude"], text=names, mode="text", hoverinfo="skip", name=_("Districts")
    )


def _over_tiles(figure: go.Figure, rows: pd.DataFrame, tiles: str) -> None:
    (west, east), (south, north) = _bounds(rows["longitude"]), _bounds(rows["latitude"])
    layer = {"below": "traces", "sourcetype": "raster", "source": [tiles], "sourceattribution": settings().map_credit}
    centre = {"lon": (west + east) / 2, "lat": (south + north) / 2}
    zoom = math.log2(180 / max(east - west, north - south))
    figure.update_layout(map={"style": "white-bg", "layers": [layer], "center": centre, "zoom": zoom})

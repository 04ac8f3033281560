"""The Shortlist page's tabs."""

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from core.campaign import Campaign
from core.drafting.advice import chance_text
from core.i18n import _, money, number
from core.shortlist.outlook import GROUPS, Outlook
from core.shortlist.review import Review
from pages.shared.charts import BLUE, GREEN, GREY, ORANGE, bar_chart, show_chart, show_table
from pages.shared.cities import pick_contest
from pages.shared.text import bullets, chart_text, escape

_LOOKS = {
    "likely": (GREEN, "circle"),
    "close": (ORANGE, "diamond"),
    "unlikely": (GREY, "x"),
    "unknown": (BLUE, "circle"),
}
_GROUPS_A_PAGE = 10


def ranking(outlook: Outlook) -> None:
    contest = pick_contest(outlook.forecast.campaign, "shortlist_contest")
    rows = outlook.table[outlook.table["contest"] == contest]
    figure = go.Figure()
    for group, (colour, symbol) in _LOOKS.items():
        if len(part := rows[(rows["group"] == group) & rows["rank"].notna()]):
            votes = part["predicted_votes"]
            bars = {
                "array": part["high"] - votes,
                "arrayminus": votes - part["low"],
                "width": 0,
                "thickness": 1,
                "color": colour,
            }
            points = {
                "x": part["rank"].astype(int),
                "y": votes.round(),
                "hovertext": [chart_text(title) for title in part["title"]],
            }
            marker = {"color": colour, "symbol": symbol}
            figure.add_scatter(
                **points, error_y=bars, mode="markers", marker=marker, name=f"{_(GROUPS[group])} ({len(part)})"
            )
    figure.update_layout(xaxis_title=_("Place"), yaxis_title=_("Votes"), showlegend=True)
    show_chart(
        figure,
        _("Forecast votes with their likely range, by place"),
        _shown(rows)[[_("Title"), _("Votes"), _("Likely range")]],
        "ranking",
    )
    show_table(_shown(rows), _("The ranked shortlist"), {_("Title"): st.column_config.TextColumn(width="large")})
    titles = dict(
        zip(
            rows.index,
            (f"{rank}. {title}" for rank, title in zip(rows["rank"], rows["title"], strict=True)),
            strict=True,
        )
    )
    project = rows.loc[st.selectbox(_("Why? Choose a project"), list(titles), format_func=titles.__getitem__)]
    with st.container(border=True):
        st.text(project["reasoning"] or project["error"] or _("This model gives no reasons."))
        if (said := project.get("llm_says")) and said != project["reasoning"]:
            st.text(_("The language model: {reasoning}", reasoning=said))
        if project["precedents"]:
            st.markdown(f"**{_('Similar past projects')}**")
            bullets(project["precedents"].split("\n"))


def winners(outlook: Outlook) -> None:
    rows = outlook.table[outlook.table["expected_winner"]]
    if rows.empty:
        st.info(_("Enter a budget, under “Budget, rule and turnout”, to see who would be funded."))
        return
    for place, (column, name) in zip(
        st.columns(2), (("district", _("District")), ("category", _("Category"))), strict=True
    ):
        spending = outlook.spending(column)
        table = {
            name: spending.index,
            _("Expected spending"): spending["spending"].round(),
            _("Expected winners"): spending["winners"].round(1),
        }
        with place:
            st.markdown(f"**{name}**")
            bar_chart(pd.DataFrame(table), _("Expected spending in each group"), f"spending_{column}", BLUE)
    st.markdown(f"**{_('Expected winners')}**")
    st.caption(_("Funded if every project gets exactly its forecast votes."))
    show_table(_shown(rows), _("Expected winners"))


def overlaps(review: Review, campaign: Campaign) -> None:
    kinds = {
        _("Possible duplicates ({count})", count=len(review.duplicates)): review.duplicates,
        _("The same idea in another place ({count})", count=len(review.related)): review.related,
    }
    groups = kinds[st.radio(_("Show"), list(kinds), horizontal=True)]
    st.caption(
        _(
            "These are leads to check. The finder misses about a third of duplicates, mostly those that are "
            "worded differently."
        )
    )
    pages = -(-len(groups) // _GROUPS_A_PAGE)
    start = _GROUPS_A_PAGE * (st.number_input(_("Page"), 1, pages, width=160) - 1 if pages > 1 else 0)
    for group in groups[start : start + _GROUPS_A_PAGE]:
        with st.container(border=True, horizontal=True, gap="medium"):
            for project in group.head(9).to_dict("records"):
                cost = money(project["cost"], campaign.currency) if pd.notna(project["cost"]) else ""
                facts = [project["district"] or campaign.contests[project["contest"]].label, cost]
                with st.container(width=260):
                    st.markdown(f"**{escape(project['title'])}**  \n:small[{escape(' · '.join(filter(None, facts)))}]")
                    st.text(project["description"][:240] + "…" * (len(project["description"]) > 240))
            if len(group) > 9:
                st.caption(_("and {count} more", count=len(group) - 9))


def _shown(rows: pd.DataFrame) -> pd.DataFrame:
    ranges = [
        f"{number(low)} – {number(high)}" if pd.notna(low) else ""
        for low, high in zip(rows["low"], rows["high"], strict=True)
    ]
    table = {
        _("Place"): rows["rank"],
        _("Outlook"): rows["group"].map({group: _(name) for group, name in GROUPS.items()}),
        _("Title"): rows["title"],
        _("Chance of funding"): rows["funded_probability"].map(chance_text),
        _("Votes"): rows["predicted_votes"].round(),
        _("Likely range"): ranges,
        **({_("The LLM's votes"): rows["llm_votes"]} if "llm_votes" in rows else {}),
        _("Cost"): rows["cost"],
        _("District"): rows["district"],
    }
    return pd.DataFrame(table)

"""The Shortlist page's results."""

import math
import textwrap

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from core.drafting.advice import chance_text
from core.drafting.labels import contest_names
from core.i18n import _, money, ngettext, number
from core.rules import describe_rule
from core.shortlist import description
from core.shortlist.shortlist import GROUPS, Shortlist
from pages.shared.charts import BLUE, GREEN, GREY, ORANGE, bar_chart, log_axis, show_chart, show_table
from pages.shared.cities import pick_contest
from pages.shared.text import bullets, captions, chart_text, escape

_LOOKS = {
    "likely": (GREEN, "circle"),
    "close": (ORANGE, "diamond"),
    "unlikely": (GREY, "x"),
    "unknown": (BLUE, "circle"),
}
_GROUPS_A_PAGE = 10
_SHOWN_OF_A_GROUP = 9


def overview(shortlist: Shortlist) -> None:
    if edits := description.edits(shortlist):
        st.info("  \n".join(map(escape, edits)), icon=":material/merge:")
    if flagged := shortlist.flagged:
        message = _("Texts that seem to address a language model: {titles}", titles="; ".join(flagged[:10]))
        st.warning(escape(message), icon=":material/flag:")
    table = shortlist.table
    with st.container(horizontal=True):
        for group, name in GROUPS.items():
            if count := (table["group"] == group).sum():
                st.metric(_(name), number(count), border=True)
        if table["expected_winner"].any():
            spending = money(shortlist.expected_spending, shortlist.proposals.currency)
            st.metric(_("Expected spending"), escape(spending), border=True)
    st.markdown(escape(" ".join(description.assumptions(shortlist))))
    captions([" ".join(description.about(shortlist))])


def ranking(shortlist: Shortlist) -> None:
    contest = pick_contest(shortlist.forecast.campaign, "shortlist_contest")
    rows = shortlist.table[shortlist.table["contest"] == contest]
    campaign = shortlist.forecast.campaign
    if len(campaign.contests) > 1 and (budget := campaign.contests[contest].total_budget) is not None:
        amount = _("Budget: {amount}.", amount=money(budget, campaign.currency))
        captions([f"{amount} {describe_rule(campaign.contests[contest], campaign.currency)}"])
    if shortlist.leading.counted:
        _votes_chart(rows)
    show_table(_shown(rows), _("The ranked shortlist"), {_("Title"): st.column_config.TextColumn(width="large")})
    titles = {
        key: f"{rank}. {title}" if pd.notna(rank) else title
        for key, rank, title in rows[["rank", "title"]].itertuples()
    }
    project = rows.loc[st.selectbox(_("Why? Choose a project"), list(titles), format_func=titles.__getitem__)]
    with st.container(border=True):
        st.text(project["reasoning"] or project["error"] or _("This model gives no reasons."))
        if said := project.get("llm_says"):
            st.text(_("The language model: {reasoning}", reasoning=said))
        if project["precedents"]:
            st.markdown(f"**{_('Similar past projects')}**")
            bullets(project["precedents"].split("\n"))


def _votes_chart(rows: pd.DataFrame) -> None:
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
    votes_axis = log_axis([*rows["low"], *rows["high"]], _("Votes"))
    figure.update_layout(xaxis_title=_("Place"), yaxis=votes_axis, showlegend=True)
    show_chart(
        figure,
        _("Forecast votes with their likely range, by place"),
        _shown(rows)[[_("Title"), _("Votes"), _("Likely range")]],
        "ranking",
    )


def winners(shortlist: Shortlist) -> None:
    rows = shortlist.table[shortlist.table["expected_winner"]]
    if rows.empty:
        st.info(description.why_no_winners(shortlist))
        return
    for place, (column, name) in zip(
        st.columns(2), (("district", _("District")), ("category", _("Category"))), strict=True
    ):
        spending = shortlist.spending(column)
        figures = {
            name: spending.index,
            _("Expected spending"): spending["spending"].round(),
            _("Expected winners"): spending["winners"].round(1),
        }
        with place:
            st.markdown(f"**{name}**")
            bar_chart(pd.DataFrame(figures), _("Expected spending in each group"), f"spending_{column}", BLUE)
    st.markdown(f"**{_('Expected winners')}**")
    st.caption(_("Funded if every project gets exactly its forecast votes."))
    table = _shown(rows)
    if len(names := contest_names(shortlist.forecast.campaign)) > 1:
        table.insert(0, _("Contest"), rows["contest"].map(names))
    show_table(table, _("Expected winners"))


def duplicates(shortlist: Shortlist) -> None:
    campaign = shortlist.forecast.campaign
    names = contest_names(campaign)
    kinds = {
        _("Possible duplicates ({count})", count=len(shortlist.duplicates)): shortlist.duplicates,
        _("Less alike, but worth a look ({count})", count=len(shortlist.alike)): shortlist.alike,
    }
    groups = kinds[st.radio(_("Show"), list(kinds), horizontal=True)]
    st.caption(_("These are leads to check. Duplicates that are worded very differently may be missed."))
    pages = math.ceil(len(groups) / _GROUPS_A_PAGE)
    page = st.number_input(_("Page"), 1, pages, width=160) if pages > 1 else 1
    for group in groups[(page - 1) * _GROUPS_A_PAGE : page * _GROUPS_A_PAGE]:
        with st.container(border=True, horizontal=True, gap="medium"):
            for project in group.head(_SHOWN_OF_A_GROUP).to_dict("records"):
                facts = [project["district"] or names[project["contest"]]]
                if pd.notna(project["cost"]) and not project["cost_estimated"]:
                    facts.append(money(project["cost"], campaign.currency))
                with st.container(width=260):
                    st.markdown(f"**{escape(project['title'])}**  \n:small[{escape(' · '.join(facts))}]")
                    st.text(textwrap.shorten(project["description"], 240, placeholder="…"))
            if (more := len(group) - _SHOWN_OF_A_GROUP) > 0:
                st.caption(ngettext("and {count} more project", "and {count} more projects", more))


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
        _("Cost"): rows["cost"].round(),
    }
    if rows["predicted_votes"].isna().all() and rows["rank"].notna().any():  # An order without vote figures.
        del table[_("Votes")], table[_("Likely range")]
    if rows["cost_estimated"].any():
        table[_("Cost is")] = rows["cost_estimated"].map({True: _("estimated"), False: _("stated")})
    if (rows["district"] != "").any():
        table[_("District")] = rows["district"]
    return pd.DataFrame(table)

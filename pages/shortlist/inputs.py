"""What the organizer tells the Shortlist page."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from core.campaign import KEY, Campaign, History, joined
from core.errors import UserError
from core.forecast.run import before
from core.i18n import _
from core.shortlist.edits import Key, Merge
from pages.shared.cities import pick_city
from pages.shared.text import captions, escape
from pages.shared.upload import upload_campaigns


def proposals() -> tuple[History, Campaign, bool]:
    """The history, the proposals, and whether they are a campaign that is kept."""
    sources = {True: _("A campaign that is already here"), False: _("Upload files")}
    kept = st.radio(
        _("Proposals"),
        list(sources),
        format_func=sources.__getitem__,
        horizontal=True,
        key="kept",
        persist_state="session",
    )
    left, right = st.columns(2)
    if kept:
        city = pick_city(left)
        labels = {
            one.cycle: _("{cycle}, as if not yet voted on", cycle=one.cycle) if one.finished else str(one.cycle)
            for one in city.campaigns
        }
        cycle = right.selectbox(
            _("Cycle"), list(labels)[::-1], format_func=labels.__getitem__, key=f"shortlist_{city.name}"
        )
        return city.before(cycle), city.campaign(cycle), True
    with left:
        brought = upload_campaigns("shortlist_proposals", finished=False)
    with right:
        history: History = upload_campaigns("shortlist_history", finished=True)
        if not history and st.toggle(_("Use the results of a city that is already here")):
            history = pick_city().history
    if not brought:
        st.stop()
    campaign = joined([one for one in brought if one.cycle == brought[-1].cycle])
    if history:
        campaign = replace(
            campaign, city=campaign.city or history[-1].city, language=campaign.language or history[-1].language
        )
    history, notes = before(campaign, history)
    captions(notes)
    return history, campaign, False


def district_budgets(campaign: Campaign, key: str) -> dict[str, float]:
    districts = sorted(campaign.projects["district"].unique())
    if (
        len(campaign.contests) > 1
        or len(districts) < 2
        or not st.toggle(_("Give each district its own budget"), key=f"{key}_split")
    ):
        return {}
    even = round((next(iter(campaign.contests.values())).budget or 0) / len(districts))
    with st.container(height=min(90 * len(districts), 400)):
        return {
            district: st.number_input(
                escape(district or _("Not stated")), 0, None, even, 10_000, key=f"{key}_{district}_{even}"
            )
            for district in districts
        }


def edits(projects: pd.DataFrame, key: str) -> tuple[list[Key], list[Merge]]:
    """The projects to exclude, and those to merge."""
    rows = projects.sort_values("title")
    keys = list(rows[KEY].itertuples(index=False, name=None))
    # The number keeps apart projects of one title.
    names = {
        project: f"{title[:90]} (#{at + 1})"
        for at, (project, title) in enumerate(zip(keys, rows["title"], strict=True))
    }
    excluded = st.multiselect(
        _("Exclude"), keys, format_func=names.__getitem__, key=f"{key}_excluded", placeholder=_("None")
    )
    merges: list[Merge] = st.session_state.setdefault(f"{key}_merges", [])
    with st.form(f"{key}_merge", clear_on_submit=True):
        chosen = st.multiselect(
            _("Merge into one"), keys, format_func=names.__getitem__, placeholder=_("Choose two or more")
        )
        add_costs = st.checkbox(_("Add up their costs, rather than keep the highest"))
        if st.form_submit_button(_("Merge")):
            try:
                merges.append(Merge(tuple(chosen), add_costs))
            except UserError as error:
                st.error(escape(error))
    for at, merge in enumerate(merges):
        label = escape(_("Undo: {titles}", titles=" + ".join(names[project] for project in merge.projects)))
        st.button(
            label,
            key=f"{key}_undo_{at}",
            on_click=merges.remove,
            args=(merge,),
            icon=":material/undo:",
            type="tertiary",
        )
    st.caption(_("A merged project is assumed to keep its strongest part's votes and half of the others'."))
    return excluded, merges

"""An organizer forecasts the proposals of a campaign that has not been voted on."""

from contextvars import copy_context
from dataclasses import replace
from functools import partial

import streamlit as st

from core.comparison.saved import save_forecast
from core.forecast.run import last_turnout
from core.i18n import _, money, number
from core.shortlist import export
from core.shortlist.edits import edited
from core.shortlist.outlook import GROUPS, Outlook
from core.shortlist.review import review
from pages.shared.campaign_form import with_budgets_and_rule
from pages.shared.jobs import remembered
from pages.shared.layout import lazy_tabs
from pages.shared.text import captions, escape
from pages.shortlist import inputs, views
from pages.shortlist.models import forecasts

st.title(_("Forecast a shortlist"))
history, campaign, kept = inputs.proposals()
key = f"shortlist_{campaign.checksum}"

with st.expander(_("Budget, rule and turnout"), expanded=not all(one.budget for one in campaign.contests.values())):
    campaign = with_budgets_and_rule(campaign, key)
    budgets = inputs.district_budgets(campaign, key)
    turnout = st.number_input(
        _("Expected number of voters"), 1, None, None, placeholder=_("As last time"), disabled=not last_turnout(history)
    )
made, beside, accuracy = forecasts(history, campaign, kept, key)
made = made.at_turnout(turnout, history) if turnout and last_turnout(history) else made
reviewed = remembered(
    ("review", *(one.fingerprint for one in [*history, campaign])), partial(review, history, campaign)
)
whole = Outlook(made, history, reviewed, accuracy, budgets, beside)

with st.expander(_("Exclude or merge projects")):
    excluded, merges = inputs.edits(campaign.projects, key)
outlook = replace(whole, forecast=edited(made, excluded, merges))
if excluded or merges:
    gained, lost = ("; ".join(titles) or _("None") for titles in outlook.changes_from(whole))
    st.info(escape(_("With your changes, newly funded: {gained}. No longer funded: {lost}.", gained=gained, lost=lost)))
if len(flagged := reviewed.addressing_model):
    titles = "; ".join(flagged["title"].head(10))
    st.warning(escape(_("Texts that seem to address a language model") + f": {titles}"), icon=":material/flag:")

table = outlook.table
with st.container(horizontal=True):
    for group, name in GROUPS.items():
        if count := (table["group"] == group).sum():
            st.metric(_(name), number(count), border=True)
    if table["expected_winner"].any():
        st.metric(
            _("Expected spending"),
            money((table["cost"] * table["funded_probability"]).sum(), campaign.currency),
            border=True,
        )
captions([" ".join(export.about(outlook))])

lazy_tabs(
    "shortlist_tab",
    {
        _("Ranking"): lambda: views.ranking(outlook),
        _("Winners and spending"): lambda: views.winners(outlook),
        _("Duplicates"): lambda: views.overlaps(reviewed, campaign),
    },
)

st.header(_("Take it with you"))
with st.container(horizontal=True):
    for label, write, name in (
        (_("Report for a committee"), export.as_report, "shortlist.html"),
        (_("Excel workbook"), export.as_xlsx, "shortlist.xlsx"),
        (_("CSV file"), export.as_csv, "shortlist.csv"),
    ):
        st.download_button(
            label, partial(copy_context().run, write, outlook), name, on_click="ignore", icon=":material/download:"
        )
    saving = kept and st.button(_("Save, to be scored after the vote"), icon=":material/save:")
if saving:
    save_forecast(outlook.forecast)
    st.success(_("Saved. Once this campaign has results, Compare models scores it."))
if not kept:
    st.caption(_("To keep this forecast and score it after the vote, first save the proposals on the Campaigns page."))

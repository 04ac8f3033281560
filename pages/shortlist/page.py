"""An organizer forecasts the proposals of a campaign that has not been voted on."""

from dataclasses import replace

import streamlit as st

from core.forecast.verdicts import only_verdicts
from core.i18n import _
from core.shortlist.proposals import under_own_names
from core.shortlist.shortlist import NOT_SAVED
from pages.shared.layout import lazy_tabs
from pages.shared.saved_forecasts import list_saved_forecasts
from pages.shortlist import scenario, views
from pages.shortlist.downloads import download_buttons
from pages.shortlist.models import choose_forecast
from pages.shortlist.proposals import choose_proposals

st.title(_("Forecast a shortlist"))
history, campaign, gaps = choose_proposals()
# Parts that come and go stand in containers, so that what follows them keeps its place and stays open.
model_place = st.container()
form = scenario.ScenarioForm(under_own_names(campaign))
lacks_budget = any(contest.total_budget is None for contest in campaign.contests.values())
with st.expander(_("Budget, rule and turnout"), expanded=lacks_budget, icon=":material/payments:"):
    scenario.funding(form)
    if not only_verdicts(history):
        scenario.turnout(form)
with st.expander(_("Exclude or merge projects"), icon=":material/merge:"):
    scenario.edits(form)
with st.container():
    scenario.show_refusal()
    scenario.clear_button(form)

with model_place:
    shortlist = choose_forecast(history, campaign)
shortlist = shortlist.under(form.scenario)
with st.container():
    views.overview(shortlist)
lazy_tabs(
    "shortlist_tab",
    {
        _("Ranking"): lambda: views.ranking(shortlist),
        _("Winners and spending"): lambda: views.winners(shortlist),
        _("Duplicates"): lambda: views.duplicates(shortlist),
    },
)

st.header(_("Take it with you"))
with st.container(horizontal=True):
    download_buttons(replace(shortlist, gaps=gaps))
if not shortlist.leading.counted:
    st.caption(_(NOT_SAVED))
elif not campaign.id:
    st.caption(_("To keep this forecast and score it after the vote, first save the proposals on the Campaigns page."))
elif campaign.decided:
    if st.button(_("Save this forecast"), icon=":material/save:"):
        shortlist.save()
        st.success(_("Saved as a forecast made after the vote. Compare models scores it."))
elif st.button(_("Save, to be scored after the vote"), icon=":material/save:"):
    shortlist.save()
    st.success(_("Saved. Once this campaign has results, Compare models scores it."))
list_saved_forecasts(campaign)

"""A draft's forecast, and all that follows it on the Draft page."""

import streamlit as st

from core.drafting import advice
from core.drafting.desk import Assessment, Desk
from core.i18n import _
from core.workspace.publication import publication
from pages.draft import tabs
from pages.draft.charts import standings_chart
from pages.draft.opinions import second_opinions
from pages.shared.layout import lazy_tabs
from pages.shared.text import captions, escape


def forecast(desk: Desk, version: Assessment) -> None:
    if version.placing:
        st.header(advice.votes_sentence(version), anchor=False)
        st.write(advice.place_sentence(version.placing, desk.history[-1].cycle))
        if chance := advice.chance_text(version.chance):
            st.write(
                _("Allowing for the forecast's error, its chance of funding is about **{chance}**.", chance=chance)
            )
    else:
        st.warning(_(advice.NOT_ENOUGH), icon=":material/help:")
    for note in version.notes:
        st.info(note)
    for _row, twin in version.similar[version.similar["verdict"] == "duplicate"].head(1).iterrows():
        st.info(
            escape(
                _(
                    "This is nearly the same as “{title}” ({fate}).",
                    title=twin["title"],
                    fate=advice.outcome_sentence(twin),
                )
            )
        )
    standings_chart(desk.standings(version.contest), version)
    captions([f"{desk.accuracy} {_(advice.ADVICE_ONLY)}", *advice.caveats(desk, version.contest)])
    with st.container(horizontal=True):
        tabs.download(desk, version, "summary")
        if url := publication().form_url:
            st.link_button(_("Go to the real submission form"), url, type="primary", icon=":material/send:")


def more(desk: Desk, versions: list[Assessment]) -> None:
    version = versions[-1]
    lazy_tabs(
        "advice",
        {
            _("Similar projects"): lambda: tabs.similar(desk, version),
            _("Why"): lambda: tabs.reasons(desk, version),
            _("Cost"): lambda: tabs.costs(desk, version),
            _("Checklist"): lambda: tabs.checklist(desk, version),
            _("Versions"): lambda: tabs.versions(desk, versions),
        },
    )
    second_opinions(desk, version)

"""A campaign's saved forecasts, and deleting them."""

import streamlit as st

from core.campaign import Campaign
from core.comparison.saved import is_answer, kept_forecasts
from core.i18n import _, ngettext, number
from pages.shared.text import escape


def list_saved_forecasts(campaign: Campaign) -> None:
    if not (saved := kept_forecasts(campaign)):
        return
    with st.expander(_("Saved forecasts"), icon=":material/inventory_2:"):
        for kept in reversed(saved):
            forecast = kept.of(campaign)
            covered = ngettext(
                "Covers {count} project of {total}",
                "Covers {count} projects of {total}",
                forecast.predictions["votes"].count() if forecast else 0,
                total=number(len(campaign.projects)),
            )
            with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
                st.markdown(f"**{escape(kept.label)}**  \n:small[{escape(covered)}]")
                with st.popover(_("Delete"), icon=":material/delete:", key=f"delete_{kept.newest.id}"):
                    st.write(_("This cannot be undone."))
                    if is_answer(kept.newest) and not kept.newest.before_vote:
                        st.write(_("The model's track record on this campaign goes with it."))
                    st.button(_("Delete it"), key=f"confirm_{kept.newest.id}", type="primary", on_click=kept.delete)

"""What others have submitted that is like the draft: open ideas to support, and rejected ones with their reasons."""

import math
import textwrap
from typing import Any

import streamlit as st

from core.drafting.labels import place_name
from core.drafting.other_ideas import Alike, OtherIdeas
from core.i18n import _, ngettext
from core.intake.saved import city_intakes
from core.jobs import Job
from core.sources.cities import City
from pages.shared.jobs import start_job
from pages.shared.text import escape

_KEPT = 6
_DESCRIPTION_SHOWN = 200


def other_ideas_job(city: City) -> Job[OtherIdeas]:
    """Of the published intakes alone, for organizers too: this is the residents' page."""
    intakes = city_intakes(city.id, visitor=True)
    fingerprints = [*(intake.fingerprint for intake in intakes), *(past.fingerprint for past in city.results)]
    key = "other_ideas", city.id, city.name, *fingerprints
    return start_job(key, lambda progress: OtherIdeas(city.results, intakes, progress), kept=_KEPT)


def show_alike(alike: Alike) -> None:
    if alike.over_cap:
        st.warning(escape(alike.over_cap), icon=":material/lightbulb:")
    if len(alike.proposed):
        with st.container(border=True, key="proposed", gap="xsmall"):
            if alike.proposed["duplicate"].any():
                _heading(":material/group:", _("Someone has already proposed this"))
            else:
                _heading(":material/group:", _("Someone has proposed something similar"))
            for idea in alike.proposed.to_dict("records"):
                _proposed(idea)
    if len(alike.rejected):
        with st.container(border=True, key="rejected", gap="xsmall"):
            _heading(":material/history:", _("Similar ideas that were rejected"))
            for idea in alike.rejected.to_dict("records"):
                reason = idea["reason"] or _("No reason is on record.")
                st.markdown(_entry(idea, str(idea["cycle"] or ""), reason))
            st.caption(_("These reasons may not apply to your idea. The city checks each one for itself."))


def _proposed(idea: dict[Any, Any]) -> None:
    supports = ""
    if not math.isnan(idea["supports"]):
        supports = ngettext("{count} support", "{count} supports", int(idea["supports"]))
    with st.container(horizontal=True, vertical_alignment="center"):
        description = textwrap.shorten(idea["description"], _DESCRIPTION_SHOWN, placeholder="…")
        st.markdown(_entry(idea, supports, description), width="stretch")
        if idea["url"]:
            st.link_button(_("Support it"), idea["url"], icon=":material/thumb_up:")


def _heading(icon: str, text: str) -> None:
    st.markdown(f"{icon} **{escape(text)}**")


def _entry(idea: dict[Any, Any], fact: str, text: str) -> str:
    facts = " · ".join(filter(None, [idea["title"], place_name(idea["district"]), fact]))
    return escape(facts) + (f"  \n:small[{escape(text)}]" if text else "")

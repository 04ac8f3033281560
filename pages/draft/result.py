"""The first screen of a result: the headline, the three methods, and last cycle's chart."""

from typing import Any

import streamlit as st

from core.drafting import advice
from core.drafting.desk import Assessment, Desk
from core.drafting.draft import EXAMPLES
from core.drafting.result import Result
from core.drafting.versions import Version
from core.i18n import _, money
from core.llm.runner import Llm
from core.sources.cities import City
from pages.draft.charts import standings_chart
from pages.draft.methods import method_cards, watch
from pages.shared.text import escape, show_template


def forecast(city: City, desk: Desk, version: Version, llm: Llm | None, preview: Any) -> tuple[Result, Any]:
    """Also returns the place under the headline for further remarks.

    `preview` is a place above the form, where a phone shows the opening example.
    """
    waiting = version.waiting  # Before the answers are read, so that none slips in between unseen.
    result = version.result(desk)
    leading, standings = result.headline.version, desk.standings(version.contest)
    if leading.placing:
        _headline(desk, version, leading, on_phone=False)
        if not version.number:
            with preview:
                _headline(desk, version, leading, on_phone=True)
    else:
        st.warning(_(advice.NOT_ENOUGH), icon=":material/help:")
    remarks = st.container(key="remarks", gap="xsmall")
    with remarks:
        for remark in advice.remarks(desk, result.instant) if version.number else ():
            st.warning(escape(remark), icon=":material/lightbulb:")
    method_cards(city, desk, version, result, llm, waiting)
    standings_chart(standings, result, desk.votes_needed(leading) if leading.placing else None)
    st.caption(escape(" ".join([*advice.caveats(desk, version.contest), _(advice.ADVICE_ONLY)])))
    watch(version, waiting)
    return result, remarks


def _headline(desk: Desk, version: Version, leading: Assessment, *, on_phone: bool) -> None:
    standings, last = desk.standings(version.contest), desk.history[-1]
    priced = _("if it reaches the ballot")
    if leading.draft.cost:
        priced = _("at your {cost}, if it reaches the ballot", cost=money(leading.cost, last.currency))
    elif leading.cost:
        priced = _("at about {cost}, if it reaches the ballot", cost=money(advice.rounded(leading.cost), last.currency))
    verdict, tone = advice.verdict(standings, leading.placing)
    show_template(
        "draft_headline",
        title=version.draft.title if version.number else _(EXAMPLES[0].title),
        example=not version.number,
        on_phone=on_phone,
        figures=advice.figures(leading),
        verdict=verdict,
        tone=tone,
        cycle=last.cycle,
        priced=priced,
        sentences=[
            advice.cost_sentence(leading, last.currency),
            standings.verdict_note(leading.placing) if leading.placing else "",
        ],
    )

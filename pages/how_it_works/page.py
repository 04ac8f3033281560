"""The method, its accuracy and its limits, for a resident."""

import pandas as pd
import streamlit as st

from core.drafting.advice import ADVICE_ONLY
from core.evaluate.published import PAPER_BEST_TAU, benchmark, pairs_right
from core.i18n import _, percent
from pages.shared import llm
from pages.shared.text import bullets, escape

st.title(_("How it works"))
st.write(
    _(
        "Ballotcast compares your proposal with projects that people have already voted on: their subject, their "
        "wording, their place and their size. It starts from what wins votes in other cities, and corrects that with "
        "your city's own results. It knows nothing about who voted."
    )
)

st.header(_("How often is it right?"))
measured = benchmark()
mean = {name: percent(pairs_right(tau)) for name, tau in measured["tau"]["mean"].items()}
st.write(
    _(
        "We hid the results of a recent vote in eight cities, and forecast them from earlier years. Of any two "
        "projects, Ballotcast picked the more popular one {learned} of the time. Picking the costlier one gets {cost}, "
        "and tossing a coin gets half. The real votes fell within the likely range for {coverage} of projects.",
        learned=mean["learned"],
        cost=mean["cost"],
        coverage=percent(measured["coverage"]),
    )
)
rows = {
    name: {
        "Ballotcast": percent(pairs_right(taus["learned"])),
        _("Cost alone"): percent(pairs_right(taus["cost"])),
        _("Published study"): percent(pairs_right(PAPER_BEST_TAU[name])) if name in PAPER_BEST_TAU else "–",
    }
    for name, taus in measured["tau"].items()
    if name != "mean"
}
st.table(
    pd.DataFrame(rows).T.rename_axis(_("Vote")).reset_index(),
    hide_index=True,
    alt=_("Pairs of projects put in the right order"),
)

st.header(_("Where does your text go?"))
st.write(
    _(
        "Your draft stays in this server's memory during your visit, and is then forgotten. It is not written to a "
        "disk or a log, and no other visitor sees it. There is no tracking."
    )
)
if current := llm.current():
    st.write(_("Only if you press a button that asks a language model:") + " " + escape(llm.destination(current)))

st.header(_("What it cannot tell you"))
bullets(
    [
        _("Whether you will rally your neighbours. A good campaign can beat any forecast."),
        _("Whether the city will accept the proposal, or what it will really cost."),
        _("Whether the idea is good. Past votes reflect who turned out, not what everyone needs."),
        _("How something quite new will do. It then says that it has not enough to go on."),
    ]
)
st.write(_(ADVICE_ONLY))

st.header(_("Data and credits"))
bullets(
    [
        _("Projects and results: the cities, through Pabulib (Faliszewski et al., 2023)."),
        _("Descriptions for Toulouse and Wrocław, and the published study: Zambrano et al., 2025."),
        _("The Zurich survey and the recorded simulations: Yang et al., 2024."),
        _("The demo town is invented. The French and Polish interfaces are model-translated."),
    ]
)

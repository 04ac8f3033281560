"""The method, its accuracy and its limits, for a resident."""

import pandas as pd
import streamlit as st

from core.drafting.advice import ADVICE_ONLY
from core.evaluate.published import PAPER_BEST_TAU, benchmark, pairs_right
from core.i18n import _, number, percent
from pages.shared import llm
from pages.shared.charts import MARKS, model_colour
from pages.shared.text import bullets, escape, show_template

st.title(_("How it works"))
st.write(
    _(
        "Ballotcast places your proposal on the last ballot, among projects that people have already voted on. It "
        "forecasts the votes in up to three ways, then runs your city's funding rule. It knows nothing about who voted."
    )
)

methods = {
    "learned": (
        _("Instant"),
        _(
            "It starts from what wins votes in other cities and corrects that with your city's results: subject, "
            "wording, place and size. The size comes from an estimate of the cost, never from the price that you type."
        ),
    ),
    "ic": (
        _("IC"),
        _(
            "In context: a language model reads your city's past projects with their votes, then your draft, and "
            "explains its forecast."
        ),
    ),
    "rag": (
        _("RAG"),
        _(
            "Retrieval: a language model reads only the past projects that are closest to your draft, and explains "
            "its forecast."
        ),
    ),
}
cards = [(MARKS[method].sign, model_colour(method), *texts) for method, texts in methods.items()]
show_template("methods", methods=cards)
st.caption(_("Instant gives the headline, unless a language model has beaten it in a test on your city's last vote."))

st.header(_("How often is it right?"))
measured = benchmark()
right = {
    vote: {name: percent(pairs_right(tau)) for name, tau in taus.items()} for vote, taus in measured["tau"].items()
}
mean = right.pop("mean")
st.write(
    _(
        "We hid the results and the prices of a recent vote in eight cities, and gave each project an instant "
        "forecast from earlier years."
    )
)
show_template(
    "tiles",
    tiles=[
        (mean["drafts"], _("of pairs of projects were put in the right order. Tossing a coin gets half.")),
        (percent(measured["draft_coverage"]), _("of real vote counts fell within the likely range.")),
        (f"× {number(measured['cost']['miss'], 1)}", _("is how far a cost estimate typically missed, up or down.")),
        (percent(measured["cost"]["coverage"]), _("of real costs fell within the estimate's range.")),
    ],
)
rows = [
    {
        _("Vote"): vote,
        _("Drafts"): shares["drafts"],
        _("With real prices"): shares["learned"],
        _("Published study"): percent(pairs_right(PAPER_BEST_TAU[vote])) if vote in PAPER_BEST_TAU else "–",
    }
    for vote, shares in right.items()
]
with st.expander(_("Pairs of projects put in the right order"), type="compact"):
    st.table(pd.DataFrame(rows), hide_index=True, alt=_("Pairs of projects put in the right order"))

privacy, limits = st.columns(2, gap="large")
with privacy:
    st.header(_("Where does your text go?"))
    st.write(
        _(
            "Your draft stays in this server's memory during your visit, and is then forgotten. It is not written to "
            "a disk or a log, and no other visitor sees it. There is no tracking."
        )
    )
    if current := llm.current():
        st.write(_("Only if you press a button that asks a language model:") + " " + escape(llm.destination(current)))
    st.write(_("If you copy a prompt into a chat assistant, your draft goes to whoever runs that assistant."))
with limits:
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

"""What the Draft page says below the forecast. Each function fills one tab."""

from contextvars import copy_context
from functools import partial

import pandas as pd
import streamlit as st

from core.drafting import advice
from core.drafting.desk import Assessment, Desk
from core.drafting.summary import summary
from core.i18n import _, money, number
from core.workspace.publication import publication
from pages.draft.charts import cost_chart
from pages.draft.form import fill
from pages.shared.charts import show_table
from pages.shared.text import escape


def reasons(desk: Desk, version: Assessment) -> None:
    if not version.placing:
        st.write(_(advice.NOT_ENOUGH))
        return
    first, *steps, last = advice.reason_steps(version)
    lines = [f"| {first[0]} | {number(first[1])} |"]
    lines += [
        f"| {'▲' if votes > 0 else '▼'} {label} | {'+' if votes > 0 else '−'}{number(abs(votes))} |"
        for label, votes in steps
    ]
    heading = f"| {_('What moves the forecast')} | {_('Votes')} |\n|---|---:|"
    st.markdown("\n".join([heading, *lines, f"| **{last[0]}** | **{number(last[1])}** |"]))
    st.caption(_("Costly projects get more votes because they do more. A higher price for the same project wins none."))


def costs(desk: Desk, version: Assessment) -> None:
    if not advice.chance_text(version.chance):
        st.write(_("This needs a forecast and the contest's budget."))
        return
    st.write(_("The same project with the same votes, at other prices. A cheaper one fits into what others leave."))
    cost_chart(desk.chance_by_cost(version), version)


def similar(desk: Desk, version: Assessment) -> None:
    currency = desk.history[-1].currency
    for _row, project in version.similar.iterrows():
        facts = [advice.outcome_sentence(project), money(project["cost"], currency), project["district"]]
        st.markdown(f"**{escape(project['title'])}**  \n:small[{escape(' · '.join(filter(None, facts)))}]")


def checklist(desk: Desk, version: Assessment) -> None:
    st.write(_("Cities most often turn proposals down on these points. You should be able to tick each."))
    for at, check in enumerate(advice.checklist(version, publication().rules)):
        st.checkbox(escape(check.question) + (f" **{escape(check.hint)}**" if check.hint else ""), key=f"check_{at}")


def versions(desk: Desk, kept: list[Assessment]) -> None:
    rows = [
        {
            _("Version"): at + 1,
            _("Title"): version.draft.title,
            _("Cost"): version.draft.cost,
            _("Votes"): advice.about(version.placing.votes) if version.placing else "",
            _("Place"): version.placing.rank if version.placing else None,
            _("Chance of funding"): advice.chance_text(version.chance),
            _("Against the one before"): advice.change_sentence(version, kept[at - 1], desk.deviations.own)
            if at
            else "",
        }
        for at, version in enumerate(kept)
    ]
    show_table(pd.DataFrame(rows), _("Your versions of the draft"))
    titles = [f"{at + 1}. {version.draft.title}" for at, version in enumerate(kept)]
    chosen = kept[st.selectbox(_("Version"), range(len(kept)), len(kept) - 1, format_func=titles.__getitem__)]
    with st.container(horizontal=True):
        download(desk, chosen, "chosen_summary")
        st.button(_("Put it back into the form"), on_click=fill, args=(chosen.draft,), icon=":material/edit:")
    st.caption(_("Versions last as long as this visit. They are not stored on the server."))


def download(desk: Desk, version: Assessment, key: str) -> None:
    written = partial(copy_context().run, summary, desk, version, publication().rules)
    label = _("Download a one-page summary")
    st.download_button(label, written, "proposal.html", "text/html", key, on_click="ignore", icon=":material/download:")

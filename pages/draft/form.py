"""The form for a draft."""

import streamlit as st

from core.campaign import Campaign
from core.drafting.draft import Draft, examples, options
from core.i18n import _
from pages.shared.text import escape


def fill(draft: Draft) -> None:
    """A callback that puts a draft into the form."""
    st.session_state.update(
        draft_title=draft.title, draft_description=draft.description, draft_cost=round(draft.cost or 0)
    )
    for name in ("category", "district"):
        if getattr(draft, name):
            st.session_state[f"draft_{name}"] = getattr(draft, name)


def draft_form(contest: Campaign, usual_cost: float) -> Draft | None:
    """The draft, on the run in which a valid one is submitted. Messages stand at their fields, and the text stays."""
    with st.popover(
        _("Start from an example"), icon=":material/lightbulb:", key=f"examples_{st.session_state.get('examples', 0)}"
    ):
        for example in examples(contest, usual_cost):
            st.button(escape(example.title), on_click=_take, args=(example,), type="tertiary")
    messages = {}
    with st.form("draft_form"):
        title = st.text_input(_("Title"), key="draft_title", persist_state="session", autocomplete="off")
        messages["title"] = st.empty()
        description = st.text_area(
            _("Description: what, where and for whom"), key="draft_description", persist_state="session"
        )
        messages["description"] = st.empty()
        category, district = _choice(_("Category"), contest, "category"), _choice(_("District"), contest, "district")
        label = _("Cost ({currency})", currency=escape(contest.currency)) if contest.currency else _("Cost")
        st.session_state.setdefault("draft_cost", round(float(f"{usual_cost:.1g}")))
        cost = st.number_input(label, value=None, min_value=None, step=1000, key="draft_cost", persist_state="session")
        messages["cost"] = st.empty()
        submitted = st.form_submit_button(_("Forecast my proposal"), type="primary", width="stretch")
    if not submitted:
        return None
    draft = Draft(title.strip(), description.strip(), category, district, cost)
    problems = draft.problems(contest)
    for field, problem in problems.items():
        messages[field].error(escape(problem), icon=":material/error:")
    return None if problems else draft


def _take(example: Draft) -> None:
    fill(example)
    st.session_state["examples"] = st.session_state.get("examples", 0) + 1  # A new key closes the list.


def _choice(label: str, contest: Campaign, column: str) -> str:
    known = options(contest, column)
    if len(known) < 2:
        return "".join(known)
    chosen = st.selectbox(
        label, known, index=None, placeholder=_("Not sure"), key=f"draft_{column}", persist_state="session"
    )
    return chosen if chosen in known else ""


def scroll_to_forecast() -> None:
    """On a phone the forecast lies below the form, out of sight."""
    count = st.session_state["submissions"] = st.session_state.get("submissions", 0) + 1  # Only a new script runs.
    script = "if (innerWidth < 640) document.querySelector('.st-key-forecast').scrollIntoView({behavior: 'smooth'})"
    st.html(f"<script>{script} // {count}</script>", unsafe_allow_javascript=True)

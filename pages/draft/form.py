"""The form for a draft."""

import json
from dataclasses import dataclass

import streamlit as st

from core.campaign import Campaign
from core.drafting.draft import EXAMPLES, Draft, options, read_cost
from core.errors import UserError
from core.i18n import _, number
from core.llm.runner import Llm
from pages.shared.frame import begin
from pages.shared.layout import lasting
from pages.shared.llm import short_destination
from pages.shared.text import escape


@dataclass(frozen=True)
class Submission:
    draft: Draft | None  # None where a field is at fault.
    to_llm: bool = False


def draft_form(contest: Campaign, llm: Llm | None) -> Submission | None:
    """What was sent on this run, if anything. Messages stand at their fields, and the text stays."""
    keys, tapped = _keys(contest), None
    with st.container(horizontal=True, gap="xsmall", key="examples"):
        for example in EXAMPLES:
            offered, icon = example.draft_for(contest), f":material/{example.icon}:"
            if st.button(_(example.label), icon=icon, size="small", on_click=_fill, args=(offered, contest)):
                tapped = offered
    messages = {}
    with st.container(key="form"), st.form("draft_form"):
        title = st.text_input(
            _("Title"),
            placeholder=_("Your idea, or tap an example above"),
            key=keys["title"],
            persist_state="session",
            autocomplete="off",
        )
        messages["title"] = st.empty()
        label = _("Description: what, where and for whom")
        description = st.text_area(label, key=keys["description"], persist_state="session", height=128)
        messages["description"] = st.empty()
        district = _choice(_("District"), options(contest, "district"), keys["district"])
        category = _choice(_("Category"), options(contest, "category"), keys["category"])
        label = (
            _("Cost in {currency} (optional)", currency=contest.currency) if contest.currency else _("Cost (optional)")
        )
        typed_cost = st.text_input(
            escape(label),
            placeholder=_("Leave empty for an estimate"),
            key=keys["cost"],
            persist_state="session",
            autocomplete="off",
        )
        messages["cost"] = st.empty()
        submitted, to_llm = _buttons(llm)
    if not submitted:
        return Submission(tapped) if tapped else None
    problems, cost = {}, None
    try:
        cost = read_cost(typed_cost, contest.currency)
    except UserError as error:
        problems["cost"] = str(error)
    draft = Draft(title.strip(), description.strip(), category, district, cost)
    problems |= draft.problems(contest)
    for field, problem in problems.items():
        messages[field].error(escape(problem), icon=":material/error:")
    return Submission(None if problems else draft, to_llm)


def restore_button(label: str, key: str, draft: Draft, contest: Campaign) -> None:
    if st.button(label, key, on_click=_fill, args=(draft, contest), icon=":material/edit:"):
        scroll_to(".st-key-form", "start")


def _fill(draft: Draft, contest: Campaign) -> None:
    """A callback that puts a draft into the form, its empty fields too."""
    begin()  # Callbacks run before the page has set the language.
    values = {
        "title": draft.title,
        "description": draft.description,
        "category": draft.category or None,
        "district": draft.district or None,
        "cost": number(draft.cost) if draft.cost else "",
    }
    for field, key in _keys(contest).items():
        st.session_state[key] = values[field]


def scroll_to(selector: str, block: str, *, phone_only: bool = False) -> None:
    """Bring what a click has changed into sight. `block` is where on the screen: "start" or "center"."""
    count = st.session_state["scrolls"] = st.session_state.get("scrolls", 0) + 1  # Only a new script runs.
    scroll = f"document.querySelector({json.dumps(selector)})?.scrollIntoView({{block: {json.dumps(block)}}})"
    if phone_only:
        scroll = f"if (innerWidth <= 640) {scroll}"
    st.html(f"<script>{scroll} // {count}</script>", unsafe_allow_javascript=True)


def _keys(contest: Campaign) -> dict[str, str]:
    """The text follows a resident to another city. A price stays with its currency, and a choice with its list."""
    ballot = f"{contest.id}_{next(iter(contest.contests))}"
    return {
        "title": "draft_title",
        "description": "draft_description",
        "category": f"draft_category_{ballot}",
        "district": f"draft_district_{ballot}",
        "cost": f"draft_cost_{contest.currency or contest.id}",
    }


def _choice(label: str, names: dict[str, str], key: str) -> str:
    if len(names) < 2:
        return next(iter(names), "")
    chosen = st.selectbox(label, list(names), None, names.__getitem__, placeholder=_("Not sure"), **lasting(key))
    return chosen if chosen and chosen in names else ""


def _buttons(llm: Llm | None) -> tuple[bool, bool]:
    """Whether the form was sent, and whether to the language model too."""
    label = _("Forecast my proposal")
    if not llm:
        return st.form_submit_button(label, type="primary", width="stretch", key="submit"), False
    where = _("IC and RAG send the text to {destination}", destination=short_destination(llm))
    label = f"**{label}**  \n:small[{escape(where)}]"
    everything = st.form_submit_button(label, type="primary", width="stretch", wrap=True, key="submit_all")
    instant = st.form_submit_button(_("Instant only: send nothing"), type="tertiary", width="stretch", key="submit")
    return everything or instant, everything

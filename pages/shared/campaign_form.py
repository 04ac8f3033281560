"""What a file does not say about a campaign: its budgets, its rule, and which of its names are old ones changed."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from core.campaign import Campaign, Contest
from core.i18n import N_, _
from core.sources import limits
from core.sources.renaming import KINDS, NewName, new_names
from core.workspace.records import Renamings
from pages.shared.text import escape

RULE_NAMES = {
    "greedy": N_("Most votes, skip what does not fit"),
    "greedy-no-skip": N_("Most votes, stop at the first misfit"),
    "greedy-threshold": N_("Most votes, above a minimum"),
    "equalshares/add1": N_("Method of Equal Shares"),
}
CURRENCIES = ["EUR", "PLN", "USD", "GBP", "CHF", "BRL", "CAD"]
SCROLL_AFTER, SCROLL_HEIGHT = 6, 400


def with_budgets_and_rule(campaign: Campaign, key: str) -> Campaign:
    """The campaign with what the organizer enters."""
    contests = list(campaign.contests.values())
    with _scrolling(len(contests)):
        budgets = {contest.id: _budget(contest, key, alone=len(contests) == 1) for contest in contests}
    shared = _rule(contests, key)
    left, right = st.columns(2)
    limit = _common(contests, "max_choices")
    label = _("Projects that a voter may choose")
    choices = left.number_input(label, 1, None, limit, key=f"{key}-choices-{limit}", placeholder=_("Optional"))
    if choices != limit:
        shared["max_choices"] = choices
    currencies = list(dict.fromkeys([campaign.currency, *CURRENCIES]))
    currency = right.selectbox(
        _("Currency"), currencies, format_func=lambda code: code or _("Not stated"), key=f"{key}-{campaign.currency}"
    )
    changed = {each.id: replace(each, budget=budgets[each.id] or None, **shared) for each in contests}
    return replace(campaign, contests=changed, currency=currency)


def confirmed_renamings(campaign: Campaign, history: Sequence[Campaign], before: Renamings, key: str) -> Renamings:
    """The matches with earlier cycles that the organizer confirms. `before` are those confirmed last time."""
    names = new_names(campaign, history)
    if not names:
        return before
    defaults = [before.get(each.kind, {}).get(each.name, each.suggestion) for each in names]
    label = _("Names that earlier cycles do not have: {count}", count=len(names))
    with st.expander(
        label, expanded=any(default is not None for default in defaults), icon=":material/compare_arrows:"
    ):
        st.caption(_("If one is an old name changed, match it, and the forecast will learn from its past projects."))
        with _scrolling(len(names)):
            pairs = sorted(zip(names, defaults, strict=True), key=lambda pair: pair[1] is None)
            matches = [(name, _match(name, default, key)) for name, default in pairs]
        if not st.checkbox(_("I confirm these matches"), any(before.values()), key=f"{key}-confirm"):
            return {}
    return {kind: {name.name: to for name, to in matches if name.kind == kind and to is not None} for kind in KINDS}


def _scrolling(count: int) -> Any:
    return st.container(height=SCROLL_HEIGHT) if count > SCROLL_AFTER else st.container()


def _common(contests: Sequence[Contest], name: str) -> Any:
    """The value that all contests share, or None."""
    values = {getattr(contest, name) for contest in contests}
    return values.pop() if len(values) == 1 else None


def _budget(contest: Contest, key: str, *, alone: bool) -> float | None:
    return st.number_input(
        _("Budget") if alone else _("Budget of {contest}", contest=escape(contest.name or contest.id)),
        0.0,
        limits.MAX_NUMBER,
        contest.budget and float(contest.budget),
        step=1000.0,
        format="%.2f",
        key=f"{key}-budget-{contest.id}-{contest.budget}",
        placeholder=_("Needed for funding chances"),
    )


def _rule(contests: Sequence[Contest], key: str) -> dict[str, Any]:
    """What to change in every contest."""
    stated = _common(contests, "rule")
    options = {rule: _(name) for rule, name in RULE_NAMES.items()}
    if stated not in (*RULE_NAMES, "unknown"):
        options = {"": _("As the files state it")} | options
    place = list(options).index(stated) if stated in options else 0
    rule = st.selectbox(_("Rule"), list(options), place, format_func=options.__getitem__, key=f"{key}-rule-{stated}")
    if rule != "greedy-threshold":
        return {"rule": rule} if rule else {}
    now = _common(contests, "threshold")
    label, placeholder = _("Votes that a project needs"), _("As the files state it")
    votes = st.number_input(
        label, 0, None, None if now is None else int(now), key=f"{key}-threshold-{now}", placeholder=placeholder
    )
    return {"rule": rule} | ({} if votes is None else {"threshold": votes})


def _match(new: NewName, default: str | None, key: str) -> str | None:
    options = [None, *new.earlier]
    return st.selectbox(
        f"{_(KINDS[new.kind])}: {escape(new.name or _('Whole city'))}",
        options,
        options.index(default) if default in options else 0,
        format_func=lambda name: _("This one is new") if name is None else name or _("Whole city"),
        key=f"{key}-{new.kind}-{new.name}",
    )

"""What a file does not say about a campaign: its city and year, its budgets and rule, and names that have changed.

Each widget's key holds the value that it starts from, so that it starts again when that changes.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from core.campaign import Campaign, Contest
from core.errors import UserError
from core.i18n import _, ngettext
from core.rules import GREEDY_RULES, rule_label
from core.sources.cities import city_names
from core.sources.reading import VOTE_TYPES
from core.sources.renaming import KINDS, NewName, new_names
from core.text.names import each_name
from core.workspace.campaigns import MAX_CITY_LENGTH
from core.workspace.cities import find_city
from core.workspace.migration import FIRST_YEAR, LAST_YEAR
from core.workspace.records import Renamings
from pages.shared.amounts import amount_input
from pages.shared.cities import open_city
from pages.shared.layout import lasting
from pages.shared.text import escape

CURRENCIES = ["EUR", "PLN", "USD", "GBP", "CHF", "BRL", "CAD"]
SCROLL_AFTER, SCROLL_HEIGHT = 6, 400
MOST_ENVELOPES = 100
_NEW_CITY = "+"


def city_field(now: str, key: str) -> str:
    """The name of a city that is here, or of a new one. Empty until one is given."""
    names = {_NEW_CITY: _("A new city…")} | city_names()
    first = list(names).index(find_city(now) or _NEW_CITY)
    chosen = st.selectbox(_("City"), list(names), first, names.__getitem__, **lasting(f"{key}-city-{now}"))
    if chosen != _NEW_CITY:
        return names[chosen]
    typed = st.text_input(_("Its name"), "" if first else now, max_chars=MAX_CITY_LENGTH, key=f"{key}-name-{now}")
    return names.get(find_city(typed) or "", typed.strip())


def year_field(label: str, campaign: Campaign, key: str) -> int | None:
    year = campaign.cycle if FIRST_YEAR <= campaign.cycle <= LAST_YEAR else None
    return st.number_input(label, FIRST_YEAR, LAST_YEAR, year, key=f"{key}-year-{year}")


def campaigns_of(city: str) -> list[Campaign]:
    """What the city has so far. Saving must also work while its public data cannot be had."""
    try:
        return open_city(city).campaigns if find_city(city) else []
    except UserError:
        return []


def with_details(campaign: Campaign, key: str) -> Campaign:
    """The campaign with what the organizer enters."""
    contests = list(campaign.contests.values())
    with scrolling(len(contests)):
        own = [_contest(contest, campaign, f"{key}-{contest.id}") for contest in contests]
    shared = _rule(contests, key) | _ballot(contests, key)
    currencies = list(dict.fromkeys([campaign.currency, *CURRENCIES]))
    labels = {code: code or _("Not stated") for code in currencies}
    currency = st.selectbox(_("Currency"), currencies, 0, labels.__getitem__, **lasting(f"{key}-{campaign.currency}"))
    if len(own) == 1:
        own = [_with_envelopes(own[0], campaign, key)]
    return replace(campaign, contests={contest.id: replace(contest, **shared) for contest in own}, currency=currency)


def confirmed_renamings(campaign: Campaign, history: Sequence[Campaign], before: Renamings, key: str) -> Renamings:
    """The matches with earlier cycles that the organizer confirms. `before` are those confirmed last time."""
    names = new_names(campaign, history)
    if not names:
        return before
    defaults = [before.get(each.kind, {}).get(each.name, each.suggestion) for each in names]
    label = ngettext("{count} name is new in this cycle", "{count} names are new in this cycle", len(names))
    suggested = any(default is not None for default in defaults)
    with st.expander(label, expanded=suggested, icon=":material/compare_arrows:"):
        st.caption(_("If one is an old name changed, match it, and the forecast will learn from its past projects."))
        with scrolling(len(names)):
            pairs = sorted(zip(names, defaults, strict=True), key=lambda pair: pair[1] is None)
            matches = [(name, _match(name, default, key)) for name, default in pairs]
        if not st.checkbox(_("I confirm these matches"), any(before.values()), key=f"{key}-confirm"):
            return {}
    return {kind: {name.name: to for name, to in matches if name.kind == kind and to is not None} for kind in KINDS}


def scrolling(count: int) -> Any:
    return st.container(height=SCROLL_HEIGHT) if count > SCROLL_AFTER else st.container()


def _contest(contest: Contest, campaign: Campaign, key: str) -> Contest:
    name, voters = contest.name, contest.voters
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if len(campaign.contests) > 1:
            name = st.text_input(_("Contest"), name, 200, f"{key}-name-{name}", placeholder=_("Whole city")).strip()
        label = _("Budget of {contest}", contest=escape(contest.label)) if len(campaign.contests) > 1 else _("Budget")
        budget = _amount(label, contest.budget, f"{key}-budget", _("Needed for funding chances"))
        if campaign.finished:
            voters = _count(_("Voters"), voters, f"{key}-voters")
    return replace(contest, name=name, budget=budget or None, voters=voters)


def _with_envelopes(contest: Contest, campaign: Campaign, key: str) -> Contest:
    amounts = dict(contest.district_budgets)
    districts = sorted({*amounts, *each_name(campaign.projects["district"])})
    if not 1 < len(districts) <= MOST_ENVELOPES or contest.category_budgets:
        return contest
    if not st.toggle(_("Give each district its own budget"), bool(amounts), key=f"{key}-split-{bool(amounts)}"):
        return contest.with_district_budgets({})
    with scrolling(len(districts)):
        entered = {name: _amount(escape(name), amounts.get(name), f"{key}-district-{name}", "") for name in districts}
    pot = st.checkbox(
        _("What the districts leave goes to the most voted of the rest"),
        contest.common_pot or not amounts,
        key=f"{key}-pot",
    )
    return contest.with_district_budgets({name: amount for name, amount in entered.items() if amount is not None}, pot)


def _rule(contests: Sequence[Contest], key: str) -> dict[str, Any]:
    """What to change in every contest."""
    stated = _common(contests, "rule")
    options = {rule: rule_label(rule) for rule in (*GREEDY_RULES, "equalshares/add1")}
    if stated not in (*options, "unknown"):
        options = {"": _("As the files state it")} | options
    place = list(options).index(stated) if stated in options else 0
    rule = st.selectbox(_("Rule"), list(options), place, options.__getitem__, **lasting(f"{key}-rule-{stated}"))
    if rule != "greedy-threshold":
        return {"rule": rule} if rule else {}
    now = _common(contests, "threshold")
    votes = _count(_("Votes that a project needs"), int(now) if now else None, f"{key}-threshold")
    return {"rule": rule} if votes is None and now is None else {"rule": rule, "threshold": votes or 0}


def _ballot(contests: Sequence[Contest], key: str) -> dict[str, Any]:
    """Only what the organizer changes, since the contests may differ."""
    kind, limit = _common(contests, "vote_type"), _common(contests, "max_choices")
    kinds = {name: _(label) for name, label in VOTE_TYPES.items()}
    kinds = kinds if kind in kinds else {kind: _("As the files state it")} | kinds
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.selectbox(
            _("Kind of ballot"),
            list(kinds),
            list(kinds).index(kind),
            kinds.__getitem__,
            **lasting(f"{key}-ballot-{kind}"),
        )
        picks = _count(_("Projects that a voter may choose"), limit, f"{key}-choices")
    entered = {"vote_type": (chosen, kind), "max_choices": (picks, limit)}
    return {name: now for name, (now, before) in entered.items() if now != before}


def _common(contests: Sequence[Contest], name: str) -> Any:
    """The value that all contests share, or None."""
    values = {getattr(contest, name) for contest in contests}
    return values.pop() if len(values) == 1 else None


def _amount(label: str, now: float | None, key: str, placeholder: str) -> float | None:
    return amount_input(label, now, f"{key}-{now}", placeholder)


def _count(label: str, now: int | None, key: str) -> int | None:
    return st.number_input(label, 1, None, now, key=f"{key}-{now}", placeholder=_("Optional"))


def _match(new: NewName, default: str | None, key: str) -> str | None:
    labels: dict[str | None, str] = {None: _("This one is new")}
    labels |= {name: name or _("Whole city") for name in new.earlier}
    return st.selectbox(
        f"{_(KINDS[new.kind])}: {escape(new.name or _('Whole city'))}",
        list(labels),
        list(labels).index(default) if default in labels else 0,
        format_func=labels.__getitem__,
        **lasting(f"{key}-{new.kind}-{new.name}"),
    )

"""The widgets of a scenario. Each shows what is kept, and keeps its change at once."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from core.campaign import Campaign, Contest
from core.drafting.labels import contest_names, named
from core.errors import UserError
from core.i18n import _
from core.rules import GREEDY_RULES, rule_label
from core.rules.funding import ESTIMATED_RULES
from core.rules.quotas import own_districts
from core.shortlist.proposals import project_names
from core.shortlist.scenario import (
    change_scenario,
    checked,
    excluding,
    merging,
    saved_scenario,
    unmerging,
    with_terms,
)
from core.sources.reading import VOTE_TYPES
from core.text.names import each_name
from core.workspace.records import Merge, Scenario
from pages.shared.amounts import amount_input
from pages.shared.frame import begin
from pages.shared.layout import lasting
from pages.shared.text import escape

_REFUSAL = "scenario_refusal"
_MOST_VOTERS = 100_000_000
_SCROLL_AFTER, _SCROLL_HEIGHT = 6, 400


class ScenarioForm:
    """A saved or public campaign's scenario is in the workspace, and that of uploaded proposals in the session."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self.key = f"scenario_{campaign.id or campaign.checksum}"
        self.scenario: Scenario = saved_scenario(campaign) if campaign.id else self._in_session()

    def _in_session(self) -> Scenario:
        return st.session_state.get(self.key) or Scenario()

    def change(self, change: Callable[[Scenario], Scenario]) -> None:
        """For callbacks. A refused change leaves a message for `show_refusal`."""
        begin()
        try:
            if self.campaign.id:
                change_scenario(self.campaign, change)
            else:
                st.session_state[self.key] = checked(change(self._in_session()), self.campaign)
        except UserError as error:
            st.session_state[_REFUSAL] = str(error)

    def bound(self, name: str, value: Any, change: Callable[[Scenario, Any], Scenario] | None = None) -> dict[str, Any]:
        """A widget's key and callback. Without `change`, its value is the scenario's field of that name."""
        key = f"{self.key}_{name}"
        # Only on a difference, or the browser would drop what is being typed.
        if key not in st.session_state or st.session_state[key] != value:
            st.session_state[key] = value

        def changed(scenario: Scenario) -> Scenario:
            entered = st.session_state[key]
            return change(scenario, entered) if change else replace(scenario, **{name: entered})

        return {**lasting(key), "on_change": self.change, "args": (changed,)}


def show_refusal() -> None:
    if message := st.session_state.pop(_REFUSAL, ""):
        st.error(escape(message))


def funding(form: ScenarioForm) -> None:
    contests = with_terms(form.campaign, form.scenario).contests
    with _scrolling(len(contests)):
        for key, name in contest_names(form.campaign).items():
            label = _("Budget") if len(contests) == 1 else f"{_('Budget')} · {escape(name)}"
            _budget(form, contests[key], label)
    _rule(form, list(contests.values()))
    districts = set(own_districts(form.campaign.projects)) - {""}
    if len(contests) == 1 and len(districts) > 1:
        _district_budgets(form, *contests.values())
    if districts:
        _district_winners(form)
    if categories := set(each_name(form.campaign.projects["category"])):
        _category_limits(form, named("category", categories))


def turnout(form: ScenarioForm) -> None:
    scenario, (left, middle, right) = form.scenario, st.columns(3)
    voters, limit = form.bound("voters", scenario.voters), form.bound("max_choices", scenario.max_choices)
    left.number_input(_("Expected number of voters"), 1, _MOST_VOTERS, None, placeholder=_("As last time"), **voters)
    middle.number_input(
        _("Picks or points for each voter"), 1, 1000, None, placeholder=_("As the campaign has it"), **limit
    )
    kinds = {"": _("As the campaign has it")} | {kind: _(label) for kind, label in VOTE_TYPES.items()}
    kind = form.bound("vote_type", scenario.vote_type or "", lambda kept, name: replace(kept, vote_type=name or None))
    right.selectbox(_("Kind of ballot"), list(kinds), format_func=kinds.__getitem__, **kind)


def edits(form: ScenarioForm) -> None:
    names, scenario = project_names(form.campaign), form.scenario
    merged = {key for merge in scenario.merges for key in merge.projects}
    shown = set(scenario.excluded)

    def exclude(kept: Scenario, chosen: list[str]) -> Scenario:
        return excluding(kept, [key for key in chosen if key not in shown], shown - set(chosen))

    st.multiselect(
        _("Exclude"),
        [key for key in names if key not in merged],
        format_func=names.__getitem__,
        placeholder=_("None"),
        **form.bound("excluded", list(scenario.excluded), exclude),
    )
    parts_key, sum_key = f"{form.key}_parts", f"{form.key}_sum"

    def merge() -> None:
        new = Merge(tuple(st.session_state[parts_key]), st.session_state[sum_key])
        form.change(lambda kept: merging(kept, new))
        if _REFUSAL not in st.session_state:
            st.session_state[parts_key] = []

    with st.container(border=True):
        parts = st.multiselect(
            _("Merge into one"),
            [key for key in names if key not in shown],
            format_func=names.__getitem__,
            placeholder=_("Choose two or more"),
            **lasting(parts_key),
        )
        st.checkbox(_("Add up their costs, rather than keep the highest"), key=sum_key)
        st.button(_("Merge"), on_click=merge, disabled=len(parts) < 2)
    for one in scenario.merges:
        st.button(
            escape(_("Undo: {titles}", titles=" + ".join(names[key] for key in one.projects))),
            key=f"{form.key}_undo_{one.projects[0]}",
            on_click=form.change,
            args=(lambda kept, undone=one: unmerging(kept, undone),),
            icon=":material/undo:",
            type="tertiary",
        )
    st.caption(_("A merged project is assumed to keep its strongest part's votes and half of the others'."))


def clear_button(form: ScenarioForm) -> None:
    if form.scenario == Scenario():
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        if form.campaign.id:
            st.caption(_("Your changes are kept with this campaign until you clear them."))
        else:
            st.caption(_("Your changes are kept until you reload or close this tab."))
        st.button(_("Clear my changes"), on_click=form.change, args=(lambda _kept: Scenario(),), icon=":material/undo:")


def _budget(form: ScenarioForm, contest: Contest, label: str) -> None:
    def change(scenario: Scenario, amount: float | None) -> Scenario:
        others = {key: budget for key, budget in scenario.budgets.items() if key != contest.id}
        return replace(scenario, budgets=others if amount is None else others | {contest.id: amount})

    budget = None if contest.total_budget is None else float(contest.total_budget)
    _amount(label, _("Needed for funding chances"), form.bound(f"budget_{contest.id}", budget, change))


def _rule(form: ScenarioForm, contests: list[Contest]) -> None:
    stated = {contest.rule for contest in form.campaign.contests.values()}
    own = rule_label(*stated) if len(stated) == 1 else _("Differs between contests")
    labels = {"": _("As the campaign has it: {rule}", rule=own)} | {
        rule: rule_label(rule) for rule in (*GREEDY_RULES, *ESTIMATED_RULES)
    }
    rule = form.bound("rule", form.scenario.rule or "", lambda scenario, name: replace(scenario, rule=name or None))
    st.selectbox(_("Rule"), list(labels), format_func=labels.__getitem__, **rule)
    if form.scenario.threshold is not None or any(contest.rule == "greedy-threshold" for contest in contests):
        threshold = form.scenario.threshold
        st.number_input(
            _("Votes that a project needs"),
            0,
            _MOST_VOTERS,
            None,
            placeholder=_("As the campaign has it"),
            **form.bound("threshold", None if threshold is None else round(threshold)),
        )


def _district_budgets(form: ScenarioForm, contest: Contest) -> None:
    districts = named("district", {*own_districts(form.campaign.projects), *dict(contest.district_budgets)} - {""})

    def split(scenario: Scenario, apart: bool) -> Scenario:
        if apart == bool(form.campaign.contests[contest.id].district_budgets):
            return replace(scenario, district_budgets=None, common_pot=None)
        even = dict.fromkeys(districts, (contest.total_budget or 0) // len(districts))
        return replace(scenario, district_budgets=even if apart else {}, common_pot=None)

    def setting(*names: str) -> Callable[[Scenario, float | None], Scenario]:
        def change(scenario: Scenario, amount: float | None) -> Scenario:
            now = with_terms(form.campaign, scenario).contests[contest.id]
            amounts = dict(now.district_budgets) | dict.fromkeys(names, amount or 0)
            return replace(scenario, district_budgets=amounts, common_pot=now.common_pot)

        return change

    amounts = dict(contest.district_budgets)
    if not st.toggle(_("Give each district its own budget"), **form.bound("split", bool(amounts), split)):
        return
    label = _("Then spend what is left on the most voted of the rest")
    st.checkbox(label, **form.bound("common_pot", contest.common_pot))
    values = {float(amounts.get(district, 0)) for district in districts}
    same = values.pop() if len(values) == 1 else None
    _amount(_("The same for every district"), "", form.bound("every_district", same, setting(*districts)))
    with st.expander(_("Each district"), type="compact"), _scrolling(len(districts)):
        for district, name in districts.items():
            amount = float(amounts.get(district, 0))
            _amount(escape(name), "", form.bound(f"district_{district}", amount, setting(district)))


def _district_winners(form: ScenarioForm) -> None:
    scenario, (left, right) = form.scenario, st.columns(2)
    least = form.bound("least_per_district", scenario.least_per_district or None)
    top = form.bound("top_per_district", scenario.top_per_district or None)
    left.number_input(_("Guaranteed winners in each district"), 1, 1000, None, placeholder=_("None"), **least)
    right.number_input(_("Most winners in each district (top N)"), 1, 1000, None, placeholder=_("No limit"), **top)


def _category_limits(form: ScenarioForm, categories: dict[str, str]) -> None:
    def bound(field: str, category: str) -> dict[str, Any]:
        def change(scenario: Scenario, amount: float | None) -> Scenario:
            others = {name: kept for name, kept in getattr(scenario, field).items() if name != category}
            changed: dict[str, Any] = {field: others if amount is None else others | {category: amount}}
            return replace(scenario, **changed)

        return form.bound(f"{field}_{category}", getattr(form.scenario, field).get(category), change)

    with st.expander(_("A reserve or a cap for a category"), type="compact"):
        category = st.selectbox(
            _("Category"), list(categories), format_func=categories.__getitem__, **lasting(f"{form.key}_category")
        )
        left, right = st.columns(2)
        with left:
            _amount(_("Reserved for it"), _("None"), bound("category_reserves", category))
        with right:
            _amount(_("The most that it may get"), _("No limit"), bound("category_caps", category))
        if len(form.campaign.contests) > 1:
            st.caption(_("These amounts apply in each contest."))


def _amount(label: str, placeholder: str, bound: dict[str, Any]) -> None:
    amount_input(label, st.session_state[bound["key"]], bound["key"], placeholder, bound["on_change"], bound["args"])


def _scrolling(count: int) -> Any:
    return st.container(height=_SCROLL_HEIGHT) if count > _SCROLL_AFTER else st.container()

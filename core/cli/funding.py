"""The options with which `outcome` and `forecast` state budgets and a rule. They fill the Shortlist page's scenario."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, replace
from functools import wraps
from typing import Any

import click

from ..campaign import Campaign
from ..errors import UserError
from ..rules import RULES, stand_in
from ..rules.quotas import own_districts
from ..shortlist.scenario import checked, overcommitted, with_terms
from ..sources.limits import MAX_NUMBER
from ..text.names import each_name
from ..workspace.records import Scenario
from .shared import tell

_EVERY_NAME = ""


@dataclass(frozen=True)
class Funding:
    """What the options say. None or empty where one was not given."""

    budget: float | None
    rule: str | None
    threshold: int | None
    district_budgets: dict[str, float]
    one_list: bool
    common_pot: bool | None
    top_per_district: int | None
    least_per_district: int | None
    category_caps: dict[str, float]
    category_reserves: dict[str, float]

    @property
    def names_money(self) -> bool:
        return self.budget is not None or bool(self.district_budgets)

    def over(self, kept: Scenario, campaign: Campaign) -> Scenario:
        """The scenario with these options in place of what it says."""
        if self.one_list and self.district_budgets:
            raise UserError("Give either --one-list or --district-budget.")
        districts, categories = (
            set(own_districts(campaign.projects)) - {""},
            set(each_name(campaign.projects["category"])),
        )
        plain = ("rule", "threshold", "common_pot", "top_per_district", "least_per_district")
        scenario = replace(
            kept,
            **{name: getattr(self, name) for name in plain if getattr(self, name) is not None},
            budgets=kept.budgets if self.budget is None else dict.fromkeys(campaign.contests, self.budget),
            district_budgets={} if self.one_list else kept.district_budgets,
            category_caps=kept.category_caps | _by_name(self.category_caps, categories, "category"),
            category_reserves=kept.category_reserves | _by_name(self.category_reserves, categories, "category"),
        )
        if self.district_budgets:
            contests = with_terms(campaign, scenario).contests.values()
            amounts = {name: amount for contest in contests for name, amount in contest.district_budgets}
            scenario = replace(
                scenario, district_budgets=amounts | _by_name(self.district_budgets, districts, "district")
            )
        changed = with_terms(campaign, checked(scenario, campaign))
        if (self.district_budgets or self.category_reserves) and (faults := overcommitted(changed)):
            raise UserError(f"{faults[0]} Lower them, or raise it with --budget.")
        if self.threshold and any(stand_in(contest.rule) == "greedy" for contest in changed.contests.values()):
            raise UserError("This rule has no minimum of votes. Give --rule greedy-threshold with --threshold.")
        if self.budget is not None:
            tell(_budget_notes(changed, len(districts)))
        return scenario


def _budget_notes(campaign: Campaign, districts: int) -> list[str]:
    if len(campaign.contests) > 1:
        return [f"Each of the {len(campaign.contests)} contests has the whole of --budget."]
    if districts > 1 and not campaign.contest.envelopes:
        return [f"--budget is one pot for all {districts} districts. For a budget each, give --district-budget."]
    return []


def _by_name(given: Mapping[str, float], names: set[str], column: str) -> dict[str, float]:
    if given and not names:
        raise UserError(f"No project has a {column}. Name the column with --column {column}=HEADER.")
    if unknown := sorted(set(given) - names - {_EVERY_NAME}):
        raise UserError(f"No project is in the {column} “{unknown[0]}”. Choose from: {'; '.join(sorted(names))}.")
    others = dict.fromkeys(sorted(names), given[_EVERY_NAME]) if _EVERY_NAME in given else {}
    return others | {name: amount for name, amount in given.items() if name in names}


def _amount(text: str) -> float:
    amount: float = click.FLOAT(text)
    if not 0 <= amount <= MAX_NUMBER:
        raise click.BadParameter(f"{text} is not an amount of money")
    return amount


def _amounts_option(flag: str, name: str, text: str) -> Callable[..., Any]:
    def amounts(_ctx: click.Context, _option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, float]:
        return {name.strip(): _amount(amount) for name, _equals, amount in (pair.rpartition("=") for pair in pairs)}

    help_text = f"{text} Without a name, that of every other. Repeatable."
    return click.option(flag, name, multiple=True, metavar="[NAME=]AMOUNT", callback=amounts, help=help_text)


_OPTIONS = (
    click.option(
        "--budget",
        metavar="AMOUNT",
        callback=lambda _ctx, _option, text: None if text is None else _amount(text),
        help="Use this budget for each contest. District budgets keep their share of it.",
    ),
    click.option("--rule", type=click.Choice(RULES), help="Use this rule."),
    click.option("--threshold", type=click.IntRange(0), help="The votes that a project needs."),
    _amounts_option("--district-budget", "district_budgets", "A district's own budget."),
    click.option("--one-list", is_flag=True, help="Ignore the separate budgets that the campaign has."),
    click.option(
        "--common-pot/--no-common-pot",
        default=None,
        help="Whether what the districts leave goes to the most voted of the rest. With --district-budget, it does.",
    ),
    click.option("--top-per-district", type=click.IntRange(0), help="Fund only this many projects in each district."),
    click.option("--least-per-district", type=click.IntRange(0), help="First give each district this many winners."),
    _amounts_option("--category-cap", "category_caps", "The most that a category may get."),
    _amounts_option("--category-reserve", "category_reserves", "What a category has first call on."),
)


def funding_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives the command a `Funding`, as `funding`."""

    @wraps(command)
    def with_funding(**given: Any) -> None:
        funding = Funding(*(given.pop(field.name) for field in fields(Funding)))
        command(funding=funding, **given)

    for option in reversed(_OPTIONS):
        with_funding = option(with_funding)
    return with_funding

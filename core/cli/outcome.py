"""`ballotcast outcome`: the projects that a rule funds."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from ..campaign import Ballot, Campaign, Contest
from ..errors import UserError
from ..rules import RULES, caveats, needs_ballots, outcome
from ..sources.files import read_campaigns
from ..sources.pb import campaign_from_pb, read_pb
from .shared import table_options, tell

_MOST_MONEY = 1e15
_EVERY_DISTRICT = ""


def _amount(text: str | None) -> float | None:
    if text is None:
        return None
    amount: float = click.FLOAT(text)
    if not 0 <= amount <= _MOST_MONEY:
        raise click.BadParameter(f"{text} is not an amount of money")
    return amount


def _district_amounts(ctx: click.Context, option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, float | None]:
    return {name.strip(): _amount(amount) for name, _equals, amount in (pair.rpartition("=") for pair in pairs)}


def funding_options(command: Callable[..., None]) -> Callable[..., None]:
    """`budget`, `rule`, `district_budgets` and `common_pot`, as `with_funding` takes them."""
    budget = click.option(
        "--budget",
        metavar="AMOUNT",
        callback=lambda _ctx, _option, text: _amount(text),
        help="Use this budget for each contest. District budgets keep their share of it.",
    )
    rule = click.option(
        "--rule", type=click.Choice(RULES), help="Use this rule, on one list unless districts are given."
    )
    districts = click.option(
        "--district-budget",
        "district_budgets",
        multiple=True,
        metavar="[NAME=]AMOUNT",
        callback=_district_amounts,
        help="A district's own budget; without a name, that of every other district. Repeatable.",
    )
    pot = click.option(
        "--common-pot/--no-common-pot",
        default=None,
        help="Whether what the districts leave goes to the most voted of the rest. With --district-budget, it does.",
    )
    return budget(rule(districts(pot(command))))


def with_funding(
    campaign: Campaign,
    budget: float | None,
    rule: str | None,
    district_budgets: Mapping[str, float],
    common_pot: bool | None,
) -> Campaign:
    """The campaign with what the funding options say in place of what its file says."""
    districts = set(campaign.projects["district"]) - {""}
    if district_budgets and not districts:
        raise UserError("--district-budget needs projects with a district. Name the column with --column district=…")
    if unknown := sorted(set(district_budgets) - districts - {_EVERY_DISTRICT}):
        raise UserError(f"No project is in the district “{unknown[0]}”. Choose from: {'; '.join(sorted(districts))}.")

    def changed(contest: Contest) -> Contest:
        if budget is not None:
            contest = contest.with_budget(budget)
        if rule:
            contest = replace(contest.with_district_budgets({}), rule=rule, budget=contest.total_budget)
        if district_budgets:
            contest = contest.with_district_budgets(_envelopes(campaign, contest, district_budgets))
            if contest.budget is not None and (total := sum(contest.envelopes.values())) > contest.budget + 1:
                message = f"The district budgets add up to {total:,.0f}, more than the budget of {contest.budget:,.0f}."
                raise UserError(f"{message} Lower them, or raise it with --budget.")
        return contest if common_pot is None else replace(contest, common_pot=common_pot)

    return campaign.with_contests(map(changed, campaign.contests.values()))


def _envelopes(campaign: Campaign, contest: Contest, given: Mapping[str, float]) -> dict[str, float]:
    districts = set(campaign.only(contest.id).projects["district"]) - {""}
    named = {name: amount for name, amount in given.items() if name in districts}
    if _EVERY_DISTRICT in given:
        return dict.fromkeys(districts, given[_EVERY_DISTRICT]) | named
    return dict(contest.district_budgets) | named


@click.command("outcome")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@funding_options
@table_options
def command(
    file: Path,
    budget: float | None,
    rule: str | None,
    district_budgets: dict[str, float],
    common_pot: bool | None,
    **reading: Any,
) -> None:
    """Print the ids of the projects that the rule funds, one a line.

    FILE is a .pb file, or a table of one cycle with costs and votes. Equal Shares needs a .pb file with ballots.
    """
    stated, ballots = _read_pb(file, rule) if file.suffix.lower() == ".pb" else (_read_table(file, reading), [])
    campaign = with_funding(stated, budget, rule, district_budgets, common_pot)
    if unfunded := [key for key, contest in campaign.contests.items() if contest.total_budget is None]:
        raise UserError(f"{file.name} states no budget for contest {unfunded[0]}. Give one with --budget.")
    funded = [project for key in campaign.contests for project in outcome(campaign, key, ballots=ballots)]
    tell(note for key in campaign.contests for note in caveats(campaign, key))
    if any(contest.envelopes and not campaign.contests[key].envelopes for key, contest in stated.contests.items()):
        tell([f"--rule ran on one list. Leave it out to fund from the separate budgets of {file.name}."])
    for project in funded:
        click.echo(project)


def _read_pb(file: Path, rule: str | None) -> tuple[Campaign, list[Ballot]]:
    with file.open("rb") as stream:
        parsed = read_pb(stream, file.name)
    campaign = campaign_from_pb([parsed])
    if campaign.finished and not needs_ballots(rule or parsed.contest.rule):
        return campaign, []
    with file.open("rb") as stream:
        return campaign, read_pb(stream, file.name, ballots=True).ballots


def _read_table(file: Path, reading: dict[str, Any]) -> Campaign:
    campaigns, notes = read_campaigns([file], finished=True, **reading)
    tell(notes)
    if len(campaigns) > 1:
        raise UserError(f"{file.name} holds {len(campaigns)} cycles. Give a file with one.")
    return campaigns[0]

"""`ballotcast outcome`: the projects that a rule funds."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from ..campaign import Ballot, Campaign
from ..errors import UserError
from ..rules import RULES, caveats, needs_ballots, outcome
from ..sources.files import read_campaigns
from ..sources.pb import campaign_from_pb, read_pb
from .shared import table_options, tell


@click.command("outcome")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--rule", type=click.Choice(RULES), help="Use this rule in place of the file's own.")
@click.option("--budget", type=click.FloatRange(0, 1e15), help="Use this budget for each contest.")
@table_options
def command(file: Path, rule: str | None, budget: float | None, **reading: Any) -> None:
    """Print the ids of the funded projects, one a line.

    FILE is a .pb file, or a table of one cycle with costs and votes. Equal Shares needs a .pb file with ballots.
    """
    campaign, ballots = _read_pb(file, rule) if file.suffix.lower() == ".pb" else (_read_table(file, reading), [])
    if budget is not None:
        contests = {key: replace(contest, budget=budget) for key, contest in campaign.contests.items()}
        campaign = replace(campaign, contests=contests)
    if unfunded := [key for key, contest in campaign.contests.items() if contest.budget is None]:
        raise UserError(f"{file.name} states no budget for contest {unfunded[0]}. Give one with --budget.")
    funded = [project for contest in campaign.contests for project in outcome(campaign, contest, rule, ballots)]
    tell(note for contest in campaign.contests for note in caveats(campaign, contest, rule))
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

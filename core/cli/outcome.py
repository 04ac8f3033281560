"""`ballotcast outcome`: the projects that a rule funds."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from ..campaign import Ballot, Campaign
from ..errors import UserError
from ..rules import caveats, needs_ballots, outcome, publishing
from ..rules.greedy_rules import PART_FUND
from ..rules.results import result_table
from ..shortlist.scenario import with_terms
from ..sources.ballots import read_ballots
from ..sources.files import read_campaigns
from ..sources.pb import campaign_from_pb, read_pb
from ..sources.reading import VOTE_TYPES
from ..workspace.records import Scenario
from .funding import Funding, funding_options
from .shared import EXISTING_FILE, NEW_FILE, emit, table_options, tell

_DOCUMENTS = {".xlsx": publishing.as_xlsx, ".html": publishing.as_report}


@click.command("outcome")
@click.argument("file", type=EXISTING_FILE)
@funding_options
@click.option(
    "--ballots", "ballot_file", type=EXISTING_FILE, help="A table of ballots, counted where FILE has no votes."
)
@click.option("--vote-type", type=click.Choice(list(VOTE_TYPES)), help="The kind of ballot that --ballots holds.")
@click.option("--details", is_flag=True, help="Print every project as CSV, with the money left, reasons and ties.")
@click.option("--out", type=NEW_FILE, help="Write the details to this file: CSV, a workbook (.xlsx) or a page (.html).")
@table_options
def command(
    file: Path,
    funding: Funding,
    ballot_file: Path | None,
    vote_type: str | None,
    details: bool,
    out: Path | None,
    **reading: Any,
) -> None:
    """Print the ids of the projects that the rule funds, one a line.

    FILE is a .pb file, or a table of one cycle with costs and votes. Equal Shares needs ballots.
    --rule runs on one list, unless --district-budget or --common-pot goes with it.
    """
    if file.suffix.lower() == ".pb":
        stated, ballots = _read_pb(file, funding.rule, reading["decimal"] or "")
    else:
        stated, ballots = _read_table(file, reading, finished=not ballot_file), []
    if stated.projects["cost"].isna().all():
        raise UserError(f"{file.name} has no costs. Name their column with --column cost=HEADER.")
    if vote_type:
        stated = stated.with_contests(replace(contest, vote_type=vote_type) for contest in stated.contests.values())
    if ballot_file:
        stated, ballots = _with_ballots(stated, ballot_file)
    if funding.rule and not funding.district_budgets and funding.common_pot is None:
        funding = replace(funding, one_list=True)
        if any(contest.envelopes for contest in stated.contests.values()):
            tell([f"--rule ran on one list. Leave it out to fund from the separate budgets of {file.name}."])
    campaign = with_terms(stated, funding.over(Scenario(), stated))
    if unfunded := [key for key, contest in campaign.contests.items() if not contest.picks_winners]:
        raise UserError(f"{file.name} states no budget for contest {unfunded[0]}. Give one with --budget.")
    if details or out:
        write = _DOCUMENTS.get(out.suffix.lower() if out else "", publishing.as_csv)
        content = write(campaign, result_table(campaign, ballots))
    else:
        funded = [project for key in campaign.contests for project in outcome(campaign, key, ballots=ballots)]
        content = "".join(f"{project}\n" for project in funded).encode()
        tell(_part_funded(campaign, ballots))
    tell(dict.fromkeys(note for key in campaign.contests for note in caveats(campaign, key)))
    emit(content, out)


def _part_funded(campaign: Campaign, ballots: list[Ballot]) -> list[str]:
    if all(contest.rule != PART_FUND for contest in campaign.contests.values()):
        return []
    rows = result_table(campaign, ballots).query("funded and paid < cost.round(2)")
    message = "Project {project_id} is funded in part: {paid:,.0f} of {cost:,.0f}."
    return [message.format_map(row) for _at, row in rows.iterrows()]


def _with_ballots(campaign: Campaign, file: Path) -> tuple[Campaign, list[Ballot]]:
    rows = campaign.projects
    if len(repeated := rows.loc[rows["project_id"].duplicated(), "project_id"]):
        raise UserError(f"Two contests have a project {repeated.iloc[0]}, so a ballot cannot say which it means.")
    ballots, notes = read_ballots(file, set(rows["project_id"]))
    tell(notes)
    if campaign.finished:
        tell(["The projects' own vote counts are kept. Only Equal Shares counts the ballots."])
        return campaign, ballots
    ranked = any(contest.vote_type == "ordinal" for contest in campaign.contests.values())
    if not ranked and not any(ballot.points for ballot in ballots):
        tell(["Each choice counted as one vote. If the ballots are rankings, give --vote-type ordinal."])
    return campaign.with_projects(rows.drop(columns="votes")), ballots  # Before a count, platforms export zeros.


def _read_pb(file: Path, rule: str | None, decimal: str) -> tuple[Campaign, list[Ballot]]:
    with file.open("rb") as stream:
        parsed = read_pb(stream, file.name, decimal=decimal)
    campaign = campaign_from_pb([parsed])
    if campaign.finished and not needs_ballots(rule or parsed.contest.rule):
        return campaign, []
    with file.open("rb") as stream:
        return campaign, read_pb(stream, file.name, ballots=True, decimal=decimal).ballots


def _read_table(file: Path, reading: dict[str, Any], *, finished: bool) -> Campaign:
    campaigns, notes = read_campaigns([file], finished=finished, **reading)
    tell(notes)
    if len(campaigns) > 1:
        raise UserError(f"{file.name} holds {len(campaigns)} cycles. Give a file with one.")
    return campaigns[0]

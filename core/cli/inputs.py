"""The options with which `forecast`, `prompt` and `backtest` name their data and their LLM."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import click

from ..campaign import Campaign
from ..errors import UserError
from ..forecast.base import Options
from ..forecast.own_results import before
from ..forecast.primer import Primer
from ..forecast.registry import FORECASTERS
from ..llm.runner import Estimate, Llm
from ..primers.table import read_primer
from ..shortlist.proposals import in_city, latest_proposals, under_own_names
from ..shortlist.scenario import saved_scenario
from ..sources.cities import load_city
from ..sources.files import read_campaigns
from ..workspace.records import Scenario
from .funding import Funding, funding_options
from .shared import EXISTING, EXISTING_FILE, table_options, tell, terminal_progress

MODEL = click.Choice(list(FORECASTERS), case_sensitive=False)
english_option = click.option("--english", is_flag=True, help="Prompt in English, whatever the city's language.")
shuffles_option = click.option(
    "--shuffles", type=click.IntRange(1, 20), default=1, help="Average whole-list over this many orders of the list."
)


@dataclass(frozen=True)
class Proposals:
    history: list[Campaign]
    campaign: Campaign
    scenario: Scenario  # The saved one, with what the options say.
    gaps: str  # What the city's download lacks.


def primer_options(command: Callable[..., None]) -> Callable[..., None]:
    """`primers`, as `Options` takes them, and `no_primer`."""
    given = click.option(
        "--primer",
        "primers",
        type=EXISTING_FILE,
        multiple=True,
        callback=lambda _ctx, _option, paths: tuple(map(_read_primer, paths)),
        help="A table from `ballotcast primer`, for learned to use in place of the city's own primers.",
    )
    return given(click.option("--no-primer", is_flag=True, help="Leave out the city's own primers.")(command))


def _read_primer(path: Path) -> Primer:
    primer, notes = read_primer(path)
    tell(notes)
    return primer


def proposal_options(command: Callable[..., None]) -> Callable[..., None]:
    """The options that `read_proposals` takes."""
    for option in (
        table_options,
        click.option("--language", metavar="CODE", help="The texts' language, where the files do not say: fr, pl."),
        funding_options,
        click.option("--cycle", type=int, help="Which of --city's cycles to forecast. By default, the latest."),
        click.option("--city", metavar="NAME", help="A saved or public city, for the history and the proposals."),
        click.option("--projects", type=EXISTING, help="The projects to forecast: a file or a folder."),
        click.option("--history", type=EXISTING, multiple=True, help="Past results, oldest first. Repeatable."),
    ):
        command = option(command)
    return command


def read_proposals(
    history: Sequence[Path],
    projects: Path | None,
    city: str | None,
    cycle: int | None,
    language: str | None,
    funding: Funding,
    **reading: Any,
) -> Proposals:
    if not (projects or city):
        raise UserError("Give the proposals with --projects, or name a saved or public city with --city.")
    if city and history:
        raise UserError("--city brings its own history. Give either --city or --history.")
    if cycle and projects:
        raise UserError("--cycle picks one of --city's own campaigns, so it cannot go with --projects.")
    past, notes = read_campaigns(history, finished=True, **reading) if history else ([], [])
    tell(notes)
    if projects:
        brought, notes = read_campaigns([projects], finished=False, **reading)
        campaign, more_notes = latest_proposals(brought)
        tell(notes + more_notes)
    gaps = ""
    if city:
        loaded = load_city(city, terminal_progress())
        gaps = loaded.gaps()
        tell([gaps])
        if not projects:
            campaign = loaded.campaign(cycle) if cycle else loaded.campaigns[-1]
        past = loaded.before(campaign.cycle) if campaign.cycle else loaded.results
    past, notes = before(campaign, past)
    tell(notes)
    budgeted = city or funding.names_money or any(contest.picks_winners for contest in campaign.contests.values())
    campaign = in_city(campaign, past)
    if not budgeted:  # A past file's budget is never taken for this cycle's unasked.
        campaign = campaign.with_contests(
            replace(contest.with_district_budgets({}), budget=None) for contest in campaign.contests.values()
        )
    scenario = funding.over(saved_scenario(campaign), under_own_names(campaign))
    return Proposals(past, replace(campaign, language=language or campaign.language), scenario, gaps)


def options_for(models: Sequence[str], **chosen: Any) -> Options:
    llm = None
    if any(FORECASTERS[name].uses_llm for name in models):
        from ..llm.models import configured_choice, open_model

        if choice := configured_choice():
            llm = Llm(open_model(choice))
            tell([llm.model.caution])
    return Options(llm=llm, progress=terminal_progress(), **chosen)


def tell_estimate(llm: Llm, estimate: Estimate) -> None:
    tell([f"{llm.model.name} at {llm.model.destination or 'this machine'}. {estimate.describe()}"])


def tell_usage(llm: Llm) -> None:
    used = llm.usage
    calls = f"Used {used.calls} calls and {used.cached_calls} cached"
    tell([f"{calls}; {used.input_tokens} tokens in, {used.output_tokens} out."])

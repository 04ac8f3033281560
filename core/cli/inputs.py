"""The options with which `forecast`, `prompt` and `backtest` name their data and their LLM."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from ..campaign import Campaign, joined
from ..errors import UserError
from ..forecast.base import Options
from ..forecast.registry import FORECASTERS
from ..llm.chat import Request
from ..llm.runner import Llm
from ..sources.files import read_campaigns
from .shared import EXISTING, table_options, tell, terminal_progress

MODEL = click.Choice(list(FORECASTERS), case_sensitive=False)
english_option = click.option("--english", is_flag=True, help="Prompt in English, whatever the city's language.")
shuffles_option = click.option(
    "--shuffles", type=click.IntRange(1, 20), default=1, help="Average whole-list over this many orders of the list."
)


def file_options(command: Callable[..., None]) -> Callable[..., None]:
    """The options that `read_files` takes."""
    for option in (
        table_options,
        click.option("--language", metavar="CODE", help="The texts' language, where the files do not say: fr, pl."),
        click.option("--budget", type=click.FloatRange(0, 1e15, min_open=True), help="The budget of each contest."),
        click.option("--projects", type=EXISTING, required=True, help="The projects to forecast: a file or a folder."),
        click.option("--history", type=EXISTING, multiple=True, help="Past results, oldest first. Repeatable."),
    ):
        command = option(command)
    return command


def read_files(
    history: Sequence[Path], projects: Path, budget: float | None, language: str | None, **reading: Any
) -> tuple[list[Campaign], Campaign]:
    past, notes = read_campaigns(history, finished=True, **reading) if history else ([], [])
    campaigns, more_notes = read_campaigns([projects], finished=False, **reading)
    tell(notes + more_notes)
    latest = [campaign for campaign in campaigns if campaign.cycle == campaigns[-1].cycle]
    if len({campaign.city for campaign in latest} - {""}) > 1:
        raise UserError(f"{projects} holds several cities. Give one city's projects.")
    if len(latest) < len(campaigns):
        tell([f"{projects} holds several cycles. Only the latest, {latest[0].cycle}, is forecast."])
    campaign = joined(latest)
    contests = {key: replace(contest, budget=budget or contest.budget) for key, contest in campaign.contests.items()}
    return past, replace(campaign, contests=contests, language=language or campaign.language)


def options_for(models: Sequence[str], **chosen: Any) -> Options:
    llm = None
    if any(FORECASTERS[name].uses_llm for name in models):
        from ..llm.models import configured_choice, open_model

        if choice := configured_choice():
            llm = Llm(open_model(choice))
            tell([llm.model.caution] if llm.model.caution else [])
    return Options(llm=llm, progress=terminal_progress(), **chosen)


def tell_estimate(llm: Llm, requests: Sequence[Request]) -> None:
    estimate = llm.estimate(requests)
    tell([f"{llm.model.name} at {llm.model.destination or 'this machine'}. {estimate.describe()}"])


def tell_usage(llm: Llm) -> None:
    used = llm.usage
    tell(
        [
            f"Used {used.calls} calls and {used.cached_calls} cached; {used.input_tokens} tokens in, "
            f"{used.output_tokens} out."
        ]
    )

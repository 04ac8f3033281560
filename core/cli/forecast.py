"""`ballotcast forecast`."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from ..errors import UserError
from ..forecast.primer import Primer
from ..shortlist import description, export
from ..shortlist.forecasting import estimate_asking, forecast_shortlist
from ..sources.reading import VOTE_TYPES
from .inputs import (
    MODEL,
    english_option,
    options_for,
    primer_options,
    proposal_options,
    read_proposals,
    shuffles_option,
    tell_estimate,
    tell_usage,
)
from .shared import NEW_FILE, answer_options, emit, tell

_DOCUMENTS = {".xlsx": export.as_xlsx, ".html": export.as_report}


@click.command("forecast")
@proposal_options
@click.option("--model", type=MODEL, default="learned", show_default=True)
@click.option("--blend", is_flag=True, help="Let learned lead, and blend in the LLM as far as its backtest earned.")
@click.option("--voters", "--turnout", type=click.IntRange(1), help="The expected number of voters.")
@click.option("--max-choices", "--pick-limit", type=click.IntRange(1), help="The picks or points that a voter has.")
@click.option("--vote-type", "--ballot-type", type=click.Choice(list(VOTE_TYPES)), help="The kind of ballot.")
@primer_options
@english_option
@shuffles_option
@answer_options
@click.option("--save", is_flag=True, help="Keep the forecast with --city's campaign, to be scored after the vote.")
@click.option("--out", type=NEW_FILE, help="Write to this file: CSV, a workbook (.xlsx) or a report (.html).")
def command(
    model: str,
    blend: bool,
    voters: int | None,
    max_choices: int | None,
    vote_type: str | None,
    primers: tuple[Primer, ...],
    no_primer: bool,
    english: bool,
    shuffles: int,
    answer: str,
    source: str,
    save: bool,
    out: Path | None,
    **data: Any,
) -> None:
    """Forecast the votes of new projects from past results.

    Without --history or --city, other cities' results rank the projects. Without a budget, funded_probability is
    empty. A campaign of --city is forecast under the scenario that the Shortlist page keeps for it.
    """
    proposals = read_proposals(**data)
    history, campaign, kept = proposals.history, proposals.campaign, proposals.scenario
    scenario = replace(
        kept,
        voters=voters or kept.voters,
        max_choices=max_choices or kept.max_choices,
        vote_type=vote_type or kept.vote_type,
    )
    if save and not campaign.id:
        raise UserError("--save needs a campaign that is saved itself: give --city without --projects.")
    options = options_for([] if answer else [model], english=english, shuffles=shuffles, primers=primers)
    if options.llm:
        tell_estimate(options.llm, estimate_asking(history, campaign, model, options.llm, options))
    document = _DOCUMENTS.get(out.suffix.lower()) if out else None
    shortlist = forecast_shortlist(
        history,
        campaign,
        model,
        scenario=scenario,
        options=options,
        primer=not no_primer,
        answer=answer,
        assistant=source,
        blend=blend,
        review=bool(document),
    )
    if options.llm:
        tell_usage(options.llm)
    tell([*description.assumptions(shortlist), *description.edits(shortlist), *description.about(shortlist)])
    emit((document or export.as_csv)(replace(shortlist, gaps=proposals.gaps)), out)
    if save:
        shortlist.save()

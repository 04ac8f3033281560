"""`ballotcast forecast`."""

from pathlib import Path
from typing import Any

import click
import numpy as np

from ..errors import UserError
from ..evaluate.track_record import describe, with_measured_deviations
from ..forecast.pasted import CopyPastePrompt
from ..forecast.registry import create
from ..forecast.run import before, forecast, rounded, rule_notes
from ..spreadsheets import to_csv, to_xlsx
from ..workspace.forecasts import track_record
from .inputs import (
    MODEL,
    english_option,
    file_options,
    options_for,
    read_files,
    shuffles_option,
    tell_estimate,
    tell_usage,
)
from .shared import NEW_FILE, answer_options, emit, tell


@click.command("forecast")
@file_options
@click.option("--model", type=MODEL, default="learned", show_default=True)
@click.option("--turnout", type=click.IntRange(1), help="The expected number of voters.")
@english_option
@shuffles_option
@answer_options
@click.option("--out", type=NEW_FILE, help="Write to this file: CSV, or a workbook if it ends in .xlsx.")
def command(
    model: str,
    turnout: int | None,
    english: bool,
    shuffles: int,
    answer: str,
    source: str,
    out: Path | None,
    **files: Any,
) -> None:
    """Forecast the votes of new projects from past results.

    Without --history, other cities' results rank the projects. Without a budget, funded_probability is empty.
    """
    history, campaign = read_files(**files)
    history, notes = before(campaign, history)
    if answer:
        result, follow_up = CopyPastePrompt(history, campaign).read(answer, source)
        notes += [f"Ask the assistant this, and add its reply to the file: {follow_up}"] if follow_up else []
    else:
        options = options_for([model], english=english, shuffles=shuffles)
        if options.llm:
            tell_estimate(options.llm, create(model, options).fit(history).requests(campaign.blind()))
        result = forecast(create(model, options), history, campaign)
        if options.llm:
            tell_usage(options.llm)
    if np.isnan(result.votes).all():
        raise UserError(result.notes[-1])
    if result.source:
        record = track_record(history, result.model, result.source)
        result = with_measured_deviations(result, record)
        notes.append(f"{result.label}: {describe(record)}")
    if turnout:
        result = result.at_turnout(turnout, history)
    tell([*notes, *result.notes, *rule_notes(campaign)])
    table = rounded(result.table()).assign(model=result.label)
    emit(to_xlsx({"forecast": table}) if out and out.suffix.lower() == ".xlsx" else to_csv(table), out)

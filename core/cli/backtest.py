"""`ballotcast backtest`."""

import json
from pathlib import Path
from typing import Any

import click

from ..campaign import Campaign
from ..comparison.compare import Comparison, chosen_backtest, compare_models
from ..errors import UserError
from ..evaluate.scores import Scores
from ..evaluate.verdicts import backtest_verdicts
from ..forecast.base import Options
from ..forecast.pasted import CopyPastePrompt
from ..forecast.primer import Primer
from ..forecast.registry import FORECASTERS
from ..sources.cities import City, load_city
from ..sources.files import read_campaigns
from .inputs import MODEL, english_option, options_for, primer_options, shuffles_option, tell_estimate, tell_usage
from .shared import EXISTING, answer_options, emit, table_options, tell, terminal_progress

_SHOWN = "tau tau_low tau_high tau_b rmse jaccard coverage brier projects seconds tokens"


@click.command("backtest")
@click.argument("name", metavar="[CITY]", required=False)
@click.option("--history", type=EXISTING, multiple=True, help="Results of your own, oldest first. Repeatable.")
@table_options
@click.option("--cycle", type=int, help="The year to forecast. By default, the latest finished one.")
@click.option("--model", "models", type=MODEL, multiple=True, help="Repeatable. By default, all that need no LLM.")
@click.option("--contest", "contests", multiple=True, help="Only this contest, by its id. Repeatable.")
@click.option("--recordings", "recorded", is_flag=True, help="Add the recorded forecasts, and score their contests.")
@click.option("--saved", is_flag=True, help="Add the forecasts that were saved for this cycle.")
@click.option("--save", is_flag=True, help="Keep an LLM's forecast and track record, which weighs it in shortlists.")
@primer_options
@english_option
@shuffles_option
@click.option("--prompt", is_flag=True, help="Only print the whole-list prompt, to paste into a chat assistant.")
@answer_options
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(
    name: str | None,
    history: tuple[Path, ...],
    cycle: int | None,
    models: tuple[str, ...],
    contests: tuple[str, ...],
    recorded: bool,
    saved: bool,
    save: bool,
    primers: tuple[Primer, ...],
    no_primer: bool,
    english: bool,
    shuffles: int,
    prompt: bool,
    answer: str,
    source: str,
    as_json: bool,
    **reading: Any,
) -> None:
    """Score forecasters on a finished campaign of CITY or of --history, each fitted on earlier cycles only.

    Nothing is saved without --save.
    """
    if bool(name) == bool(history):
        raise UserError("Name a saved or public city, or give files of results with --history. Not both.")
    if history and (save or saved):
        raise UserError("--save and --saved need a saved or public city, and not --history.")
    city = load_city(name, terminal_progress()) if name else _city_of_files(history, reading)
    result = city.campaign(cycle) if cycle else (city.results or city.campaigns)[-1]
    if result.decided and not result.finished:
        if (
            contests
            or recorded
            or saved
            or save
            or prompt
            or answer
            or any(FORECASTERS[one].uses_llm for one in models)
        ):
            raise UserError("This cycle has no vote counts. It scores whole campaigns, and only models with no LLM.")
        return _score_verdicts(city, result, models, options_for(models, primers=primers), as_json)
    test = chosen_backtest(city, cycle, contests or None, english=english, recorded=recorded)
    if prompt:
        tell([city.gaps()])
        emit(CopyPastePrompt(test.history, test.result).prompt().encode())
        return
    options = options_for(models, english=english, shuffles=shuffles, primers=primers)
    if options.llm:
        tell_estimate(options.llm, options.llm.estimate(test.requests(models, options)))
    comparison = compare_models(
        city,
        cycle,
        models,
        contests=test.contests,
        options=options,
        primer=not no_primer,
        answer=answer,
        assistant=source,
        recorded=recorded,
        saved=saved,
        save=save,
    )
    if options.llm:
        tell_usage(options.llm)
    if test.contests:
        tell([f"Only these contests are scored: {', '.join(test.contests)}."])
    tell([comparison.gaps, *comparison.notes, *comparison.scores.notes])
    emit(f"{_json(comparison) if as_json else _text(comparison)}\n".encode())


def _city_of_files(paths: tuple[Path, ...], reading: dict[str, Any]) -> City:
    campaigns, notes = read_campaigns(paths, finished=True, **reading)
    tell(notes)
    names = {campaign.city for campaign in campaigns} - {""}
    if len(names) > 1:
        raise UserError(f"--history holds several cities: {', '.join(sorted(names))}. Give one city's results.")
    if len(campaigns) == 1:
        tell(["--history holds one cycle, so only the models that need no earlier one are scored."])
    return City(min(names, default="--history"), campaigns)


def _score_verdicts(city: City, result: Campaign, models: tuple[str, ...], options: Options, as_json: bool) -> None:
    summary = backtest_verdicts(city.results[: city.results.index(result)], result, models, options)
    tell(["This cycle says only who won. auc is the share of winner and loser pairs in the right order."])
    rows = json.loads(summary.to_json(orient="records"))
    report = {"city": result.city, "cycle": result.cycle, "invented": result.invented, "models": rows}
    table = summary.drop(columns="model").round(3).to_string(na_rep="")
    text = json.dumps(report, ensure_ascii=False, indent=2) if as_json else f"{_heading(result)}\n{table}"
    emit(f"{text}\n".encode())


def _heading(result: Campaign) -> str:
    return f"{result.city} {result.cycle or ''}".strip() or "The last cycle"


def _json(comparison: Comparison) -> str:
    def rows(scores: Scores) -> Any:
        return json.loads(scores.summary.to_json(orient="records"))

    result = comparison.test.result
    report = {
        "city": result.city,
        "cycle": result.cycle,
        "invented": result.invented,
        "models": rows(comparison.scores),
        "verdict": comparison.verdict,
        "partial": [rows(scores) for scores in comparison.partial_scores],
    }
    return json.dumps(report, ensure_ascii=False, indent=2)


def _text(comparison: Comparison) -> str:
    def table(scores: Scores) -> str:
        figures = scores.summary[_SHOWN.split()].astype(float).round(3)
        return str(figures.to_string(na_rep="", float_format="{:.10g}".format))

    lines = [_heading(comparison.test.result), table(comparison.scores), comparison.verdict]
    for scores in comparison.partial_scores:
        lines += ["", comparison.describe_part(scores), table(scores)]
    return "\n".join(lines)

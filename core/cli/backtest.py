"""`ballotcast backtest`."""

import json
from typing import Any

import click

from ..comparison.compare import Comparison, chosen_backtest, compare_models
from ..evaluate.scores import Scores
from ..forecast.pasted import CopyPastePrompt
from ..forecast.primer import Primer
from ..sources.cities import load_city
from .inputs import MODEL, english_option, options_for, primer_options, shuffles_option, tell_estimate, tell_usage
from .shared import answer_options, emit, tell, terminal_progress

_SHOWN = "tau tau_low tau_high tau_b rmse jaccard coverage brier projects seconds tokens"


@click.command("backtest")
@click.argument("name", metavar="CITY")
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
    name: str,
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
) -> None:
    """Score forecasters on a finished campaign of CITY, each fitted on earlier cycles only.

    Nothing is saved without --save.
    """
    city = load_city(name, terminal_progress())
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

    result = comparison.test.result
    lines = [f"{result.city} {result.cycle}", table(comparison.scores), comparison.verdict]
    for scores in comparison.partial_scores:
        lines += ["", comparison.describe_part(scores), table(scores)]
    return "\n".join(lines)

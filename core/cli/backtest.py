"""`ballotcast backtest`."""

import json

import click

from ..comparison.saved import saved_forecasts
from ..evaluate.backtest import Backtest
from ..evaluate.recordings import recordings
from ..forecast.pasted import CopyPastePrompt
from ..forecast.registry import WITHOUT_LLM, usable
from ..sources.cities import load_city
from .inputs import MODEL, english_option, options_for, shuffles_option, tell_estimate, tell_usage
from .shared import answer_options, emit, tell, terminal_progress

_SHOWN = [
    "tau",
    "tau_low",
    "tau_high",
    "tau_b",
    "rmse",
    "jaccard",
    "coverage",
    "brier",
    "projects",
    "seconds",
    "tokens",
]


@click.command("backtest")
@click.argument("city")
@click.option("--cycle", type=int, help="The year to forecast. By default, the latest finished one.")
@click.option("--model", "models", type=MODEL, multiple=True, help="Repeatable. By default, all that need no LLM.")
@click.option("--contest", "contests", multiple=True, help="Only this contest, by its id. Repeatable.")
@click.option("--recordings", "recorded", is_flag=True, help="Add the forecasting paper's recorded forecasts.")
@click.option("--saved", is_flag=True, help="Add the forecasts that were saved for this cycle.")
@english_option
@shuffles_option
@click.option("--prompt", is_flag=True, help="Only print the whole-list prompt, to paste into a chat assistant.")
@answer_options
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(
    city: str,
    cycle: int | None,
    models: tuple[str, ...],
    contests: tuple[str, ...],
    recorded: bool,
    saved: bool,
    english: bool,
    shuffles: int,
    prompt: bool,
    answer: str,
    source: str,
    as_json: bool,
) -> None:
    """Score forecasters on a finished campaign of CITY, each fitted on earlier cycles only."""
    loaded = load_city(city, terminal_progress())
    tell([loaded.gaps(), f"{loaded.name} is invented: these scores show nothing about accuracy." * loaded.invented])
    test = Backtest.of(loaded, cycle, contests)
    test = test.in_english() if english else test
    if prompt:
        return emit(CopyPastePrompt(test.history, test.result).prompt().encode())
    names = models or [name for name in WITHOUT_LLM if name in usable(test.history)]
    options = options_for(names, english=english, shuffles=shuffles)
    if options.llm:
        tell_estimate(options.llm, test.requests(names, options))
    forecasts = test.run(names, options)
    if options.llm:
        tell_usage(options.llm)
    if answer:
        forecasts.append(CopyPastePrompt(test.history, test.result).read(answer, source)[0])
    choices = [one.label for one in forecasts]
    forecasts += recordings(test.result, english=english) if recorded else []
    scores = test.score([*forecasts, *(saved_forecasts(test.result).values() if saved else ())])
    tell(scores.notes)
    if as_json:
        rows = json.loads(scores.summary.to_json(orient="records"))
        report = {"city": loaded.name, "cycle": test.result.cycle, "invented": loaded.invented, "models": rows}
        text = json.dumps(report | {"verdict": scores.verdict(choices)}, ensure_ascii=False, indent=2)
    else:
        table = scores.summary[_SHOWN].astype(float).round(3).to_string(na_rep="", float_format="{:g}".format)
        text = f"{loaded.name} {test.result.cycle}\n{table}\n{scores.verdict(choices)}"
    return emit(f"{text}\n".encode())

"""Prompts for a strong model, its answers as recordings, and their scores. See docs/strong-model.md.

python -m benchmarks.strong_model prompts FOLDER   writes NAME.prompt.txt, each for a fresh chat
python -m benchmarks.strong_model collect FOLDER   reads NAME.answer.txt into data/recordings.csv
python -m benchmarks.strong_model score            prints what Compare models shows
"""

import math
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import cast

import click
import numpy as np
import pandas as pd

from core.campaign import KEY
from core.comparison.compare import chosen_backtest, compare_models
from core.evaluate.backtest import Backtest
from core.evaluate.recordings import STRONG_FILE
from core.forecast.base import Options
from core.forecast.pasted import CopyPastePrompt
from core.forecast.prompts.list_answers import read_answer
from core.forecast.prompts.whole_list import neutral_ids
from core.llm.chat import ChatModel
from core.llm.runner import Llm
from core.sources.cities import load_city
from core.text.words import fold

MODELS = {
    ("Toulouse", 2024): ("ic", "rag", "whole-list"),
    ("Wrocław", 2017): ("ic", "rag", "whole-list"),
    ("Poznań", 2025): ("whole-list",),
}
BATCH = 50
_FIGURES = ["tau", "tau_low", "tau_high", "tau_b", "jaccard", "projects"]
# Never called: it only tells the prompts that nothing must be cut to fit.
_UNLIMITED = cast(ChatModel, SimpleNamespace(name="", context_tokens=10**9, count_tokens=len))
_BATCH_TASK = (
    "Above is what every question shares. {count} questions follow, one for each project, each under its id. Judge "
    "each on its own. In place of the JSON that a question asks for, answer with CSV under the header id,votes: one "
    "line for each id."
)


def backtest(city: str, cycle: int) -> Backtest:
    """The one that Compare models opens with."""
    return chosen_backtest(load_city(city), cycle, None, recorded=True)


def stem(city: str, cycle: int, model: str) -> str:
    return f"{fold(city)}-{cycle}-{model}"


def prompts(test: Backtest, model: str) -> Iterator[str]:
    if model == "whole-list":
        yield CopyPastePrompt(test.history, test.result).prompt()
        return
    requests = test.requests([model], Options(llm=Llm(_UNLIMITED)))
    ids = neutral_ids(test.result.blind())
    for rows in np.array_split(np.arange(len(ids)), math.ceil(len(ids) / BATCH)):
        (shared,) = {requests[row].stable for row in rows}
        questions = [f"## {ids[row]}\n{requests[row].question}" for row in rows]
        yield "\n\n".join([shared, _BATCH_TASK.format(count=len(rows)), *questions]) + "\n"


_folder = click.argument("folder", type=click.Path(file_okay=False, exists=True, path_type=Path))


@click.group()
def main() -> None: ...


@main.command("prompts")
@_folder
def write_prompts(folder: Path) -> None:
    for (city, cycle), models in MODELS.items():
        test = backtest(city, cycle)
        for model in models:
            for number, prompt in enumerate(prompts(test, model), 1):
                (folder / f"{stem(city, cycle, model)}-{number}.prompt.txt").write_text(prompt, encoding="utf-8")


@main.command()
@_folder
def collect(folder: Path) -> None:
    tables = []
    for (city, cycle), models in MODELS.items():
        blind = backtest(city, cycle).result.blind()
        ids = pd.Series(neutral_ids(blind))
        for model in models:
            votes: dict[str, float] = {}
            for file in folder.glob(f"{stem(city, cycle, model)}-*.answer.txt"):
                votes |= read_answer(file.read_text(encoding="utf-8"), set(ids)).scores
            if missing := sorted(set(ids) - set(votes)):
                raise click.ClickException(f"The answers to {stem(city, cycle, model)} lack {', '.join(missing)}.")
            tables.append(blind.projects[KEY].assign(campaign=blind.id, model=model, votes=ids.map(votes)))
    columns = ["campaign", "model", *KEY]
    pd.concat(tables)[[*columns, "votes"]].sort_values(columns).to_csv(STRONG_FILE, index=False, float_format="%g")


@main.command()
def score() -> None:
    for city, cycle in MODELS:
        summary = compare_models(load_city(city), cycle, recorded=True).scores.summary
        print(f"\n{city} {cycle}\n{summary[_FIGURES].round(3).to_string()}")


if __name__ == "__main__":
    main()

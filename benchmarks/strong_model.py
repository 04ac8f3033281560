"""Prompts for a strong model, its answers as recordings, and their scores. See docs/benchmarks.md.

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

from core.evaluate.backtest import Backtest
from core.evaluate.recordings import recorded_contests
from core.forecast.base import Options
from core.forecast.pasted import CopyPastePrompt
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
# Never called: it only tells the prompts that nothing must be cut to fit.
_UNLIMITED = cast(ChatModel, SimpleNamespace(name="", context_tokens=10**9, count_tokens=len))
_BATCH_TASK = (
    "Above is what every question shares. {count} questions follow, one for each project, each under its id. Judge "
    "each on its own. In place of the JSON that a question asks for, answer with CSV under the header id,votes: one "
    "line for each id."
)


def backtest(city: str, cycle: int) -> Backtest:
    whole = Backtest.of(load_city(city), cycle)
    return Backtest.of(load_city(city), cycle, recorded_contests(whole.result))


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


@click.group()
def main() -> None: ...


@main.command("prompts")
@click.argument("folder", type=click.Path(file_okay=False, exists=True, path_type=Path))
def write_prompts(folder: Path) -> None:
    for (city, cycle), models in MODELS.items():
        test = backtest(city, cycle)
        for model in models:
            for number, prompt in enumerate(prompts(test, model), 1):
                (folder / f"{fold(city)}-{cycle}-{model}-{number}.prompt.txt").write_text(prompt, encoding="utf-8")


if __name__ == "__main__":
    main()

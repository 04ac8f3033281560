import re
from dataclasses import replace
from pathlib import Path

import pytest

from benchmarks.strong_model import MODELS, backtest, prompts
from core.comparison.compare import compare_models
from core.evaluate.recordings import recordings, strong_recordings
from core.sources.cities import load_city

PAGE = Path(__file__).parents[2] / "docs/strong-model.md"


@pytest.mark.parametrize(("city", "cycle"), MODELS)
def test_the_documented_figures_follow_from_the_committed_answers(mirror, city, cycle):
    test = backtest(city, cycle)
    found = strong_recordings(test.result)
    assert all(one.predictions["votes"].count() == len(test.result.projects) for one in found)
    summary = test.score(found).summary
    rows = re.findall(rf"^\| {city} {cycle} \| (\d+) \| `(.+)` \| ([\d.]+) \|.+\| ([\d.]+) \|$", PAGE.read_text(), re.M)
    assert rows == [
        (str(row.projects), row.model, f"{row.tau:.3f}", f"{row.jaccard:.2f}") for row in summary.itertuples()
    ]
    assert tuple(summary["model"]) == MODELS[city, cycle]


@pytest.mark.parametrize(("column", "city", "cycle"), [(0, "Toulouse", 2024), (1, "Wrocław", 2017)])
def test_the_readme_says_what_compare_models_shows(mirror, encoder, column, city, cycle):
    summary = compare_models(load_city(city), cycle, ["learned", "cost"], recorded=True).scores.summary
    rows = re.findall(r"\| (0\.\d+) \| (0\.\d+) \|$", (PAGE.parents[1] / "README.md").read_text(), re.M)
    assert len(rows) == 6 and {row[column] for row in rows} <= {f"{tau:.3f}" for tau in summary["tau"]}


def test_the_batched_prompts_hold_every_project_once_and_nothing_of_the_result(mirror):
    test = backtest("Toulouse", 2024)
    rows = test.result.projects
    other_result = replace(
        test, result=test.result.with_projects(rows.assign(votes=rows["votes"].to_numpy()[::-1])[::-1])
    )
    batches = list(prompts(test, "ic"))
    assert batches == list(prompts(other_result, "ic"))
    assert [len(set(re.findall(r"^## (\w+)$", batch, re.M))) for batch in batches] == [46, 46, 46, 45]


def test_an_organizers_own_campaign_of_the_same_name_gets_no_recordings(mirror):
    own = replace(backtest("Toulouse", 2024).result, id="0123456789abcdef")
    assert strong_recordings(own) == recordings(own) == []

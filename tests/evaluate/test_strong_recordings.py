import re
from dataclasses import replace
from pathlib import Path

import pytest

from benchmarks.strong_model import MODELS, backtest, prompts
from core.evaluate.recordings import recordings, strong_recordings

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

"""What every forecaster must do."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core.errors import UserError
from core.forecast.base import Options
from core.forecast.registry import FORECASTERS, create
from core.forecast.run import COLUMNS, forecast


@pytest.fixture(params=FORECASTERS)
def forecaster(request, scripted):
    return create(request.param, Options(llm=scripted()))


def test_each_project_gets_votes_an_interval_a_rank_and_a_chance(forecaster, town):
    table = forecast(forecaster, town[:2], town[2]).table()
    assert list(table.columns[: len(COLUMNS)]) == COLUMNS
    assert sorted(table["project_id"]) == sorted(town[2].projects["project_id"])
    assert table["rank"].tolist() == list(range(1, len(table) + 1))
    assert table["predicted_votes"].is_monotonic_decreasing
    assert (
        (table["low"] > 0) & (table["low"] < table["predicted_votes"]) & (table["predicted_votes"] < table["high"])
    ).all()
    assert table["funded_probability"].between(0, 1).all()
    (contest,) = town[2].contests.values()
    assert (table["funded_probability"] * table["cost"]).sum() <= contest.budget


def test_results_turnout_and_row_order_cannot_reach_it(forecaster, town):
    target = town[2]
    rows = target.projects.sample(frac=1, random_state=1)
    contests = {key: replace(contest, voters=9) for key, contest in target.contests.items()}
    tampered = replace(target, projects=rows.assign(votes=np.arange(len(rows)), selected=1), contests=contests)
    honest = forecast(forecaster, town[:2], target).table()
    asked = len(forecaster.options.llm.model.requests)
    pd.testing.assert_frame_equal(forecast(forecaster, town[:2], tampered).table(), honest)
    assert len(forecaster.options.llm.model.requests) == asked  # The same prompts, so all came from the cache.


def test_a_history_that_holds_the_target_or_later_cycles_is_trimmed(forecaster, town):
    unnamed = [replace(campaign, city="", cycle=0) for campaign in town]
    for history, target, allowed in ((town, town[1], town[:1]), (unnamed, unnamed[2], unnamed[:2])):
        leaky = forecast(forecaster, history, target)
        assert np.array_equal(leaky.votes, forecast(forecaster, allowed, target).votes)
        assert "not from an earlier vote" in leaky.notes[0]


def test_bare_projects_in_an_unseen_contest_are_still_forecast(forecaster, town):
    rows = pd.DataFrame({"contest": ["a", "a", "b"], "project_id": list("121"), "title": ["A pond", "Ω", "Benches"]})
    table = forecast(forecaster, town[:2], town[2].with_projects(rows.assign(category="New", cost=[9, 4, 100]))).table()
    assert np.isfinite(table["predicted_votes"]).all()
    assert table["funded_probability"].isna().all()


def test_a_history_of_one_project_is_enough(forecaster, town):
    history = [town[0].with_projects(town[0].projects.nlargest(1, "votes"))]
    assert np.isfinite(forecast(forecaster, history, town[1]).votes).all()


def test_without_history_it_forecasts_or_says_why_not(forecaster, town):
    if forecaster.needs_history:
        with pytest.raises(UserError, match="earlier cycle"):
            forecast(forecaster, [], town[2])
    else:
        assert np.isfinite(forecast(forecaster, [], town[2]).votes).all()

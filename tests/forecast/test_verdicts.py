"""Histories that lack vote counts or costs."""

import io
import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core.errors import UserError
from core.evaluate.verdicts import winners_above_losers
from core.forecast.registry import WITHOUT_LLM, create, usable
from core.forecast.run import forecast
from core.forecast.verdicts import with_scores
from core.shortlist import export
from core.shortlist.forecasting import forecast_shortlist
from core.sources.cities import load_city
from core.sources.demo import demo_campaigns
from core.workspace.campaigns import ToSave, save_campaigns
from core.workspace.publication import publication, publish
from core.workspace.records import Scenario
from tests.rules.contests import town


def lacking(column):
    return [one.with_projects(one.projects.assign(**{column: np.nan})) for one in demo_campaigns()[:2]]


@pytest.fixture
def result(any_encoder):
    return demo_campaigns()[2]


@pytest.mark.parametrize("model", WITHOUT_LLM)
def test_won_or_lost_gives_an_order_and_chances_and_no_vote_figures(result, model):
    table = forecast(create(model), lacking("votes"), result).table()
    assert table[["predicted_votes", "low", "high"]].isna().all(axis=None)
    assert table["rank"].tolist() == list(range(1, len(table) + 1))
    assert 0.9 < table["funded_probability"] @ table["cost"] / result.contest.budget <= 1


def test_the_order_follows_who_won(result):
    def mean_place(winning):
        history = [one.with_projects(one.projects.assign(selected=winning(one.projects))) for one in lacking("votes")]
        table = forecast(create("learned"), history, result).table()
        return table.loc[table["district"] == district, "rank"].mean()

    district = min(result.projects["district"])
    assert mean_place(lambda rows: rows["district"] == district) < mean_place(lambda rows: rows["district"] != district)


def test_a_score_reaches_no_export_prompt_or_saved_forecast(result):
    shortlist = forecast_shortlist(lacking("votes"), result, scenario=Scenario(voters=5000))
    report = export.as_report(shortlist).decode()
    assert ("Likely range" in report, "only who won" in report) == (False, True)
    assert not shortlist.table["precedents"].str.contains(r"\d votes?, place").any()
    assert shortlist.table["precedents"].str.contains("funded").all()
    assert "ic" not in usable(lacking("votes"))
    assert create("whole-list").fit(lacking("votes")).history == []
    with pytest.raises(UserError, match="cannot be saved"):
        shortlist.save()


def test_counts_are_not_mixed_with_scores(result):
    counted = demo_campaigns()[1]
    made = forecast(create("cost"), [lacking("votes")[0], counted], result)
    assert made.votes.tolist() == forecast(create("cost"), [counted], result).votes.tolist()
    assert "not used" in made.notes[0]


@pytest.mark.parametrize("model", WITHOUT_LLM)
def test_votes_without_costs_give_a_whole_forecast(result, model):
    table = forecast_shortlist(lacking("cost"), result, model).table
    assert table[["predicted_votes", "low", "high", "funded_probability"]].notna().all(axis=None)
    assert 0.5 < table["predicted_votes"].sum() / result.projects["votes"].sum() < 2


def test_pairs_of_a_winner_and_a_loser_are_counted_within_contests():
    rows = pd.DataFrame({"contest": [*"aaabb"], "selected": [1, 0, 0, 1, 1]})
    assert winners_above_losers(rows, np.array([2, 2, 1, 0, 0])) == 0.75


def test_the_commands_take_a_city_that_saved_only_its_winners(run_command, result):
    save_campaigns([ToSave(replace(one, city="Valmont", id="")) for one in [*lacking("votes"), result.blind()]])
    table = pd.read_csv(io.StringIO(run_command("forecast", "--city", "Valmont").stdout))
    assert (table["predicted_votes"].count(), table["funded_probability"].count()) == (0, len(table))
    scores = json.loads(run_command("backtest", "Valmont", "--model", "learned", "--json").stdout)["models"]
    assert [row["model"] for row in scores] == ["learned", "cost"]
    assert scores[0]["auc"] > 0.5


def test_winners_alone_can_be_published():
    saved = save_campaigns([ToSave(replace(one, city="Valmont", id="")) for one in lacking("votes")])
    publish(publication(), saved[0].city_id, [saved[0].id], [], "", "")
    assert [one.id for one in load_city("Valmont", visitor=True).results] == [saved[0].id]


def test_a_cheap_winner_is_not_taken_for_a_popular_one():
    result = town([("dear", "", 90, None), ("cheap", "", 5, None), ("lost", "", 90, None)], budget=100)
    past = result.with_projects(result.projects.assign(selected=[1, 1, 0]))
    (scored,) = with_scores(create("knn"), [past])
    assert scored.projects.sort_values("votes")["project_id"].tolist() == ["lost", "cheap", "dear"]

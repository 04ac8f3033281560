import json
from dataclasses import replace

import numpy as np
import pytest

from core.evaluate import analysis, exposure
from core.evaluate.backtest import Backtest
from core.evaluate.other_rules import under_rule
from core.evaluate.recordings import recordings
from core.evaluate.scores import score
from core.forecast.base import Options, predictions
from core.jobs import Progress
from core.sources.cities import load_city
from core.sources.described_campaigns import described_campaign
from core.text.boilerplate import own_words

# τ-b, and RMSE in percent of voters. The paper's Table 3 swaps pvm and knn, and prints 6.97 for Wrocław's ic.
PUBLISHED = {
    ("Toulouse", 2024): {
        "pvm": (0.238, 1.39),
        "knn": (0.210, 1.35),
        "nc": (0.152, 33.04),
        "rag": (0.328, 1.64),
        "rag-sb": (0.332, 1.56),
    },
    ("Wrocław", 2017): {
        "pvm": (0.416, 3.85),
        "knn": (0.306, 3.97),
        "nc": (0.316, 4.48),
        "rag": (0.216, 5.13),
        "rag-sb": (0.250, 4.47),
        "ic": (0.436, 4.45),
    },
}


@pytest.mark.parametrize("key", PUBLISHED)
def test_the_recordings_give_the_published_figures(mirror, key):
    campaign = described_campaign(*key)
    summary = score(recordings(campaign), campaign).summary.set_index("model")
    found = {model: (round(row["tau_b"], 3), round(100 * row["rmse"], 2)) for model, row in summary.iterrows()}
    assert {model: found[model] for model in PUBLISHED[key]} == PUBLISHED[key]


@pytest.fixture
def test(town):
    return Backtest(town[:1], town[1])


def knowing(test, noise=0.0, sign=1):
    """A forecast, said to be an LLM's, that is the result give or take some noise."""
    made = test.forecast("cost", Options())
    real = made.campaign.projects["project_id"].map(test.result.projects.set_index("project_id")["votes"])
    votes = real**sign * np.exp(np.random.default_rng(0).normal(0, noise, len(real)))
    return replace(made, model="whole-list", source="oracle", predictions=predictions(votes))


def test_cost_is_always_there_and_the_verdict_knows_noise(test):
    forecasts = test.run(["learned"])
    assert [one.model for one in forecasts] == ["learned", "cost"]
    perfect = knowing(test)
    scores = test.score([*forecasts, perfect, replace(perfect, source="twin")])
    assert scores.summary.loc[perfect.label, ["tau_b", "jaccard", "rmse"]].tolist() == [1, 1, 0]
    assert "is more than noise" in scores.verdict(["cost", perfect.label])
    assert "may be noise" in scores.verdict([perfect.label, "whole-list (twin)"])
    assert (scores.summary["tau_low"] <= scores.summary["tau"] + 1e-3).all()


def test_missing_answers_shrink_every_models_projects(test):
    partial = knowing(test)
    partial.predictions.loc[:9, "votes"] = np.nan
    scores = test.score([*test.run([]), partial])
    assert scores.summary["projects"].tolist() == [len(test.result.projects) - 10] * 2
    assert "every one of them" in scores.notes[0]


def test_a_partial_forecast_has_about_the_brier_score_of_the_same_order_in_full(test):
    whole = knowing(test, noise=0.5)
    half = whole.predictions.assign(votes=whole.predictions["votes"].where(whole.predictions.index % 3 == 0))
    briers = test.score([whole, replace(whole, source="part", predictions=half)]).summary["brier"]
    assert briers.iloc[1] == pytest.approx(briers.iloc[0], abs=0.05)


def test_small_contests_are_left_out_with_a_word(test):
    rows = test.result.projects
    split = replace(test, result=test.result.with_projects(rows.assign(contest=np.where(rows.index < 7, "a", "b"))))
    scores = split.score(split.run([]))
    assert scores.summary["projects"].tolist() == [47]
    assert "7 projects of 54 are not scored, because their contests have fewer than ten." in scores.notes


def test_errors_by_category_keep_a_name_with_a_comma_whole(test):
    projects = test.score([knowing(test, noise=0.1)]).projects.assign(category="Sport, loisirs et jeunesse")
    assert analysis.bias_by(projects, "category")["projects"].to_dict() == {"Sport, loisirs et jeunesse": 54}


def test_analysis_finds_the_district_that_a_model_favours(test):
    biased = knowing(test, noise=0.1)
    district = biased.campaign.projects["district"].mode()[0]
    biased.predictions.loc[biased.campaign.projects["district"] == district, "votes"] *= 4
    projects = test.score([biased]).projects
    bias = analysis.bias_by(projects, "district")
    assert bias.index[-1] == district and bias["clear"].iloc[-1]
    assert set(analysis.largest_misses(projects, 3)["district"]) == {district}
    assert analysis.bias_by(projects, "cost")["projects"].sum() == len(projects)
    costs = analysis.cumulative_costs(projects)
    assert costs["Real ranking"].iloc[0] == test.result.projects.nlargest(1, "votes")["cost"].iloc[0]


@pytest.mark.parametrize("memorised", [True, False])
def test_the_exposure_check_tells_memory_from_chance(mirror, scripted, memorised):
    campaign = described_campaign("Toulouse", 2024)
    rows = campaign.projects.assign(text=own_words(campaign.projects["description"].tolist())).set_index("title")

    def reply(request):
        row = rows.loc[[json.loads(request.question.splitlines()[0])["title"]]].iloc[0] if memorised else rows.iloc[0]
        numeric = request.schema["properties"]["answer"]["type"] == "integer"
        return json.dumps({"answer": row["votes"] if numeric else row["text"]})

    table = exposure.check(campaign, scripted(reply), Progress())
    assert table["answered"].tolist() == [20] * 5
    assert ("Distrust" in exposure.verdict(table)) == memorised
    assert exposure.recalls_votes(campaign, scripted(reply), Progress()) == memorised


def test_another_rule_is_worked_out_from_real_ballots(mirror):
    campaign = load_city("Wieliczka").history[0]
    (contest,) = campaign.contests
    same, greedy = (under_rule(campaign, contest, rule) for rule in ("equalshares/add1-comparison", "greedy"))
    assert same["funded"].equals(same["instead"]) and not greedy["funded"].equals(greedy["instead"])

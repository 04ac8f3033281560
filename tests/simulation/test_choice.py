from dataclasses import replace

import numpy as np
import pytest

from core.campaign import Ballot
from core.errors import UserError
from core.simulation import choice, choice_fit, measures, noise, patterns, zurich
from core.simulation.ballot_paper import DRAFT_ID, ballot_paper, categories_of, districts_of, ids_of
from core.simulation.personas import Persona, from_ballots, from_mix
from core.simulation.run import distinct_labels
from core.simulation.setup import METHODS, Mix, Setup
from core.simulation.simulate import simulate
from core.simulation.studies import CityStudy, ZurichStudy
from core.sources.cities import load_city
from core.sources.demo import demo_campaigns
from core.text import encoder


@pytest.fixture(autouse=True)
def spelling_only(monkeypatch):
    """Building the encoder afresh for each test would take longer than all of them."""
    monkeypatch.setattr(encoder, "available", lambda progress=None: False)


def demo(**details):
    *history, last = demo_campaigns()
    return CityStudy(last, next(iter(last.contests)), history, **details)


def over_twenty_seeds(voters):
    found = [measures.summarise(simulate(ZurichStudy(), Setup(voters, seed=seed))) for seed in range(20)]
    return np.mean([(one.kendall_tau, one.jaccard_similarity, one.diversity) for one in found], axis=0)


def test_accuracy_on_held_out_projects(mirror):
    tau, jaccard, diversity = over_twenty_seeds("choice-model")
    assert tau >= 0.45 and jaccard >= 0.28
    tau, jaccard, diversity = over_twenty_seeds("blend")
    assert tau >= 0.60 and jaccard >= 0.30 and abs(diversity - 0.823) <= 0.03


def test_the_shipped_weights_for_a_project_never_saw_its_votes(mirror):
    traits, chosen = choice_fit.zurich_sample(np.array(choice.fitted()["appeal"]))
    chosen[:, 13] = 1 - chosen[:, 13]
    for model in ("choice-model", "blend"):
        shipped = choice.fitted()[model]["held_out"]
        folds = choice_fit.fit_held_out({name: traits[name] for name in shipped[0]}, chosen)
        assert folds[13] == pytest.approx(shipped[13], abs=0.002)
        assert folds[12] != pytest.approx(shipped[12], abs=0.002)


def test_a_projects_utility_comes_from_its_own_fold():
    traits, folds = {"cost": np.array([1.0, 2.0, 6.0])}, [{"cost": 1}, {"cost": 10}, {"cost": 100}]
    assert choice.utilities(traits, folds).tolist() == [[-2, -10, 300]]
    uploaded = zurich.paper().with_projects(
        zurich.paper().projects.iloc[[13, 0]].replace({"title": {zurich.paper().projects["title"][0]: "A pond"}})
    )
    model = choice.fitted()["choice-model"]
    assert choice.weights_for(uploaded, "choice-model") == [model["held_out"][13], model["weights"]]


@pytest.mark.parametrize("method", METHODS)
def test_it_works_with_no_data_and_casts_valid_ballots(method):
    run = simulate(ZurichStudy(), Setup(method=method))
    summary = measures.summarise(run)
    assert (run.setup.persona_source, summary.kendall_tau, summary.jaccard_similarity) == ("mix", None, None)
    assert all(0 < len(vote.choices) == len(set(vote.choices)) for vote in run.votes)
    assert method == "approval" or run.totals.sum() == 180 * {"k-approval": 5, "cumulative": 10, "ranked": 15}[method]
    costs = run.paper.projects.set_index("project_id")["cost"]
    assert [0 < sum(costs[key] for key in ids) <= 60_000 for ids in measures.winners(run).values()] == [True, True]


def test_the_mix_steers_the_vote():
    mix = Mix({"West": 1}, {"Culture": 1}, district_priority=4)
    run = simulate(ZurichStudy(), Setup(mix=mix, k=2))
    assert patterns.shares_by(run, "district")["share"].idxmax() == "West"
    assert patterns.shares_by(run, "category")["share"].idxmax() == "Culture"
    assert patterns.self_interest(run).mean().min() > 0.8
    assert from_mix(run.paper, mix, 5, 0) == run.personas[:5]


def test_seeds_repeat_and_chance_is_rarely_taken_for_an_effect():
    runs = [simulate(ZurichStudy(), Setup(seed=seed, count=60)) for seed in range(41)]
    assert simulate(ZurichStudy(), Setup(count=60)).votes == runs[0].votes != runs[1].votes
    assert sum(noise.shift(runs[at], runs[at + 1]).real for at in range(0, 40, 2)) <= 3


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"temperature": 2.1}, "from 0 to 2"),
        ({"temperature": float("nan")}, "from 0 to 2"),
        ({"count": 10_001}, "10,000"),
        ({"k": 25}, "1 to 24"),
        ({"seed": -1}, "negative"),
        ({"voters": "live"}, "need a language model"),
        ({"voters": "blend"}, "survey's personas"),
        ({"persona_source": "ballots"}, "not available"),
        ({"mix": Mix({"Mitte": 1})}, "Mitte"),
        ({"mix": Mix({"Ost": 0})}, "above zero"),
    ],
)
def test_impossible_setups(change, cause):
    with pytest.raises(UserError, match=cause):
        simulate(ZurichStudy(), Setup(**change))


def test_voters_see_neither_results_nor_row_order():
    study = demo()
    rows = study.campaign.projects
    other = study.campaign.with_projects(
        rows.assign(votes=rows["votes"].to_numpy()[::-1]).sample(frac=1, random_state=1)
    )
    assert replace(study, campaign=other).paper.projects.equals(study.paper.projects)
    assert simulate(replace(study, campaign=other), Setup()).votes == simulate(study, Setup()).votes
    numbered = study.campaign.with_projects(rows.head(3).assign(project_id=["B10", "B9", "A11"]))
    assert ids_of(ballot_paper(numbered, study.contest)) == ["A11", "B9", "B10"]


def test_a_bare_list_of_titles_can_be_voted_on():
    study = demo()
    bare = study.campaign.with_projects(study.campaign.projects[["contest", "project_id", "title"]])
    run = simulate(replace(study, campaign=bare), Setup())
    assert run.totals.sum() == 900 and run.humans is None and measures.winners(run) == {}
    assert patterns.shares_by(run, "cost")["share"].tolist() == pytest.approx([1])
    assert patterns.self_interest(run).isna().all(axis=None)


def test_a_draft_is_backed_by_its_neighbours():
    category, district = categories_of(demo().paper)[0], districts_of(demo().paper)[1]
    draft = {"title": "A pond", "category": category, "district": district, "cost": 40_000}
    run = simulate(demo(draft=draft), Setup(count=2000))
    assert patterns.draft_backers(run, "district").index[0] == district
    assert patterns.draft_backers(run, "main_interest").index[0] == category
    assert run.humans.totals[ids_of(run.paper).index(DRAFT_ID)] is None
    assert measures.summarise(run).kendall_tau is not None


def test_a_category_with_a_comma_is_one_interest_and_a_list_is_shared():
    study, cells = demo(), ["Sport, games and youth", "Nature,Culture"]
    listed = study.campaign.with_projects(study.campaign.projects.head(2).assign(category=cells))
    run = simulate(replace(study, campaign=listed), Setup(k=2))
    shares = patterns.shares_by(run, "category")["share"].to_dict()
    assert shares == {"Culture": 0.25, "Nature": 0.25, "Sport, games and youth": 0.5}
    assert categories_of(run.paper) == list(shares)


def test_a_persona_in_words():
    assert Persona("Ost", {"Culture": 0.1, "Nature": 0.6, "Sport": 0.3}, 2, 3, 0).describe() == (
        "You live in the district Ost. You strongly favour projects about Nature. You also care about Sport. When you "
        "choose, a project's district is moderately important, its topic is very important and its cost is not "
        "important at all."
    )


def test_a_persona_from_a_ballot():
    (persona,) = from_ballots(zurich.paper(), [Ballot("a", ("gone",)), Ballot("b", ("1", "3", "5"))], 1, 0)
    assert persona == Persona("Nord", dict.fromkeys(["Nature", "Culture", "Transportation"], 1 / 3), 4, 0, 4)


def test_personas_from_the_previous_cycle_use_this_cycles_names(mirror):
    *history, last = load_city("Toulouse").campaigns
    study = CityStudy(last, next(iter(last.contests)), history)
    run = simulate(study, Setup(persona_source="ballots"))
    personas, costs = run.personas, run.paper.projects.set_index("project_id")["cost"]
    assert all(0.8 < sum(map(costs.get, ids)) / run.paper.contest.budget <= 1 for ids in measures.winners(run).values())
    assert {one.district for one in personas} <= set(districts_of(study.paper))
    assert np.mean([one.main_interest in categories_of(study.paper) for one in personas]) > 0.8


def test_the_chart_has_the_draft_and_both_winners():
    table = patterns.results(simulate(demo(draft={"title": "A pond", "cost": 10**7}), Setup()))
    shown = table[patterns.charted(table, 3)]
    assert DRAFT_ID in set(shown["project_id"]) and shown["rank"].min() == shown["human_rank"].min() == 1


def test_runs_that_differ_only_in_their_mix_have_different_labels():
    runs = [simulate(ZurichStudy(), Setup(mix=Mix({district: 1}))) for district in ("West", "Ost")]
    assert len(set(distinct_labels(runs))) == 2

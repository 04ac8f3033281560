from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core.forecast.base import Options
from core.forecast.learned import sample
from core.forecast.learned.checks import mean_tau, primer_gain
from core.forecast.learned.model import Learned
from core.forecast.primer import PRIMER_COLUMNS, Primer
from core.forecast.run import forecast

pytestmark = pytest.mark.usefixtures("any_encoder")


def primer_like(campaign, last_cycle, votes=None):
    """An author who foresees this campaign, in other words than its own."""
    rows = campaign.projects
    examples = rows.assign(contest="", title=rows["title"] + " soon", votes=rows["votes"] if votes is None else votes)
    return Primer(examples[PRIMER_COLUMNS], "a model", last_cycle)


def fitted(history, *primers):
    return Learned(Options(primers=primers)).fit(history)


def made(history, target, *primers):
    return forecast(Learned(Options(primers=primers)), history, target)


def tau(history, target, *primers):
    return mean_tau(target.shuffled().projects, made(history, target, *primers).votes)


@pytest.mark.parametrize("cycles", [0, 2])
def test_a_good_primer_helps_with_or_without_a_history(town, cycles):
    history = town[:cycles]
    primer = primer_like(town[2], history[-1].cycle if history else 0)
    assert tau(history, town[2], primer) > tau(history, town[2]) + 0.1
    assert any("primer" in note for note in made(history, town[2], primer).notes)


@pytest.mark.parametrize("cycles", [0, 2])
def test_it_never_sets_the_scale_of_votes(town, cycles):
    votes = town[2].projects["votes"]
    plain = made(town[:cycles], town[2]).votes
    small, large = (made(town[:cycles], town[2], primer_like(town[2], 0, votes * size)).votes for size in (1, 1000))
    assert small == pytest.approx(large, rel=1e-3)
    assert np.log(large).mean() == pytest.approx(np.log(plain).mean(), abs=0.1)


def test_it_never_pushes_real_projects_out_or_passes_for_one(town, monkeypatch):
    monkeypatch.setattr(sample, "MOST_PROJECTS", 60)
    primer = primer_like(town[2], town[1].cycle)
    model = fitted(town[:2], primer)
    assert model.process.sample.real_count == 60
    assert [len(past.projects) for past in model.history] == [len(past.projects) for past in town[:2]]
    draft = town[2].with_projects(town[2].projects.head(1).assign(title=primer.examples["title"].iloc[0]))
    assert not model.costs.of_draft(draft).precedents["title"].str.endswith("soon").any()
    assert "primer" in model.draft_reasons(town[1].blind(), draft)
    assert "primer" not in fitted(town[:2]).draft_reasons(town[1].blind(), draft)


def test_it_never_enters_a_backtest_of_a_cycle_that_its_author_saw(town):
    copied = Primer(town[2].projects.assign(contest="", title=town[2].projects["title"].str.upper())[PRIMER_COLUMNS])
    undated = [replace(one, cycle=0) for one in town]
    for history, target, primer in (
        (town[:2], town[2], primer_like(town[2], town[2].cycle)),
        (town[:1], town[1], primer_like(town[1], town[2].cycle)),
        ([], town[2], primer_like(town[2], town[2].cycle)),
        (undated[:2], undated[2], primer_like(town[2], town[2].cycle)),
        (town[:2], town[2], copied),
    ):
        backtest = made(history, target, primer)
        assert np.array_equal(backtest.votes, made(history, target).votes)
        assert "No primer was used" in backtest.notes[-1]


def test_it_enters_a_hindcast_only_if_its_author_is_known_not_to_have_seen_that_cycle(town):
    plain = fitted(town)
    for last_cycle in (town[2].cycle, None):
        model = fitted(town, primer_like(town[2], last_cycle))
        assert model.primers
        assert model.hindcast() == pytest.approx(plain.hindcast(), rel=0.02)
        assert np.array_equal(model.draft_hindcast(), plain.draft_hindcast())
    helped = fitted(town, primer_like(town[2], town[1].cycle))
    assert helped.draft_deviations.own < plain.draft_deviations.own


def test_its_gain_is_measured_on_a_cycle_that_its_author_did_not_see(town):
    good = primer_gain(primer_like(town[2], town[1].cycle), town)
    bad = primer_gain(primer_like(town[2], town[1].cycle, 1e5 / town[2].projects["votes"]), town)
    assert (good.cycle, good.hurts, bad.hurts) == (town[2].cycle, False, True)
    assert good.tau_without == bad.tau_without == pytest.approx(tau(town[:2], town[2]))
    assert primer_gain(primer_like(town[0], 0), town[:1]).gain > 0
    for last_cycle in (town[2].cycle, None):
        assert primer_gain(primer_like(town[2], last_cycle), town) is None


def test_row_order_and_an_empty_or_bare_primer_do_no_harm(town):
    primer = primer_like(town[2], 0)
    backwards = replace(primer, examples=primer.examples[::-1])
    assert np.array_equal(made(town[:2], town[2], primer).votes, made(town[:2], town[2], backwards).votes)
    bare = pd.DataFrame({"contest": ["Elsewhere"], "title": "Ω", "district": "", "cost": np.nan, "votes": 0})
    for examples in (bare, bare[:0]):
        for history in ([], town[:2]):
            assert np.isfinite(made(history, town[2], Primer(examples)).votes).all()


def test_an_author_who_only_goes_by_cost_does_not_overturn_the_citys_own_results(town):
    thrifty = [
        one.with_projects(one.projects.assign(votes=(1e5 / one.projects["cost"] ** 0.5).round())) for one in town
    ]
    many = pd.concat(
        [one.projects.assign(title=one.projects["title"] + f" {at}") for at in range(8) for one in town[:2]]
    )
    primer = Primer(many.assign(contest="", votes=many["cost"] ** 0.5)[PRIMER_COLUMNS], last_cycle=town[1].cycle)
    assert tau(thrifty[:2], thrifty[2], primer) > 0.5

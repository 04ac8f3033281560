from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core.forecast.cost_estimate import CostEstimator, with_estimated_costs
from core.forecast.learned.checks import draft_tau
from core.forecast.learned.model import Learned, unpriced
from core.sources.cities import load_city
from core.text import encoder as text_encoder

pytestmark = pytest.mark.usefixtures("encoder")


def draft_in(campaign, title, cost=np.nan):
    row = {"contest": campaign.projects["contest"].iloc[0], "project_id": "draft", "title": title, "cost": cost}
    return campaign.with_projects(pd.DataFrame([row]))


def test_it_beats_the_contests_usual_cost_and_its_range_holds(mirror, encoder):
    city = load_city("Katowice")
    real = city.campaign(2023).projects
    estimate = CostEstimator(city.before(2023)).estimate(unpriced(city.campaign(2023)))
    usual = real.groupby("contest")["cost"].transform("median")
    assert np.log(estimate["cost"] / real["cost"]).abs().median() < 0.6 * np.log(usual / real["cost"]).abs().median()
    assert 0.7 < real["cost"].between(estimate["low"], estimate["high"]).mean() < 0.9


def test_it_reads_neither_votes_nor_row_order_nor_the_campaigns_own_costs(town):
    tampered = [past.with_projects(past.projects.assign(votes=1)[::-1]) for past in town[:2]]
    expected = CostEstimator(town[:2]).estimate(town[2])
    pd.testing.assert_frame_equal(CostEstimator(tampered).estimate(unpriced(town[2])), expected)
    assert ((expected["low"] < expected["cost"]) & (expected["cost"] < expected["high"])).all()


def test_a_resubmitted_draft_is_priced_near_its_precedent(town):
    past = town[2].projects
    cheap, dear = (past.loc[past["cost"].idxmin()], past.loc[past["cost"].idxmax()])
    estimator = CostEstimator(town)
    low, high = (estimator.of_draft(draft_in(town[2], project["title"])) for project in (cheap, dear))
    assert high.cost > 5 * low.cost
    assert high.precedents.loc[0, ["title", "cost", "cycle"]].tolist() == [dear["title"], dear["cost"], town[2].cycle]


def test_a_drafts_appeal_ignores_its_price_and_its_text_is_not_stored(town):
    model, title = Learned().fit(town), "A bench under the old lime tree"
    cheap, dear, unknown = (
        model.draft_reasons(town[2].blind(), draft_in(town[2], title, cost)) for cost in (2e3, 2e6, np.nan)
    )
    assert cheap.tolist() == dear.tolist() == unknown.tolist()
    assert model.costs.of_draft(draft_in(town[2], title, 2e6)).cost < town[2].projects["cost"].median()
    assert not any(title in text for text in text_encoder._remembered)


def test_only_missing_costs_are_filled_in(town):
    costs = town[2].projects["cost"]
    partly = town[2].with_projects(town[2].projects.assign(cost=costs.where(costs.index % 2 == 0)))
    for history in (town[:2], [], [unpriced(town[0])]):
        filled = with_estimated_costs(partly, history).projects["cost"]
        assert filled[::2].equals(costs[::2])
        assert filled.notna().all()
        assert 0.5 < filled[1::2].median() / costs[1::2].median() < 2


def test_with_no_cost_anywhere_there_is_no_estimate_but_still_a_forecast(town):
    history = [unpriced(past) for past in town[:2]]
    model = Learned().fit(history)
    assert model.costs.of_draft(draft_in(town[2], "Trees")) is None
    assert with_estimated_costs(unpriced(town[2]), history).projects["cost"].isna().all()
    assert np.isfinite(model.draft_reasons(history[-1].blind(), draft_in(town[2], "Trees"))).all()


def test_no_estimate_exceeds_the_budget(town):
    small = replace(town[2], contests={key: replace(one, budget=900) for key, one in town[2].contests.items()})
    assert CostEstimator(town[:2]).estimate(small).to_numpy().max() == pytest.approx(900)


def test_the_accuracy_of_drafts_is_measured_without_the_last_cycles_costs(town):
    reversed_costs = town[2].with_projects(town[2].projects.assign(cost=town[2].projects["cost"].to_numpy()[::-1]))
    assert draft_tau(Learned().fit(town)) == draft_tau(Learned().fit([*town[:2], reversed_costs])) > 0
    assert draft_tau(Learned().fit(town[:1])) is None

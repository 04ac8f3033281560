import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.drafting.standings import Standings
from core.rules import winners
from tests.rules.contests import DISTRICTS, results, town

ROWS = [("1", "North", 50, 90), ("2", "South", 50, 20), ("3", "Port", 50, 10), ("4", "North", 30, 60)]
ENVELOPES = tuple((name, 50) for name in DISTRICTS)


@given(results(), st.sampled_from([0, 5, 20, 25, 45, 60]), st.sampled_from(DISTRICTS))
def test_the_verdict_and_the_line_are_what_the_rule_gives_with_the_draft_on_the_ballot(result, cost, district):
    standings = Standings(result)
    line = standings.votes_needed(cost, district)
    for votes in (0.5, 1, 1.5, 2, 2.5, 3, 3.5, 4.5, 5.5):
        draft = {"contest": "c", "project_id": "999", "district": district, "cost": cost, "votes": votes}
        expected = winners(result.with_projects(pd.concat([result.projects, pd.DataFrame([draft])])))[-1]
        verdict = standings.place(votes, cost, district).funded
        assert verdict == (None if np.isnan(expected) else expected)
        if verdict is not None and votes != line:
            assert (votes > line) == verdict == (standings.chance(votes, 0.5, cost, district) > 0.5)


@pytest.fixture
def standings():
    return Standings(town(ROWS, budget=180, district_budgets=ENVELOPES, common_pot=True))


def test_the_line_follows_the_district(standings):
    assert [standings.votes_needed(40, district) for district in DISTRICTS] == [90, 20, 10]
    assert "district's budget" in standings.verdict_note(standings.place(30, 40, "South"))
    assert "common pot" in standings.verdict_note(standings.place(70, 30, "North"))
    assert (standings.highest_cost("North"), standings.votes_needed(51, "North")) == (50, np.inf)


def test_a_draft_with_no_district_is_tried_in_each(standings):
    placing = standings.place(30, 40)
    assert (placing.funded, standings.votes_needed(40)) == (True, 20)
    assert "2 of the 3 districts" in standings.verdict_note(placing)
    assert standings.verdict_note(standings.place(1, 40)) == standings.verdict_note(standings.place(99, 40)) == ""
    assert standings.chance(30, 0.01, 40) == pytest.approx(2 / 3)


def test_without_a_budget_there_is_a_place_and_no_verdict():
    standings = Standings(town([("1", "Rive gauche, Est", 5, 9), ("2", "North,South", 5, 7)]))
    placing = standings.place(8, 5, "Rive gauche, Est")
    assert (placing.rank, placing.district_rank, placing.district_of, placing.funded) == (2, 2, 2, None)
    assert np.isnan([standings.votes_needed(5), standings.chance(8, 1, 5), standings.highest_cost()]).all()


def test_there_is_no_line_under_equal_shares_or_without_costs():
    for cost, rule in ((10, "equalshares/add1"), (None, "greedy")):
        assert Standings(town([("1", "", cost, 9)], budget=100, rule=rule)).place(20, 5).funded is None

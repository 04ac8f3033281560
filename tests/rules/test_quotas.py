from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.campaign import Ballot, Contest, campaign_from_rows
from core.errors import UserError
from core.rules import funded, outcome, winners
from core.rules.funding import allocate, funding
from core.rules.results import result_table
from tests.rules.contests import results, town

COLUMNS = ["project_id", "district", "category", "cost", "votes"]
ROWS = [
    ("1", "North", "Sport", 40, 90),
    ("2", "North", "Sport,Parks", 30, 80),
    ("3", "North", "Parks", 30, 70),
    ("4", "South", "Youth", 20, 9),
    ("5", "South", "Youth", 10, 8),
    ("6", "North,South", "Parks", 5, 1),
]


def city(**contest):
    rows = [dict(zip(COLUMNS, row, strict=True), contest="c") for row in ROWS]
    return campaign_from_rows("Town", 2025, rows, contests={"c": Contest("c", **{"budget": 100} | contest)})


@pytest.mark.parametrize(
    ("contest", "expected"),
    [
        ({}, "123"),
        ({"top_per_district": 1}, "14"),
        ({"top_per_district": 2, "budget": None}, "1245"),
        ({"least_per_district": 1}, "1245"),
        ({"least_per_district": 1, "budget": 50}, "15"),
        ({"category_caps": (("Sport", 60),)}, "1345"),
        ({"category_caps": (("Sport", 60),), "rule": "greedy-no-skip"}, "1345"),
        ({"category_caps": (("Parks", 5),)}, "1456"),
        ({"category_reserves": (("Youth", 25),)}, "1245"),
        ({"category_reserves": (("Youth", 5),)}, "123"),
        ({"district_budgets": (("North", 70), ("South", 5)), "common_pot": True}, "123"),
        ({"district_budgets": (("North", 70), ("South", 5)), "common_pot": True, "least_per_district": 1}, "1245"),
        ({"rule": "greedy-part-fund", "budget": 80}, "123"),
        ({"rule": "greedy-part-fund", "budget": 70}, "12"),
    ],
)
def test_each_rule_funds_what_it_says(contest, expected):
    assert outcome(city(**contest), "c") == list(expected)


@pytest.mark.parametrize(("pot", "paid"), [(False, [40, 5, 0, 20, 5, 0]), (True, [40, 10, 0, 20, 0, 0])])
def test_a_part_is_paid_by_each_envelope_or_else_by_the_pot(pot, paid):
    envelopes = (("North", 45), ("South", 25))
    result = city(rule="greedy-part-fund", budget=70, district_budgets=envelopes, common_pot=pot)
    assert np.nan_to_num(funding(result, result.projects["votes"].to_numpy())[1]).tolist() == paid


@given(results(), st.integers(0, 2), st.integers(0, 2), st.integers(0, 60), st.integers(0, 60))
def test_quotas_hold_in_every_draw_and_draws_do_not_mix(result, top, least, cap, reserve):
    projects = result.projects.assign(category=["Sport", "Parks", "Sport,Parks"] * 3)
    quotas = {"category_caps": (("Sport", cap),), "category_reserves": (("Parks", reserve),)}
    contest = replace(result.contest, top_per_district=top, least_per_district=least, **quotas)
    draws = np.random.default_rng(0).integers(0, 6, (3, 9))
    done = allocate(contest, projects, draws)
    for votes, won, paid in zip(draws, done.funded, done.paid, strict=True):
        assert allocate(contest, projects, votes[None]).paid[0].tolist() == paid.tolist()
        assert paid[projects["category"] != "Parks"].sum() <= cap
        assert contest.rule == "greedy-top-up" or paid.sum() <= contest.budget
        assert not top or (projects.loc[won, "district"].value_counts() <= top).all()


def test_equal_shares_has_chances_only_where_they_can_be_estimated():
    votes = city().projects["votes"].to_numpy()
    assert funded(city(rule="equalshares/add1", budget=70), votes).tolist() == [0, 1, 1, 0, 1, 0]
    assert np.isnan(funded(city(rule="equalshares"), votes)).all()
    assert np.isnan(winners(city(rule="equalshares/add1"))).all()
    with pytest.raises(UserError, match="one budget"):
        outcome(city(rule="equalshares", least_per_district=1), "c", ballots=[Ballot("v", ("1",))])


def test_the_result_says_what_was_left_and_why_each_lost():
    table = result_table(city(budget=75, top_per_district=2, category_caps=(("Youth", 15),)))
    assert table["money_left"].tolist()[:5] == [35, 5, 5, 5, 5]
    causes = ["Funded", "Funded", "district already", "its cap", "more than was left", "none of the districts"]
    assert all(cause in reason for cause, reason in zip(causes, table["reason"], strict=True))


@given(results())
def test_the_result_has_the_winners_of_the_outcome(result):
    table = result_table(result)
    assert table.loc[table["funded"], "project_id"].tolist() == outcome(result, "c")
    assert table["reason"].str.startswith("Funded").tolist() == table["funded"].tolist()


@pytest.mark.parametrize(
    ("contest", "tied"),
    [({"budget": 45}, "12"), ({"budget": 35}, ""), ({"budget": 70}, ""), ({"top_per_district": 1}, "12")],
)
def test_only_a_tie_that_decided_something_is_named(contest, tied):
    table = result_table(town([("1", "North", 30, 7), ("2", "North", 40, 7), ("3", "South", 90, 7)], **contest))
    assert "".join(table.loc[table["tie"] != "", "project_id"]) == tied


def test_a_tie_under_equal_shares_is_named():
    result = town([("1", "", 60, 1), ("2", "", 60, 1), ("3", "", 5, 0)], budget=100, rule="equalshares")
    table = result_table(result, [Ballot("v", ("1", "2"))])
    assert (table["funded"].tolist(), (table["tie"] != "").tolist()) == ([True, False, False], [True, True, False])


@pytest.mark.parametrize(
    ("options", "expected", "note"),
    [
        ("--top-per-district 1", "14", "1 winner at most"),
        ("--budget 100", "123", "one pot for all 2 districts"),
        ("--budget 100 --least-per-district 1", "1245", "guaranteed 1 winner"),
        ("--budget 100 --category-cap Sport=60", "1345", "At most 60"),
        ("--budget 100 --category-reserve Youth=25", "1245", "25 is reserved"),
        ("--budget 80 --rule greedy-part-fund", "123", "Project 3 is funded in part: 10 of 30"),
        ("--budget 100 --threshold 75", "", "--rule greedy-threshold"),
        ("--budget 100 --threshold 75 --rule greedy-threshold", "12", ""),
        ("--budget 80 --category-cap sport=1", "", "Parks; Sport; Youth"),
        ("--budget 80 --category-reserve 50", "", "reserves add up to 150"),
    ],
)
def test_the_command_takes_every_rule(run_command, tmp_path, options, expected, note):
    city().projects.assign(title=[*"ABCDEF"])[["title", *COLUMNS]].to_csv(tmp_path / "town.csv", index=False)
    result = run_command("outcome", tmp_path / "town.csv", *options.split())
    assert (result.stdout.split(), result.exit_code) == (list(expected), 0 if expected else 2)
    assert note in result.stderr

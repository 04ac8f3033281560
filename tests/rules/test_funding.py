import numpy as np
import pytest
from hypothesis import assume, given

from benchmarks.rules import pb_folder, read
from core.campaign import joined
from core.drafting.standings import Standings
from core.errors import UserError
from core.rules import caveats, describe_rule, funded, is_official, outcome, outcome_note, stand_in, winners
from core.simulation import measures
from core.simulation.run import Run, Vote
from core.simulation.setup import Setup
from core.simulation.studies import CityStudy
from core.sources.cities import load_city
from core.sources.described_campaigns import described_campaign
from core.sources.pb import campaign_from_pb
from tests.rules.contests import results, town

ROWS = [("1", "North", 40, 90), ("2", "North", 30, 80), ("3", "North", 10, 5), ("4", "South", 20, 9), ("5", "", 5, 1)]
ENVELOPES = (("North", 50), ("South", 50))
TABLE = "project_id,title,district,cost,votes\n" + "".join(
    f"{row[0]},Trees,{row[1]},{row[2]},{row[3]}\n" for row in ROWS
)


def ids(result, chosen):
    return set(result.projects.loc[chosen == 1, "project_id"])


def public(stem):
    return campaign_from_pb([read(stem)])


@given(results())
def test_every_way_to_ask_gives_the_same_winners_in_any_row_order(result):
    expected = set(outcome(result, "c"))
    for campaign in (result, result.shuffled()):
        votes = campaign.projects["votes"].to_numpy()
        assert ids(campaign, funded(campaign, votes)) == expected
        assert ids(campaign, funded(campaign, votes, lambda votes: np.array([votes, votes]))) == expected
        assert ids(campaign, winners(campaign)) == expected
        assert set(Standings(campaign).projects.query("funded == 1")["project_id"]) == expected


@given(results())
def test_a_simulation_with_the_same_votes_has_the_same_winners(result):
    study = CityStudy(result, "c")
    humans = study.humans(Setup())
    assume(humans)
    picks = [at for at, total in enumerate(humans.totals) for _vote in range(int(total))]
    run = Run(study.paper, Setup(k=1), [], [Vote(voter, (at,)) for voter, at in enumerate(picks)], humans)
    rule = stand_in(result.contest.rule)
    assert measures.winners(run)[rule] == measures.human_winners(run)[rule] == outcome(result, "c")


@pytest.mark.parametrize(
    ("contest", "expected"),
    [
        ({"common_pot": False}, ["1", "4", "3"]),
        ({"common_pot": True}, ["1", "2", "4", "3"]),
        ({"common_pot": True, "budget": 105}, ["1", "2", "4", "3", "5"]),
        ({"common_pot": True, "rule": "greedy-no-skip"}, ["1", "2", "4", "3"]),
        ({"common_pot": False, "rule": "greedy-no-skip"}, ["1", "4"]),
    ],
)
def test_envelopes_come_first_and_then_the_pot(contest, expected):
    assert outcome(town(ROWS, district_budgets=ENVELOPES, **contest), "c") == expected


def test_a_project_outside_every_budget_has_no_verdict_and_is_named():
    result = town(ROWS, district_budgets=ENVELOPES)
    assert np.isnan(winners(result)).tolist() == [False, False, False, False, True]
    assert caveats(result, "c")[-1].endswith("theirs: 5.")


def test_projects_with_no_forecast_still_compete_for_the_money():
    result = town([(str(at), "", 10, None) for at in range(20)], budget=100)
    votes = np.array([9, 1, *[np.nan] * 18])
    chances = funded(result, votes, lambda votes: np.tile(votes, (200, 1)))
    assert chances[0] == 1
    assert chances[1] < 0.6
    assert np.isnan(chances[2:]).all()


def test_a_rule_given_by_name_runs_on_one_list():
    result = town(ROWS, district_budgets=(("North", 10), ("South", 60)), rule="equalshares")
    assert outcome(result, "c", "greedy") == ["1", "2"]
    assert "one list" in caveats(result, "c", "greedy")[0]
    with pytest.raises(UserError, match="one budget"):
        outcome(result, "c")


def test_envelopes_keep_their_share_of_a_new_budget():
    contest = town(ROWS, budget=200, district_budgets=ENVELOPES, common_pot=True).contests["c"].with_budget(100)
    assert contest.envelopes == {"North": 25, "South": 25}
    assert "own budget of €25. What is left of the €100" in describe_rule(contest, "EUR")


def test_a_contest_is_official_or_worked_out_as_a_whole():
    unnamed = town(ROWS, budget=100)
    named = unnamed.with_projects(unnamed.projects.assign(contest="d", selected=[None, 1, None, None, None]))
    both = joined([unnamed, named])
    assert (is_official(both, "c"), is_official(both, "d")) == (False, True)
    assert winners(both).tolist() == [1, 1, 1, 1, 0, 0, 1, 0, 0, 0]
    assert "not the official list" in outcome_note(unnamed)
    assert "Some contests" in outcome_note(both)
    assert outcome_note(named) == outcome_note(town(ROWS)) == ""


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["--district-budget", "50"], "1243"),
        (["--district-budget", "50", "--no-common-pot"], "143"),
        (["--district-budget", "20", "--district-budget", "North=70", "--rule", "greedy-no-skip"], "124"),
        (["--district-budget", "South=20", "--budget", "55"], "245"),
    ],
)
def test_the_command_takes_district_budgets(run_command, tmp_path, options, expected):
    (tmp_path / "town.csv").write_text(TABLE)
    assert run_command("outcome", tmp_path / "town.csv", *options).stdout.split() == list(expected)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--district-budget", "Nord=5"], "North; South"),
        (["--district-budget", "much"], "much"),
        (["--budget", "nan"], "not an amount"),
        (["--district-budget", "50", "--budget", "60"], "add up to 100"),
    ],
)
def test_the_command_names_a_faulty_budget(run_command, tmp_path, options, cause):
    (tmp_path / "town.csv").write_text(TABLE)
    result = run_command("outcome", tmp_path / "town.csv", *options)
    assert result.exit_code == 2
    assert cause in result.stderr


@pytest.mark.parametrize(("cycle", "count"), [(2022, 83), (2024, 114)])
def test_toulouse_funds_as_many_as_the_city_did(mirror, run_command, cycle, count):
    printed = run_command("outcome", pb_folder() / f"France_Toulouse_{cycle}.pb").stdout.split()
    assert len(printed) == count
    for result in (load_city("Toulouse").campaign(cycle), described_campaign("Toulouse", cycle)):
        assert ids(result, winners(result)) == set(printed)


def test_a_district_file_of_toulouse_keeps_its_own_budget(mirror):
    (contest,) = public("France_Toulouse_2022_6_-_Saint-Cyprien").contests.values()
    assert (contest.rule, contest.envelopes) == ("greedy", {})


@pytest.mark.parametrize(("number", "column", "pot"), [(166, "category", True), (252, "district", False)])
def test_amsterdam_has_the_envelopes_that_its_files_state(mirror, number, column, pot):
    result = public(f"Netherlands_Amsterdam_{number}")
    (contest,) = result.contests.values()
    assert (contest.envelope_column, contest.common_pot) == (column, pot)
    assert set(result.projects[column]) == set(contest.envelopes)
    assert sum(contest.envelopes.values()) == contest.budget

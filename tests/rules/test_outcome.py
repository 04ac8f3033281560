from itertools import permutations

import pytest
from click.testing import CliRunner

from core.campaign import Ballot, Contest, campaign_from_rows
from core.cli import main
from core.errors import UserError
from core.rules import GREEDY_RULES, RULES, caveats, outcome, stand_in

PROJECTS = "PROJECTS\nproject_id;cost;votes\na;50;3\nb;50;3\nc;40;2\n"
VOTES = "VOTES\nvoter_id;vote\n1;a,b\n2;a,b\n3;a,b\n4;c\n5;c\n"


def campaign(rows, **contest):
    projects = [{"contest": "c", "project_id": key, "cost": cost, "votes": votes} for key, cost, votes in rows]
    return campaign_from_rows("Town", 2025, projects, contests={"c": Contest("c", **{"budget": 100} | contest)})


def run(tmp_path, text, *options, name="town.pb"):
    (tmp_path / name).write_text(text)
    return CliRunner().invoke(main, ["outcome", str(tmp_path / name), *options])


def pb(rule, votes=VOTES):
    return f"META\nkey;value\nbudget;100\nrule;{rule}\n{PROJECTS}{votes}"


@pytest.mark.parametrize("rule", RULES)
def test_a_full_tie_goes_to_the_lower_id_whatever_the_row_order(rule):
    ballots = [Ballot("v", ("11", "10", "9"))]
    for rows in permutations([("9", 60, 1), ("10", 60, 1), ("11", 60, 1)]):
        assert outcome(campaign(rows), "c", rule, ballots) == (["9", "10"] if rule == "greedy-part-fund" else ["9"])


def test_every_rule_has_a_greedy_stand_in():
    assert [stand_in(rule) for rule in GREEDY_RULES] == list(GREEDY_RULES)
    assert {stand_in(rule) for rule in (*RULES, "greedy-custom", "greedy-exclusive", "unknown")} == set(GREEDY_RULES)


@pytest.mark.parametrize(
    ("row", "contest", "cause"),
    [
        (("a", 1, 1), {"budget": None}, "no budget"),
        (("a", None, 1), {}, "no costs"),
        (("a", 1, None), {}, "no votes"),
        (("a", 1, 1), {"rule": "equalshares/add1"}, "ballot"),
    ],
)
def test_what_is_missing_is_named(row, contest, cause):
    with pytest.raises(UserError, match=cause):
        outcome(campaign([row], **contest), "c")


@pytest.mark.parametrize(("vote_type", "points"), [("ordinal", ()), ("cumulative", (7, 3))])
def test_ballots_are_tallied_where_totals_are_missing(vote_type, points):
    unvoted = campaign([("a", 60, None), ("b", 70, None)], vote_type=vote_type)
    assert outcome(unvoted, "c", "greedy", [Ballot("v", ("b", "a"), points)]) == ["b"]


def test_equal_shares_reads_points_as_approvals_and_says_so():
    town = campaign([("a", 10, 5), ("b", 10, 0), ("c", None, 1)], vote_type="cumulative", rule="equalshares")
    assert outcome(town, "c", ballots=[Ballot("v", ("a", "b", "c", "withdrawn"), (5, 0, 1, 1))]) == ["a"]
    as_approvals, passed_over = caveats(town, "c")
    assert "approved" in as_approvals
    assert passed_over.endswith(": c.")


@pytest.mark.parametrize(
    ("options", "funded"),
    [
        ([], "a\nc\n"),
        (["--rule", "greedy"], "a\nb\n"),
        (["--rule", "equalshares/add1-comparison"], "a\nb\n"),
        (["--budget", "60", "--rule", "greedy"], "a\n"),
    ],
)
def test_the_command_prints_only_ids(tmp_path, options, funded):
    result = run(tmp_path, pb("equalshares/add1"), *options)
    assert (result.exit_code, result.stdout, result.stderr) == (0, funded, "")


def test_the_command_says_which_rule_stood_in(tmp_path):
    result = run(tmp_path, pb("greedy-exclusive"))
    assert result.stdout == "a\nb\n"
    assert "greedy stood in" in result.stderr


def test_the_command_refuses_equal_shares_without_ballots(tmp_path):
    result = run(tmp_path, pb("equalshares", votes=""))
    assert (result.exit_code, result.stdout) == (2, "")
    assert "ballot" in result.stderr


def test_the_command_reads_a_table(tmp_path):
    table = "project_id,title,cost,votes\n1,Trees,60,9\n2,Pond,50,7\n3,Swings,40,5\n"
    assert run(tmp_path, table, "--budget", "100", name="town.csv").stdout == "1\n3\n"
    refused = run(tmp_path, table, name="town.csv")
    assert refused.exit_code == 2
    assert "--budget" in refused.stderr

import random
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import pabutools_oracle
from benchmarks.rules import EQUAL_SHARES_CITIES, is_official, pb_folder, read, winners
from core.campaign import Ballot
from core.errors import UserError
from core.rules import equal_shares
from core.rules.equal_shares import EqualShares
from core.sources.pb import PbFile, write_pb

needs_oracle = pytest.mark.skipif(not pabutools_oracle.PYTHON, reason=pabutools_oracle.UNAVAILABLE)


def by_the_definition(costs, approvals, share):
    """Voter by voter in fractions, with no shortcuts."""
    money, bought = [share] * len(approvals), []
    while True:
        offers = []
        for project in set().union(*approvals).difference(bought):
            held = sorted(purse for purse, ballot in zip(money, approvals, strict=True) if project in ballot)
            if sum(held) >= costs[project]:
                payment = max(Fraction(costs[project] - sum(held[:k]), len(held) - k) for k in range(len(held)))
                offers.append((payment / costs[project], costs[project], -len(held), project, payment))
        if not offers:
            return bought
        *_order, project, payment = min(offers)
        money = [max(0, m - payment) if project in ballot else m for m, ballot in zip(money, approvals, strict=True)]
        bought.append(project)


@settings(max_examples=300)
@given(
    st.lists(st.integers(1, 12), min_size=6, max_size=6),
    st.lists(st.sets(st.integers(0, 5)), min_size=1, max_size=9),
    st.integers(0, 40),
)
def test_small_elections_full_of_ties_follow_the_definition(costs, approvals, budget):
    election, share = EqualShares(costs, approvals, budget), Fraction(budget, len(approvals))
    expected = by_the_definition(costs, approvals, share)
    assert election.equal_shares() == expected
    for raised in range(1, sum(costs) + 1):
        richer = by_the_definition(costs, approvals, share + raised)
        if sum(costs[project] for project in richer) > budget:
            break
        expected = richer
    assert set(election.add1()) == set(expected)


def test_a_tie_goes_to_the_cheaper_project_and_then_to_the_most_voted():
    assert EqualShares([10, 10, 30], [{2}, {0, 1}, {2}, {1, 2}], 40).equal_shares() == [2, 1]


def test_a_minority_gets_its_share():
    assert EqualShares([50, 50, 40], [{0, 1}] * 6 + [{2}] * 4, 100).equal_shares() == [0, 2]


def test_shares_that_floating_point_cannot_add_up_still_buy():
    assert EqualShares([1], [{0}] * 49, 1).equal_shares() == [0]  # 1 / 49 * 49 < 1 in floating point.


def test_a_free_project_needs_one_supporter():
    assert EqualShares([0, 0, 10], [{0, 2}], 10).equal_shares() == [0, 2]


def test_the_comparison_step_follows_the_majority_and_keeps_equal_shares_on_a_draw():
    assert EqualShares([1, 1], [{0}, {1}, {1}], 1).preferred([0], [1]) == [1]
    assert EqualShares([1, 1], [{0}, {1}, {0, 1}], 1).preferred([0], [1]) == [0]


def test_add1_gives_up_rather_than_hang(monkeypatch):
    monkeypatch.setattr(equal_shares, "MAX_COUNTS", 10)
    with pytest.raises(UserError, match="larger unit"):
        EqualShares([900, 900], [{0, 1}], 1000).add1()


@pytest.mark.parametrize("stem", EQUAL_SHARES_CITIES)
def test_official_winners_are_reproduced(mirror, stem):
    assert is_official(read(stem, ballots=True))


@needs_oracle
def test_real_elections_match_pabutools(mirror):
    stems = [*EQUAL_SHARES_CITIES, "France_Toulouse_2024", "Netherlands_Amsterdam_166", "Switzerland_Zurich_S5"]
    answers = pabutools_oracle.ask("equalshares", [pb_folder() / f"{stem}.pb" for stem in stems])
    for stem, answer in zip(stems, answers, strict=True):
        assert winners(read(stem, ballots=True), "equalshares") == set(answer["winners"]), stem


@needs_oracle
@pytest.mark.parametrize("rule", ["equalshares", "equalshares/add1"])
def test_random_elections_match_pabutools(tmp_path, rule):
    draw, ids, files = random.Random(1), [str(number) for number in range(5, 13)], {}
    for name in range(60):
        rows = [{"project_id": project, "cost": 10 * draw.randint(2, 9)} for project in ids]
        ballots = [Ballot(str(voter), tuple(draw.sample(ids, draw.randint(1, 4)))) for voter in range(12)]
        file = PbFile(f"{name}.pb", {"budget": "150", "vote_type": "approval"}, rows, ballots)
        (tmp_path / file.name).write_bytes(write_pb(file))
        files[tmp_path / file.name] = file
    for file, answer in zip(files.values(), pabutools_oracle.ask(rule, list(files)), strict=True):
        assert winners(file, rule) == set(answer["winners"]), file.name

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.rules import greedy_agreement
from core.rules import GREEDY_RULES, greedy


@pytest.mark.parametrize(
    ("rule", "threshold", "funded"),
    [
        ("greedy", 6, [0, 2, 3]),
        ("greedy-no-skip", 0, [0]),
        ("greedy-no-skip", 10, []),
        ("greedy-top-up", 0, [0, 1]),
        ("greedy-threshold", 5, [0, 2]),
        ("greedy-threshold", 6, [0]),
    ],
)
def test_each_rule(rule, threshold, funded):
    result = greedy(np.array([9, 7, 5, 1]), np.array([60, 50, 30, 10]), 100, rule, threshold)
    assert np.flatnonzero(result).tolist() == funded


def test_a_tie_goes_to_the_cheaper_project():
    assert greedy(np.array([5, 5]), np.array([70, 60]), 100, "greedy").tolist() == [False, True]


def test_cents_that_add_up_to_the_budget_fit():
    assert all(greedy(np.array([2, 1]), np.array([0.1, 0.2]), 0.3, rule).all() for rule in GREEDY_RULES)


@pytest.mark.parametrize("rule", GREEDY_RULES)
def test_unknown_votes_or_costs_are_passed_over(rule):
    assert greedy(np.array([9, np.nan, 1]), np.array([np.nan, 1, 1]), 5, rule).tolist() == [False, False, True]


@given(st.integers(0, 10_000), st.sampled_from(GREEDY_RULES), st.integers(0, 60))
def test_all_draws_at_once_equal_a_plain_loop(seed, rule, budget):
    random = np.random.default_rng(seed)
    votes, costs = random.integers(0, 6, (5, 9)), random.integers(0, 15, 9)
    for draw, funded in zip(votes, greedy(votes, costs, budget, rule, 2), strict=True):
        expected = []
        for at in sorted(range(9), key=lambda at: (-draw[at], costs[at])):
            needed = 0.8 * costs[at] if rule == "greedy-top-up" else costs[at]
            needed = min(needed, 1) if rule == "greedy-part-fund" else needed
            if costs[expected].sum() + needed <= budget + 1e-9 and (rule == "greedy" or draw[at] >= 2):
                expected.append(at)
            elif rule in ("greedy-no-skip", "greedy-top-up", "greedy-part-fund"):
                break
        assert np.flatnonzero(funded).tolist() == sorted(expected)


def test_official_winners_are_reproduced(mirror):
    agreement = greedy_agreement()
    assert len(agreement) == 1143
    assert sum(agreement.values()) >= 1132

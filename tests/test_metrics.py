import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.stats import kendalltau

from core.forecast.uncertainty import Deviations
from core.metrics import ranking, tau, tau_b, top_jaccard

PAIRS = st.lists(st.tuples(st.integers(0, 6), st.integers(0, 9)), min_size=3, max_size=30).map(
    lambda rows: np.array(rows).T
)


@given(PAIRS)
def test_tau_b_is_scipys(pair):
    assert tau_b(*pair) == pytest.approx(kendalltau(*pair).statistic, nan_ok=True)


@given(PAIRS)
def test_tie_proof_tau_is_the_mean_over_ways_to_break_ties(pair):
    predicted, real = pair
    assume(len(set(real)) > 1)
    nudge = np.arange(len(real)) / 100  # A tie-break and its reverse cancel exactly.
    assert tau(predicted, real) == pytest.approx((tau_b(predicted + nudge, real) + tau_b(predicted - nudge, real)) / 2)


@given(PAIRS)
def test_top_jaccard_is_that_of_the_sets(pair):
    costs = np.arange(pair.shape[1])[::-1]
    for k, value in enumerate(top_jaccard(*pair, costs), 1):
        ours, theirs = (set(ranking(votes, costs)[:k]) for votes in pair)
        assert value == pytest.approx(len(ours & theirs) / len(ours | theirs))


def test_a_long_list_is_scored_in_blocks_to_the_same_value():
    pair = np.random.default_rng(0).integers(0, 99, (2, 1234)).cumsum(axis=0)
    assert tau_b(*pair) == pytest.approx(kendalltau(*pair).statistic)


def test_ties_go_to_the_cheaper_project():
    assert ranking([5, 5, 9], [20, 10, 99]).tolist() == [2, 1, 0]


def test_simulated_results_mostly_fall_within_the_interval():
    errors, votes = Deviations(0.5, 0.3), np.full(40, 100.0)
    (low, high), draws = errors.interval(votes), errors.draws(votes)
    assert 0.72 < np.mean((low < draws) & (draws < high)) < 0.82

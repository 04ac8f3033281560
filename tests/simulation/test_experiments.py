"""Each experiment's verdict, on voters whom the setting leaves alone and on voters whom it sways."""

from dataclasses import replace

import numpy as np
import pytest

from core.simulation import choice, zurich
from core.simulation.experiments import EXPERIMENTS, Experiment, variants
from core.simulation.run import Humans, Run
from core.simulation.setup import Setup

TASTE = np.linspace(0.3, 0, 24)
CLAIMS = ("are swayed", "more than chance", "The voting method changes")


def conclusion(kind, seed, taste_of):
    """Voters are drawn afresh for each run, as an LLM's are."""
    runs = []
    for at, setup in enumerate(variants(kind, Setup(count=60))):
        drawn = replace(setup, temperature=1, seed=10 * seed + at)
        votes = [replace(vote, temperature=setup.temperature) for vote in choice.ballots(taste_of(at)[None], drawn)]
        runs.append(Run(zurich.paper(), setup, [], votes, Humans(TASTE.tolist())))
    return Experiment(kind, runs).conclusion()


def claims(kind, seeds, taste_of):
    return sum(any(claim in conclusion(kind, seed, taste_of) for claim in CLAIMS) for seed in range(seeds))


@pytest.mark.parametrize("kind", EXPERIMENTS)
@pytest.mark.parametrize("taste", [TASTE * 0, TASTE], ids=["at random", "with a taste"])
def test_no_effect_is_rarely_claimed(kind, taste):
    assert claims(kind, 40, lambda at: taste) <= 4


@pytest.mark.parametrize("kind", EXPERIMENTS)
def test_a_planted_effect_is_found(kind):
    assert claims(kind, 5, lambda at: TASTE if at else -2 * TASTE) == 5


def test_a_result_with_no_order_is_left_out_and_not_counted_as_zero():
    paper = zurich.paper().with_projects(zurich.paper().projects.head(5))
    liking = np.array([[8, 4, 2, 1, 0]]) / 4
    runs = [Run(paper, setup, [], choice.ballots(liking, setup)) for setup in variants("methods", Setup())]
    said = Experiment("methods", runs).conclusion()
    assert "Under “5-approval” every project has the same total" in said and "at τ 1.00 on average" in said


def test_a_change_too_small_to_print_is_not_called_one():
    run = Run(zurich.paper(), Setup(), [], choice.ballots(TASTE[None], Setup()), Humans(TASTE.tolist()))
    assert Experiment("personas", [run, run]).conclusion().count("stayed at") == 2


def test_the_second_shuffle_has_the_same_voters():
    *_others, shuffled, again = variants("order", Setup())
    assert replace(again, shuffle=0) == shuffled and again.order_label == "Shuffled again"

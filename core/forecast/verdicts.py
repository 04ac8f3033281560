"""Learning from cycles that state who won and who lost, but no vote counts."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..campaign import Campaign, Contest, History
from ..rules.funding import allocate
from .base import Forecaster, Options
from .scale import centred, contest_numbers, log_votes
from .uncertainty import DRAWS, Deviations

# Chosen on cycles before the benchmark's, which `python -m benchmarks.verdicts --tuning` scores.
DEVIATIONS = Deviations(own=0.4, level=0)
UNEXPLAINED = 0.75  # The deviation of log votes around a forecast that has no history.
_TYPICAL_SCORE = 1000.0
_MOST_CELLS = 5_000_000  # Bounds the memory that a huge contest takes.
_FAR_OUT = 3  # Deviations.


def only_verdicts(history: History) -> bool:
    """Whether there are winners and losers to learn from, and no counts."""
    return any(past.decided for past in history) and not any(past.finished for past in history)


def with_scores(forecaster: Forecaster, history: History) -> list[Campaign]:
    """The cycles with a score in place of their votes, for the forecaster to fit on. A score is never shown.

    It is what the forecaster expects with no history, moved up for a winner and down for a loser: far for a
    surprise, and hardly at all otherwise.
    """
    unaided = None if forecaster.needs_history else type(forecaster)(Options(progress=forecaster.options.progress))
    scored = []
    for past in history:
        if not past.decided:
            continue
        past = past.with_projects(past.projects.dropna(subset="selected")).shuffled()
        expected = np.zeros(len(past.projects))
        if unaided:
            votes = unaided.fit([]).predict(past.blind())["votes"]
            expected = centred(log_votes(votes), contest_numbers(past.projects))
        logs = expected.copy()
        for contest in past.contests.values():
            rows = past.rows_by_contest[contest.id]
            logs[rows] += _surprise(contest, past.projects.iloc[rows], expected[rows])
        unpolled = past.with_contests(replace(contest, voters=None) for contest in past.contests.values())
        scored.append(unpolled.with_projects(past.projects.assign(votes=_TYPICAL_SCORE * np.exp(logs))))
    return scored


def _surprise(contest: Contest, projects: pd.DataFrame, expected: np.ndarray) -> np.ndarray:
    """Each project's mean error in log votes, over the simulated results that give it its real verdict.

    So a cheap winner, which the leftovers would have paid for anyway, is not taken for a popular one.
    """
    won = projects["selected"].to_numpy() > 0
    if won.all() or not won.any():
        return np.zeros(len(won))
    if projects["cost"].isna().any():
        projects, contest = projects.assign(cost=1.0), Contest(contest.id)
    if contest.total_budget is None:
        contest = replace(contest, budget=projects["cost"][won].sum())
    draws = min(DRAWS, _MOST_CELLS // len(won))
    errors = UNEXPLAINED * np.random.default_rng(0).standard_normal((draws, len(won)))
    agrees = allocate(replace(contest, threshold=0), projects, np.exp(expected + errors)).funded == won
    # One more result, far out on its side, stands for those too rare to be drawn.
    far_out = np.where(won, 1, -1) * _FAR_OUT * UNEXPLAINED
    return ((errors * agrees).sum(axis=0) + far_out) / (agrees.sum(axis=0) + 1)

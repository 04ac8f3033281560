"""What one more project would have needed in a finished contest."""

import numpy as np
import pandas as pd

from ..campaign import Contest
from .funding import allocate, envelope_rule, has_pot, ranked
from .greedy_rules import LEAST_PART, PART_FUND, ROUNDING, STOPPING_RULES, least_votes, stand_in


class FundingLine:
    """Reads off the contest's allocation what was left for a newcomer at each place of the ranking.

    A newcomer changes nothing for the projects above it, so the rule need not run again for each cost and place.
    """

    def __init__(self, contest: Contest, projects: pd.DataFrame) -> None:
        projects = projects.dropna(subset=["votes", "cost"])
        projects = projects.iloc[ranked(projects, projects["votes"].to_numpy())]
        self._contest, self._rule = contest, stand_in(contest.rule)
        self._votes, self._costs = projects["votes"].to_numpy(), projects["cost"].to_numpy()
        self._names = projects[contest.envelope_column].to_numpy()
        self._least_votes = least_votes(self._rule, contest.threshold)
        allocation = allocate(contest, projects, self._votes[None])
        self._from_envelope, self._from_pot = allocation.funded_by("envelope")[0], allocation.funded_by("pot")[0]
        self._rooms = {name: self._room(name) for name in [None, *contest.envelopes]}

    def source(self, votes: float, cost: float, envelope: str) -> str:
        """What would have paid for it: "envelope", "pot" or "". It loses a tie in both votes and cost."""
        if votes < self._least_votes:
            return ""
        above = (self._votes > votes) | ((self._votes == votes) & (self._costs <= cost))
        in_envelope, in_pot = self._room_of(envelope)[:, above.sum()] >= cost
        if in_envelope:
            return "envelope"
        return "pot" if in_pot else ""

    def votes_needed(self, cost: float, envelope: str) -> float:
        """The votes to beat at this cost. Infinite where no number of votes would do."""
        places = np.flatnonzero(self._room_of(envelope).max(axis=0) >= cost)
        if not len(places):
            return np.inf
        return float(max(np.append(self._votes, 0)[places[-1]], self._least_votes))

    def highest_cost(self, envelope: str) -> float:
        """The most that it could have cost with more votes than any other project."""
        return max(round(float(self._room_of(envelope)[:, 0].max()), 2), 0)

    def _room_of(self, envelope: str) -> np.ndarray:
        return self._rooms.get(envelope, self._rooms[None])

    def _room(self, envelope: str | None) -> np.ndarray:
        """The highest cost that its envelope (first row) and the pot (second row) would pay, at each place."""
        contest, own = self._contest, self._names == envelope
        in_envelope = contest.envelopes[envelope] if envelope is not None else -np.inf
        in_pot = (contest.total_budget or 0) - self._costs @ self._from_envelope if has_pot(contest) else -np.inf
        paid = self._cost_above(own & self._from_envelope)
        if self._rule not in STOPPING_RULES:
            return np.array([in_envelope - paid, in_pot - self._cost_above(self._from_pot)]) + ROUNDING
        # A newcomer that does not fit its envelope closes it, and what was paid below its place goes to the pot.
        freed = paid[-1] - paid
        left = [in_envelope - self._cost_above(own), in_pot + freed - self._cost_above(~self._from_envelope)]
        rules = envelope_rule(contest), self._rule
        return np.array([_highest_cost(money + ROUNDING, rule) for money, rule in zip(left, rules, strict=True)])

    def _cost_above(self, counted: np.ndarray) -> np.ndarray:
        """For each place, from the first to the one after the last, the cost of the counted projects above it."""
        return np.concatenate([[0], np.cumsum(np.where(counted, self._costs, 0))])


def _highest_cost(left: np.ndarray, rule: str) -> np.ndarray:
    """What a project may cost where a stopping rule reaches it with this much left."""
    return np.where(left >= LEAST_PART, np.inf, left) if rule == PART_FUND else left / STOPPING_RULES[rule]

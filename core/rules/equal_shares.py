"""The Method of Equal Shares (Peters, Pierczyński and Skowron, 2021) for approval ballots with cost utilities.

A count runs in floating point, and again in fractions if any of its decisions was too close to call.
"""

import heapq
import math
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from ..errors import UserError
from ..i18n import _, number

MAX_COUNTS = 50_000
_CLOSE = 1e-9  # Relative. Rounding errors of a count stay orders of magnitude below it.


class _TooClose(Exception):
    """Floating point cannot be trusted with this decision."""


class EqualShares:
    """Projects are positions in `costs`. Ties go to the cheaper project, then to the most voted, then to the first.

    >>> EqualShares([60, 40, 40], [{0, 1}, {0, 1}, {0}, {2}, {2}], budget=100).equal_shares()
    [0, 2]
    """

    def __init__(
        self, costs: Sequence[float], approvals: Iterable[Collection[int]], budget: float, *, reverse_ties: bool = False
    ) -> None:
        # Through the text, so that 0.1 is a tenth and not its nearest binary fraction.
        self._costs = [Fraction(str(cost)) for cost in costs]
        self._budget = Fraction(str(budget))
        # Voters with the same ballot always hold the same money, so they are counted as one bloc.
        blocs = Counter(map(frozenset, approvals))
        self._sizes = np.array(list(blocs.values()))
        self._voters = blocs.total()
        supporters: list[list[int]] = [[] for _cost in costs]
        for bloc, ballot in enumerate(blocs):
            for project in ballot:
                supporters[project].append(bloc)
        self._supporters = [np.array(found, dtype=np.intp) for found in supporters]
        self._weights = [self._sizes[found] for found in self._supporters]
        self.votes = [int(weights.sum()) for weights in self._weights]
        self._candidates = [project for project, votes in enumerate(self.votes) if votes]
        self._entry_shares = {project: self._costs[project] / self.votes[project] for project in self._candidates}
        order = sorted(self._candidates, key=lambda at: (self._costs[at], -self.votes[at], at), reverse=reverse_ties)
        self._tie_ranks = {project: rank for rank, project in enumerate(order)}
        self._float_costs = [float(cost) for cost in costs]

    def equal_shares(self) -> list[int]:
        """The winners in the order of their purchase."""
        return self._winners(self._budget / self._voters)

    def add1(self) -> list[int]:
        """Raise each voter's share by one unit for as long as the outcome fits the budget."""
        if self._spent(self._candidates) <= self._budget:
            return self._candidates
        share = self._budget / self._voters
        winners = self._winners(share)
        for _count in range(MAX_COUNTS):
            # Nothing can overspend until some loser's supporters could pay for it with their whole shares.
            entry = min(self._entry_shares[project] for project in set(self._candidates).difference(winners))
            share += max(1, math.ceil(entry - share) - 1)
            richer = self._winners(share)
            if self._spent(richer) > self._budget:
                return winners
            winners = richer
        message = _("add1 did not end within {limit} raises. State costs in a larger unit, or use equalshares.")
        raise UserError(message.format(limit=number(MAX_COUNTS)))

    def preferred(self, winners: list[int], rival: list[int]) -> list[int]:
        """The comparison step: `rival` only if more voters get more of their projects from it than the reverse."""
        gain = np.zeros(len(self._sizes), dtype=int)
        for projects, sign in ((rival, 1), (winners, -1)):
            for project in projects:
                gain[self._supporters[project]] += sign
        return rival if np.sign(gain) @ self._sizes > 0 else winners

    def _spent(self, winners: list[int]) -> Fraction:
        return sum((self._costs[project] for project in winners), Fraction())

    def _winners(self, share: Fraction) -> list[int]:
        try:
            return self._count(float(share), self._float_costs, _CLOSE)
        except _TooClose:
            return self._count(share, self._costs, 0)

    def _count(self, share: Any, costs: Sequence[Any], margin: float) -> list[int]:
        """Buy the project with the most effective votes (cost over the highest payment) while any is affordable."""
        money = np.full(len(self._sizes), share)
        # Effective votes only fall as money is spent, so an old figure is a bound and most need no update.
        queue: list[tuple[Any, Any, int]] = sorted((-self.votes[at], rank, at) for at, rank in self._tie_ranks.items())
        winners = []
        while queue:
            offers: list[tuple[Any, Any, int]] = []
            best = 0
            while queue and -queue[0][0] >= best * (1 - margin):
                _bound, rank, project = heapq.heappop(queue)
                if strength := self._effective_votes(project, costs[project], money, margin * share):
                    offers.append((-strength, rank, project))
                    best = max(best, strength)
            if not offers:
                break
            offers.sort()
            close = [offer[0] for offer in offers if -offer[0] >= best * (1 - margin)]
            # Whole vote counts are exact, and most ties are between those.
            if margin and len(close) > 1 and not all(isinstance(strength, int) for strength in close):
                raise _TooClose
            _strength, _rank, project = offers[0]
            payers = self._supporters[project]
            money[payers] -= np.minimum(money[payers], costs[project] / best)
            winners.append(project)
            for offer in offers[1:]:
                heapq.heappush(queue, offer)
        return winners

    def _effective_votes(self, project: int, cost: Any, money: np.ndarray, doubt: Any) -> Any:
        """0 if its supporters cannot afford it; an int, the number with money left, if those can pay equal parts."""
        if not cost:
            return self.votes[project]
        held = money[self._supporters[project]]
        solvent = held > 0
        held, weights = held[solvent], self._weights[project][solvent]
        votes = int(weights.sum())
        if not votes or held.min() >= cost / votes + doubt:
            return votes
        surplus = held @ weights - cost
        if abs(surplus) < doubt * votes:
            raise _TooClose
        if surplus < 0:
            return 0
        # Those who cannot pay an equal part give all they have, and the others split the rest.
        rest = cost
        while (poor := held < rest / votes).any():
            rest -= held[poor] @ weights[poor]
            votes -= int(weights[poor].sum())
            held, weights = held[~poor], weights[~poor]
        return cost * votes / rest

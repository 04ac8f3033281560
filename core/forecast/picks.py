"""How many votes one voter casts: picks under approval, and points under the other ballot types."""

import math
from dataclasses import replace

from ..campaign import Contest

# With no limit, the public cities' voters pick about 0.8 × projects^0.65.
_WISHED_FACTOR, _WISHED_POWER = 0.8, 0.65
# Picks near a limit say only that voters wished for more, so a city's wish counts as at most this many times the usual.
_MOST_WISHED = 1.5
_SOFTNESS = 3  # How sharply a limit cuts off the wish. It gives 2.2 picks of 6 projects at 3, and 10 of 60 at 15.
_USUAL_POINTS, _USUAL_RANKS = 7, 3


def usual_picks(contest: Contest, projects: int) -> float:
    """In a city whose voters have not been seen on such a ballot."""
    if contest.vote_type == "choose-1":
        return 1
    if contest.vote_type == "cumulative":
        return contest.max_points or contest.max_choices or _USUAL_POINTS
    if contest.vote_type == "ordinal":
        ranks = contest.max_choices or _USUAL_RANKS
        return sum(range(ranks, max(ranks - projects, 0), -1))
    return _limited(_usual_wish(projects), contest.max_choices)


def picks_then_and_now(old: Contest, votes: float, listed: int, new: Contest, projects: int) -> tuple[float, float]:
    """Per voter: in a past contest with these `votes` on `listed` projects, and in a new one with `projects`."""
    seen = votes / old.voters if old.voters else None
    old, new = _completed(old, new, seen), _completed(new, old, None)
    then = seen or usual_picks(old, listed)
    if old.vote_type != new.vote_type or (old.max_choices == 1 and new.max_choices != 1):
        return then, usual_picks(new, projects)
    if new.vote_type != "approval":
        return then, then * usual_picks(new, projects) / usual_picks(old, listed)
    wish = _wish_behind(then, old.max_choices, listed)
    grown = wish * _usual_wish(projects) / _usual_wish(listed)
    now = then * _limited(grown, new.max_choices) / _limited(wish, old.max_choices)
    # Points that a table gives as votes may exceed the limit on picks, so it binds only where it bound before.
    bound = new.max_choices and then <= (old.max_choices or math.inf)
    return then, min(now, new.max_choices or now) if bound else now


def _completed(contest: Contest, other: Contest, seen: float | None) -> Contest:
    """A table that states no limit had the other cycle's ballot, unless its voters were `seen` to cast more."""
    if contest.max_choices or contest.max_points or contest.vote_type not in ("approval", other.vote_type):
        return contest
    limit = 1 if other.vote_type == "choose-1" else other.max_choices
    if seen and limit and other.vote_type in ("approval", "choose-1") and seen > limit:
        return contest
    return replace(contest, vote_type=other.vote_type, max_choices=other.max_choices, max_points=other.max_points)


def _usual_wish(projects: int) -> float:
    return max(_WISHED_FACTOR * math.pow(projects, _WISHED_POWER), 1)


def _limited(wish: float, limit: int | None) -> float:
    return max(math.pow(wish**-_SOFTNESS + (limit or math.inf) ** -_SOFTNESS, -1 / _SOFTNESS), 1)


def _wish_behind(picks: float, limit: int | None, projects: int) -> float:
    """The inverse of `_limited`."""
    if not limit or picks > limit:
        return picks
    most = _MOST_WISHED * _usual_wish(projects)
    return math.pow(max(picks**-_SOFTNESS - limit**-_SOFTNESS, most**-_SOFTNESS), -1 / _SOFTNESS)

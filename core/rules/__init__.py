"""Rules that turn votes into funded projects. See docs/rules.md."""

from .funding import funded, winners
from .greedy_rules import GREEDY_RULES, greedy
from .outcomes import RULES, caveats, needs_ballots, outcome, stand_in

__all__ = ["GREEDY_RULES", "RULES", "caveats", "funded", "greedy", "needs_ballots", "outcome", "stand_in", "winners"]

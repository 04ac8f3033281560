"""Rules that turn votes into funded projects. See docs/rules.md."""

from .funding import funded, is_official, ranked, winners
from .greedy_rules import GREEDY_RULES, greedy, needs_ballots, stand_in
from .outcomes import RULES, caveats, outcome
from .wording import RULE_LABELS, describe_rule, outcome_note, rule_label

__all__ = [
    "GREEDY_RULES",
    "RULES",
    "RULE_LABELS",
    "caveats",
    "describe_rule",
    "funded",
    "greedy",
    "is_official",
    "needs_ballots",
    "outcome",
    "outcome_note",
    "ranked",
    "rule_label",
    "stand_in",
    "winners",
]

"""The usual grounds on which cities turn an idea down, as questions to which a sound idea answers yes."""

from ..i18n import N_, _

PUBLIC_LAND = N_("Is it on public land, and something that the city itself can decide?")
NEW = N_("Is it new, rather than already planned or under way?")
PAID_ONCE = N_("Is it paid for once, with no large running costs?")
OPEN_TO_ALL = N_("Is it open to everyone, rather than for one household, club or business?")
ONE_IDEA = N_("Is it one idea, rather than several?")
SAYS_WHERE = N_("Does it say exactly where?")
_USUAL = (PUBLIC_LAND, NEW, PAID_ONCE, OPEN_TO_ALL, ONE_IDEA, SAYS_WHERE)


def questions(local_rules: str) -> list[str]:
    """The usual questions in English, then the city's own conditions. Each is its own key."""
    own = [line.strip() for line in local_rules.splitlines() if line.strip()]
    return list(dict.fromkeys([*_USUAL, *own]))


def wording(question: str) -> str:
    """In the reader's language, unless the city wrote it."""
    return _(question) if question in _USUAL else question

"""Names of categories, districts and contests that changed between a city's cycles."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass

from ..campaign import Campaign
from ..i18n import N_
from ..text.names import listed_names
from ..text.words import fold, words

KINDS = {"category": N_("Category"), "district": N_("District"), "contest": N_("Contest")}
_ALIKE = 0.65
_MAX_NAMES = 200  # A column with more holds addresses or free text, which nobody would match one by one.


@dataclass(frozen=True)
class NewName:
    kind: str
    name: str
    earlier: list[str]  # All the names that it could stand for.
    suggestion: str | None


def new_names(campaign: Campaign, history: Sequence[Campaign]) -> list[NewName]:
    """The campaign's names that its city's earlier cycles do not have."""
    found = []
    for kind in KINDS:
        own = _names(campaign, kind)
        earlier = set().union(*(_names(each, kind) for each in history))
        # Pabulib lists several names in a cell, and a new combination of old ones is no new name.
        listed = {name: [name] for name in own | earlier} if kind == "contest" else listed_names(own | earlier)
        known = {part for name in earlier for part in listed[name]}
        unknown = sorted(name for name in own - earlier if not known.issuperset(listed[name]))
        if not earlier or len(unknown) > _MAX_NAMES:
            continue
        # A name that is still in use was not renamed.
        vanished = sorted(earlier - own)
        for name in unknown:
            best = max(vanished, key=lambda other: _likeness(name, other), default=None)
            only_pair = kind == "contest" and len(own) == len(_names(history[-1], kind)) == 1
            if only_pair:
                best = _names(history[-1], kind).pop()
            likely = best is not None and (only_pair or _likeness(name, best) >= _ALIKE)
            found.append(NewName(kind, name, sorted(earlier), best if likely else None))
    return found


def _names(campaign: Campaign, kind: str) -> set[str]:
    if kind == "contest":
        return {contest.name for contest in campaign.contests.values()}
    return set(campaign.projects[kind].unique()) - {""}


def _likeness(first: str, second: str) -> float:
    numbers = [{word for word in words(name) if word.isdigit() and len(word) != 4} for name in (first, second)]
    if all(numbers) and numbers[0] != numbers[1]:
        return 0  # "Ward 1" is not "Ward 2", however alike they look.
    own, other = ({word for word in words(name) if len(word) > 3} for name in (first, second))
    spelling = difflib.SequenceMatcher(None, fold(first)[:100], fold(second)[:100]).ratio()
    # "Nature" may have grown into "Nature and biodiversity".
    return max(spelling, _ALIKE + spelling / 10) if own and other and (own <= other or other <= own) else spelling

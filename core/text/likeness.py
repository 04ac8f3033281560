"""Whether two projects are duplicates, related or neither.

The weights are those of two logistic regressions on the tuning pairs in benchmarks/duplicate_pairs.csv, rounded.
"""

import math
from typing import Literal

from .wording import Wording, root

Kind = Literal["duplicate", "related", ""]

_DUPLICATE_SCORE = 6.9
_RELATED_SCORE = 4.6
# In a whole list, a high score with less similarity than this is mostly a short title inside a long one.
_DUPLICATE_FLOOR = 0.63
_RELATED_FLOOR = 0.4
_SAME_STORY = 0.18  # Descriptions of one project by two authors reach about this cosine.


def likeness(first: Wording, second: Wording, meaning: float | None, elsewhere: bool) -> tuple[Kind, float]:
    """The verdict, and a similarity from 0 to 1.

    `meaning` is the cosine of the titles' embeddings, if there are any. `elsewhere`: the contest or district differs.
    """
    of_longer, of_shorter = _shares(first.title, second.title)
    common = first.description.keys() & second.description
    text = math.fsum(first.description[stem] * second.description[stem] for stem in common)
    spelling = (of_longer + of_shorter) / 2
    meaning = spelling if meaning is None else meaning
    similarity = min(max((spelling + meaning) / 2, 0), 1)

    idea = [first.idea[stem] for stem in first.idea.keys() & second.idea]
    # With nothing in common but a place or a stock text, two projects are neighbours at most.
    if not idea and meaning < 0.85:
        return "", similarity
    within = min(_weight_beyond(first, second), _weight_beyond(second, first)) < 0.3
    sameness = (
        2.8 * of_shorter + 1.4 * of_longer + 2.9 * within + 2.9 * max(idea, default=0) + 2.2 * meaning + 3.5 * text
    )
    other_names = _lacks_a_name(first, second) and _lacks_a_name(second, first)
    retold = text >= _SAME_STORY and of_shorter >= 0.55 and meaning >= 0.75
    if retold or (sameness >= _DUPLICATE_SCORE and (similarity >= _DUPLICATE_FLOOR or text >= _SAME_STORY)):
        apart = elsewhere or other_names or _unnamed_places_differ(first, second)
        return "related" if apart else "duplicate", similarity
    of_idea = _shares(first.idea, second.idea)[0]
    kinship = 3.1 * of_idea + math.log1p(math.fsum(idea)) + 3.9 * meaning + 1.5 * text + 1.6 * other_names
    side_by_side = _share_a_name(first, second) and not other_names and max(idea, default=0) >= 0.35 and meaning >= 0.7
    akin = side_by_side or (kinship >= _RELATED_SCORE and similarity >= _RELATED_FLOOR)
    return "related" if akin else "", similarity


def _shares(first: dict[str, float], second: dict[str, float]) -> list[float]:
    """How much of each title's weight the other has too, the lower share first."""
    shared = first.keys() & second
    return sorted(
        math.fsum(title[stem] for stem in shared) / (math.fsum(title.values()) or 1) for title in (first, second)
    )


def _weight_beyond(project: Wording, other: Wording) -> float:
    return sum(weight for stem, weight in project.title.items() if root(stem) not in other.roots)


def _share_a_name(first: Wording, second: Wording) -> bool:
    """Other than their district's, which weighs nothing."""
    return any(first.title[name] and second.title[name] for name in first.names & second.names)


def _lacks_a_name(project: Wording, other: Wording) -> bool:
    return any(root(name) not in project.roots for name in other.names)


def _unnamed_places_differ(first: Wording, second: Wording) -> bool:
    """Where the titles name no place in common: one swapped word may be the place, or the descriptions say."""
    if _share_a_name(first, second):
        return False
    if len(first.roots - second.roots) == len(second.roots - first.roots) == 1:
        return True
    ours, theirs = first.description_names, second.description_names
    return min(len(ours - theirs), len(theirs - ours)) >= max(len(ours & theirs), 1)

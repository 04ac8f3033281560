"""Which projects of a file are those of a saved campaign. A shared number alone never says so."""

from collections import Counter
from collections.abc import Mapping
from difflib import SequenceMatcher

import pandas as pd

from ..campaign import Campaign
from ..text.names import recurring_name
from ..text.words import fold

OWN_CONTESTS = "*"  # As a target: one table covers several contests, and each project stays in its own.
NEW_CONTEST = ""
# The surest first.
_EVIDENCE = (
    ["contest_name", "project_id", "title"],
    ["project_id", "title"],
    ["contest_name", "title"],
    ["title", "district"],
    ["title", "cost"],
    ["title"],
)
_ALIKE = 0.5
_SHORTEST_ABRIDGED = 20  # Characters.

Targets = Mapping[str, str]  # For each of the file's contests, the saved one that it goes into.


def likely_targets(old: Campaign, new: Campaign) -> dict[str, str | None]:
    """By name, or else by shared projects. None for a nameless list of unknown projects, which could go anywhere."""
    ours, theirs = _comparable(new), _comparable(old)
    pairs = _by_title(ours, theirs)
    shared = Counter(zip(ours["contest"][list(pairs)], theirs["contest"][list(pairs.values())], strict=True))
    our_sizes, their_sizes = ours["contest"].value_counts(), theirs["contest"].value_counts()
    targets: dict[str, str | None] = {}
    for key, contest in new.contests.items():
        related = [other for other in old.contests if 2 * shared[key, other] > min(our_sizes[key], their_sizes[other])]
        namesakes = [other.id for other in old.contests.values() if recurring_name(other) == recurring_name(contest)]
        if contest.name and namesakes:
            targets[key] = next((other for other in namesakes if other in related), namesakes[0])
        elif related:
            targets[key] = related[0] if len(related) == 1 else OWN_CONTESTS
        else:
            targets[key] = NEW_CONTEST if contest.name else None
    # One saved list that comes back as several, each with its own budget, has been split.
    claims = Counter(targets.values())
    split = [key for key, target in targets.items() if target and claims[target] > 1 and new.contests[key].budget]
    return targets | dict.fromkeys(split, NEW_CONTEST)


def twins(old: Campaign, new: Campaign, targets: Targets) -> pd.Series:
    """For the rows of `new` that have one, the row of the same project in `old`."""
    ours, theirs = _comparable(new), _comparable(old)
    found: dict[int, int] = {}
    # Contests that go into a saved one choose first.
    for key in sorted(targets, key=lambda key: targets[key] not in old.contests):
        rows, free = ours[ours["contest"] == key], theirs.drop(list(found.values()))
        candidates = free[free["contest"] == targets[key]] if targets[key] in old.contests else free
        pairs = _by_title(rows, candidates)
        # A few titles that a new contest shares with others belong to different projects.
        if targets[key] != NEW_CONTEST or 2 * len(pairs) > len(rows):
            found |= pairs | _retitled(rows, candidates, pairs)
    return pd.Series(found, dtype=int).sort_index()


def _comparable(campaign: Campaign) -> pd.DataFrame:
    rows = campaign.projects[["contest", "project_id", "title", "district", "cost"]]
    names = {key: recurring_name(contest) for key, contest in campaign.contests.items()}
    return rows.assign(title=rows["title"].map(fold), contest_name=rows["contest"].map(names), row=rows.index)


def _by_title(ours: pd.DataFrame, theirs: pd.DataFrame) -> dict[int, int]:
    found: dict[int, int] = {}
    for evidence in _EVIDENCE:
        if len(found) < min(len(ours), len(theirs)):
            pairs = _unmatched_pairs(ours, theirs, found, evidence)
            found.update(zip(pairs["row_x"], pairs["row_y"], strict=True))
    return found


def _retitled(ours: pd.DataFrame, theirs: pd.DataFrame, found: dict[int, int]) -> dict[int, int]:
    """By number, where the title was only cut short, or where the other titles show that the numbering is the same."""
    kept = ours["project_id"][list(found)].to_numpy() == theirs["project_id"][list(found.values())].to_numpy()
    same_numbering = kept.all() and 2 * len(found) >= min(len(ours), len(theirs))
    retitled = {}
    for pair in _unmatched_pairs(ours, theirs, found, ["project_id"]).itertuples():
        short, long = sorted((pair.title_x, pair.title_y), key=len)
        abridged = len(short) >= _SHORTEST_ABRIDGED and long.startswith(short)
        if abridged or (same_numbering and (short in long or SequenceMatcher(None, short, long).ratio() >= _ALIKE)):
            retitled[pair.row_x] = pair.row_y
    return retitled


def _unmatched_pairs(ours: pd.DataFrame, theirs: pd.DataFrame, found: dict[int, int], on: list[str]) -> pd.DataFrame:
    left = ours.drop(list(found)).drop_duplicates(on, keep=False)
    right = theirs.drop(list(found.values())).drop_duplicates(on, keep=False)
    return left.merge(right, on=on)

"""How many votes a contest's projects get on the whole, as its earlier cycles suggest."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice

import numpy as np
import pandas as pd

from ..campaign import Campaign, Contest, History
from ..i18n import _
from ..text.names import recurring_name
from .levels import Level, Outline, Result, carried_over
from .matching import Name, names_of, same_contests
from .picks import usual_picks

# Typical of the public cities, for a city with no history. They only give a ranking its look.
_USUAL_VOTES = 430.0
USUAL_SPREAD = 0.75
_CYCLES_AVERAGED = 3
_NAMES_LISTED = 5
_USUAL_SKEW = USUAL_SPREAD**2 / 2
# One favourite can decide a contest's skew, so it is averaged with its cycle's and the usual one, by these weights.
_SKEW_WEIGHTS = 0.35, 0.35, 0.3


def log_votes(votes: pd.Series | np.ndarray) -> np.ndarray:
    return np.log(np.maximum(np.asarray(votes, float), 1))


def log_costs(projects: pd.DataFrame) -> np.ndarray:
    """A project with no cost yet counts as an ordinary one of its contest."""
    costs = np.log(projects["cost"].clip(lower=1))
    return costs.fillna(costs.groupby(projects["contest"]).transform("median")).fillna(0).to_numpy()


def centred(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Values minus the mean of their group. Groups are numbered from zero."""
    return values - (np.bincount(groups, values) / np.maximum(np.bincount(groups), 1))[groups]


def contest_numbers(projects: pd.DataFrame) -> np.ndarray:
    return pd.factorize(projects["contest"])[0]


def spreads(projects: pd.DataFrame) -> np.ndarray:
    """For each project, how far log votes lie apart in its contest, drawn towards the usual value."""
    groups = contest_numbers(projects)
    squares = np.bincount(groups, centred(log_votes(projects["votes"]), groups) ** 2)
    measured = np.sqrt((squares + 3 * USUAL_SPREAD**2) / (np.bincount(groups) + 2))
    return (measured[groups] + USUAL_SPREAD) / 2


def appeal_of(projects: pd.DataFrame) -> np.ndarray:
    """Results on a scale that all contests share: log votes, centred in the contest, over its spread."""
    return centred(log_votes(projects["votes"]), contest_numbers(projects)) / spreads(projects)


class Scale:
    """Turns appeal into votes. It never reads a campaign's own votes or voters."""

    def __init__(self, history: History) -> None:
        self.history = history

    def previous_contests(self, campaign: Campaign, contest: Contest) -> Iterator[Campaign]:
        """The same contest's results, newest first. Of several in one cycle, the nearest in size."""
        size = (campaign.projects["contest"] == contest.id).sum()
        for past, results, matches in zip(
            self.history[::-1], self._results[::-1], self._matches(campaign), strict=True
        ):
            if gaps := {key: abs(results[key].projects - size) for key in matches.get(contest.id, [])}:
                yield past.only(min(gaps, key=gaps.__getitem__))

    def previous_contest(self, campaign: Campaign, contest: Contest) -> Campaign | None:
        return next(self.previous_contests(campaign, contest), None)

    def votes(self, campaign: Campaign, appeal: np.ndarray) -> np.ndarray:
        contests, sizes = campaign.projects["contest"], campaign.projects["contest"].value_counts()
        levels = self.levels(campaign)
        centre = contests.map({key: level.centre(sizes[key]) for key, level in levels.items()}).to_numpy(float)
        spread = contests.map({key: level.spread for key, level in levels.items()}).to_numpy(float)
        return np.exp(centre + spread * centred(appeal, contest_numbers(campaign.projects)))

    def mean_votes(self, campaign: Campaign) -> np.ndarray:
        contests, sizes = campaign.projects["contest"], campaign.projects["contest"].value_counts()
        means = {key: level.mean_votes(sizes[key]) for key, level in self.levels(campaign).items()}
        return contests.map(means).to_numpy(float)

    def levels(self, campaign: Campaign) -> dict[str, Level]:
        """By contest."""
        outlines = _outlines(campaign)
        if not self.history:
            return {key: _guessed(outline) for key, outline in outlines.items()}
        return _levels(outlines, list(self._matches(campaign)), self._results[::-1])

    def turnout(self, campaign: Campaign) -> float:
        """The voters expected in the city's largest contest, which may be one that the campaign does not hold."""
        voters = [level.voters for level in self.levels(campaign).values()]
        if self.history and len(campaign.contests) < len(last := self._results[-1]):
            matched = {old for olds in next(self._matches(campaign)).values() for old in olds}
            voters += [result.voters for key, result in last.items() if key not in matched]
        return max(voters)

    def notes(self, campaign: Campaign) -> list[str]:
        """Which contests were taken for differently named ones, and which have no precedent."""
        matches, last = list(self._matches(campaign)), self.history[-1].contests if self.history else {}
        renamed, new = [], []
        for key, contest in campaign.contests.items() if matches else ():
            olds = [last[old] for old in matches[0].get(key, []) if last[old].name]
            if contest.name and olds and recurring_name(contest) not in map(recurring_name, olds):
                renamed.append(f"{contest.name} ({' + '.join(dict.fromkeys(old.name for old in olds))})")
            elif not any(key in found for found in matches):
                new.append(contest.label)
        messages = {
            _("These contests were matched to last cycle's, named in brackets: {names}."): renamed,
            _("No earlier contest was recognised for: {names}. Their vote counts are borrowed from others."): new,
        }
        return [message.format(names=_first_few(names)) for message, names in messages.items() if names]

    @cached_property
    def past_misses(self) -> list[list[tuple[Level, Result]]]:
        """For each of the last cycles that had a history: every contest's forecast level, and its result."""
        cycles = []
        for at in range(len(self.history) - 1, 0, -1)[:_CYCLES_AVERAGED]:
            matches = [same_contests(self._names[at], old) for old in self._names[:at][::-1]]
            levels = _levels(dict(self._results[at]), matches, self._results[:at][::-1])
            cycles.append([(levels[key], result) for key, result in self._results[at].items()])
        return cycles

    def _matches(self, campaign: Campaign) -> Iterator[dict[str, list[str]]]:
        """For each past cycle, newest first."""
        names = names_of(campaign)
        return (same_contests(names, old) for old in self._names[::-1])

    @cached_property
    def _names(self) -> list[dict[str, Name]]:
        return [names_of(past) for past in self.history]

    @cached_property
    def _results(self) -> list[dict[str, Result]]:
        return [_results(past) for past in self.history]


def _levels(
    outlines: dict[str, Outline], matches: list[dict[str, list[str]]], results: list[dict[str, Result]]
) -> dict[str, Level]:
    """`matches` and `results` have an entry for each past cycle, newest first."""
    heirs = [Counter(old for olds in found.values() for old in olds) for found in matches]
    last = results[0]
    # A contest that is not recognised may be a renamed one, and then it is among those whose name has gone.
    others = [result for key, result in last.items() if key not in heirs[0] and result.contest.name] or last.values()
    levels = {}
    for key, outline in outlines.items():
        ages = list(islice((age for age, found in enumerate(matches) if key in found), _CYCLES_AVERAGED))
        one_to_one = [age for age in ages if [heirs[age][old] for old in matches[age][key]] == [1]]
        if not ages:
            level = carried_over(outline, [(0, result) for result in others], "others")
            # It is a part of the city, and draws no more voters than the largest contest did.
            levels[key] = replace(level, voters=min(level.voters, max(result.voters for result in last.values())))
        elif ages[0] in one_to_one:
            levels[key] = carried_over(
                outline, [(age, results[age][matches[age][key][0]]) for age in one_to_one], "same"
            )
        else:
            earlier = [(age, results[age][old]) for age in ages for old in matches[age][key]]
            levels[key] = carried_over(outline, earlier, "regrouped")
    return levels


def _first_few(names: list[str]) -> str:
    listed = "; ".join(names[:_NAMES_LISTED])
    return f"{listed}; …" if len(names) > _NAMES_LISTED else listed


def _guessed(outline: Outline) -> Level:
    picks = usual_picks(outline.contest, outline.projects)
    voters = _USUAL_VOTES * math.exp(_USUAL_SKEW) * outline.projects / picks
    return Level("others", voters, picks, _USUAL_SKEW, USUAL_SPREAD, change=0, ballot_change=0, disagreement=0)


def _outlines(campaign: Campaign) -> dict[str, Outline]:
    costs, contests = log_costs(campaign.projects), campaign.projects.groupby("contest").indices
    return {key: Outline(campaign.contests[key], len(rows), costs[rows].mean()) for key, rows in contests.items()}


def _results(past: Campaign) -> dict[str, Result]:
    logs, spread = log_votes(past.projects["votes"]), spreads(past.projects)
    contests = past.projects.groupby("contest").indices
    totals = {key: float(np.exp(logs[rows]).sum()) for key, rows in contests.items()}
    skews = {key: math.log(totals[key] / len(rows)) - logs[rows].mean() for key, rows in contests.items()}
    of_cycle = sum(skews[key] * len(rows) for key, rows in contests.items()) / len(logs)
    return {
        key: Result(
            **vars(outline),
            votes=totals[key],
            skew=float(np.dot(_SKEW_WEIGHTS, [skews[key], of_cycle, _USUAL_SKEW])),
            spread=spread[contests[key][0]],
            centre=logs[contests[key]].mean(),
        )
        for key, outline in _outlines(past).items()
    }

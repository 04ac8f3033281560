"""How many votes a contest's projects get on the whole, as its earlier cycles suggest."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice

import numpy as np
import pandas as pd

from ..campaign import Campaign, Contest, History
from ..text.names import recurring_name

# Typical of the public cities, for a city with no history. They only give a ranking its look.
_USUAL_VOTES = 430.0
USUAL_SPREAD = 0.75
# Twice the rivals do not halve a project's votes: more proposers also bring more voters.
_CROWDING = 0.65
_CYCLES_AVERAGED = 2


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
    """Turns appeal into votes."""

    def __init__(self, history: History) -> None:
        self.history = history

    def previous_contests(self, campaign: Campaign, contest: Contest) -> Iterator[Campaign]:
        """The same contest's results, newest first."""
        return (self.history[cycle].only(key) for cycle, key in self._same(campaign, contest))

    def previous_contest(self, campaign: Campaign, contest: Contest) -> Campaign | None:
        return next(self.previous_contests(campaign, contest), None)

    def votes(self, campaign: Campaign, appeal: np.ndarray) -> np.ndarray:
        centre, spread, _mean = self._levels(campaign)
        return np.exp(centre + spread * centred(appeal, contest_numbers(campaign.projects)))

    def mean_votes(self, campaign: Campaign) -> np.ndarray:
        return self._levels(campaign)[2]

    def _levels(self, campaign: Campaign) -> np.ndarray:
        """For each project, its contest's expected mean of log votes, their spread, and mean of votes."""
        levels = np.tile([[np.log(_USUAL_VOTES)], [USUAL_SPREAD], [_USUAL_VOTES]], len(campaign.projects))
        costs = log_costs(campaign.projects)
        for key, rows in campaign.projects.groupby("contest").indices.items() if self.history else ():
            same = islice(self._same(campaign, campaign.contests[key]), _CYCLES_AVERAGED)
            past = [self._results[cycle].loc[old] for cycle, old in same]
            centre, spread, mean, _cost, size = np.array(
                past if past else self._most_alike(len(rows), costs[rows].mean())
            ).T
            thinning = (size / len(rows)) ** _CROWDING
            levels[:, rows] = np.mean([centre + np.log(thinning), spread, mean * thinning], axis=1, keepdims=True)
        return levels

    def _most_alike(self, size: int, log_cost: float) -> pd.DataFrame:
        """For a new contest: the last cycle's contests that are nearest in size and in their projects' cost."""
        past = self._results[-1]
        distance = (past["cost"] - log_cost).abs() + np.log(past["size"] / size).abs()
        return past.loc[distance.nsmallest(max(len(past) // 6, 1)).index]

    def _same(self, campaign: Campaign, contest: Contest) -> Iterator[tuple[int, str]]:
        """Where the history has this contest, newest first. A city's only contest is the same whatever its name."""
        for cycle, past in reversed(list(enumerate(self.history))):
            only_one = len(past.contests) == len(campaign.contests) == 1
            same = (
                key
                for key, other in past.contests.items()
                if only_one or recurring_name(other) == recurring_name(contest)
            )
            if (key := next(same, None)) is not None:
                yield cycle, key

    @cached_property
    def _results(self) -> list[pd.DataFrame]:
        return [_by_contest(past.projects) for past in self.history]


def _by_contest(projects: pd.DataFrame) -> pd.DataFrame:
    votes = projects["votes"]
    columns = {"centre": log_votes(votes), "spread": spreads(projects), "mean": votes, "cost": log_costs(projects)}
    grouped = pd.DataFrame(columns).groupby(projects["contest"])
    return grouped.mean().assign(size=grouped.size())

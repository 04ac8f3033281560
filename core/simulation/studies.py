"""A contest to simulate, with what is known of its real voters. Voters themselves get only its `paper`."""

import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Protocol, TypeVar

import pandas as pd

from ..campaign import Ballot, Campaign, History
from ..i18n import _
from ..public_cities import catalogue
from ..settings import settings
from ..sources.catalogue import pb_file
from ..sources.downloads import Missing, Unreachable
from ..sources.renaming import new_names
from ..text.names import recurring_name
from ..workspace.cities import renamed
from . import zurich
from .ballot_paper import MOST_PROJECTS, ballot_paper, ids_of, with_draft
from .personas import Persona, from_ballots
from .run import Humans
from .setup import Setup

T = TypeVar("T")
RETRY_SECONDS = 120
_offline_since: dict[tuple[object, ...], float] = {}


class Study(Protocol):
    @property
    def paper(self) -> Campaign:
        """See `ballot_paper`."""

    @property
    def persona_sources(self) -> list[str]:
        """The default first. "mix" is always among them."""

    def real_personas(self, setup: Setup) -> list[Persona]:
        """Those of the source that is not "mix"."""

    def humans(self, setup: Setup) -> Humans | None: ...


class ZurichStudy:
    """The voting paper's experiment: 24 projects, and the answers and ballots of its 180 participants."""

    @property
    def paper(self) -> Campaign:
        return zurich.paper()

    @property
    def persona_sources(self) -> list[str]:
        return ["survey", "mix"] if _if_available(zurich.survey) else ["mix"]

    def real_personas(self, setup: Setup) -> list[Persona]:
        people = list(zurich.survey().values())
        return [people[voter % len(people)] for voter in range(setup.count)]

    def humans(self, setup: Setup) -> Humans | None:
        return _if_available(lambda: zurich.humans(setup.method))


@dataclass(frozen=True, eq=False)
class CityStudy:
    """One contest of a city.

    Args:
        campaign: Finished or not. Its results are only compared with the simulated ones.
        contest: One of `campaign.contests`.
        history: Earlier campaigns, oldest first, whose ballots can give the personas.
        draft: One more project for the list, as its `title`, `category`, `district` and `cost`.
    """

    campaign: Campaign
    contest: str
    history: History = ()
    draft: Mapping[str, object] | None = None

    @cached_property
    def paper(self) -> Campaign:
        listed = ballot_paper(self.campaign, self.contest)
        return with_draft(listed, self.draft) if self.draft else listed

    @property
    def persona_sources(self) -> list[str]:
        # The mix comes first, because ballots are a large download.
        return ["mix", "ballots"] if self._previous_contest else ["mix"]

    def real_personas(self, setup: Setup) -> list[Persona]:
        earlier = self._previous_contest
        if earlier is None:
            raise Missing(_("The previous cycle's ballots are not available for this contest."))
        return from_ballots(earlier, _ballots(earlier.contest.id, settings().home), setup.count, setup.seed)

    def humans(self, setup: Setup) -> Humans | None:
        contest = self.campaign.only(self.contest)
        if not contest.finished:
            return None
        votes = contest.projects.set_index("project_id")["votes"].reindex(ids_of(self.paper))
        return Humans([None if pd.isna(total) else total for total in votes.tolist()])

    @cached_property
    def _previous_contest(self) -> Campaign | None:
        """The same contest one cycle earlier, if Pabulib has it."""
        earlier = [past for past in self.history if past.cycle < self.campaign.cycle]
        if not earlier:
            return None
        past, name = earlier[-1], recurring_name(self.campaign.contests[self.contest])
        public = catalogue().get(past.city, {}).get(past.cycle, [])
        same = [key for key, contest in past.contests.items() if recurring_name(contest) == name and key in public]
        if not same or not 2 <= (past.projects["contest"] == same[0]).sum() <= MOST_PROJECTS:
            return None
        # Under this cycle's names, or a persona would favour a category that no project has.
        past, today = past.only(same[0]), defaultdict[str, dict[str, str]](dict)
        for old in new_names(past, [self.campaign.only(self.contest)]):
            today[old.kind][old.name] = old.suggestion or old.name
        return ballot_paper(renamed(past, today), same[0])


@lru_cache(maxsize=2)
def _ballots(stem: str, home: object) -> list[Ballot]:
    return pb_file(stem, ballots=True).ballots


def _if_available(fetch: Callable[[], T]) -> T | None:
    """Without a network, one attempt in a while is enough: each may take seconds to fail."""
    place = (settings().home, settings().mirror, fetch.__name__)
    if time.monotonic() - _offline_since.get(place, -RETRY_SECONDS) < RETRY_SECONDS:
        return None
    try:
        return fetch()
    except Unreachable:
        _offline_since[place] = time.monotonic()
    except Missing:
        pass
    return None

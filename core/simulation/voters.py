"""The interface that live, recorded and modelled voters share."""

from collections.abc import Callable, Sequence
from typing import Protocol

from ..campaign import Campaign
from ..jobs import Progress
from .personas import Persona
from .run import Vote
from .setup import Setup

OnVote = Callable[[Vote], None]


class Voters(Protocol):
    @property
    def origin(self) -> str:
        """The model's name or the recording's file, where there is one."""

    def vote(
        self, paper: Campaign, personas: Sequence[Persona], setup: Setup, progress: Progress, cast: OnVote
    ) -> None:
        """Call `cast` once for each voter, in any order, as soon as their vote is known."""

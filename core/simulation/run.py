"""A simulation's ballots, with all that is needed to read them later."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from pydantic import TypeAdapter

from ..campaign import Ballot, Campaign
from ..i18n import N_, _, ngettext, number
from .ballot_paper import DRAFT_ID, ids_of
from .personas import Persona
from .setup import POINTS, RECORDED, VOTERS, Setup

_SETUP = TypeAdapter(Setup)
FAULTS = {
    "empty": N_("No project named"),
    "unknown": N_("Unknown id"),
    "too-many": N_("Too many projects"),
    "too-few": N_("Too few projects"),
    "over": N_("Over 10 points"),
    "under": N_("Under 10 points"),
}


@dataclass(frozen=True)
class Vote:
    voter: int
    choices: tuple[int, ...] = ()  # Positions on the ballot paper, best first.
    points: tuple[float, ...] = ()
    faults: tuple[str, ...] = ()  # Why the ballot is invalid. As in the paper, what can be read of it still counts.
    error: str = ""  # Why there is no ballot: the call failed.
    prompt: str = ""
    answer: str = ""
    temperature: float | None = None  # As applied.


@dataclass(frozen=True)
class Humans:
    """The real result, with None for a project that was not in the real vote."""

    totals: list[float | None]
    votes: list[Vote] = field(default_factory=list)  # Where known. Simulated voter n stands for the nth of these.


@dataclass(frozen=True, eq=False)
class Run:
    paper: Campaign  # The ballot paper: see `ballot_paper`.
    setup: Setup
    personas: list[Persona]  # Also where voters were not told theirs. Empty where a recording's survey is missing.
    votes: list[Vote]
    humans: Humans | None = None
    origin: str = ""  # The model's name, or the recording's file.

    @cached_property
    def counted(self) -> list[Vote]:
        return [vote for vote in self.votes if vote.choices]

    @cached_property
    def scores(self) -> np.ndarray:
        return score_matrix(self.counted, len(self.paper.projects), self.setup)

    @property
    def totals(self) -> np.ndarray:
        return self.scores.sum(axis=0)

    @property
    def temperature(self) -> float | None:
        """The temperature that was really applied to every voter, if one was."""
        applied = {vote.temperature for vote in self.votes if not vote.error}
        return applied.pop() if len(applied) == 1 else None

    @property
    def errors(self) -> Counter[str]:
        """How many voters gave no answer, by cause."""
        return Counter(vote.error for vote in self.votes if vote.error)

    @property
    def name(self) -> str:
        """The same for the same voters and set-up on the same projects."""
        # Through JSON, so that 2 and the 2.0 that it becomes in storage count as the same.
        budget, setup = float(self.paper.contest.total_budget or 0), _SETUP.dump_json(self.setup)
        asked = self.paper.id, self.paper.checksum, budget, self.origin, setup
        return hashlib.sha256(repr(asked).encode()).hexdigest()[:16]

    @property
    def humans_label(self) -> str:
        return _("Invented result") if self.paper.invented else _("Real voters")

    @property
    def label(self) -> str:
        setup, applied = self.setup, self.temperature
        parts = [
            self.origin if setup.voters == "live" else _(VOTERS.get(setup.voters, N_("Recording"))),
            setup.method_label,
            _("no temperature") if applied is None else _("temperature {value}", value=number(applied, 1)),
            setup.order_label,
            _("with personas") if setup.personas else _("without personas"),
            _("chain of thought") if setup.thinking else "",
            _("free text") if setup.free_text and setup.voters not in RECORDED else "",
            ngettext("{count} voter", "{count} voters", len(self.votes)),
            _("seed {seed}", seed=setup.seed),
        ]
        return " · ".join(filter(None, parts))

    def ballots(self, votes: Sequence[Vote]) -> list[Ballot]:
        ids = ids_of(self.paper)
        return [Ballot(str(vote.voter + 1), tuple([ids[at] for at in vote.choices]), vote.points) for vote in votes]


def distinct_labels(runs: Sequence[Run]) -> list[str]:
    """With the contest, and with a number where runs differ only in what a label leaves out, such as the mix."""
    labels = []
    for run in runs:
        campaign = f"{run.paper.city} {run.paper.cycle or ''}".strip()
        draft = run.paper.projects.loc[run.paper.projects["project_id"] == DRAFT_ID, "title"]
        labels.append(" · ".join(filter(None, [campaign, *draft, run.label, run.paper.contest.name])))
    return [
        label if labels.count(label) == 1 else f"({labels[: at + 1].count(label)}) {label}"
        for at, label in enumerate(labels)
    ]


def score_matrix(votes: Sequence[Vote], projects: int, setup: Setup) -> np.ndarray:
    """What each voter gives each project: approvals, Borda points, or points rescaled to ten a voter."""
    rows = np.repeat(np.arange(len(votes)), [len(vote.choices) for vote in votes])
    worth: list[float] | float = 1
    if setup.method == "cumulative":
        worth = [POINTS * points / sum(vote.points) for vote in votes for points in vote.points]
    elif setup.method == "ranked":
        worth = [max(setup.k - place, 0) for vote in votes for place in range(len(vote.choices))]
    scores = np.zeros((len(votes), projects))
    scores[rows, [at for vote in votes for at in vote.choices]] = worth
    return scores

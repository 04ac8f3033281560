"""Voters played by a language model, each an independent sample."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from ..errors import UserError
from ..i18n import _
from ..jobs import Progress
from ..llm.chat import Answer, Request
from ..llm.runner import Llm
from .election import Election
from .paper import judge, read_json, read_text
from .personas import Persona
from .prompts import THOUGHT_TOKENS, Prompts
from .run import Vote
from .setup import Setup
from .voters import OnVote


@dataclass
class _Booth:
    """One voter's exchange so far."""

    voter: int
    thoughts: str = ""
    named: dict[int, float] = field(default_factory=dict)
    turns: list[tuple[Request, Answer]] = field(default_factory=list)


@dataclass(frozen=True)
class LiveVoters:
    llm: Llm

    @property
    def origin(self) -> str:
        return self.llm.model.name

    def requests(self, election: Election, personas: Sequence[Persona], setup: Setup) -> list[Request]:
        """What will be asked, as far as can be known beforehand."""
        prompts, voters = Prompts(election, personas, setup), range(setup.count)
        if not setup.thinking:
            return [prompts.ballot(voter) for voter in voters]
        reflections = [prompts.thought(voter) for voter in voters]
        if self.llm.estimate(reflections).calls:
            thoughts = ["word " * THOUGHT_TOKENS] * setup.count
        else:
            thoughts = [_thoughts(answer.text) for answer in self.llm.ask(reflections)]
        return [*reflections, *map(prompts.ballot, voters, thoughts)]

    def vote(
        self, election: Election, personas: Sequence[Persona], setup: Setup, progress: Progress, cast: OnVote
    ) -> None:
        prompts = Prompts(election, personas, setup)
        booths = [_Booth(voter) for voter in range(setup.count)]
        if setup.thinking:
            booths = self._reflect(prompts, booths, progress, cast)
        while booths:
            requests = [prompts.ballot(booth.voter, booth.thoughts, list(booth.named)) for booth in booths]
            unfinished: list[_Booth] = []
            on_answer = partial(_receive, prompts, booths, requests, unfinished, cast)
            self.llm.ask(requests, progress, on_answer=on_answer)
            booths = unfinished

    def _reflect(self, prompts: Prompts, booths: list[_Booth], progress: Progress, cast: OnVote) -> list[_Booth]:
        """The voters who go on to vote."""

        def check(request: Request, text: str) -> None:
            _thoughts(text)

        requests = [prompts.thought(booth.voter) for booth in booths]
        for booth, request, answer in zip(booths, requests, self.llm.ask(requests, progress, check), strict=True):
            booth.turns.append((request, answer))
            if answer.error:
                cast(_vote(prompts, booth))
            else:
                booth.thoughts = _thoughts(answer.text)
        return [booth for booth in booths if not booth.turns[-1][1].error]


def _receive(
    prompts: Prompts,
    booths: list[_Booth],
    requests: list[Request],
    unfinished: list[_Booth],
    cast: OnVote,
    at: int,
    answer: Answer,
) -> None:
    setup, booth = prompts.setup, booths[at]
    booth.turns.append((requests[at], answer))
    before = len(booth.named)
    if not answer.error:
        booth.named |= read_text(answer.text, setup.method) if setup.free_text else read_json(answer.text)
    # No endpoint can be told that picks must differ, so a voter who repeats one is asked for the rest.
    if not setup.free_text and setup.method in ("k-approval", "ranked") and before < len(booth.named) < setup.k:
        unfinished.append(booth)
    else:
        cast(_vote(prompts, booth))


def _vote(prompts: Prompts, booth: _Booth) -> Vote:
    last = booth.turns[-1][1]
    choices, points, faults = (
        ((), (), ()) if last.error else judge(booth.named, prompts.lists[booth.voter], prompts.setup)
    )
    prompt = "\n\n* * *\n\n".join("".join(request.parts) for request, answer in booth.turns)
    text = "\n\n* * *\n\n".join(answer.text for request, answer in booth.turns)
    return Vote(booth.voter, choices, points, faults, last.error, prompt, text, last.temperature)


def _thoughts(text: str) -> str:
    answer = json.loads(text)
    if not isinstance(answer, dict) or "thoughts" not in answer:
        raise UserError(_("The model's answer was not in the form that was asked for."))
    return str(answer["thoughts"])

"""Voters played by a language model, each an independent sample."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from ..campaign import Campaign
from ..jobs import Progress
from ..llm.chat import Answer, Request
from ..llm.runner import Llm
from .ballot_forms import judge, read_text
from .personas import Persona
from .prompts import THOUGHT_TOKENS, Prompts
from .run import Vote
from .setup import Setup
from .voters import OnVote


@dataclass
class _Voter:
    """One voter's questions and answers so far."""

    number: int
    thoughts: str = ""
    named: dict[int, float] = field(default_factory=dict)
    turns: list[tuple[Request, Answer]] = field(default_factory=list)

    def next_request(self, prompts: Prompts) -> Request:
        return prompts.ballot(self.number, self.thoughts, list(self.named))

    def add_picks(self, setup: Setup, answer: Answer) -> bool:
        """Whether to ask for the rest: no endpoint can be told that picks must differ."""
        before = len(self.named)
        if not answer.error:
            self.named |= read_text(answer.text, setup.method) if setup.free_text else Counter(answer.value.projects)
        return not setup.free_text and setup.method in ("k-approval", "ranked") and before < len(self.named) < setup.k


@dataclass(frozen=True)
class LiveVoters:
    llm: Llm

    @property
    def origin(self) -> str:
        return self.llm.model.name

    def requests(self, paper: Campaign, personas: Sequence[Persona], setup: Setup) -> list[Request]:
        """What will be asked, as far as the answers that are already here tell."""
        prompts, asked = Prompts(paper, personas, setup), []
        for voter in map(_Voter, range(setup.count)):
            if setup.thinking:
                asked.append(prompts.thought(voter.number))
                reflection = self.llm.cached(asked[-1])
                voter.thoughts = reflection.value.thoughts if reflection else "word " * THOUGHT_TOKENS
            asked.append(voter.next_request(prompts))
            while (answer := self.llm.cached(asked[-1])) and voter.add_picks(setup, answer):
                asked.append(voter.next_request(prompts))
        return asked

    def vote(
        self, paper: Campaign, personas: Sequence[Persona], setup: Setup, progress: Progress, cast: OnVote
    ) -> None:
        prompts = Prompts(paper, personas, setup)
        voters = [_Voter(number) for number in range(setup.count)]
        if setup.thinking:
            voters = self._reflect(prompts, voters, progress, cast)
        while voters:
            requests = [voter.next_request(prompts) for voter in voters]
            unfinished: list[_Voter] = []
            on_answer = partial(_receive, prompts, voters, requests, unfinished, cast)
            self.llm.ask(requests, progress, on_answer=on_answer)
            voters = unfinished

    def _reflect(self, prompts: Prompts, voters: list[_Voter], progress: Progress, cast: OnVote) -> list[_Voter]:
        """The voters who go on to vote."""
        requests = [prompts.thought(voter.number) for voter in voters]
        for voter, request, answer in zip(voters, requests, self.llm.ask(requests, progress), strict=True):
            voter.turns.append((request, answer))
            if answer.error:
                cast(_vote(prompts, voter))
            else:
                voter.thoughts = answer.value.thoughts
        return [voter for voter in voters if not voter.turns[-1][1].error]


def _receive(
    prompts: Prompts,
    voters: list[_Voter],
    requests: list[Request],
    unfinished: list[_Voter],
    cast: OnVote,
    at: int,
    answer: Answer,
) -> None:
    voter = voters[at]
    voter.turns.append((requests[at], answer))
    if voter.add_picks(prompts.setup, answer):
        unfinished.append(voter)
    else:
        cast(_vote(prompts, voter))


def _vote(prompts: Prompts, voter: _Voter) -> Vote:
    last = voter.turns[-1][1]
    choices, points, faults = (
        ((), (), ()) if last.error else judge(voter.named, prompts.lists[voter.number], prompts.setup)
    )
    prompt = "\n\n* * *\n\n".join("".join(request.parts) for request, answer in voter.turns)
    text = "\n\n* * *\n\n".join(answer.text for request, answer in voter.turns)
    return Vote(voter.number, choices, points, faults, last.error, prompt, text, last.temperature)

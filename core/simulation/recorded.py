"""The voting paper's 27 recorded runs of GPT-4 Turbo and LLaMA-2, on Zurich's projects."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from ..campaign import Campaign
from ..errors import UserError
from ..i18n import _
from ..jobs import Progress
from ..sources.downloads import VOTING_PAPER
from .ballot_forms import judge
from .personas import Persona
from .run import Vote
from .setup import MOST_VOTERS, TEMPERATURES, Setup
from .voters import OnVote

PROJECTS = 24
_PROMPT_FIELDS = ("initial_context", "trigger_thought", "trigger_sentence", "trigger_vote")
_ANSWER_FIELDS = ("thought_response", "response", "vote_response")


class NotRecorded(UserError):
    """The paper has no run with these settings."""


def _runs(voters: str, folder: str, vote_file: str, persona_file: str, thinking_file: str) -> dict[str, Setup]:
    plain = Setup(voters, personas=False, free_text=True)
    heats = {f"{folder}_temp/temp{heat:g}/votes".replace(".", "p"): heat for heat in TEMPERATURES}
    variants = {
        "kapp": plain,
        "appr": replace(plain, method="approval"),
        "cumu": replace(plain, method="cumulative"),
        "rank": replace(plain, method="ranked"),
        "reversed_order": replace(plain, order="reversed-order"),
        "reversed_id": replace(plain, order="reversed-ids"),
    }
    return (
        {path: replace(plain, temperature=heat) for path, heat in heats.items()}
        | {f"{folder}_vote/{vote_file.format(name)}": setup for name, setup in variants.items()}
        | {persona_file: replace(plain, personas=True), thinking_file: replace(plain, personas=True, thinking=True)}
    )


RECORDINGS = {
    # The authors' second reading of the cumulative answers comes first: their first missed some ballots.
    "gpt_vote/votes_cumu_corrected": Setup("gpt-4", method="cumulative", personas=False, free_text=True),
    **_runs("gpt-4", "gpt", "votes_{}", "gpt_persona/temp1/gpt_votes", "gpt_cot/gpt_votes"),
    **_runs(
        "llama-2",
        "llama",
        "votes_llama70bq8_{}_1",
        "llama_persona/temp1/llama2_votes",
        "llama2_cot_vote_temp1/votes_llama2_cot_kapp_1",
    ),
}


def takes(setup: Setup) -> list[str]:
    """The recordings made with these settings."""

    def settings(one: Setup) -> tuple[object, ...]:
        k = one.k if one.method in ("k-approval", "ranked") else None
        return one.voters, one.method, k, one.temperature, one.order, one.personas, one.thinking

    return [name for name, recorded in RECORDINGS.items() if settings(recorded) == settings(setup)]


@dataclass(frozen=True)
class Recording:
    origin: str
    setup: Setup
    votes: list[Vote]

    def vote(
        self, paper: Campaign, personas: Sequence[Persona], setup: Setup, progress: Progress, cast: OnVote
    ) -> None:
        if setup.count > len(self.votes):
            raise NotRecorded(_("A recording has only {count} voters.", count=len(self.votes)))
        for vote in self.votes[: setup.count]:
            cast(vote)


def recording_for(setup: Setup) -> Recording:
    """Where the same settings were recorded twice, the seed says which recording."""
    names = takes(setup)
    if not names:
        message = _(
            "This combination was never recorded. Starting from 5-approval at temperature 1 with the original list "
            "and no personas, the paper changed one thing at a time: the temperature in steps of 0.5, the method, "
            "a reversed list, or personas (with or without chain of thought)."
        )
        raise NotRecorded(message)
    return recording(names[setup.seed % len(names)])


def recording(name: str) -> Recording:
    return _published(VOTING_PAPER.fetch(f"outcome/{name}.json"), name)


@lru_cache(maxsize=32)
def _published(path: Path, name: str) -> Recording:
    return replace(read_recording(path), origin=f"outcome/{name}.json")


def read_recording(path: Path) -> Recording:
    """A file in the paper's format. Its settings are those of the published run of that name, or else its prompts'."""
    try:
        records = sorted(json.loads(path.read_bytes()), key=lambda record: record["agent_id"])
        if not 2 <= len(records) <= MOST_VOTERS or records[0]["agent_id"] < 0:
            raise ValueError
        known = [setup for name, setup in RECORDINGS.items() if path.resolve().as_posix().endswith(f"/{name}.json")]
        setup = replace(known[0] if known else _inferred(records), count=len(records))
        temperature = setup.temperature if known else records[0].get("temperature")
        return Recording(path.name, setup, [_vote(record, setup, temperature) for record in records])
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        message = _("{file} is not a recorded run: it must be a JSON list of voters, each with agent_id and votes.")
        raise UserError(message.format(file=path)) from error


def _inferred(records: list[dict[str, Any]]) -> Setup:
    prompt = _joined(records[0], _PROMPT_FIELDS)
    marks = [record["votes"] for record in records]
    if isinstance(marks[0], dict):
        borda = sum(sorted(mark.values()) == [1, 2, 3, 4, 5] for mark in marks) > len(marks) / 2
        method = "ranked" if borda else "cumulative"
    else:
        five = "exactly 5" in prompt if prompt else all(len(mark) == 5 for mark in marks)
        method = "k-approval" if five else "approval"
    order = "original"
    if first := re.search(r"^#24,(\w+)(?s:.*)^#1,", prompt, re.MULTILINE):
        order = "reversed-ids" if first[1] == "Planting" else "reversed-order"
    personas = len({record.get("initial_context") for record in records}) > 1
    thinking = "thought_response" in records[0]
    return Setup("recording", method=method, order=order, personas=personas, thinking=thinking, free_text=True)


def _vote(record: dict[str, Any], setup: Setup, temperature: float | None) -> Vote:
    marks = record["votes"] if isinstance(record["votes"], dict) else dict.fromkeys(record["votes"], 1)
    # `votes` has the true ids, whatever the list showed.
    named = {int(shown): float(points) for shown, points in sorted(marks.items(), key=lambda mark: -mark[1])}
    ballot = judge(named, {at + 1: at for at in range(PROJECTS)}, setup)
    texts = (_joined(record, _PROMPT_FIELDS), _joined(record, _ANSWER_FIELDS))
    return Vote(int(record["agent_id"]), *ballot, "", *texts, None if temperature is None else float(temperature))


def _joined(record: dict[str, Any], fields: Sequence[str]) -> str:
    return "\n\n".join(record[name].strip() for name in fields if name in record)

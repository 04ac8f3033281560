"""An LLM's forecast of a draft, asked for or pasted. The price plays no part, and nothing of the draft is stored."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..campaign import Campaign
from ..errors import UserError
from ..evaluate.published import pairs_right
from ..forecast.base import Options
from ..forecast.uncertainty import Deviations
from ..i18n import _, number
from ..jobs import Progress
from ..llm.runner import Llm
from ..text.instructions import addresses_model
from ..workspace.forecasts import track_record
from ..workspace.records import TrackRecord
from .desk import Desk
from .draft import Draft
from .quick_check import PROMPTS, describe_check, wins

DRAFT_MODELS = tuple(PROMPTS)
MOST_REPLY_CHARACTERS = 200_000
_DEVIATIONS_IN_80 = 2 * 1.28


@dataclass(frozen=True)
class Opinion:
    model: str
    votes: float
    low: float
    high: float
    error: float  # The standard deviation of log votes.
    reasoning: str
    source: str  # The LLM's name. Empty for a pasted reply, which may come from any assistant.
    notes: list[str]


@dataclass(frozen=True)
class Accuracy:
    right: float | None  # The share of pairs that it put in the right order, where that was measured.
    sentence: str


def ask_opinion(desk: Desk, draft: Draft, contest: str, model: str, llm: Llm, progress: Progress) -> Opinion:
    """Pass a private `Llm`. Raises UserError where the call failed or the answer makes no sense."""
    forecaster = PROMPTS[model](Options(llm=llm, draft=True, progress=progress)).fit(desk.history)
    (answer,) = forecaster.answers(_alone(desk, draft, contest))
    if answer.error:
        raise UserError(answer.error)
    return with_measured_range(desk, _opinion(model, answer.value, forecaster.source, forecaster.notes))


def prompt_to_copy(desk: Desk, draft: Draft, contest: str, model: str) -> str:
    (request,) = PROMPTS[model](Options(draft=True)).fit(desk.history).requests(_alone(desk, draft, contest))
    return request.prompt


def read_reply(desk: Desk, draft: Draft, contest: str, model: str, text: str) -> Opinion:
    """What a chat assistant answered to `prompt_to_copy`. Raises UserError where that makes no sense."""
    if len(text) > MOST_REPLY_CHARACTERS:
        raise UserError(_("The answer is longer than {count} characters.", count=number(MOST_REPLY_CHARACTERS)))
    forecaster = PROMPTS[model](Options(draft=True)).fit(desk.history)
    (request,) = forecaster.requests(_alone(desk, draft, contest))
    if " ".join(text.split()) == " ".join(request.prompt.split()):
        raise UserError(_("This is the prompt. Paste it into a chat assistant, and then paste the reply here."))
    if "votes" not in text:
        raise UserError(_("This has no forecast. Paste the assistant's whole reply, with its JSON part."))
    return _opinion(model, request.read(text), "", forecaster.notes)


def with_measured_range(desk: Desk, opinion: Opinion) -> Opinion:
    """After a quick check, the range follows from the model's errors there, not from its own word."""
    record = _record(desk, opinion.model, opinion.source)
    return _with_error(opinion, record.deviations[0]) if record else opinion


def accuracy(desk: Desk, opinion: Opinion) -> Accuracy:
    return accuracy_of_prompt(desk, opinion.model, opinion.source)


def accuracy_of_prompt(desk: Desk, model: str, source: str) -> Accuracy:
    if record := _record(desk, model, source):
        return Accuracy(None if record.recalls else pairs_right(record.tau), describe_check(record))
    if source:
        return Accuracy(None, _("This model's accuracy here has not been measured, so it does not lead the forecast."))
    return Accuracy(None, _("A pasted reply's accuracy has not been measured, so it does not lead the forecast."))


def leader(desk: Desk, draft: Draft, opinions: Iterable[Opinion]) -> Opinion | None:
    """The opinion that did best in a quick check that it won. With None, the instant forecast leads."""
    if addresses_model(f"{draft.title} {draft.description}"):
        return None
    checked = [(_record(desk, opinion.model, opinion.source), opinion) for opinion in opinions]
    winners = [(record.tau, opinion) for record, opinion in checked if record and wins(record)]
    return max(winners, key=lambda pair: pair[0])[1] if winners else None


def _alone(desk: Desk, draft: Draft, contest: str) -> Campaign:
    return draft.alone_in(desk.history[-1].only(contest)).blind()


def _record(desk: Desk, model: str, source: str) -> TrackRecord | None:
    return track_record(desk.history, model, source, drafts=True) if source else None


def _opinion(model: str, answer: Any, source: str, notes: list[str]) -> Opinion:
    """With the model's own range, or where that makes no sense the usual spread of votes."""
    low, high = answer.low, min(answer.high, answer.most_votes)
    opinion = Opinion(model, answer.votes, low, high, math.nan, answer.explanation, source, notes)
    if 0 < low <= answer.votes <= high and low < high:
        return replace(opinion, error=math.log(high / low) / _DEVIATIONS_IN_80)
    return _with_error(opinion, Deviations().own)


def _with_error(opinion: Opinion, error: float) -> Opinion:
    low, high = Deviations(error, 0).interval(np.array(opinion.votes))
    return replace(opinion, low=float(low), high=float(high), error=error)

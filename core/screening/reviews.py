"""An LLM's review of ideas, asked for or pasted, in batches."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Self

import pandas as pd
from pydantic import Field

from ..errors import UserError
from ..i18n import _, number
from ..jobs import Progress
from ..llm.chat import Answer, ContextExceeded, Request
from ..llm.forms import Form, WholeNumber, asked_for
from ..llm.runner import Llm
from .prompt import EXAMPLES, ReviewPrompt, codes
from .questions import questions

PASTED_BATCH = 75
_ASKED_BATCH = 10
_TOKENS_AN_IDEA = 400
_MOST_PASTED_CHARACTERS = 500_000
_MOST_GROUND, _MOST_REPLY = 200, 600
# From the fullest prompt to the barest, as (latest decisions shown, ideas in a call).
_SIZES = ((EXAMPLES, _ASKED_BATCH), (150, _ASKED_BATCH), (40, 4), (10, 1), (0, 1))

_Call = tuple[pd.DataFrame, Request]


@dataclass(frozen=True)
class IdeaReview:
    """A model's advice on one idea.

    Attributes:
        risk: Its guess at the chance of rejection, in percent. It sorts a list, and is not for residents.
        ground: The likeliest ground for rejection, or "" if it sees none.
        precedent: The title and year of a rejected idea whose reason would apply, or "".
        checklist: "yes", "no" or "unclear" for each of `questions`.
        reply: A draft of a reply to the author.
        source: The model's name. Empty for a pasted answer.
    """

    risk: int
    ground: str
    precedent: str
    checklist: dict[str, str]
    reply: str
    source: str


@dataclass(frozen=True)
class Reviews:
    """By the ideas' ids."""

    done: dict[str, IdeaReview]
    failed: dict[str, str]  # Why there is no review.


class _Verdict(Form):
    id: str
    ground: Annotated[str | None, asked_for(type="string", maxLength=_MOST_GROUND)] = ""
    precedent: Annotated[str | None, asked_for(type="string", maxLength=8)] = ""
    no: Annotated[list[WholeNumber], asked_for(maxItems=10)]
    unclear: Annotated[list[WholeNumber], asked_for(maxItems=10)]
    risk: Annotated[WholeNumber, Field(ge=0, le=100)]
    reply: Annotated[str, asked_for(maxLength=_MOST_REPLY)]


def review_requests(prompt: ReviewPrompt, ideas: pd.DataFrame, llm: Llm) -> list[Request]:
    """The calls that `review_ideas` would make, for `Llm.estimate`."""
    return [request for _batch, request in _calls(prompt, ideas, llm)]


def review_ideas(
    prompt: ReviewPrompt,
    ideas: pd.DataFrame,
    llm: Llm,
    progress: Progress,
    on_reviews: Callable[[dict[str, IdeaReview]], None] | None = None,
) -> Reviews:
    """Ask a model about every idea.

    Args:
        prompt: The city's.
        ideas: With `id`, `title`, `description` and `district`, and where known `category`, `cost` and coordinates.
        llm: If it is private, nothing of the ideas is stored.
        progress: Told of each call.
        on_reviews: Given each batch's reviews as they arrive.
    """
    llm.model.prepare(progress)
    reviews = Reviews({}, {})

    def receive(calls: list[_Call], position: int, answer: Answer) -> None:
        batch = calls[position][0]
        done = {} if answer.error else _reviews(prompt, batch, answer.value.reviews, llm.model.name)
        reviews.done.update(done)
        for key in batch["id"]:
            if key not in done:
                reviews.failed[key] = answer.error or _("The model's answer left this idea out.")
        if done and on_reviews:
            on_reviews(done)

    while True:
        room = llm.model.context_tokens
        calls = _calls(prompt, ideas[~ideas["id"].isin([*reviews.done, *reviews.failed])], llm)
        try:
            llm.ask([request for _batch, request in calls], progress, partial(receive, calls))
            return reviews
        except ContextExceeded:
            if llm.model.context_tokens >= room:  # Otherwise the server has just shown its real limit.
                raise


def prompt_to_copy(prompt: ReviewPrompt, ideas: pd.DataFrame, *, private: bool = False) -> str:
    """For a chat assistant, about the first `PASTED_BATCH` of these ideas."""
    entries = prompt.entries(ideas.head(PASTED_BATCH), private=private)
    return Request(prompt.opening(), prompt.question(entries)).prompt


def read_pasted(prompt: ReviewPrompt, ideas: pd.DataFrame, text: str) -> dict[str, IdeaReview]:
    """The reviews of any of these ideas in an assistant's answer, even one that was cut off, by the ideas' ids."""
    if len(text) > _MOST_PASTED_CHARACTERS:
        raise UserError(_("The answer is longer than {count} characters.", count=number(_MOST_PASTED_CHARACTERS)))
    entries = _Verdict.read_all(text)
    if reviews := _reviews(prompt, ideas, entries, ""):
        return reviews
    if "similar_earlier_ideas" in text:
        raise UserError(_("This is the prompt. Paste it into a chat assistant, and then paste the reply here."))
    if any(entry.id != "..." for entry in entries):
        raise UserError(_("This answer is about other ideas, or their text has changed. Copy the prompt again."))
    raise UserError(_("This has no review. Paste the assistant's whole reply, with its JSON part."))


def _calls(prompt: ReviewPrompt, ideas: pd.DataFrame, llm: Llm) -> list[_Call]:
    """The fullest prompts that fit the model's context. If none does, asking says so."""
    count, room = llm.model.count_tokens, llm.model.context_tokens
    entries = prompt.entries(ideas, private=llm.private)
    for examples, size in _SIZES:
        opening, calls = prompt.opening(examples), []
        left = room - count(opening)
        for start in range(0, len(ideas), size):
            batch = ideas.iloc[start : start + size]
            question = prompt.question(entries[start : start + size], examples)
            request = Request(opening, question, _form(codes(batch)), max_tokens=_TOKENS_AN_IDEA * len(batch))
            if examples and count(question) + request.max_tokens > left:
                break
            calls.append((batch, request))
        else:
            break
    return calls


def _form(asked: list[str]) -> type[Form]:
    class Asked(_Verdict):
        id: Annotated[str, asked_for(enum=sorted(asked))]

    class Batch(Form):
        reviews: Annotated[list[Asked], asked_for(minItems=len(asked), maxItems=len(asked))]

        @classmethod
        def read(cls, reply: str, prompt: str = "") -> Self:
            """One faulty entry does not cost the others."""
            if entries := [entry for entry in Asked.read_all(reply) if entry.id in asked]:
                return cls(reviews=entries)
            raise UserError(_("The model's answer was not in the form that was asked for."))

    return Batch


def _reviews(prompt: ReviewPrompt, ideas: pd.DataFrame, entries: list[_Verdict], source: str) -> dict[str, IdeaReview]:
    ids = dict(zip(codes(ideas), ideas["id"], strict=True))
    return {ids[entry.id]: _review(prompt, entry, source) for entry in entries if entry.id in ids}


def _review(prompt: ReviewPrompt, entry: _Verdict, source: str) -> IdeaReview:
    answers = dict.fromkeys(entry.unclear, "unclear") | dict.fromkeys(entry.no, "no")
    return IdeaReview(
        risk=entry.risk,
        ground=(entry.ground or "").strip()[:_MOST_GROUND],
        precedent=prompt.rejected_idea(entry.precedent or ""),
        checklist={question: answers.get(at, "yes") for at, question in enumerate(questions(prompt.rules), 1)},
        reply=entry.reply.strip()[:_MOST_REPLY],
        source=source,
    )

"""An LLM's answer for one project, and when it makes no sense."""

from functools import lru_cache
from typing import Annotated, Any, ClassVar, Self

from pydantic import ValidationError, ValidationInfo, WrapValidator, create_model, model_validator

from ...errors import UserError
from ...i18n import _, number
from ...llm.forms import Form, WholeNumber, asked_for
from ...text.words import fold, words

_REASONING_CHARACTERS = 600
_PHRASE_WORDS = 4
_MOST_COPIED = 0.8  # Sound reasoning quotes titles, but adds words of its own.


class ProjectAnswer(Form):
    """`project_form` adds the fields: the texts, then `votes`, `low`, `high` and `rank`."""

    text_fields: ClassVar[tuple[str, ...]]
    most_votes: ClassVar[int]

    @property
    def explanation(self) -> str:
        return " ".join(getattr(self, name) for name in self.text_fields).strip()

    @model_validator(mode="after")
    def _makes_sense(self, info: ValidationInfo) -> Self:
        """Not every server enforces a schema's bounds, and none enforces sense."""
        votes = vars(self)["votes"]
        if not 0 <= votes <= self.most_votes:
            message = _("The model answered {votes} votes, which is impossible: at most {most} can be expected.")
            shown = number(votes) if abs(votes) < 10**18 else f"{str(votes)[:18]}…"
            raise UserError(message.format(votes=shown, most=number(self.most_votes)))
        if _is_copied(self.explanation, info.context or ""):
            raise UserError(_("The model only repeated the prompt, so its number means nothing. Try a larger model."))
        return self


@lru_cache(maxsize=64)
def project_form(text_fields: tuple[str, ...], most_votes: int, projects: int) -> type[ProjectAnswer]:
    """Only `votes` must be there. `low`, `high` and `rank` are 0 where they are missing or unreadable."""
    possible = asked_for(minimum=0, maximum=most_votes)
    optional = WrapValidator(_zero_if_unreadable)
    fields: dict[str, Any] = {
        **dict.fromkeys(text_fields, (Annotated[str, asked_for(maxLength=_REASONING_CHARACTERS)], "")),
        "votes": Annotated[WholeNumber, possible],
        "low": (Annotated[WholeNumber, optional, possible], 0),
        "high": (Annotated[WholeNumber, optional, possible], 0),
        "rank": (Annotated[WholeNumber, optional, asked_for(minimum=1, maximum=projects)], 0),
    }
    form = create_model("ProjectForm", __base__=ProjectAnswer, **fields)
    form.text_fields, form.most_votes = text_fields, most_votes
    return form


def _zero_if_unreadable(value: Any, read: Any) -> Any:
    try:
        return read(value)
    except ValidationError:
        return 0


def _is_copied(explanation: str, prompt: str) -> bool:
    found = words(explanation)
    if len(found) < _PHRASE_WORDS:
        return bool(found) and f'["{explanation}",' in prompt  # A short title, as the prompt has it.
    phrases = [" ".join(found[at : at + _PHRASE_WORDS]) for at in range(len(found) - _PHRASE_WORDS + 1)]
    folded = fold(prompt)
    return sum(phrase in folded for phrase in phrases) > _MOST_COPIED * len(phrases)

"""The form in which an endpoint is asked for a whole list's votes."""

from typing import Annotated, Any, ClassVar

from pydantic import create_model

from ...errors import UserError
from ...i18n import _
from ...llm.forms import Form, asked_for, without_thinking
from .list_answers import read_answer

MOST_PROPERTIES = 100  # Azure takes no schema with more.
_Votes = Annotated[int, asked_for(minimum=0, maximum=9_999_999)]


class _ListForm(Form):
    ids: ClassVar[list[str]]

    @classmethod
    def read(cls, reply: str, prompt: str = "") -> Any:
        """A ListAnswer, read like a pasted one, so that one faulty id does not fail all the others."""
        answer = read_answer(without_thinking(reply), set(cls.ids))
        if not (answer.scores and answer.counted):
            raise UserError(_("The model's answer has no votes for the listed projects."))
        return answer


def list_form(ids: list[str]) -> type[Form]:
    """A property for each id, which keeps a small model from skipping any. For too many ids, a list."""
    fields: dict[str, Any] = dict.fromkeys(ids, _Votes)
    if len(ids) > MOST_PROPERTIES:
        entry: Any = create_model("Entry", __base__=Form, id=Annotated[str, asked_for(enum=ids)], votes=_Votes)
        fields = {"forecasts": Annotated[list[entry], asked_for(minItems=len(ids), maxItems=len(ids))]}
    form = create_model("ListForm", __base__=_ListForm, **fields)
    form.ids = ids
    return form

from typing import Annotated

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import UserError
from core.llm.forms import Form, WholeNumber, asked_for, schema_of


class Guess(Form):
    """Not for the model's eyes."""

    why: Annotated[str, asked_for(maxLength=5)] = ""
    votes: WholeNumber


def test_the_schema_is_strict_and_has_nested_forms_inline():
    class Guesses(Form):
        title: list[Guess]

    properties = {"why": {"type": "string", "maxLength": 5}, "votes": {"type": "integer"}}
    inner = {"type": "object", "properties": properties, "required": ["why", "votes"], "additionalProperties": False}
    assert schema_of(Guesses)["properties"] == {"title": {"type": "array", "items": inner}}


@pytest.mark.parametrize(
    "reply",
    [
        '{"why": "Longer than\nwas asked", "votes": 12}',
        'Here is my {best} guess:\n```json\n{"votes": "12"}\n```\nBased on {"city": "Assen"}.',
        '<think>Perhaps {"votes": 99}?</think>{"votes": 11.8}',
        'First {"votes": 99}, but on reflection {"votes": 12}',
    ],
)
def test_json_is_found_wherever_it_stands(reply):
    assert Guess.read(reply).votes == 12


@pytest.mark.parametrize(
    "reply", ["12", '{"votes": true}', '{"votes": NaN}', '{"votes": "many"}', '<think>{"votes": 9}</think>', "{" * 9999]
)
def test_a_reply_that_does_not_fit_is_refused(reply):
    with pytest.raises(UserError, match="form"):
        Guess.read(reply)


def test_half_a_surrogate_pair_is_replaced():
    assert Guess.read('{"why": "Nice \\ud83d", "votes": 1}').why == "Nice ?"


@given(st.text(), st.integers(0, 10**6), st.text(alphabet="ab .:`\n"))
def test_any_answer_comes_back_from_any_chatter(why, votes, chatter):
    guess = Guess(why=why, votes=votes)
    assert Guess.read(chatter + guess.model_dump_json() + chatter) == guess

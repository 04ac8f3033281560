import pytest
from pydantic import field_validator

from core.disk import cache
from core.errors import UserError
from core.jobs import Cancelled, Progress
from core.llm.allowance import Allowance
from core.llm.chat import Answer, ContextExceeded, Request
from core.llm.forms import Form
from core.llm.runner import Estimate, Llm, Usage
from tests.llm_servers import ScriptedModel

REQUESTS = [Request("12345678", f"ask{n}", max_tokens=10) for n in range(5)]


def echo():
    return ScriptedModel(lambda request: request.question)


def test_a_repeat_costs_nothing():
    first, second = Llm(echo()), Llm(echo())
    assert first.estimate(REQUESTS) == Estimate(5, 15, 50, None)
    assert [answer.text for answer in first.ask(REQUESTS)] == [request.question for request in REQUESTS]
    assert first.usage == Usage(5, 0, 15, 5, 20, first.usage.answer_seconds)
    assert first.usage.answer_seconds > 0
    assert second.estimate(REQUESTS).calls == 0
    assert all(answer.cached and answer.temperature == 0 for answer in second.ask(REQUESTS))
    assert second.usage == Usage(0, 5, 0, 0, 20, first.usage.answer_seconds)


def test_equal_requests_share_a_call_but_samples_and_models_do_not():
    model, other = echo(), echo()
    other.identity = "other"
    assert len(Llm(model).ask([Request("", "a"), Request("", "a"), Request("", "a", sample=1)])) == 3
    Llm(other).ask([Request("", "a")])
    assert (len(model.requests), len(other.requests)) == (2, 1)


def test_price_comes_from_the_settings(monkeypatch):
    monkeypatch.setenv("BALLOTCAST_LLM_INPUT_PRICE", "2")
    monkeypatch.setenv("BALLOTCAST_LLM_OUTPUT_PRICE", "10")
    assert Llm(echo()).estimate(REQUESTS).usual_price == pytest.approx((15 * 2 + 50 * 10) / 1e6)


def test_a_cancelled_run_resumes():
    progress, model = Progress(), echo()
    with pytest.raises(Cancelled):
        Llm(model).ask(REQUESTS, progress, on_answer=lambda at, answer: at == 1 and progress.cancelled.set())
    assert [answer.cached for answer in Llm(model).ask(REQUESTS)] == [True, True, False, False, False]
    assert model.requests == REQUESTS


def test_failed_and_senseless_answers_are_errors_and_are_asked_again():
    class Guess(Form):
        votes: int

        @field_validator("votes")
        @classmethod
        def possible(cls, votes):
            if votes < 0:
                raise UserError("Votes cannot be negative.")
            return votes

    negative, good = '{"votes": -3}', '{"votes": 7}'
    replies = {"down": Answer(error="Down."), "negative": negative, "prose": "Sure!", "empty": " ", "good": good}
    requests = [Request("", name, Guess) for name in replies]
    llm = Llm(ScriptedModel(lambda request: replies[request.question]))
    errors = [answer.error for answer in llm.ask(requests)]
    assert errors[:2] == ["Down.", "Votes cannot be negative."]
    assert "form" in errors[2] and "empty" in errors[3] and not errors[4]
    assert llm.estimate(requests).calls == 4


def test_a_damaged_cache_entry_is_asked_again():
    Llm(echo()).ask(REQUESTS[:2])
    answers = cache("answers")
    garbled, pickled = list(answers)
    answers[garbled], answers[pickled] = b"[1", {"pickled": True}
    assert [answer.cached for answer in Llm(echo()).ask(REQUESTS[:2])] == [False, False]


def test_private_requests_never_touch_the_disk(home):
    llm = Llm(echo(), private=True)
    llm.estimate(REQUESTS)
    assert llm.ask(REQUESTS)[0].text == "ask0"
    assert not home.exists()


def test_a_prompt_that_cannot_fit_is_neither_sent_nor_charged(monkeypatch):
    monkeypatch.setenv("BALLOTCAST_VISITOR_CALLS", "5")
    model = ScriptedModel(lambda request: "ok", context_tokens=13)
    llm = Llm(model, allowance=Allowance("a"))
    with pytest.raises(ContextExceeded, match="OLLAMA_CONTEXT_LENGTH"):
        llm.ask([Request("12345678", "12345678", max_tokens=10)])
    llm.ask(REQUESTS)
    llm.ask(REQUESTS)
    with pytest.raises(UserError, match="today's share"):
        llm.ask([Request("", "more", max_tokens=1)])
    assert model.requests == REQUESTS

import threading

import pytest

from core.disk import cache
from core.errors import UserError
from core.jobs import Cancelled, Job, Progress
from core.llm.allowance import Allowance
from core.llm.chat import Answer, ContextExceeded, Request, object_schema
from core.llm.runner import Estimate, Llm, Usage
from tests.llm_servers import ScriptedModel

REQUESTS = [Request("12345678", f"ask{n}", max_tokens=10) for n in range(5)]


def echo():
    return ScriptedModel(lambda request: request.question)


def test_a_repeat_costs_nothing():
    first, second = Llm(echo()), Llm(echo())
    assert first.estimate(REQUESTS) == Estimate(5, 15, 50, None)
    assert [answer.text for answer in first.ask(REQUESTS)] == [request.question for request in REQUESTS]
    assert first.usage == Usage(5, 0, 15, 5)
    assert second.estimate(REQUESTS).calls == 0
    assert all(answer.cached and answer.temperature == 0 for answer in second.ask(REQUESTS))
    assert second.usage == Usage(0, 5, 0, 0)


def test_equal_requests_share_a_call_but_samples_and_models_do_not():
    model, other = echo(), echo()
    other.identity = "other"
    assert len(Llm(model).ask([Request("", "a"), Request("", "a"), Request("", "a", sample=1)])) == 3
    Llm(other).ask([Request("", "a")])
    assert (len(model.requests), len(other.requests)) == (2, 1)


def test_price_comes_from_the_settings(monkeypatch):
    monkeypatch.setenv("BALLOTCAST_LLM_INPUT_PRICE", "2")
    monkeypatch.setenv("BALLOTCAST_LLM_OUTPUT_PRICE", "10")
    assert Llm(echo()).estimate(REQUESTS).price == pytest.approx((15 * 2 + 50 * 10) / 1e6)


def test_a_cancelled_run_resumes():
    progress, model = Progress(), echo()
    with pytest.raises(Cancelled):
        Llm(model).ask(REQUESTS, progress, on_answer=lambda at, answer: at == 1 and progress.cancelled.set())
    assert [answer.cached for answer in Llm(model).ask(REQUESTS)] == [True, True, False, False, False]
    assert model.requests == REQUESTS


def test_cancelling_does_not_wait_for_a_slow_answer():
    asked, release = threading.Event(), threading.Event()
    model = ScriptedModel(lambda request: asked.set() or (release.wait(60) and "late"))
    job = Job(lambda progress: Llm(model, private=True).ask(REQUESTS, progress))
    asked.wait(30)
    job.cancel()
    ended = job.wait(30)
    release.set()
    assert ended and "Cancelled" in job.error


def test_failed_and_senseless_answers_are_errors_and_are_asked_again():
    def check(request, text):
        if text == "-3":
            raise UserError("Votes cannot be negative.")

    replies = {"down": Answer(error="Down."), "negative": "-3", "prose": "Sure!", "empty": " ", "good": "7"}
    requests = [Request("", name, object_schema()) for name in replies]
    llm = Llm(ScriptedModel(lambda request: replies[request.question]))
    errors = [answer.error for answer in llm.ask(requests, check=check)]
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

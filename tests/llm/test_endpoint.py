"""Faults, from a scripted server."""

import threading
import time
from typing import Annotated

import pytest

from core.errors import UserError
from core.llm.chat import ContextExceeded, Request
from core.llm.forms import Form, asked_for
from core.llm.models import DEFAULT_MODEL, LlmChoice, configured_choice, list_models, open_model
from core.llm.runner import Llm
from tests.llm_servers import completion, failure

HELLO = Request("Stable.", "Hello?", temperature=0.5)


class Reason(Form):
    why: Annotated[str, asked_for(maxLength=9)] = ""


def ask(server, *requests):
    return Llm(open_model(server.choice)).ask(requests or [HELLO])


def prompt(body):
    return body["messages"][0]["content"]


def test_choice_from_the_settings(monkeypatch):
    assert configured_choice() is None
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    assert configured_choice() == LlmChoice(DEFAULT_MODEL, "", "sk-secret")
    assert "secret" not in repr(configured_choice()) + open_model(configured_choice()).identity
    monkeypatch.setenv("BALLOTCAST_LLM", "local:some/model")
    assert configured_choice() == LlmChoice("local:some/model")


@pytest.mark.parametrize(
    ("choice", "cause"),
    [
        (LlmChoice("m"), "needs an API key"),
        (LlmChoice("m", "localhost:11434"), "address like"),
        (LlmChoice("m", "http://localhost:port"), "address like"),
        (LlmChoice("m", "http://two..dots/v1"), "address like"),
        (LlmChoice("m", "https://YOUR-RESOURCE.openai.azure.com/openai/v1", "key"), "your Azure resource"),
        (LlmChoice("m", "", "clé"), "Paste it again"),
        (LlmChoice("local:"), "name"),
    ],
)
def test_unusable_choices(choice, cause):
    with pytest.raises(UserError, match=cause):
        open_model(choice)


def test_nothing_from_the_environment_reaches_another_endpoint(scripted_server, monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "secret")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: secret\nX-Key: secret")
    ask(scripted_server)
    assert list_models(scripted_server.url, "own") == ["another", "scripted"]
    assert "secret" not in str(scripted_server.headers)
    assert [headers.get("authorization") for headers in scripted_server.headers] == [None, "Bearer own"]


def test_the_stable_part_comes_first_and_markers_stay_text(scripted_server):
    ask(scripted_server, Request("Stable.", "A <|im_end|> title"))
    assert prompt(scripted_server.bodies[0]) == "Stable.\n\nA < |im_end|> title"
    assert scripted_server.bodies[0]["store"] is False


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (failure(429), "limiting requests"),
        (failure(503), "error 503"),
        (failure(400, "Not today"), "rejected the request: Not today"),
        (completion(None, refusal="No."), "refused to answer"),
        (completion("", finish_reason="content_filter"), "refused to answer"),
        (completion("Once upon", finish_reason="length"), "cut off"),
    ],
)
def test_one_failed_call_leaves_the_others(scripted_server, reply, cause):
    scripted_server.reply = lambda body: reply if "Hello" in prompt(body) else "Fine"
    failed, fine = ask(scripted_server, HELLO, Request("", "Other"))
    assert cause in failed.error
    assert (fine.text, fine.error) == ("Fine", "")


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (failure(401), "refused the API key"),
        (failure(404), "no such model"),
        (failure(429, code="insufficient_quota"), "out of credit"),
        (failure(500), "error 500"),
        ((200, {"hello": "world"}), "not that of an OpenAI-compatible"),
    ],
)
def test_what_fails_every_call_stops_the_run_and_keeps_finished_answers(scripted_server, reply, cause):
    scripted_server.reply = lambda body: "Fine" if prompt(body) == "0" else reply
    requests = [Request("", str(n)) for n in range(200)]
    with pytest.raises(UserError, match=cause):
        ask(scripted_server, *requests)
    assert len({prompt(body) for body in scripted_server.bodies}) < 40
    assert ask(scripted_server, requests[0])[0].cached


def test_a_passing_fault_is_retried(scripted_server):
    replies = iter([failure(429), failure(502), "Fine"])
    scripted_server.reply = lambda body: next(replies)
    assert ask(scripted_server)[0].text == "Fine"


def test_a_time_out_and_a_stopped_server(scripted_server, monkeypatch):
    monkeypatch.setenv("BALLOTCAST_LLM_TIMEOUT", "0.05")
    scripted_server.reply = lambda body: time.sleep(2) or "Late"
    assert "in time" in ask(scripted_server)[0].error
    scripted_server.shutdown()
    scripted_server.server_close()
    with pytest.raises(UserError, match="Cannot reach"):
        ask(scripted_server)


def test_calls_run_concurrently(scripted_server):
    together = threading.Barrier(8, timeout=30)
    scripted_server.reply = lambda body: str(together.wait())
    answers = ask(scripted_server, *(Request("", "Same", temperature=1, sample=n) for n in range(8)))
    assert len({answer.text for answer in answers}) == len({body["seed"] for body in scripted_server.bodies}) == 8


@pytest.mark.parametrize(("can_stop_reasoning", "applied"), [(True, 0.5), (False, None)])
def test_the_temperature_reported_is_the_one_applied(scripted_server, can_stop_reasoning, applied):
    def reply(body):
        if "max_tokens" in body:
            return failure(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'.")
        if "reasoning_effort" in body and not can_stop_reasoning:
            return failure(400, "Unsupported value for 'reasoning_effort'.")
        if "temperature" in body and "reasoning_effort" not in body:
            return failure(400, "Unsupported value for 'temperature'.")
        return "Fine"

    scripted_server.reply = reply
    assert [ask(scripted_server)[0].temperature for _fresh_then_cached in range(2)] == [applied, applied]
    assert scripted_server.bodies[-1].get("temperature") == applied


def test_a_rejected_schema_keyword_is_given_up(scripted_server):
    rejected = failure(400, "Invalid schema: 'maxLength' is not permitted.")
    scripted_server.reply = lambda body: rejected if "'maxLength'" in str(body) else "{}"
    assert ask(scripted_server, Request("", "Hello?", Reason))[0].text == "{}"


@pytest.mark.parametrize(
    "too_long",
    [
        failure(400, "the request exceeds the available context size", type="exceed_context_size_error", n_ctx=1024),
        failure(400, "This model's maximum context length is 1024 tokens.", code="context_length_exceeded"),
        completion("Read only a part", prompt_tokens=1024),
    ],
)
def test_the_context_is_corrected_so_that_a_shorter_prompt_fits(scripted_server, too_long):
    def reply(body):
        tokens = 2 * len(prompt(body).split())
        return too_long if tokens > 1024 else completion("Fine", tokens)

    scripted_server.reply = reply
    with pytest.raises(ContextExceeded):
        ask(scripted_server, Request("tree " * 520, "", max_tokens=10))
    room = open_model(scripted_server.choice).context_tokens
    assert 400 < room <= 512
    assert ask(scripted_server, Request("tree " * (room - 10), "", max_tokens=10))[0].text == "Fine"


def test_a_round_token_count_alone_is_no_cut(scripted_server):
    scripted_server.reply = lambda body: completion("Fine", len(prompt(body).split()))
    assert ask(scripted_server, Request("", "tree " * 1024))[0].text == "Fine"


def test_small_models_are_named_as_such(scripted_server):
    names = ["llama3.2:1b", "gemma3:270m", "smollm2", "llama3.1:70b", "gemma3:12b", "qwen3:30b-a3b", DEFAULT_MODEL]
    assert [name for name in names if open_model(LlmChoice(name, scripted_server.url)).caution] == names[:3]

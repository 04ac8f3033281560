"""Stand-ins on this machine that answer in the shapes of each provider's documentation."""

import json

import pytest

from core.errors import UserError
from core.llm import providers
from core.llm.chat import Request
from core.llm.dialect import Dialect
from core.llm.forms import Form
from core.llm.models import LlmChoice, list_models, open_model
from core.llm.runner import Llm
from tests.llm_servers import completion, failure

GOOD = '{"reasoning": "Popular.", "votes": 120}'


class Guess(Form):
    reasoning: str
    votes: int


def ask(server, *questions, model="scripted", temperature=0):
    requests = [Request("", question, Guess, temperature, 450) for question in questions or ["Votes?"]]
    return Llm(open_model(LlmChoice(model, server.url))).ask(requests)


def reply(message, finish_reason="stop", **usage):
    choice = {"index": 0, "message": {"role": "assistant", **message}, "finish_reason": finish_reason}
    return 200, {"choices": [choice], "usage": {"prompt_tokens": 10, "completion_tokens": 5} | usage}


def gemini_error(message):
    return 400, [{"error": {"code": 400, "message": message, "status": "INVALID_ARGUMENT"}}]


def test_ollama_is_told_not_to_think(scripted_server):
    thinking = reply({"content": "", "reasoning": "Let me see"}, "length")
    scripted_server.reply = lambda body: GOOD if body.get("reasoning_effort") == "none" else thinking
    assert ask(scripted_server)[0].value.votes == 120
    assert len(scripted_server.bodies) == 1


@pytest.mark.parametrize(
    "used_up",
    [
        pytest.param(reply({"content": "", "reasoning_content": "Hmm"}, "length"), id="llama.cpp"),
        pytest.param(reply({"content": "<think>" + "Hmm, " * 400}, "length"), id="LM Studio"),
        pytest.param(reply({"content": '{"reasoning": "' + "Big. " * 99}, "length", total_tokens=460), id="Gemini"),
        pytest.param(reply({"content": [{"type": "thinking", "thinking": []}]}, "length"), id="Mistral"),
        pytest.param(
            reply({"content": None}, "length", completion_tokens_details={"reasoning_tokens": 450}), id="OpenRouter"
        ),
    ],
)
def test_a_model_that_cannot_stop_thinking_gets_room_for_it(scripted_server, used_up):
    scripted_server.reply = lambda body: GOOD if body["max_tokens"] > 3000 else used_up
    (first,), (second,) = ask(scripted_server, "One"), ask(scripted_server, "Two")
    assert first.value.votes == second.value.votes == 120
    assert len(scripted_server.bodies) == 3
    assert (first.input_tokens, second.input_tokens) == (20, 10)


def test_a_model_that_only_rambles_is_not_asked_again(scripted_server):
    scripted_server.reply = lambda body: completion('{"reasoning": "' + "on and " * 200, finish_reason="length")
    assert "cut off" in ask(scripted_server)[0].error
    assert len(scripted_server.bodies) == 1


def test_gemini(scripted_server):
    def gemini(body):
        if unknown := {"store", "seed"} & set(body):
            return gemini_error(f'Invalid JSON payload received. Unknown name "{min(unknown)}": Cannot find field.')
        if "reasoning_effort" in body:
            return gemini_error("Budget 0 is invalid. This model only works in thinking mode.")
        return reply({"content": GOOD}, total_tokens=215)

    scripted_server.reply = gemini
    (answer,) = ask(scripted_server)
    assert (answer.value.votes, answer.output_tokens) == (120, 205)
    scripted_server.reply = lambda body: gemini_error("API key not valid. Please pass a valid API key.")
    with pytest.raises(UserError, match="refused the API key"):
        ask(scripted_server, "Another")


def test_mistral(scripted_server):
    def mistral(body):
        if extra := set(body) - {"model", "messages", "temperature", "max_tokens", "response_format"}:
            detail = [{"type": "extra_forbidden", "loc": ["body", name], "msg": "Not permitted"} for name in extra]
            return 422, {"object": "error", "message": {"detail": detail}, "type": "invalid_request_error"}
        thinking = {"type": "thinking", "thinking": [{"type": "text", "text": '{"reasoning": "", "votes": 1}'}]}
        return reply({"content": [thinking, {"type": "text", "text": GOOD[:9]}, {"type": "text", "text": GOOD[9:]}]})

    scripted_server.reply = mistral
    assert ask(scripted_server)[0].text == GOOD


def test_anthropic_reads_the_schema_in_the_prompt_and_caps_the_temperature(scripted_server):
    def claude(body):
        told = '"required": ["reasoning", "votes"]' in body["messages"][0]["content"]
        return f"Here is my forecast:\n```json\n{GOOD}\n```" if told else '{"forecast": 120}'

    scripted_server.reply = claude
    (answer,) = ask(scripted_server, model="claude-sonnet-4-6", temperature=1.5)
    assert (answer.value.votes, answer.temperature, scripted_server.bodies[0]["temperature"]) == (120, 1, 1)


def test_anthropic_lists_models_with_its_own_headers(scripted_server, monkeypatch):
    monkeypatch.setattr("core.llm.client.provider_at", lambda address: providers.ANTHROPIC)
    list_models(scripted_server.url, "key")
    (headers,) = scripted_server.headers
    assert (headers["x-api-key"], "anthropic-version" in headers, "authorization" in headers) == ("key", True, False)


def test_a_server_that_takes_no_schema_gets_it_in_the_prompt(scripted_server):
    refusal = failure(400, "This response_format type is unavailable now")
    scripted_server.reply = lambda body: refusal if "response_format" in body else GOOD
    assert ask(scripted_server)[0].value.votes == 120
    assert '"votes"' in scripted_server.bodies[-1]["messages"][0]["content"]


@pytest.mark.parametrize("provider", [providers.OPENAI, providers.AZURE])
def test_what_openai_and_azure_are_sent(provider):
    dialect = Dialect.of(provider, "any")
    arguments = dialect.arguments(Request("Stable.", "Hello?", Guess), 8000)
    assert arguments["messages"][0]["content"][0]["prompt_cache_breakpoint"] == {"mode": "explicit"}
    assert (arguments["reasoning_effort"], arguments["max_completion_tokens"]) == ("none", 500)
    thinking = dialect.after("Unsupported value: 'reasoning_effort' does not support 'none' with this model.")
    assert thinking.arguments(Request("", "Hello?"), 8000)["max_completion_tokens"] == 8500


MODERATED = {"code": 403, "message": "Refused", "metadata": {"reasons": ["violence"], "flagged_input": "Bad"}}


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        pytest.param((403, {"error": MODERATED}), "moderation", id="OpenRouter moderates"),
        pytest.param((200, {"error": {"code": 502, "message": "Down"}}), "error 502", id="OpenRouter's provider"),
        pytest.param(
            (200, {"choices": [{"finish_reason": "error", "error": {"code": 429, "message": "Slow down"}}]}),
            "limiting requests",
            id="OpenRouter mid-answer",
        ),
        pytest.param(failure(400, "Filtered", code="content_filter"), "moderation", id="Azure moderates"),
        pytest.param((200, {"choices": []}), "empty", id="no choice"),
        pytest.param((200, b'{"choices": [{"mess'), "broke off", id="cut JSON"),
        pytest.param((200, "cut"), "broke off", id="cut connection"),
    ],
)
def test_one_bad_reply_fails_alone(scripted_server, bad, cause):
    def answer(body):
        if body["messages"][0]["content"] != "Bad":
            return GOOD
        return (200, iter([b'{"choices": [{"mess'])) if bad[1] == "cut" else bad

    scripted_server.reply = answer
    failed, *others = ask(scripted_server, "Bad", *map(str, range(20)))
    assert cause in failed.error
    assert [answer.error for answer in others] == [""] * 20


@pytest.mark.parametrize(
    "empty",
    [
        failure(429, "You exceeded your current quota", type="insufficient_quota", code=None),
        failure(429, code="credit_balance_exhausted"),
        failure(429, code="project_spend_limit_exceeded"),
        failure(400, "Your credit balance is too low to access the Anthropic API.", type="invalid_request_error"),
        failure(402, "Insufficient credits", code=402),
    ],
)
def test_an_empty_account_is_named(scripted_server, empty):
    scripted_server.reply = lambda body: empty
    with pytest.raises(UserError, match="out of credit"):
        ask(scripted_server)


@pytest.mark.parametrize("usage", ["many", {"prompt_tokens": "ten", "completion_tokens": float("nan")}, None])
def test_unreadable_usage_is_estimated(scripted_server, usage):
    scripted_server.reply = lambda body: (200, completion(GOOD)[1] | {"usage": usage})
    (answer,) = ask(scripted_server)
    assert answer.value.votes == 120 and answer.input_tokens > 0 and answer.output_tokens > 0


@pytest.mark.parametrize("escaped", [True, False])
def test_a_lone_surrogate_is_harmless_fresh_and_cached(scripted_server, escaped):
    scripted_server.reply = lambda body: json.dumps({"reasoning": "Nice \ud83d", "votes": 3}, ensure_ascii=escaped)
    for cached in (False, True):
        (answer,) = ask(scripted_server)
        assert (answer.value.reasoning, answer.cached) == ("Nice ?", cached) and answer.text.encode()


def test_the_highest_price_covers_thinking_and_cache_writes(scripted_server):
    def costly(body):
        enough = body["max_tokens"] > 450
        message = {"content": GOOD if enough else "", "reasoning": "Hmm"}
        return reply(message, "stop" if enough else "length", prompt_tokens=400, completion_tokens=body["max_tokens"])

    scripted_server.reply = costly
    llm = Llm(open_model(scripted_server.choice), prices=(2, 10))
    requests = [Request("tree " * 399, str(number), Guess, max_tokens=450) for number in range(10)]
    estimate = llm.estimate(requests)
    llm.ask(requests)
    paid = llm.price(1.25 * llm.usage.input_tokens, llm.usage.output_tokens)
    assert estimate.usual_price < paid <= estimate.price < 1.1 * paid
    assert "at most 0.90 with thinking" in estimate.describe()


@pytest.mark.parametrize(
    ("provider", "listed", "best"),
    [
        (providers.OPENAI, ["gpt-4o", providers.DEFAULT_MODEL], providers.DEFAULT_MODEL),
        (providers.ANTHROPIC, ["claude-sonnet-4-20250514", "claude-sonnet-4-6", "claude-haiku-5"], "claude-sonnet-4-6"),
        (
            providers.GEMINI,
            ["models/gemini-2.5-flash", "models/gemini-3.8-flash", "models/gemini-4-flash-lite"],
            "gemini-3.8-flash",
        ),
        (providers.OLLAMA, ["gemma3:270m", "qwen3:8b", "gemma3:27b", "nomic-embed-text"], "gemma3:27b"),
        (providers.LM_STUDIO, ["smollm2", "llama-3.2-1b", "text-embedding-nomic"], None),
    ],
)
def test_a_capable_model_is_recommended(provider, listed, best):
    assert providers.recommended(provider, providers.chat_models(listed)) == best


def test_each_provider_is_known_by_its_address():
    named = providers.PROVIDERS[:-1]
    assert tuple(providers.provider_at(provider.address + "/") for provider in named) == named
    assert providers.provider_at("http://[broken") is providers.OTHER

"""The embedded back end, Ollama and llama.cpp, with SmolLM2-135M-Instruct."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated

import pytest
from pydantic import Field

from core.errors import UserError
from core.llm.chat import ContextExceeded, Request
from core.llm.endpoint import EndpointModel
from core.llm.forms import Form, asked_for
from core.llm.models import LlmChoice, is_downloaded, list_models, open_model
from core.llm.runner import Llm
from core.llm.weights import model_folder
from core.settings import ROOT
from core.workspace.llm_choice import connect_llm, current_llm
from tests.llm_servers import LLAMA_KEY

STORY = "You write about towns."


class Guess(Form):
    reasoning: Annotated[str, asked_for(maxLength=60)]
    votes: Annotated[int, Field(ge=10, le=900)]


@pytest.fixture
def embedded(small_model):
    return open_model(LlmChoice(small_model))


@pytest.fixture
def served(ollama):
    return EndpointModel(ollama[1], ollama[0], "", None, 2, 180)


@pytest.fixture
def llama(llama_cpp):
    return EndpointModel(llama_cpp[1], llama_cpp[0], LLAMA_KEY, None, 2, 180)


@pytest.fixture(params=["embedded", "served", "llama"])
def model(request):
    return request.getfixturevalue(request.param)


def texts(model, requests):
    return [answer.text for answer in Llm(model, private=True).ask(requests)]


def test_answers_follow_the_schema(model):
    request = Request("A town votes on projects. Answer in JSON.", "How many votes will a park get?", Guess)
    (answer,) = Llm(model).ask([request])
    assert not answer.error and answer.input_tokens > 20 and answer.output_tokens > 5
    assert 10 <= answer.value.votes <= 900
    assert "too small" in model.caution


def test_samples_differ_and_an_unfinished_answer_is_an_error(model):
    answers = Llm(model).ask([Request(STORY, "Write a long story.", None, 1.5, 6, sample) for sample in range(4)])
    assert len({answer.text for answer in answers}) > 2
    assert all("cut off" in answer.error and answer.temperature == 1.5 for answer in answers)


def test_ollama_lists_its_models_and_names_an_unknown_one(ollama):
    assert list_models(ollama[0], "") == ["short:latest", "smollm2:latest"]
    with pytest.raises(UserError, match="no such model"):
        Llm(open_model(LlmChoice("absent", ollama[0]))).ask([Request("", "Hello")])


def test_ollama_cutting_a_few_tokens_is_caught(ollama):
    served = open_model(LlmChoice("short", ollama[0]))

    def request(words):
        return Request("", "Count these:" + " tree" * words, max_tokens=2)

    with pytest.raises(ContextExceeded, match="600 tokens"):
        Llm(served).ask([request(592)])
    assert 400 < served.context_tokens < 600
    assert Llm(served).ask([request(served.context_tokens - 10)])[0].input_tokens < 600


def test_a_batch_says_what_transformers_says_for_each_alone(embedded):
    from transformers import pipeline

    questions = ["Name a river.", "What does a mayor of a small town do all day?", "List three trees, please."]
    requests = [Request(STORY, question, max_tokens=10) for question in questions]
    alone = pipeline("text-generation", str(model_folder(embedded.name, weights=True)), dtype="float32")
    chats = [[{"role": "user", "content": "".join(request.parts)}] for request in requests]
    expected = [alone(chat, max_new_tokens=10, do_sample=False)[0]["generated_text"][-1]["content"] for chat in chats]
    assert texts(embedded, requests) == expected


def test_a_sample_depends_on_neither_its_batch_nor_other_threads(embedded):
    requests = [Request(STORY, "Name a street.", None, 1.0, 5, sample) for sample in range(3)]
    with ThreadPoolExecutor(3) as pool:
        apart = [text for (text,) in pool.map(lambda request: texts(embedded, [request]), requests)]
    assert texts(embedded, requests) == apart


def test_llama_cpp_lists_its_model_checks_the_key_and_connects(llama_cpp):
    url, name = llama_cpp
    assert list_models(url, LLAMA_KEY) == [name]
    with pytest.raises(UserError, match="refused the API key"):
        connect_llm(LlmChoice(name, url, "wrong"))
    connect_llm(LlmChoice(name, url, LLAMA_KEY))
    assert current_llm() == LlmChoice(name, url, LLAMA_KEY)


def test_llama_cpp_refuses_a_long_prompt_and_the_context_is_corrected(llama):
    with pytest.raises(ContextExceeded, match="2,048"):
        texts(llama, [Request("", "Count these:" + " tree" * 3000, max_tokens=2)])
    assert 1500 < llama.context_tokens < 2048


def test_unique_items_are_unique(embedded):
    options = [1, 2, 10, 11, 12, 21]

    class Picks(Form):
        picks: Annotated[
            list[Annotated[int, asked_for(enum=options)]], asked_for(minItems=6, maxItems=6, uniqueItems=True)
        ]

    requests = [Request("", "Say 1 six times.", Picks, heat, 60) for heat in (0, 1, 2)]
    assert [sorted(json.loads(text)["picks"]) for text in texts(embedded, requests)] == [options] * 3


def test_rambling_is_closed_in_time_for_the_numbers(embedded):
    class Long(Guess):
        reasoning: Annotated[str, asked_for(maxLength=5000)]

    (text,) = texts(embedded, [Request(STORY, "Write a long story.", Long, 2.0, 60)])
    assert 10 <= json.loads(text)["votes"] <= 900


def test_the_embedded_context_is_the_models_own(embedded):
    with pytest.raises(ContextExceeded):
        Llm(embedded).ask([Request(" tree" * 8192, "Hello")])


def test_an_estimate_needs_no_torch(small_model):
    code = (
        "import sys; from core.llm import chat, models, runner\n"
        f"llm = runner.Llm(models.open_model(models.LlmChoice({small_model!r})))\n"
        "print(llm.estimate([chat.Request('', 'Hello')]).price, 'torch' in sys.modules, 'openai' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True) == "0.0 False False\n"


def test_a_folder_without_a_model(small_model, tmp_path):
    assert is_downloaded(small_model) and not is_downloaded(f"local:{tmp_path}")
    with pytest.raises(UserError, match="Cannot get the model"):
        Llm(open_model(LlmChoice(f"local:{tmp_path}"))).ask([Request("", "Hello")])

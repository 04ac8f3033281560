"""How fast voters vote: the embedded model, an endpoint with fixed latency, and the choice model."""

import json
import os
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace

from core.llm.models import LOCAL_MODELS, LlmChoice, open_model
from core.llm.runner import Llm
from core.llm.weights import model_folder
from core.settings import settings
from core.simulation import measures, patterns
from core.simulation.prompts import Prompts
from core.simulation.setup import METHODS, Setup
from core.simulation.simulate import simulate
from core.simulation.studies import ZurichStudy
from tests.llm_servers import ScriptedServer

LATENCY = 0.5
BASELINE_VOTERS = 3


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def embedded() -> str:
    name, study, setup = LOCAL_MODELS[0].name, ZurichStudy(), Setup("live", 60)
    llm = Llm(open_model(LlmChoice(name)))
    simulate(study, Setup("live", 2, order="reversed-order"), llm)  # Loads the weights, but not this list.
    loaded = llm.usage.output_tokens
    start = time.perf_counter()
    run = simulate(study, setup, llm)
    ours = (time.perf_counter() - start) / setup.count
    length = round((llm.usage.output_tokens - loaded) / setup.count)
    from transformers import (
        AutoModelForCausalLM,
        AutoTokenizer,
    )  # Only now, so that both run on the same torch settings.

    folder = model_folder(name, weights=True)
    tokenizer, model = (
        AutoTokenizer.from_pretrained(folder),
        AutoModelForCausalLM.from_pretrained(folder, dtype="float32"),
    )

    def generate(voter: int) -> float:
        """The same prompt and as many new tokens, with no schema to check."""
        chat = [{"role": "user", "content": "".join(Prompts(run.paper, run.personas, setup).ballot(voter).parts)}]
        inputs = tokenizer.apply_chat_template(chat, add_generation_prompt=True, return_tensors="pt", return_dict=True)
        return seconds(lambda: model.generate(**inputs, do_sample=True, min_new_tokens=length, max_new_tokens=length))

    generate(0)
    theirs = sum(map(generate, range(BASELINE_VOTERS))) / BASELINE_VOTERS
    found = f"{theirs / ours:.1f}× ({ours:.2f} s a voter against {theirs:.2f} s)"
    return f"| embedded SmolLM2-135M with personas, against one `generate` call a voter | {found} | 4× |"


def endpoint() -> str:
    def reply(body: dict) -> str:
        time.sleep(LATENCY)
        return json.dumps({"projects": [1, 2, 3, 4, 5]})

    with ScriptedServer() as server:
        server.reply = reply
        llm, setup, limit = Llm(open_model(server.choice)), Setup("live", 180), settings().llm_concurrency
        simulate(ZurichStudy(), replace(setup, count=2, seed=1), llm)
        share = setup.count * LATENCY / limit / seconds(lambda: simulate(ZurichStudy(), setup, llm))
        server.shutdown()
    return f"| 180 voters at an endpoint with {LATENCY} s latency, {limit} at once | {share:.0%} of the limit | 85% |"


def choice_model(method: str) -> str:
    def everything() -> None:
        run = simulate(ZurichStudy(), Setup(count=10_000, method=method, order="shuffled"))
        for measure in (measures.summarise, measures.winners, patterns.results, patterns.position_correlation):
            measure(run)
        for pattern in (patterns.self_interest, patterns.ballot_lengths, patterns.point_sums):
            pattern(run)
        for trait in ("category", "district", "cost"):
            patterns.shares_by(run, trait)

    return f"| 10,000 choice-model voters with all statistics, {method} | {seconds(everything):.2f} s | 2 s |"


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ["BALLOTCAST_HOME"] = home  # So that no answer is cached.
        print("| what | measured | target |\n|---|---|---|")
        print(*map(choice_model, METHODS), endpoint(), embedded(), sep="\n")


if __name__ == "__main__":
    main()

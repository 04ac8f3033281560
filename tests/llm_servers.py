"""Language models for tests: the real small one, real Ollama and llama.cpp servers, and stand-ins for faults."""

import json
import os
import shutil
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import requests

from core.errors import UserError
from core.llm.chat import Answer
from core.llm.models import LOCAL_MODELS, LlmChoice
from core.llm.weights import model_folder

SMALL_MODEL = LOCAL_MODELS[0].name
OLLAMA_CONTEXT = 2048
LLAMA_KEY = "key-of-the-test-server"
MODELFILE = '''FROM .
TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
PARAMETER num_thread 1
'''


class ScriptedModel:
    """A ChatModel that answers with `reply(request)`, a text or an Answer. A token is four characters."""

    name = identity = "scripted"
    destination = caution = ""
    thinking_tokens = 0

    def __init__(self, reply, context_tokens=100_000):
        self.reply, self.context_tokens, self.requests = reply, context_tokens, []

    def count_tokens(self, text):
        return len(text) // 4

    def prepare(self, progress):
        """There is nothing to download."""

    def complete(self, requests, cancelled):
        for position, request in enumerate(requests):
            if cancelled.is_set():
                return
            self.requests.append(request)
            reply = self.reply(request)
            if isinstance(reply, str):
                read = self.count_tokens(request.stable + request.question)
                reply = Answer(reply, read, self.count_tokens(reply), request.temperature)
            yield position, reply


def completion(text, prompt_tokens=10, finish_reason="stop", refusal=None):
    """The status and body of a chat completion."""
    message = {"role": "assistant", "content": text, "refusal": refusal}
    usage = {"prompt_tokens": prompt_tokens, "completion_tokens": 5}
    return 200, {"choices": [{"index": 0, "message": message, "finish_reason": finish_reason}], "usage": usage}


def failure(status, message="failed", **details):
    return status, {"error": {"message": message, **details}}


class ScriptedServer(ThreadingHTTPServer):
    """An OpenAI-compatible endpoint. Set `reply(body)` to give a text, a `completion` or a `failure`."""

    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.reply = lambda body: "Hello"
        self.bodies, self.headers = [], []
        self.key = None  # Once it is set, requests without it are refused.
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.choice = LlmChoice("scripted", self.url)
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def handle_error(self, request, client_address):
        """A client that timed out has hung up, which is no fault."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if not self._refused():
            self._send(200, {"data": [{"id": "scripted"}, {"id": "another"}]})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        if self._refused():
            return
        self.server.bodies.append(body)
        reply = self.server.reply(body)
        self._send(*(completion(reply) if isinstance(reply, str) else reply))

    def _refused(self):
        refused = self.server.key and self.headers["authorization"] != f"Bearer {self.server.key}"
        if refused:
            self._send(*failure(401))
        return refused

    def _send(self, status, document):
        self.server.headers.append({name.lower(): value for name, value in self.headers.items()})
        self.send_response(status)
        for header in (("content-type", "application/json"), ("retry-after-ms", 1)):
            self.send_header(*header)
        for chunk in self._chunks(document):
            self.wfile.write(chunk)

    def _chunks(self, document):
        """A document is JSON, bytes, or chunks of bytes. Chunks never reach the length that was announced."""
        in_chunks = isinstance(document, Iterator)
        content = document if in_chunks or isinstance(document, bytes) else json.dumps(document).encode()
        self.send_header("content-length", 10**6 if in_chunks else len(content))
        self.end_headers()
        return content if in_chunks else [content]

    def log_message(self, *details):
        """Keeps the tests' output clean."""


@pytest.fixture
def scripted_server():
    with ScriptedServer() as server:
        yield server
        server.shutdown()


@pytest.fixture(scope="session")
def small_model():
    """The name of the smallest embedded model, downloaded."""
    try:
        model_folder(SMALL_MODEL, weights=True)
    except UserError as error:
        pytest.skip(str(error))
    return SMALL_MODEL


@pytest.fixture(scope="session")
def ollama_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ollama")
    yield folder
    shutil.rmtree(folder)


@pytest.fixture(scope="session")
def ollama(request, ollama_folder, free_port):
    """The base URL of a real Ollama server, and a model's name. It also serves `short`, with 600 tokens of context."""
    program = shutil.which("ollama")
    if not program:
        pytest.skip("needs `ollama` on PATH (conda-forge has it)")
    folder = ollama_folder
    shutil.copytree(model_folder(request.getfixturevalue("small_model"), weights=True), folder / "model")
    host = f"127.0.0.1:{free_port()}"
    env = os.environ | {
        "HOME": str(folder),
        "OLLAMA_MODELS": str(folder / "models"),
        "OLLAMA_HOST": host,
        "OLLAMA_NO_CLOUD": "1",
        "OLLAMA_CONTEXT_LENGTH": str(OLLAMA_CONTEXT),
    }
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen([program, "serve"], env=env, stdout=log, stderr=log) as run,
    ):
        try:
            _wait_for(f"http://{host}")
            for name, recipe in {"smollm2": MODELFILE, "short": "FROM smollm2\nPARAMETER num_ctx 600"}.items():
                (folder / "model" / "Modelfile").write_text(recipe)
                subprocess.run([program, "create", name], env=env, cwd=folder / "model", check=True, stderr=log)
            yield f"http://{host}/v1", "smollm2"
        finally:
            run.terminate()


@pytest.fixture(scope="session")
def llama_cpp(request, ollama_folder, free_port):
    """The base URL of a real llama.cpp server, and a model's name. It serves the GGUF file that Ollama made."""
    program = shutil.which("llama-server")
    if not program:
        pytest.skip("needs `llama-server` on PATH (conda-forge has it, in llama.cpp)")
    request.getfixturevalue("ollama")
    weights = max((ollama_folder / "models" / "blobs").iterdir(), key=lambda file: file.stat().st_size)
    port = free_port()
    options = f"--alias smollm2 --host 127.0.0.1 --port {port} --ctx-size {OLLAMA_CONTEXT} --parallel 1 --threads 1"
    command = [program, "--model", weights, "--api-key", LLAMA_KEY, *options.split()]
    with (ollama_folder / "llama.log").open("w") as log, subprocess.Popen(command, stdout=log, stderr=log) as run:
        try:
            _wait_for(f"http://127.0.0.1:{port}/health")
            yield f"http://127.0.0.1:{port}/v1", "smollm2"
        finally:
            run.terminate()


def _wait_for(url):
    for _attempt in range(300):
        with suppress(requests.ConnectionError):
            if requests.get(url, timeout=30).ok:
                return
        time.sleep(0.2)
    pytest.fail(f"{url} did not start")

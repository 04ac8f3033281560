"""Cancel and Resume, against a server that holds its answers back."""

import threading
import time
from itertools import repeat

import pytest

from core.jobs import Job
from core.llm.chat import Request
from core.llm.models import open_model
from core.llm.runner import Llm

REQUESTS = [Request("", str(number), max_tokens=5) for number in range(12)]


def start(server):
    return Job(lambda progress: Llm(open_model(server.choice)).ask(REQUESTS, progress))


def until(condition):
    for _attempt in range(3000):
        if condition():
            return
        time.sleep(0.01)
    pytest.fail("It never happened.")


@pytest.fixture
def release(scripted_server):
    """A run was cancelled with eight calls under way. Setting this lets their answers through."""
    event = threading.Event()
    scripted_server.reply = lambda body: "First" if event.wait(120) else "Never"
    job = start(scripted_server)
    until(lambda: len(scripted_server.bodies) == 8)
    job.cancel()
    assert job.wait(30) and "Cancelled" in job.error
    scripted_server.reply = lambda body: "Second"
    yield event
    event.set()


def test_answers_under_way_are_kept(scripted_server, release):
    release.set()
    until(lambda: Llm(open_model(scripted_server.choice)).estimate(REQUESTS).calls == 4)
    assert len(scripted_server.bodies) == 8


def test_resuming_at_once_sends_the_rest_and_waits_for_those_under_way(scripted_server, release):
    job = start(scripted_server)
    until(lambda: job.progress.done == 4)
    release.set()
    assert job.wait(30)
    assert [answer.text for answer in job.result] == ["First"] * 8 + ["Second"] * 4
    assert len(scripted_server.bodies) == 12


def test_calls_that_hang_are_sent_again(scripted_server, release, monkeypatch):
    monkeypatch.setattr("core.llm.calls.LEAST_PATIENCE_SECONDS", 0)
    job = start(scripted_server)
    assert job.wait(60)
    assert [answer.text for answer in job.result] == ["Second"] * 12


def test_a_server_that_drips_bytes_times_out_and_is_not_paid_twice(scripted_server, monkeypatch):
    monkeypatch.setenv("BALLOTCAST_LLM_TIMEOUT", "0.5")
    scripted_server.reply = lambda body: (200, (time.sleep(0.05) or space for space in repeat(b" ")))
    assert "in time" in Llm(open_model(scripted_server.choice)).ask(REQUESTS[:1])[0].error
    assert len(scripted_server.bodies) == 1

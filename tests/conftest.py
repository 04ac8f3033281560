"""Every test gets a BALLOTCAST_HOME of its own, no keys, and no way to the public data but `mirror`."""

import json
import os
import socket
import tarfile
from collections import Counter
from pathlib import Path

import pytest
import urllib3
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from core import access
from core.cli import main
from core.i18n import language
from core.llm.runner import Llm
from core.sources.demo import demo_campaigns
from core.text import encoder as text_encoder
from tests.public_data import download_mirror

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

pytest_plugins = ["tests.download_servers", "tests.llm_servers"]

ROOT = Path(__file__).parents[1]
MIRROR = Path(os.environ.get("BALLOTCAST_MIRROR") or ROOT.parent / "shared" / "mirror")
MIRROR_IS_SET = bool(os.environ.get("BALLOTCAST_MIRROR"))


def pytest_terminal_summary(terminalreporter):
    """One line for each reason to skip, in place of one for each test."""
    reasons = Counter(report.longrepr[2] for report in terminalreporter.stats.get("skipped", []))
    for reason, count in reasons.most_common():
        terminalreporter.line(f"{count} skipped: {reason.removeprefix('Skipped: ')}")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in list(os.environ):
        if name.startswith(("BALLOTCAST_", "OPENAI_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("BALLOTCAST_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("BALLOTCAST_MIRROR", str(tmp_path / "no-mirror"))
    language.set("en")
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def local_user(monkeypatch):
    """AppTest has no browser to fetch the local token, so it is taken to hold it. BALLOTCAST_HOSTED makes a visitor."""
    monkeypatch.setattr(access, "is_local", lambda token: access.trusts_own_computer())


@pytest.fixture(scope="session")
def mirror_folder(request):
    if MIRROR.is_dir():
        return MIRROR.resolve()
    if MIRROR_IS_SET:
        pytest.skip("needs the public data, and BALLOTCAST_MIRROR is not a folder")
    try:
        return download_mirror(request.config.cache.mkdir("mirror"))
    except (OSError, tarfile.TarError, urllib3.exceptions.HTTPError):
        pytest.skip("needs the public data: connect to the internet, or set BALLOTCAST_MIRROR to a folder with it")


@pytest.fixture
def mirror(home, mirror_folder, monkeypatch):
    monkeypatch.setenv("BALLOTCAST_MIRROR", str(mirror_folder))
    return mirror_folder


@pytest.fixture(scope="session")
def free_port():
    def find():
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            return probe.getsockname()[1]

    return find


@pytest.fixture(scope="session")
def built_encoder(request):
    """A home with the real encoder, kept between runs since it takes a while to build. Offline, it may lack it."""
    folder = request.config.cache.mkdir("encoder")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BALLOTCAST_HOME", str(folder))
        text_encoder.available()
    return folder


@pytest.fixture
def any_encoder(home, built_encoder):
    """The real encoder if it can be had. Otherwise texts are compared by their spelling, as for a user offline."""
    home.mkdir(exist_ok=True)
    (home / "models").symlink_to(built_encoder / "models")


@pytest.fixture
def encoder(any_encoder, built_encoder):
    """For a test that depends on what texts mean."""
    if not any(built_encoder.glob("models/*/layers.onnx")):
        pytest.skip("needs the text encoder, which could not be downloaded")


@pytest.fixture
def town(any_encoder):
    """The demo town's three invented cycles."""
    return demo_campaigns()


@pytest.fixture
def run_command():
    """`run_command("forecast", ...)` runs `ballotcast` and returns click's result."""
    return lambda *arguments: CliRunner().invoke(
        main, [str(argument) for argument in arguments], catch_exceptions=False
    )


def plausible_reply(request):
    """What a scripted LLM answers: the schema's shape, with votes that follow the cost of the project asked about."""
    fields = request.schema["properties"]
    if "reasoning" not in fields:
        listed = [json.loads(line) for line in request.question.splitlines() if line.startswith("[")]
        return json.dumps({row[0]: round(row[4] ** 0.5) for row in listed})
    row = next(json.loads(line) for line in reversed(request.question.splitlines()) if line.startswith("["))
    cost = row[-1] if isinstance(row[-1], int) else 100 * len(row[0])  # A draft's row has no cost.
    values = {"reasoning": "Larger projects reach more people.", "drivers": "Size.", "rank": 3}
    return json.dumps({name: values.get(name, round(cost**0.5)) for name in fields})


@pytest.fixture
def scripted():
    """`scripted(reply, context_tokens)` is an Llm whose `.model.requests` records what it was asked."""

    from tests.llm_servers import ScriptedModel  # After pytest has loaded it as a plugin.

    def make(reply=plausible_reply, context_tokens=100_000, **options):
        return Llm(ScriptedModel(reply, context_tokens), **options)

    make.plausible = plausible_reply
    return make

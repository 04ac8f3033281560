"""Model downloads, with the hub's real client and a stand-in for the hub."""

import os
import subprocess
import sys

import pytest
from huggingface_hub import constants

from core.errors import UserError
from core.jobs import Cancelled, Progress
from core.settings import ROOT
from core.text.hub import download_model
from tests.download_servers import SIGN_IN_PAGE, hub_with

FILES = {"config.json": b"{}", "model.safetensors": b"\1" * 25_000_000, "model.bin": b"", "onnx/config.json": b"{}"}


@pytest.fixture
def hub(http_server, monkeypatch, tmp_path):
    server = http_server(hub_with(FILES))
    monkeypatch.setattr(constants, "ENDPOINT", server.url)
    monkeypatch.setattr(
        constants, "HUGGINGFACE_CO_URL_TEMPLATE", server.url + "/{repo_id}/resolve/{revision}/{filename}"
    )
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    return server


def download(listener=None):
    return download_model("org/model", ["*.json", "*.safetensors"], Progress(listener), "Downloading")


def test_a_download_shows_its_bytes_and_then_needs_no_hub(hub, capfd):
    shown = []
    folder = download(lambda progress: shown.append(progress.describe()))
    assert {path.name for path in folder.iterdir()} == {"config.json", "model.safetensors"}
    assert shown[-1] == "Downloading: 25 of 25 MB" and len(set(shown)) > 2
    assert capfd.readouterr() == ("", "")
    hub.answer = lambda path: (200, {}, SIGN_IN_PAGE)
    assert download() == folder


def test_a_download_can_be_cancelled(hub):
    def cancel(progress):
        if progress.done > 1000:
            progress.cancelled.set()

    with pytest.raises(Cancelled):
        download(cancel)
    assert (download() / "model.safetensors").stat().st_size == 25_000_000


@pytest.mark.parametrize("status", [200, 403, 404])
def test_any_other_answer_is_a_message(hub, status):
    hub.answer = lambda path: (status, {}, SIGN_IN_PAGE)
    with pytest.raises(UserError, match="Cannot download org/model"):
        download()


def test_behind_a_proxy_that_refuses_the_hub_the_demo_is_forecast_by_spelling(http_server, tmp_path):
    proxy = http_server(lambda path: (403, {}, b""))
    environment = {
        name: value for name, value in os.environ.items() if not name.upper().startswith(("HF_", "NO_PROXY"))
    }
    environment |= {"https_proxy": proxy.url, "HF_HOME": str(tmp_path), "HF_ENDPOINT": "https://127.0.0.1:1"}
    command = [sys.executable, "-m", "core.cli", "backtest", "Brindlemouth", "--model", "learned"]
    result = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert result.returncode == 0 and "spelling alone" in result.stdout + result.stderr, result.stderr
    assert set(proxy.asked) == {"127.0.0.1:1"}

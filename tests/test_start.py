"""start.py, run for real in a folder of its own, with small packages from an index on loopback."""

import io
import os
import shutil
import subprocess
import sys
import zipfile
from types import SimpleNamespace

import pytest

import start
from core.settings import ROOT

BACKEND = """
import shutil
def build_editable(folder, config_settings=None, metadata_directory=None):
    return shutil.copy("ballotcast-1-py3-none-any.whl", folder).rpartition("/")[2]
"""
APP = "import sys; print('open', flush=True); sys.stdin.read()"


def wheel(name, version, files):
    content, info = io.BytesIO(), f"{name}-{version}.dist-info"
    files = files | {
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\nProvides-Extra: dev\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/RECORD": "",
    }
    with zipfile.ZipFile(content, "w") as archive:
        for path, text in files.items():
            archive.writestr(path, text)
    return content.getvalue()


def index_with_torch(path):
    if path.endswith(".whl"):
        return 200, {}, wheel("torch", "2.11.0", {})
    return 200, {"Content-Type": "text/html"}, b'<!DOCTYPE html><a href="/torch-2.11.0-py3-none-any.whl">torch</a>'


@pytest.mark.skipif(sys.platform != "linux", reason="tries the steps for Linux")
def test_it_says_what_to_do_offline_gets_past_a_blocked_index_and_installs_while_the_app_runs(http_server, tmp_path):
    blocked, index = http_server(lambda path: (403, {}, b"")), http_server(lambda path: (403, {}, b""))
    (tmp_path / "start.py").write_text((ROOT / "start.py").read_text().replace(start.TORCH_CPU_BUILDS, blocked.url))
    shutil.copy(ROOT / "requirements.txt", tmp_path)
    (tmp_path / "pyproject.toml").write_text('[build-system]\nrequires=[]\nbuild-backend="backend"\nbackend-path=["."]')
    (tmp_path / "backend.py").write_text(BACKEND)
    app = wheel("ballotcast", "1", {"ballotcast/core/cli.py": APP, "pytest.py": "print('tested')"})
    (tmp_path / "ballotcast-1-py3-none-any.whl").write_bytes(app)
    environment = {"PIP_INDEX_URL": index.url, "PIP_CONFIG_FILE": os.devnull, "PATH": "", "HOME": str(tmp_path)}
    command, options = [sys.executable, "start.py"], {"cwd": tmp_path, "env": environment, "text": True}

    refused = subprocess.run(command, capture_output=True, **options)
    assert refused.returncode == 1 and "Step 2 of 3" in refused.stderr
    assert "The installation stopped. Check the internet connection" in refused.stderr and blocked.asked

    index.answer = index_with_torch
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options) as running:
        assert running.stdout.readline() == "open\n"
        assert subprocess.check_output([*command, "test"], **options) == "tested\n"
    assert subprocess.run(command, input="", capture_output=True, **options).stderr == ""


@pytest.mark.parametrize(
    ("system", "machine", "release", "python", "advice"),
    [
        ("darwin", "x86_64", "14.6", (3, 12), "Intel Macs"),
        ("darwin", "arm64", "12.7", (3, 12), "macOS 13 or later"),
        ("darwin", "arm64", "13.6", (3, 12), ""),
        ("win32", "win-arm64", "", (3, 13), "x64 Python"),
        ("win32", "win-amd64", "", (3, 14), ""),
        ("linux", "x86_64", "", (3, 10), "Python 3.11 or later"),
    ],
)
def test_the_platform_is_checked_first(monkeypatch, system, machine, release, python, advice):
    monkeypatch.setattr(start, "sys", SimpleNamespace(platform=system, version_info=python, maxsize=2**63))
    monkeypatch.setattr(start, "platform", SimpleNamespace(machine=lambda: machine, mac_ver=lambda: (release,)))
    monkeypatch.setattr(start, "sysconfig", SimpleNamespace(get_platform=lambda: machine))
    problem = start.platform_problem()
    assert advice in problem if advice else not problem

"""Real processes, killed, starved of space and racing each other while they save."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

from core.sources import stored

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals and resource limits")

WRITER = """
import os, resource, signal
import pandas as pd
from core.campaign import Campaign
from core.errors import UserError
from core.sources import stored

def save(title, cycle=2025):
    rows = pd.DataFrame({"contest": "main", "project_id": list(map(str, range(300))), "title": title})
    stored.save(Campaign("Brook", cycle, rows))

def allow_only(size):
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
"""


def writer(script):
    command = [sys.executable, "-B", "-c", WRITER + script]
    return subprocess.Popen(command, cwd=Path(__file__).parents[2], stdout=subprocess.PIPE, text=True)


def titles():
    items, problems = stored.stored_items()
    assert problems == []
    return [{row["title"] for row in item.projects} for item in items]


def drafts(home):
    return [path.stat().st_size for path in (home / "workspace/campaigns").glob(".*.part")]


def test_killed_in_mid_write(home):
    # The kernel ends the process at the 4,000th byte, with no chance to clean up.
    killed = writer("save('old'); signal.signal(signal.SIGXFSZ, signal.SIG_DFL); allow_only(4000); save('new')")
    killed.communicate()
    assert (killed.returncode, drafts(home)) == (-signal.SIGXFSZ, [4000])
    assert titles() == [{"old"}]
    stored.rename("Brook", 2025, "Brook", 2026)  # The dead process holds no lock.
    assert stored.stored_campaigns()[0].cycle == 2026


def test_no_room_left(home):
    # As on a full disk, the write fails part of the way through.
    script = "save('old'); allow_only(4000)\ntry: save('new')\nexcept UserError as error: print(error)"
    assert writer(script).communicate()[0].startswith("Cannot write")
    assert (titles(), drafts(home)) == ([{"old"}], [])


def test_two_writers_and_a_reader():
    script = "save('{0}', {1})\nfor _ in range(40): save('{0}')"
    writers = [writer(script.format("first", 2023)), writer(script.format("second", 2024))]
    while any(each.poll() is None for each in writers):
        assert all(len(found) == 1 for found in titles())
    assert [(each.communicate()[0], each.returncode) for each in writers] == [("", 0)] * 2
    assert titles() in ([{"first"}, {"second"}, {last}] for last in ("first", "second"))

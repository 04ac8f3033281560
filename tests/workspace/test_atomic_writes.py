"""Real processes, killed, starved of space and racing each other while they save."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

from core.workspace.campaigns import rename_city
from core.workspace.cities import saved_campaigns
from core.workspace.records import CAMPAIGNS

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals and resource limits")

WRITER = """
import os, resource, signal
import pandas as pd
from core.campaign import Campaign
from core.errors import UserError
from core.workspace import store
from core.workspace.campaigns import ToSave, rename_city, save_campaigns
from core.workspace.cities import saved_campaigns

def save(title, cycle=2025):
    rows = pd.DataFrame({"contest": "main", "project_id": list(map(str, range(300))), "title": title})
    with store.locked():
        old = next((saved for saved in saved_campaigns() if saved.cycle == cycle), None)
        save_campaigns([ToSave(Campaign("Brook", cycle, rows), replaces=old)])

def allow_only(size):
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
"""


def writer(script):
    command = [sys.executable, "-B", "-c", WRITER + script]
    return subprocess.Popen(command, cwd=Path(__file__).parents[2], stdout=subprocess.PIPE, text=True)


def titles():
    assert CAMPAIGNS.damaged() == {}
    return [{row["title"] for row in item.projects} for item in saved_campaigns()]


def drafts(home):
    return [path.stat().st_size for path in (home / "workspace/campaigns").glob(".*.part")]


def test_killed_in_mid_write(home):
    # The kernel ends the process at the 4,000th byte, with no chance to clean up.
    killed = writer("save('old'); signal.signal(signal.SIGXFSZ, signal.SIG_DFL); allow_only(4000); save('new')")
    killed.communicate()
    assert (killed.returncode, drafts(home)) == (-signal.SIGXFSZ, [4000])
    assert titles() == [{"old"}]
    rename_city(saved_campaigns()[0].city_id, "Beck")  # The dead process holds no lock.
    assert saved_campaigns()[0].city == "Beck"


def test_killed_between_the_files_of_one_change():
    script = """
save('old', 2024); save('old', 2025)
unlink = store.Path.unlink
def die_after_the_first(path, missing_ok=False):
    unlink(path, missing_ok)
    if path.suffix == '.json': os._exit(9)
city = saved_campaigns()[0].city_id
store.Path.unlink = die_after_the_first
rename_city(city, 'Toulouse')
"""
    assert writer(script).wait() == 9
    assert [(saved.city, saved.cycle) for saved in saved_campaigns()] == [("Toulouse", 2024), ("Toulouse", 2025)]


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

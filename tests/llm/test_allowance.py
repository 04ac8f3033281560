import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from core.errors import UserError
from core.llm import allowance
from core.llm.allowance import Allowance
from core.settings import ROOT


@pytest.fixture(autouse=True)
def caps(home, monkeypatch):
    monkeypatch.setenv("BALLOTCAST_VISITOR_CALLS", "4")
    monkeypatch.setenv("BALLOTCAST_DAILY_CALLS", "7")


def granted(visitor, calls=1):
    try:
        Allowance(visitor).reserve(calls)
    except UserError:
        return False
    return True


def test_both_caps_hold_and_a_refusal_spends_nothing():
    asked = [("a", 3), ("a", 2), ("a", 1), ("b", 4), ("b", 3), ("c", 1)]
    assert [granted(*one) for one in asked] == [True, False, True, False, True, False]


def test_a_new_day_starts_afresh(monkeypatch):
    assert granted("a", 4) and not granted("a")
    monkeypatch.setattr(allowance, "_today", lambda: "2999-01-01")
    assert granted("a", 4)


def test_threads_cannot_overspend():
    with ThreadPoolExecutor(16) as pool:
        assert sum(pool.map(granted, ["a"] * 32)) == 4


def test_processes_share_the_caps():
    code = "import sys; from core.llm.allowance import Allowance; Allowance(sys.argv[1]).reserve(3)"
    runs = [
        subprocess.Popen([sys.executable, "-c", code, name], cwd=ROOT, stderr=subprocess.DEVNULL) for name in "abcd"
    ]
    assert sorted(run.wait() for run in runs) == [0, 0, 1, 1]


def test_visitors_are_not_stored_readably(home):
    assert granted("visitor-at-the-library")
    assert b"library" not in (home / "spending" / "calls.sqlite").read_bytes()


def test_a_damaged_record_stops_the_calls(home):
    assert granted("a")
    (home / "spending" / "calls.sqlite").write_bytes(b"not a database" * 100)
    assert not granted("a")

import os
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from core import disk
from core.settings import ROOT

VALUES = {f"key {at}": os.urandom(700) for at in range(500)}
READ_ONLY = """
import os, pathlib
from core import disk
from core.errors import UserError
home = pathlib.Path(os.environ["BALLOTCAST_HOME"])
disk.cache("old").close()
disk._open_cache.cache_clear()
for path in [home, *home.rglob("*")]:
    path.chmod(0o555)
def attempt(action):
    try:
        action()
    except UserError as error:
        print(error)
if os.geteuid() == 0:  # Root may write anywhere.
    disk.cannot_write(home, OSError())
    os.setuid(65534)
attempt(lambda: disk.cache("old").set("key", b"value"))
attempt(lambda: disk.cache("new"))
attempt(lambda: disk.write_whole(home / "downloads" / "file", b""))
"""


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"not a database" * 99,
        lambda content: content[: len(content) // 2],
        lambda content: content[:8192] + b"\xff" * (len(content) - 8192),
        lambda content: content[:60_000] + b"\xff" * (len(content) - 60_000),  # It opens, and fails on a read.
    ],
)
def test_a_damaged_cache_starts_afresh(home, damage):
    disk.cache("vectors").set_all(VALUES)
    disk.cache("vectors").close()
    disk._open_cache.cache_clear()
    database = home / "cache/vectors/cache.db"
    database.write_bytes(damage(database.read_bytes()))
    store = disk.cache("vectors")
    assert all(store.get(key) in (None, value) for key, value in VALUES.items())
    store.set_all(VALUES)
    assert {key: store.get(key) for key in VALUES} == VALUES
    with closing(sqlite3.connect(database)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchone() == ("ok",)


@pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX permissions")
def test_a_read_only_home_says_the_cure():
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"BALLOTCAST_HOME": home}
        said = subprocess.check_output([sys.executable, "-c", READ_ONLY], cwd=ROOT, env=environment, text=True)
        Path(home).chmod(0o700)
    assert said.count("Set BALLOTCAST_HOME to a folder that you can write to.") == 3


def test_what_a_killed_write_left_is_removed(home):
    abandoned, under_way, foreign = (home / name for name in ("models/a/.x.part", "models/a/.y.part", "own/.x.part"))
    for part in (abandoned, under_way, foreign):
        part.parent.mkdir(parents=True, exist_ok=True)
        part.touch()
    for part in (abandoned, foreign):
        os.utime(part, (0, 0))
    disk.cache("answers")
    assert (abandoned.exists(), under_way.exists(), foreign.exists()) == (False, True, True)

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from core.errors import UserError
from core.sources.catalogue import pb_file
from core.sources.cities import load_city


def test_the_papers_campaigns_are_merged_in_once(mirror):
    toulouse, wroclaw = load_city("toulouse"), load_city("WROCLAW")
    assert [(one.cycle, len(one.projects)) for one in toulouse.campaigns] == [(2019, 30), (2022, 200), (2024, 183)]
    assert toulouse.campaign(2024).projects["votes"].sum() == 21780
    assert {one.language for one in toulouse.campaigns} == {"fr"}
    for cycle, count in ((2016, 52), (2017, 50)):
        projects = wroclaw.campaign(cycle).only(f"Poland_Wroclaw_{cycle}").projects
        assert len(projects) == count and (projects[["description", "title_en"]] != "").all(axis=None)
    assert projects["selected"].sum() == 5
    assert "2025 (2)" in wroclaw.gaps()


def test_nothing_personal_is_stored(mirror, home):
    load_city("Toulouse")
    assert len(pb_file("Poland_Warszawa_2025_Wola", ballots=True).ballots) == 5050
    stored = "".join(path.read_text() for path in (home / "downloads").rglob("*.*") if path.is_file())
    assert not any(detail in stored for detail in (";age", ";sex", "proposer\n", ";proposer", "@habitant", ";Perrine"))


def test_a_broken_download_leaves_whole_files_and_resumes(mirror, home, monkeypatch):
    asked, broken = [], {"2021"}

    class Flaky(SimpleHTTPRequestHandler):
        def copyfile(self, source, output):
            asked.append(self.path)
            output.write(source.read(200) if any(year in self.path for year in broken) else source.read())

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Flaky, directory=mirror)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("BALLOTCAST_MIRROR", f"http://127.0.0.1:{server.server_port}")
        assert load_city("Zabrze").missing == {2021: 19}
        assert len([path for path in home.rglob("*") if path.is_file() and "downloads" in path.parts]) == 19
        asked.clear(), broken.clear()
        assert [len(one.projects) for one in load_city("Zabrze").campaigns] == [71, 59]
        assert len(asked) == 19
        server.shutdown()


def test_offline_says_the_cure(monkeypatch, free_port):
    monkeypatch.setenv("BALLOTCAST_MIRROR", f"http://127.0.0.1:{free_port()}")
    with pytest.raises(UserError, match="Connect to the internet"):
        load_city("Toulouse")

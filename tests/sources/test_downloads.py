"""A source that limits, breaks off or answers with something else."""

import json
import time
from email.utils import formatdate

import pytest

from core.errors import UserError
from core.jobs import Job
from core.public_cities import catalogue
from core.simulation import zurich
from core.simulation.recorded import recording
from core.sources import downloads
from core.sources.catalogue import download_city, pb_file
from core.sources.cities import load_city
from core.sources.downloads import FORECASTING_PAPER, PABULIB, VOTING_PAPER, RateLimited
from tests.download_servers import SIGN_IN_PAGE, invented_file, limited

SPOILED = {
    "cut in a row": lambda content: content[: len(content) // 50],
    "cut after a row": lambda content: content[: content.rindex(b"\n", 0, len(content) // 2) + 1],
    "a web page": lambda content: SIGN_IN_PAGE,
    "empty": lambda content: b"",
}


def files_of(mirror, spoiled="nothing", spoil=None):
    def answer(path):
        file = mirror / path.lstrip("/")
        if not file.is_file():
            return 404, {}, b"404: Not Found"
        return 200, {}, spoil(file.read_bytes()) if spoiled in path else file.read_bytes()

    return answer


def test_under_a_limit_the_newest_cycle_comes_first_and_the_gaps_are_told(github, caplog):
    github.answer = limited(60, {"Retry-After": 3600})
    city = load_city("Warszawa")
    assert [(campaign.cycle, len(campaign.contests)) for campaign in city.campaigns] == [(2026, 60)]
    assert "Poland_Warszawa_2026" in city.campaigns[0].contests
    assert "2017 (86)" in city.gaps() and "2026 (15)" in city.gaps() and "wait 60 minutes" in city.gaps()
    assert city.gaps() in caplog.text and "internet" not in city.gaps()
    github.asked.clear()
    with pytest.raises(UserError, match="wait 60 minutes"):
        load_city("Zabrze")
    assert not github.asked


@pytest.mark.parametrize(
    ("status", "headers", "seconds"),
    [
        (429, lambda: {"Retry-After": 120}, 120),
        (429, lambda: {"Retry-After": formatdate(time.time() + 600, usegmt=True)}, 600),
        (403, lambda: {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": int(time.time()) + 900}, 900),
        (429, lambda: {"Retry-After": "soon"}, 60),
        (429, dict, 60),
    ],
)
def test_the_pause_is_as_long_as_the_source_asks(github, status, headers, seconds):
    before, github.answer = time.time(), limited(0, headers(), status)
    with pytest.raises(RateLimited) as refusal:
        pb_file("Poland_Swiecie_2023")
    assert before + seconds - 1 <= refusal.value.until <= time.time() + seconds


def test_a_short_pause_is_waited_out(github):
    first_refusal = []

    def answer(path):
        if len(github.asked) == 10:
            first_refusal.append(time.time())
        if first_refusal and time.time() < first_refusal[0] + 1:
            return 429, {"Retry-After": 1}, b""
        return invented_file(path)

    github.answer = answer
    assert load_city("Zabrze").gaps() == ""
    assert len(github.asked) <= 38 + 8  # Only the requests under way were refused.


def test_in_the_background_a_long_pause_shows_what_is_there_and_can_be_cancelled(github):
    github.answer = limited(20, {"Retry-After": 3600})
    job = Job(lambda progress: download_city("Zabrze", progress, longest_pause=7200))
    while not (job.progress.partial and job.progress.partial.problem):
        assert not job.wait(0.02)
    assert job.progress.partial.lacking == 18 and load_city("Zabrze", download=False).missing == {2020: 18}
    job.cancel()
    assert job.wait(60)


@pytest.mark.parametrize(
    "fault",
    [
        lambda body: (200, {"Content-Length": len(body)}, body[:200]),
        lambda body: (200, {}, body[:200]),
        lambda body: (200, {}, SIGN_IN_PAGE),
        lambda body: (503, {}, b""),
    ],
)
def test_bad_replies_cost_only_their_own_files_and_are_asked_again(github, fault):
    github.answer = lambda path: fault(invented_file(path)[2]) if "2021" in path else invented_file(path)
    city = load_city("Zabrze")
    assert city.missing == {2021: 19} and "Zabrze_2021" in city.download_problem
    github.answer, github.asked = invented_file, []
    assert load_city("Zabrze").gaps() == "" and len(github.asked) == 19


def test_a_stored_file_that_is_damaged_is_fetched_again(github):
    load_city("Zabrze")
    PABULIB.local(f"pb_files/{catalogue()['Zabrze'][2021][0]}.pb", "projects").write_bytes(b"\0" * 99)
    assert load_city("Zabrze").gaps() == ""


def test_offline_says_the_cure(monkeypatch, free_port):
    monkeypatch.setenv("BALLOTCAST_MIRROR", f"http://127.0.0.1:{free_port()}")
    with pytest.raises(UserError, match="Connect to the internet"):
        load_city("Toulouse")


def test_without_a_mirror_files_come_from_the_fixed_commit(github, monkeypatch):
    monkeypatch.setattr(downloads, "HOST", github.url)
    monkeypatch.delenv("BALLOTCAST_MIRROR")
    pb_file("Poland_Swiecie_2023")
    assert github.asked == [f"/{PABULIB.name}/{PABULIB.commit}/pb_files/Poland_Swiecie_2023.pb"]


@pytest.mark.parametrize("spoil", SPOILED.values(), ids=SPOILED)
def test_a_spoiled_table_of_the_forecasting_paper_is_not_kept(mirror, github, spoil):
    github.answer = files_of(mirror, "tls22", spoil)
    city = load_city("Toulouse")
    assert len(city.campaign(2022).projects) == 199 and "descriptions are missing for 2022." in city.gaps()
    github.answer = files_of(mirror)
    city = load_city("Toulouse")
    assert len(city.campaign(2022).projects) == 200 and city.gaps() == ""


@pytest.mark.parametrize("spoil", SPOILED.values(), ids=SPOILED)
@pytest.mark.parametrize("name", ["lab_meta", "votes_kapp", "Zurich_S5"])
def test_a_spoiled_file_of_the_voting_paper_is_not_kept(mirror, github, name, spoil):
    def sizes():
        return len(zurich.humans("k-approval").votes), len(recording("gpt_vote/votes_kapp").votes)

    github.answer = files_of(mirror, name, lambda content: spoil(content.replace(b"}, {", b"},\n{")))
    with pytest.raises(UserError, match="It was not kept"):
        sizes()
    github.answer = files_of(mirror)
    assert sizes() == (180, 180)


def test_a_bad_copy_that_was_kept_earlier_is_replaced(mirror):
    for copy in (FORECASTING_PAPER.local("data/tls22_projects.csv"), VOTING_PAPER.local("data/lab_meta.csv")):
        copy.parent.mkdir(parents=True)
        copy.write_bytes(SIGN_IN_PAGE)
    assert len(load_city("Toulouse").campaign(2022).projects) == 200 and len(zurich.survey()) == 180


def test_copies_that_differ_only_in_bytes_are_taken(mirror, github):
    github.answer = files_of(mirror, ".csv", lambda content: b"\xef\xbb\xbf" + content.rstrip())
    assert load_city("Toulouse").gaps() == "" and len(zurich.survey()) == 180
    github.answer = files_of(mirror, ".json", lambda content: json.dumps(json.loads(content), indent=4).encode())
    assert len(recording("gpt_vote/votes_kapp").votes) == 180


@pytest.mark.parametrize(
    ("spoiled", "status"), [("tls24_projects", 200), ("tls24_projects", 404), ("tls_rag_sb", 200), ("predictions", 404)]
)
def test_download_is_ready_only_with_the_papers_files(mirror, github, encoder, run_command, spoiled, status):
    github.answer = lambda path: (status, {}, SIGN_IN_PAGE) if spoiled in path else files_of(mirror)(path)
    result = run_command("download", "Toulouse")
    assert "is ready" not in result.stderr and result.exit_code == (2 if status == 200 else 0)
    github.answer = files_of(mirror)
    assert "is ready" in run_command("download", "Toulouse").stderr

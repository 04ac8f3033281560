import io
import json

import pandas as pd
import pytest
from click.testing import CliRunner
from pabulib.checker import Checker

from core.cli import main
from core.simulation.setup import METHODS
from core.sources.pb import read_pb
from core.text import encoder


def simulate(*arguments):
    return CliRunner().invoke(main, ["simulate", *map(str, arguments)], catch_exceptions=False)


def report(*arguments):
    return json.loads(simulate(*arguments, "--json").stdout)


def test_the_defaults_need_no_data():
    found = report()
    assert (found["kendall_tau"], found["voters"], sum(found["totals"].values())) == (None, 180, 900)
    assert 0.7 < found["diversity"] < 0.9
    assert "not an LLM" in simulate().stdout


def test_replay(mirror):
    found = report("--replay", mirror / "ethz-coss/LLM_voting/outcome/gpt_persona/temp1/gpt_votes.json")
    assert [round(found[name], 3) for name in ("kendall_tau", "jaccard_similarity", "diversity")] == [0.564, 0.3, 0.778]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("voters", ["choice-model", "llama-2"])
def test_exports_are_marked_and_pass_the_checker(mirror, tmp_path, method, voters):
    for name in ("run.pb", "run.csv"):
        simulate("--voters", voters, "--no-personas", "--method", method, "--out", tmp_path / name)
    content, table = (tmp_path / "run.pb").read_bytes(), pd.read_csv(tmp_path / "run.csv")
    checked = Checker().process_files([content.decode()])
    assert checked["metadata"] == {"processed": 1, "valid": 1, "invalid": 0}, checked
    file = read_pb(io.BytesIO(content), "run.pb", ballots=True)
    assert "SIMULATED" in file.meta["description"]
    assert (len(table), len(file.ballots)) == (180, table["invalid"].isna().sum())


def test_an_own_table_and_a_city(tmp_path, monkeypatch):
    monkeypatch.setattr(encoder, "available", lambda progress=None: False)
    (tmp_path / "list.csv").write_text("project_id,title,cost,district\n2,Pond,10,Hill\n1,Bench,20,Vale\n3,Lamp,5,Vale")
    assert report("--projects", tmp_path / "list.csv", "-k", 1, "--district", "Vale", 1)["totals"]["2"] < 30
    assert report("--city", "Brindlemouth", "--cycle", 2024, "--out", tmp_path / "town.pb")["invented_contest"]
    checked = Checker().process_files([(tmp_path / "town.pb").read_text()])
    assert checked["metadata"]["valid"] == 1, checked


def test_live_voters_are_estimated_first(scripted_server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", scripted_server.url)
    scripted_server.reply = lambda body: '{"projects": [1, 2, 3, 4, 5]}'
    live = ("--voters", "live", "--count", 4, "--temperature", 0.7)
    assert report(*live, "--estimate")["calls"] == 4 and not scripted_server.bodies
    assert report(*live)["setup"]["temperature"] == scripted_server.bodies[0]["temperature"] == 0.7
    assert report(*live, "--estimate")["calls"] == 0
    scripted_server.reply = lambda body: "Not JSON"
    assert "No voter answered" in simulate(*live, "--seed", 1).stderr


def test_an_experiment():
    assert "no sign" in report("--experiment", "order")["conclusion"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--temperature", 3], "from 0 to 2"),
        (["--voters", "live"], "BALLOTCAST_LLM"),
        (["--voters", "gpt-4", "--temperature", 0.7], "never recorded"),
        (["--replay", __file__], "not a recorded run"),
        (["--replay", __file__, "--count", 5], "cannot change a recording"),
        (["--city", "Brindlemouth", "--voters", "gpt-4"], "Zurich's projects only"),
        (["--city", "Brindlemouth", "--contest", "x"], "--contest must be"),
        (["--out", "ballots.txt"], ".csv or .pb"),
    ],
)
def test_what_a_user_can_mend(arguments, cause):
    result = simulate(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr

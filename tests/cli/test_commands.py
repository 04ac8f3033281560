import io
import json
import re

import pandas as pd
import pytest

from core.comparison.saved import saved_forecasts
from core.forecast.primer import PRIMER_COLUMNS
from core.forecast.prompts.whole_list import neutral_ids
from core.metrics import tau
from core.shortlist.scenario import change_scenario
from core.sources.cities import load_city
from core.sources.files import as_table
from core.workspace.records import Scenario

pytestmark = pytest.mark.usefixtures("any_encoder")


def table(result):
    assert result.exit_code == 0, result.stderr
    return pd.read_csv(io.StringIO(result.stdout))


@pytest.fixture
def files(town, tmp_path):
    as_table(town[:2]).to_csv(tmp_path / "past.csv", index=False)
    as_table(town[2:]).drop(columns=["votes", "budget"]).to_csv(tmp_path / "new.csv", index=False)
    return "--history", tmp_path / "past.csv", "--projects", tmp_path / "new.csv"


def test_the_papers_files_beat_the_paper_whatever_their_order(run_command, mirror, encoder, tmp_path):
    data = mirror / "juano-/toulouse-pb-ia/data"
    real = pd.read_csv(data / "tls24_projects.csv", sep=";")
    real.sample(frac=1, random_state=3).drop(columns="votes").to_csv(tmp_path / "blind.csv", sep=";", index=False)
    first, second = (
        table(run_command("forecast", "--history", data / "tls22_projects.csv", "--projects", projects)).drop(
            columns="contest"
        )
        for projects in (data / "tls24_projects.csv", tmp_path / "blind.csv")
    )
    pd.testing.assert_frame_equal(first, second)
    assert tau(first["predicted_votes"], first["project_id"].map(real.set_index("project_id")["votes"])) >= 0.33
    assert first["funded_probability"].isna().all()


def test_pb_files_bring_their_contest_and_budget(run_command, mirror):
    folder = mirror / "pabulib/pabulib_files/pb_files"
    past, new = (folder / f"Poland_Warszawa_{year}_Wola.pb" for year in (2024, 2025))
    forecast = table(run_command("forecast", "--history", past, "--history", new, "--projects", new))
    assert set(forecast["contest"]) == {new.stem} and forecast["funded_probability"].notna().all()
    pd.testing.assert_frame_equal(forecast, table(run_command("forecast", "--history", past, "--projects", new)))


def test_a_workbook_with_a_budget_and_a_first_cycle(run_command, files, tmp_path):
    result = run_command("forecast", *files[2:], "--budget", 500_000, "--out", tmp_path / "out.xlsx")
    assert result.stdout == "" and "rough" in result.stderr
    assert pd.read_excel(tmp_path / "out.xlsx", engine="openpyxl")["funded_probability"].between(0, 1).all()


def test_a_prompt_goes_out_and_an_answer_comes_back_through_files(run_command, files, tmp_path):
    ids = re.findall(r'^\["([A-Z]{2}\d+)"', run_command("prompt", *files).stdout, re.MULTILINE)
    (tmp_path / "answer.txt").write_text("Voilà :\n" + "\n".join(f"{key};{at}" for at, key in enumerate(ids)), "utf-16")
    result = run_command("forecast", *files, "--answer", tmp_path / "answer.txt", "--source", "Some Assistant")
    assert table(result)["model"].tolist() == ["whole-list (Some Assistant, pasted)"] * 54
    assert "has not been measured" in result.stderr


def test_a_citys_campaign_is_forecast_under_its_scenario_and_the_options_go_first(run_command, tmp_path):
    campaign = load_city("Brindlemouth").campaign(2025)
    scenario = Scenario({"Brindlemouth_2025": 300_000}, excluded=(campaign.stable_ids[0],))
    change_scenario(campaign, lambda _kept: scenario)
    kept = run_command("forecast", "--city", "brindlemouth", "--save", "--out", tmp_path / "report.html")
    assert "€300,000" in kept.stderr and "Excluded:" in (tmp_path / "report.html").read_text()
    assert saved_forecasts(campaign)[0].predictions["votes"].count() == 53
    options = "--budget", 900_000, "--district-budget", 100_000, "--no-common-pot"
    rows = table(run_command("forecast", "--city", "brindlemouth", *options))
    spent = rows[rows["expected_winner"]].groupby("district")["cost"].sum()
    assert len(rows) == 53 and spent.max() <= 100_000 and spent.sum() > 300_000


def test_an_answer_is_blended_only_when_asked_and_after_a_saved_backtest(run_command, town, tmp_path):
    def answer(campaign):
        rows = campaign.shuffled().projects.assign(id=neutral_ids(campaign.blind()))
        rows[["id", "votes"]].astype({"votes": int}).to_csv(tmp_path / "answer.csv", index=False)
        return "--answer", tmp_path / "answer.csv", "--source", "Oracle"

    def model(*options):
        return table(run_command("forecast", "--city", "Brindlemouth", *answer(town[2]), *options))["model"][0]

    backtest = "backtest", "Brindlemouth", "--cycle", 2024, "--model", "cost"
    assert "Oracle" in run_command(*backtest, *answer(town[1])).stdout
    assert model("--blend") == "learned"
    run_command(*backtest, *answer(town[1]), "--save")
    assert model("--blend") == "learned + whole-list (Oracle, pasted)"
    assert model() == "whole-list (Oracle, pasted)"


def test_voters_and_the_pick_limit_set_the_scale_and_leave_the_order(run_command, files):
    many, few, fewer_voters = (
        table(run_command("forecast", *files, "--vote-type", "approval", "--voters", voters, "--max-choices", limit))
        for voters, limit in ((4000, 15), (4000, 5), (2000, 5))
    )
    assert many["project_id"].equals(few["project_id"])
    assert 1.5 < many["predicted_votes"].sum() / few["predicted_votes"].sum() < 3
    assert few["predicted_votes"].sum() == pytest.approx(2 * fewer_voters["predicted_votes"].sum(), rel=1e-3)


def test_a_primer_file_moves_a_forecast_and_stays_out_of_a_backtest_that_its_author_saw(run_command, town, files):
    path = files[1].with_name("primer.csv")
    examples = town[0].projects.assign(contest="", title="More of: " + town[0].projects["title"])
    examples = examples.assign(votes=examples["votes"].rank(ascending=False))[PRIMER_COLUMNS]

    def backtest(*options):
        result = run_command("backtest", "Brindlemouth", "--model", "learned", "--json", *options)
        return json.loads(result.stdout)["models"][0]["tau"]

    examples.assign(last_cycle=2024).to_csv(path, index=False)
    plain, primed = (table(run_command("forecast", *files, *options)) for options in ((), ("--primer", path)))
    assert not plain["predicted_votes"].equals(primed["predicted_votes"])
    assert backtest("--primer", path) != backtest()
    examples.assign(last_cycle=2025).to_csv(path, index=False)
    assert backtest("--primer", path) == backtest()


def test_an_endpoint_is_asked_once_and_its_tokens_counted(run_command, files, scripted_server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", scripted_server.url)
    scripted_server.reply = lambda body: json.dumps(
        {"reasoning": "Popular.", "votes": 77, "low": 1, "high": 99, "rank": 1}
    )
    first, again = (run_command("forecast", *files, "--model", "nc") for _time in range(2))
    assert set(table(first)["predicted_votes"]) == {77} and first.stdout == again.stdout
    assert "54 calls, with" in first.stderr and "Used 0 calls and 54 cached" in again.stderr


def test_backtest_prints_json(run_command):
    report = json.loads(run_command("backtest", "brindlemouth", "--cycle", 2024, "--model", "knn", "--json").stdout)
    assert [row["model"] for row in report["models"]] == ["knn", "cost"]
    assert report["invented"] and all(row["tau_low"] < row["tau"] < row["tau_high"] for row in report["models"])


def test_a_downloaded_city_works_without_its_source(run_command, mirror, monkeypatch):
    assert "Assen (2024) is ready" in run_command("download", "assen").stderr
    monkeypatch.setenv("BALLOTCAST_MIRROR", "/nowhere")
    assert "Assen 2024" in run_command("backtest", "Assen").stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["backtest", "Atlantis"], "no city “Atlantis”"),
        (["backtest", "Toulouse"], "BALLOTCAST_MIRROR"),
        (["backtest", "Brindlemouth", "--cycle", "1999"], "no cycle 1999"),
        (["backtest", "Brindlemouth", "--model", "ic"], "BALLOTCAST_LLM"),
        (["backtest", "Brindlemouth", "--model", "cost", "--save"], "Only a language model's"),
        (["forecast"], "--projects"),
        (["forecast", "--city", "Brindlemouth", "--history", __file__], "either --city or --history"),
    ],
)
def test_what_a_user_can_mend_exits_2_with_its_cause(run_command, arguments, cause):
    result = run_command(*arguments)
    assert (result.exit_code, result.stdout) == (2, "") and cause in result.stderr

import io
import json

import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

from core.forecast.run import MAX_PROJECTS
from core.sources.demo import demo_campaigns
from core.sources.files import as_table

RESULTS = "project_id,title,cost,votes\n1,Trees & <3,60,9\n2,=Pond,50,7\n3,Swings,40,5\n"


@pytest.mark.parametrize("dated", [True, False])
def test_own_files_are_scored_as_the_same_city_is(run_command, tmp_path, dated):
    options = [] if dated else ["--assume", "pots=one"]
    for name, campaign in zip("abc", (one for one in demo_campaigns() if one.finished), strict=False):
        table = as_table([campaign]).drop(columns=[] if dated else ["cycle", "contest"])
        table.to_csv(tmp_path / f"{name}.csv", index=False)
        options += ["--history", tmp_path / f"{name}.csv"]
    own, city = (
        json.loads(run_command("backtest", *data, "--model", "cost", "--json").stdout)["models"][0]
        for data in (options, [demo_campaigns()[0].city])
    )
    assert (own["tau"], own["projects"]) == (city["tau"], city["projects"])


def test_a_backtest_names_what_it_lacks(run_command):
    result = run_command("backtest")
    assert (result.exit_code, "--history" in result.stderr) == (2, True)


def test_a_list_past_the_limit_is_refused(run_command, tmp_path):
    rows = "".join(f"{at},Park {at},{100 + at % 7}\n" for at in range(MAX_PROJECTS + 1))
    (tmp_path / "new.csv").write_text(f"project_id,title,cost\n{rows}")
    result = run_command("forecast", "--projects", tmp_path / "new.csv", "--model", "cost")
    assert (result.exit_code, "15,000 projects at most" in result.stderr) == (2, True)


def test_the_result_comes_as_csv_workbook_and_page_with_text_as_text(run_command, tmp_path):
    (tmp_path / "town.csv").write_text(RESULTS)
    command = "outcome", tmp_path / "town.csv", "--budget", 105
    table = pd.read_csv(io.StringIO(run_command(*command, "--details").stdout))
    assert table[["funded", "money_left"]].to_numpy().tolist() == [[True, 45], [False, 45], [True, 5]]
    assert table["title"][1] == "'=Pond"
    for name in ("result.xlsx", "result.html"):
        assert run_command(*command, "--out", tmp_path / name).exit_code == 0
    contests = CalamineWorkbook.from_path(tmp_path / "result.xlsx").get_sheet_by_name(
        "contests", load_merged_cells=False
    )
    assert contests.to_python()[1][2:4] == [105, 100]
    page = (tmp_path / "result.html").read_text()
    assert "Trees &amp; &lt;3" in page
    assert "It cost more than was left." in page


@pytest.mark.parametrize(
    ("options", "funded"),
    [([], "ab"), (["--rule", "equalshares"], "ac"), (["--vote-type", "ordinal", "--budget", 50], "b")],
)
def test_ballots_come_as_a_table(run_command, tmp_path, options, funded):
    (tmp_path / "town.csv").write_text("project_id,title,cost\na,Trees,50\nb,Pond,50\nc,Swings,40\n")
    (tmp_path / "ballots.csv").write_text('voter_id,vote\n1,"b,a"\n2,"b,a"\n3,"b,a"\n4,c\n5,c\n')
    result = run_command(
        "outcome", tmp_path / "town.csv", "--ballots", tmp_path / "ballots.csv", "--budget", 100, *options
    )
    assert result.stdout.split() == list(funded)


@pytest.mark.parametrize(
    ("table", "cause"),
    [("title,votes\nTrees,5\nPond,3\n", "no costs"), ("title,cost,selected\nTrees,5,1\nPond,3,0\n", "no votes")],
)
def test_an_outcome_needs_costs_and_counts(run_command, tmp_path, table, cause):
    (tmp_path / "town.csv").write_text(table)
    result = run_command("outcome", tmp_path / "town.csv", "--budget", 100)
    assert (result.exit_code, cause in result.stderr) == (2, True)

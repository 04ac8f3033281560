import io
import json

import pandas as pd
import pytest

from core.intake import decisions
from core.intake.advice import paste_reviews, review_prompt
from core.intake.export import workbook
from core.intake.findings import examine_intake
from core.intake.reading import read_export
from core.intake.saved import city_intakes, current
from core.intake.worklist import Filter, Worklist
from core.screening.prompt import codes
from core.settings import DATA
from core.sources.opening import open_file
from core.sources.reading import Choices


@pytest.fixture
def work(town):
    intakes = city_intakes("brindlemouth")
    return Worklist(intakes[-1], examine_intake(intakes[-1], town, intakes))


def again(work):
    return Worklist(current(work.intake), work.findings)


def test_an_idea_has_its_precedent_its_estimate_and_its_flag(work):
    table = work.table.set_index("title")
    assert "salary" in table.at["A warden for Cinder Park", "reason_then"]
    assert (table["estimate_low"] <= table["estimated_cost"]).all()
    over = work.select(Filter(flag="cap", order="cost"))["title"]
    assert over.iloc[0] == "An indoor swimming pool on the Foundry Estate"
    assert work.select(Filter(search="CAFE dunes"))["title"].tolist() == ["Café on the dunes"]
    assert work.findings.precedents["cycle"].max() < work.intake.cycle


def test_a_group_leaves_the_list_when_merged_or_dismissed_and_returns_on_undo(work):
    first, second, *rest = work.open_groups
    ids = work.intake.ideas["id"]
    decisions.merge(work.intake, ids[first].tolist(), ids[first[0]])
    decisions.dismiss(work.intake, ids[second].tolist())
    assert again(work).open_groups == rest
    left = again(work).by_district().sum()
    assert (left["merged"], left["groups"]) == (len(first) - 1, len(rest))
    decisions.undo(current(work.intake))
    assert again(work).open_groups == [second, *rest]


def test_a_pasted_review_is_kept_and_decides_nothing(work):
    entry = {"ground": "Private land", "no": [1], "unclear": [], "risk": 99, "reply": "Thank you."}
    answer = json.dumps({"reviews": [entry | {"id": codes(work.unreviewed())[3]}]})
    assert paste_reviews(work, answer) == 1
    top = again(work).select(Filter(order="risk")).iloc[0]
    assert (top["id"], top["status"], top["likely_ground"]) == (work.unreviewed()["id"].iloc[3], "new", "Private land")
    assert len(again(work).unreviewed()) == len(work.unreviewed()) - 1
    assert review_prompt(work).cap == 300_000


def test_the_workbook_reads_back_with_the_decisions(work):
    decisions.merge(work.intake, ["2602"], "2601")
    decisions.decide(work.intake, ["2613"], "rejected", "=Far too dear")
    back = read_export(open_file("intake.xlsx", workbook(again(work))), Choices()).ideas
    same = ["project_id", "title", "description", "district", "status", "reason", "cost", "supports", "latitude"]
    assert back[same].equals(again(work).table[same])
    assert back.at[1, "merged_into"] == back.at[0, "id"]


def test_the_command_gives_a_row_for_each_idea(run_command, any_encoder, tmp_path):
    ideas = pd.read_csv(DATA / "demo_intake.csv")
    ideas[ideas["cycle"] == 2026].drop(columns=["cycle", "cost"]).to_csv(tmp_path / "new.csv", index=False)
    ideas[ideas["cycle"] < 2026].to_csv(tmp_path / "old.csv", index=False)
    history = ["--history", DATA / "demo_town.csv", "--history", tmp_path / "old.csv"]
    result = run_command("intake", "--projects", tmp_path / "new.csv", *history)
    table = pd.read_csv(io.StringIO(result.stdout)).set_index("project_id")
    assert table.index.tolist() == ideas.loc[ideas["cycle"] == 2026, "project_id"].tolist()
    assert table.at[2604, "duplicate_group"] == table.at[2605, "duplicate_group"]
    assert pd.isna(table.at[2623, "duplicate_group"])
    assert (table["estimated_cost"] > 0).all() and "salary" in table.at[2614, "reason_then"]
    assert run_command("intake", "--projects", tmp_path / "new.csv", "--cap", "-1").exit_code == 2

"""What the first release stored must open, whole, in every later one."""

import json
import shutil
from pathlib import Path

import pytest

from core.errors import UserError
from core.sources.cities import load_city
from core.workshop.saved import saved_runs
from core.workspace.campaigns import delete_campaign, rename_city
from core.workspace.cities import saved_campaigns
from core.workspace.column_choices import recall_columns
from core.workspace.forecasts import track_record
from core.workspace.llm_choice import chosen_llm
from core.workspace.publication import publication
from core.workspace.records import FORECASTS, KINDS, RUNS

FIXTURE = Path(__file__).parents[1] / "fixtures/workspace-v1"


@pytest.fixture
def workspace(home):
    return shutil.copytree(FIXTURE, home / "workspace")


def change(workspace, folder, **fields):
    (path,) = (workspace / folder).glob("*.json")
    document = json.loads(path.read_text())
    path.write_text(json.dumps(document | {"data": document["data"] | fields}))


def test_every_kind_of_record_opens_and_is_attached_to_its_campaign(workspace, organizer):
    rename_city(load_city("Inventon").id, "Newtown")
    results, proposals = load_city("Newtown").campaigns
    assert (results.cycle, results.invented, results.projects["votes"].sum()) == (2025, True, 310)
    assert (results.contest.voters, proposals.finished, proposals.contest.budget) == (240, False, 60000)
    assert set(proposals.projects["category"]) == {"Nature", "Sport"}
    assert len(organizer.forecast_titles(proposals)) == 3
    assert track_record([results], "whole-list", "invented model").weight == 0.75
    assert [run.models for run in RUNS.all(results.id)] == [("nc",)]
    assert [past.cycle for past in load_city("Newtown", visitor=True).campaigns] == [2025]
    assert (publication().rules, publication().form_url) == ("On public land only.", "https://example.org/form")
    assert recall_columns(["Wat", "Prijs"]) == {"title": "Wat", "cost": "Prijs"}
    assert [run.totals.sum() for run in saved_runs()[0].values()] == [3]
    for kind in KINDS:
        assert not kind.damaged() and all(kind.path(record.key).exists() for record in kind.all())

    for saved in saved_campaigns():
        delete_campaign(saved)
    assert {path.parent.name for path in workspace.glob("*/*.json")} == {"mappings", "settings", "undo"}


def test_records_of_a_public_city_and_the_chosen_model_are_kept(workspace):
    change(workspace, "forecasts", city="brindlemouth", cycle=2025, source="a model, English")
    change(workspace, "settings", city="Brindlemouth", published_cycles=[], llm="m", llm_base_url="http://localhost/v1")
    (forecast,) = FORECASTS.all(load_city("Brindlemouth").campaign(2025).id)
    assert (forecast.source, forecast.english) == ("a model", True)
    assert (publication().city_id, chosen_llm().base_url) == ("brindlemouth", "http://localhost/v1")


def test_a_contest_that_was_not_published_stays_so(workspace):
    change(workspace, "settings", contests=["north"])
    with pytest.raises(UserError, match="There is no city"):
        load_city("Inventon", visitor=True)


def test_a_damaged_campaign_is_named_and_joins_its_records_once_it_is_restored(workspace):
    path = workspace / "campaigns/781e213265a40752bd42.json"
    path.write_text("{")
    with pytest.raises(UserError, match=path.name):
        load_city("Inventon")
    assert load_city("Brindlemouth").campaigns
    shutil.copy(FIXTURE / "campaigns" / path.name, path)
    assert track_record(load_city("Inventon", visitor=True).history, "whole-list", "invented model")

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from core.errors import UserError
from core.simulation import measures
from core.simulation.setup import Setup
from core.simulation.studies import CityStudy, ZurichStudy
from core.sources.cities import load_city
from core.text import encoder
from core.workshop.plan import Plan
from core.workshop.saved import delete_runs, save_run, saved_runs
from core.workspace.records import CAMPAIGNS, SIMULATIONS

FORMAT_1 = Path(__file__).parents[1] / "fixtures/workspace-v1"


@pytest.fixture(autouse=True)
def spelling_only(monkeypatch):
    monkeypatch.setattr(encoder, "available", lambda progress=None: False)


@pytest.fixture
def old_run(home):
    shutil.copytree(FORMAT_1, home / "workspace")
    (run,) = saved_runs()[0].values()
    return run


def test_a_run_reads_back_and_belongs_to_its_campaign():
    last = load_city("Brindlemouth").campaigns[-1]
    unpriced = last.with_projects(last.projects.assign(cost=last.projects["cost"].shift()))
    for study in (CityStudy(unpriced, last.contest.id), ZurichStudy()):
        (run,) = Plan(study, Setup(method="cumulative")).carry_out(save=True).runs
        back = saved_runs()[0][f"{study.paper.id}.{run.name}"]
        assert (back.votes, back.personas, back.label, back.name) == (run.votes, run.personas, run.label, run.name)
        assert measures.summarise(back) == measures.summarise(run)


def test_a_run_of_the_first_format_is_stored_again_as_it_was(old_run):
    assert old_run.totals.tolist() == [1, 1, 1]
    save_run(old_run)
    (saved,) = SIMULATIONS.all()
    first = json.loads(next(FORMAT_1.glob("simulations/*")).read_text())["data"]
    assert saved.run == first | {"setup": first["setup"] | {"shuffle": 0}}


def test_a_run_shows_its_campaigns_present_name(old_run):
    owner = next(saved for saved in CAMPAIGNS.all() if saved.id == old_run.paper.id)
    CAMPAIGNS.save(replace(owner, city="Newtown", cycle=2023))
    (run,) = saved_runs()[0].values()
    assert (run.paper.city, run.paper.cycle) == ("Newtown", 2023)


@pytest.mark.parametrize(
    "damage", [{"votes": "none"}, {"votes": [{"voter": 0, "choices": [9]}]}, {"humans": {"totals": []}}]
)
def test_a_damaged_run_affects_only_itself(old_run, damage):
    (saved,) = SIMULATIONS.all()
    SIMULATIONS.save(replace(saved, name="bad", run=saved.run | damage))
    runs, problems = saved_runs()
    assert (list(runs), list(problems)) == ([saved.key], [f"{saved.campaign_id}.bad"])
    delete_runs(list(problems))
    assert saved_runs()[1] == {}


def test_nothing_is_saved_unasked_or_with_a_draft_or_without_a_campaign():
    last = load_city("Brindlemouth").campaigns[-1]
    study = CityStudy(last, last.contest.id)
    Plan(study, Setup()).carry_out()
    with pytest.raises(UserError, match="never stored"):
        Plan(replace(study, draft={"title": "A pond"}), Setup()).carry_out(save=True)
    with pytest.raises(UserError, match="Campaigns page"):
        Plan(replace(study, campaign=replace(last, id="", city="")), Setup()).carry_out(save=True)
    assert saved_runs() == ({}, {})


def test_the_command_saves_every_run_of_an_experiment_when_asked(run_command):
    run_command("simulate", "--experiment", "personas", "--save")
    assert sorted(run.setup.personas for run in saved_runs()[0].values()) == [False, True]

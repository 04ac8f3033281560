import json
from dataclasses import replace

import pandas as pd
import pytest

from core.campaign import Contest
from core.errors import UserError
from core.organizing import difference
from core.sources.cities import load_city
from core.workspace import undo
from core.workspace.campaigns import delete_campaign, edit_campaign, rename_city, save_campaigns
from core.workspace.cities import find_campaign, saved_campaigns
from core.workspace.forecasts import keep_track_record, track_record
from core.workspace.records import CAMPAIGNS, FORECASTS, TrackRecord


def listed():
    return [(saved.city, saved.cycle) for saved in saved_campaigns()]


def with_budget(saved, budget):
    contests = {key: replace(contest, budget=budget) for key, contest in saved.campaign.contests.items()}
    return replace(saved.campaign, contests=contests)


def record_backtest(campaign):
    keep_track_record(TrackRecord(campaign.id, campaign.cycle, "ic", "model", 40, 0.5, 0.2, 0.7, (1, 1)), campaign)


def test_a_campaign_comes_back_as_it_was_saved(organizer):
    contest = Contest("list", "North", 100, "greedy-threshold", 3, voters=7, district_budgets=(("A", 5.0),))
    file = organizer.file(votes=[9, 0], cost=[5.5, None], contests=[contest])
    organizer.save(file)
    (again,) = load_city("LAKI").campaigns
    columns = ["project_id", "title", "cost", "votes"]
    pd.testing.assert_frame_equal(again.projects[columns], file.shuffled().projects[columns])
    assert again.contests == {"North": replace(contest, id="North")}


@pytest.mark.parametrize(("city", "cycle"), [(" ", 2025), ("x" * 81, 2025), ("Brook", 0)])
def test_a_campaign_needs_a_city_and_a_year(organizer, city, cycle):
    with pytest.raises(UserError, match="Give the"):
        organizer.save(organizer.file(), city, cycle)


@pytest.mark.parametrize("name", ["Łąki-sur-Loire", "Laki", "ŁĄKI", "../Brook"])
def test_renaming_a_city_takes_every_year_and_its_records_along(organizer, name):
    first, second = (organizer.save(organizer.file(votes=[2, 1]), cycle=cycle) for cycle in (2024, 2025))
    organizer.forecast(second.campaign)
    record_backtest(first.campaign)
    assert rename_city(first.city_id, name) == first.city_id
    assert listed() == [(name, 2024), (name, 2025)]
    city = load_city(name)
    assert len(organizer.forecast_titles(city.campaign(2025))) == 2
    assert track_record(city.history, "ic", "model").weight == 0.7


def test_a_cycle_is_never_overwritten_by_a_renaming(organizer):
    first, _second = (organizer.save(organizer.file(), cycle=cycle) for cycle in (2024, 2025))
    organizer.save(organizer.file(), "Brook", 2025)
    with pytest.raises(UserError, match="already saved"):
        rename_city(first.city_id, "brook")
    with pytest.raises(UserError, match="already saved"):
        edit_campaign(first, replace(first.campaign, cycle=2025), {})
    assert listed() == [("Brook", 2025), ("Łąki", 2024), ("Łąki", 2025)]


def test_hiding_a_public_cycle_is_announced(organizer):
    saved = organizer.save(organizer.file(), cycle=2024)
    for losses in (
        difference.of_renaming(saved.city_id, "toulouse"),
        difference.of_editing(saved, "Toulouse", 2024),
        organizer.plan(organizer.file(), "Toulouse", 2024).difference.losses,
    ):
        assert "hides the public Toulouse 2024" in losses[-1]
    assert difference.of_editing(saved, "Toulouse", 2026) == []


def test_an_edit_from_a_stale_tab_keeps_the_results_saved_meanwhile(organizer):
    opened = organizer.save(organizer.file())
    organizer.save(organizer.file(votes=[9, 4], contests=[Contest("list", voters=12)]))
    now = edit_campaign(opened, with_budget(opened, 500), {}).campaign
    assert (now.projects["votes"].sum(), now.contest.voters, now.contest.budget) == (13, 12, 500)
    with pytest.raises(UserError, match="another tab"):
        edit_campaign(opened, with_budget(opened, 700), {})
    assert find_campaign(opened.id).campaign.contest.budget == 500


def test_a_save_or_a_deletion_from_a_stale_copy_is_refused(organizer):
    first_save = organizer.plan(organizer.file()).to_save()
    opened = organizer.save(organizer.file())
    replacement = organizer.plan(organizer.file(["Pier"]), keep_others=False).to_save()
    organizer.save(organizer.file(votes=[9, 4]))
    for stale in (lambda: save_campaigns([first_save]), lambda: save_campaigns([replacement])):
        with pytest.raises(UserError, match="meanwhile"):
            stale()
    with pytest.raises(UserError, match="another tab"):
        delete_campaign(opened)
    assert saved_campaigns()[0].campaign.finished


def test_deleting_takes_the_records_along_and_can_be_undone(organizer, home):
    saved = organizer.save(organizer.file(votes=[2, 1]))
    organizer.forecast(saved.campaign)
    record_backtest(saved.campaign)
    assert difference.of_deleting(saved)[0] == "1 saved forecast is removed."
    delete_campaign(saved)
    assert (listed(), FORECASTS.all()) == ([], [])
    with pytest.raises(UserError, match="no longer saved"):
        organizer.forecast(saved.campaign)

    undo.undo(undo.last_change())
    assert saved_campaigns() == [saved] and undo.last_change() is None
    assert len(organizer.forecast_titles(saved.campaign)) == 2 and track_record([saved.campaign], "ic", "model")

    delete_campaign(saved)
    undo.forget(undo.last_change())
    assert not any("Pond" in path.read_text() for path in (home / "workspace").rglob("*.*"))


def test_an_undo_never_costs_later_work(organizer):
    deleted = organizer.save(organizer.file())
    organizer.forecast(deleted.campaign)
    delete_campaign(deleted)
    last = undo.last_change()
    other = organizer.save(organizer.file(["Pier", "Path"]))
    assert organizer.forecast_titles(other.campaign) == []
    with pytest.raises(UserError, match="no longer be undone"):
        undo.undo(last)


def test_a_track_record_holds_only_for_the_results_that_it_was_measured_on(organizer):
    record_backtest(organizer.save(organizer.file(votes=[2, 1])).campaign)
    south = organizer.file(["Pier", "Path"], [Contest("list", "South")], votes=[5, 6])
    assert track_record([organizer.save(south).campaign], "ic", "model")
    assert track_record([organizer.save(organizer.file(votes=[1, 2])).campaign], "ic", "model") is None
    undo.undo(undo.last_change())
    assert track_record(load_city("Łąki").history, "ic", "model")


def test_confirmed_renamings_lead_back_to_the_oldest_name(organizer):
    organizer.save(organizer.file(category="Ecology"), renamings={"category": {"Ecology": "Nature"}})
    organizer.save(organizer.file(category="Nature"), cycle=2024, renamings={"category": {"Nature": "Green"}})
    organizer.save(organizer.file(category="Nature"), "Other", 2026)
    assert [one.projects["category"][0] for one in load_city("Łąki").campaigns] == ["Green", "Green"]
    assert [one.campaign.projects["category"][0] for one in saved_campaigns()] == ["Nature", "Ecology", "Nature"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[:60],
        lambda text: "[]",
        lambda text: text.replace('"project_id": "2"', '"project_id": "1"'),
        lambda text: text.replace("10.0", '"dear"'),
        lambda text: json.dumps(json.loads(text) | {"format": 3}),
    ],
)
def test_a_damaged_campaign_stops_its_own_city_and_no_other(organizer, run_command, damage):
    damaged, _later = (organizer.save(organizer.file(votes=[2, 1]), cycle=cycle) for cycle in (2024, 2025))
    organizer.save(organizer.file(), "Brook")
    path = CAMPAIGNS.path(damaged.key)
    path.write_text(damage(path.read_text()))
    result = run_command("backtest", "Łąki")
    assert result.exit_code == 2 and path.name in result.stderr
    assert load_city("Brook").campaigns
    CAMPAIGNS.set_aside(damaged.key)
    assert [one.cycle for one in load_city("Łąki").campaigns] == [2025] and path.with_suffix(".damaged").exists()

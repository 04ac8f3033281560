from dataclasses import replace

import pandas as pd
import pytest

from core.campaign import Campaign, campaign_from_rows
from core.forecast.own_results import before
from core.sources.cities import load_city

DISGUISES = {
    "other ids": lambda rows: rows.assign(project_id="x" + rows["project_id"]),
    "capitals": lambda rows: rows.assign(title=rows["title"].str.upper()),
    "no costs": lambda rows: rows.drop(columns="cost"),
    "labelled": lambda rows: rows.assign(title="No. " + rows["project_id"] + ": " + rows["title"]),
    "cut": lambda rows: rows.assign(title=rows["title"].str[:30]),
    "winners only": lambda rows: rows.nlargest(30, "votes"),
}


@pytest.fixture
def toulouse(mirror):
    """2022, and 2024 as a plain table would give it."""
    *_first, old, new = load_city("Toulouse").campaigns
    return old, table(new.projects, 2024)


def table(rows, cycle=0):
    plain = rows[rows.columns.intersection(["title", "cost", "district", "votes"])]
    return Campaign("", cycle, plain.assign(contest="file", project_id=[str(at) for at in range(len(rows))]))


def listing(cycle, *titles):
    rows = [
        {"contest": "c", "project_id": str(at), "title": title, "cost": 5, "votes": 9}
        for at, title in enumerate(titles)
    ]
    return campaign_from_rows("", cycle, rows)


@pytest.mark.parametrize("cycle", [0, 2023, 2024])
def test_the_targets_results_are_left_out_in_any_disguise(toulouse, cycle):
    old, new = toulouse
    for name, disguise in DISGUISES.items():
        earlier, notes = before(new.blind(), [old, table(disguise(new.projects).iloc[::-1], cycle)])
        assert earlier == [old], name
        assert "left out" in notes[0]


def test_rewritten_titles_are_recognised_by_the_costs(toulouse):
    _old, new = toulouse
    assert before(new.blind(), [table(new.projects.assign(title=new.projects["title"].str[::-1]))])[0] == []


def test_a_file_of_several_years_keeps_its_true_history(toulouse):
    old, new = toulouse
    both = table(pd.concat([old.projects, new.projects]))
    (kept,), _notes = before(new.blind(), [both.with_contests([replace(both.contest, voters=7260)])])
    assert len(kept.projects) >= 195
    assert set(kept.projects["title"]) <= set(old.projects["title"]) - set(new.projects["title"])
    assert kept.contest.voters is None


def test_one_district_does_not_see_its_own_votes(toulouse):
    _old, new = toulouse
    district = new.with_projects(new.projects[new.projects["district"] == new.projects["district"][0]])
    (kept,), _notes = before(district.blind(), [replace(new, cycle=0)])
    assert not set(kept.projects["title"]) & set(district.projects["title"])


@pytest.mark.parametrize("cycles", [(2024, 2025), (2024, 0), (0, 0)])
def test_a_few_titles_that_return_are_true_history(cycles):
    past = listing(cycles[0], "Bench", "Pond", "Lamp", "Slide")
    assert before(listing(cycles[1], "Bench", "Pond", "Lamp", "Trees"), [past]) == ([past], [])


def test_a_small_list_that_returns_whole_is_history_only_under_an_earlier_year():
    new = listing(2025, "Bench", "Pond")
    assert [len(before(new, [listing(cycle, "BENCH", "Pond")])[0]) for cycle in (2024, 0, 2026)] == [1, 0, 0]


@pytest.mark.parametrize("city", ["Gdynia", "Wrocław"])
def test_no_true_history_is_lost_where_many_projects_return(mirror, city):
    cycles = load_city(city).history
    for at, campaign in enumerate(cycles):
        assert before(replace(campaign, cycle=0), cycles[:at]) == (cycles[:at], [])

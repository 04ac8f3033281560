import json
import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from core.sources.matching import in_place_of

from core.campaign import Campaign, Contest
from core.errors import UserError
from core.sources import mappings, stored
from core.sources.files import open_file
from core.sources.reading import Choices
from core.sources.renaming import new_names
from core.sources.workbooks import export, template

FIXTURE = Path(__file__).parents[1] / "fixtures" / "workspace-v1"


def campaign(cycle=2025, city="Łąki", contests=(), **columns):
    rows = {"contest": "main", "project_id": ["01", "02"], "title": ["Pond", "Park"], "cost": [5.5, None]} | columns
    return Campaign(city, cycle, pd.DataFrame(rows), {each.id: each for each in contests}, "PLN")


def saved():
    return [(each.city, each.cycle) for each in stored.stored_campaigns()]


def test_a_campaign_comes_back_as_it_was_saved():
    original = campaign(votes=[9, 0], contests=[Contest("main", "North", 100, "greedy-threshold", 3, voters=7)])
    stored.save(original)
    (again,) = stored.stored_campaigns()
    pd.testing.assert_frame_equal(again.projects, original.shuffled().projects)
    assert (again.contests, again.currency) == (original.contests, "PLN")
    assert stored.stored_campaigns()[0] is again


def test_replace_rename_and_delete():
    stamps = [stored.stamp()]
    for each in (campaign(), campaign(2024), campaign(city="laki ")):
        stored.save(each)
        stamps.append(stored.stamp())
    assert len(set(stamps)) == 4
    assert saved() == [("Łąki", 2024), ("laki", 2025)]
    with pytest.raises(UserError, match="already saved"):
        stored.rename("Łąki", 2024, "ŁĄKI", 2025)
    stored.rename("Łąki", 2024, "../Brook", 2023)
    stored.delete("Łąki", 2025)
    assert saved() == [("../Brook", 2023)]
    with pytest.raises(UserError, match="no longer saved"):
        stored.rename("Łąki", 2025, "Brook", 2025)


@pytest.mark.parametrize(("city", "cycle"), [(" ", 2025), ("x" * 81, 2025), ("Brook", 0)])
def test_a_campaign_needs_a_city_and_a_year(city, cycle):
    with pytest.raises(UserError, match="Give the"):
        stored.save(campaign(cycle, city))


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[:60],
        lambda text: "[]",
        lambda text: text.replace('"02"', '"01"'),
        lambda text: text.replace("5.5", '"dear"'),
        lambda text: json.dumps(json.loads(text) | {"format": 2}),
    ],
)
def test_a_damaged_file_affects_only_itself(damage):
    stored.save(campaign(2024))
    stored.save(campaign(2025))
    path = stored.SHELF.path("laki 2024")
    path.write_text(damage(path.read_text()))
    assert saved() == [("Łąki", 2025)]
    assert path.name in stored.stored_items()[1][0]


def test_renamings_are_suggested():
    old = campaign(2024, category=["Nature en ville", "Sport"], district=["Ward 1", "Śródmieście"])
    new = campaign(
        category=["Nature en ville et biodiversité", "Culture"],
        district=["Ward 2", "Srodmiescie"],
        contests=[Contest("main", "Budget 2025")],
    )
    assert {each.name: each.suggestion for each in new_names(new, [old])} == {
        "Nature en ville et biodiversité": "Nature en ville",
        "Culture": None,
        "Ward 2": None,
        "Srodmiescie": "Śródmieście",
        "Budget 2025": "",
    }
    assert new_names(campaign(category="Sport, Nature en ville"), [old]) == []
    assert new_names(new, []) == new_names(old, [old]) == []


def test_confirmed_renamings_lead_back_to_the_oldest_name():
    stored.save(campaign(2025, category="Ecology"), {"category": {"Ecology": "Nature"}, "contest": {"": "All"}})
    stored.save(campaign(2024, category="Nature"), {"category": {"Nature": "Green"}})
    stored.save(campaign(2026, "Other", category="Nature"))
    first, second, other = stored.stored_campaigns()
    assert [each.projects["category"][0] for each in (first, second, other)] == ["Green", "Green", "Nature"]
    assert second.contests["main"].name == "All"
    assert stored.find("laki", 2025).campaign().projects["category"][0] == "Ecology"


def test_results_take_the_ids_texts_and_budgets_of_their_shortlist():
    contests = [Contest("n", "North", 100, "greedy"), Contest("s", "South", 50)]
    shortlist = campaign(contest=["n", "s"], description=["Deep", "Wide"], contests=contests)
    results = campaign(
        contest="clerk", project_id=["1", "2", "01"], title=["PARK", "Pond", "Pier"], cost=5, votes=[9, 4, 1]
    )
    joined = in_place_of(shortlist, results)
    assert joined.projects[["contest", "project_id", "description", "votes"]].to_numpy().tolist() == [
        ["s", "02", "Wide", 9],
        ["n", "01", "Deep", 4],
        ["n", "01-2", "", 1],
    ]
    assert joined.contests == shortlist.contests


def test_a_retitled_project_is_matched_by_its_id():
    shortlist = campaign(contests=[Contest("main", budget=100, rule="greedy")])
    results = campaign(contest="clerk", title=["Pond", "The big park"], votes=[4, 9])
    joined = in_place_of(shortlist, results)
    assert joined.projects[["contest", "project_id"]].to_numpy().tolist() == [["main", "01"], ["main", "02"]]
    assert joined.contests == shortlist.contests


def test_an_export_reads_back():
    original = campaign(title=["=Pond", "Park"], votes=[9, 0], selected=[1, 0], title_en=["Pool", "Green"])
    original = replace(original, contests={"main": Contest("main", budget=100)})
    (again,) = open_file("a.xlsx", export(original)).read(Choices(), finished=False).campaigns
    pd.testing.assert_frame_equal(again.projects, original.projects)
    assert (again.cycle, again.contests["main"].budget) == (2025, 100)


def test_the_template_needs_only_rows(xlsx):
    file = open_file("template.xlsx", template())
    with pytest.raises(UserError, match="no projects below its header"):
        file.read(Choices(), finished=None)
    filled = xlsx({"projects": [list(file.tables[0].columns), [2026, None, None, "Pond", None, None, None, 5]]})
    (found,) = open_file("template.xlsx", filled).read(Choices(), finished=None).campaigns
    assert (found.cycle, found.projects["cost"].tolist()) == (2026, [5])


def test_mappings_are_recalled_for_the_same_headers():
    def table(text):
        return open_file("a.csv", text.encode()).tables[0]

    mappings.remember(table("Wat;Prijs\nVijver;5\n"), {"title": "Wat"})
    assert mappings.recall(table("Prijs;Wat\n9;Park\n")) == {"title": "Wat"}
    assert mappings.recall(table("Wat;Kost\nPark;9\n")) == {}


def test_the_first_format_still_opens(home):
    shutil.copytree(FIXTURE, home / "workspace")
    assert stored.stored_items()[1] == []
    results, shortlist = stored.stored_campaigns()
    assert (results.city, results.cycle, results.invented, results.projects["votes"].sum()) == (
        "Inventon",
        2025,
        True,
        310,
    )
    assert (shortlist.finished, shortlist.contests["main"].budget) == (False, 60000)
    assert set(shortlist.projects["category"]) == {"Nature", "Sport"}
    assert mappings.recall(open_file("a.csv", b"Wat;Prijs\nVijver;5\n").tables[0]) == {"title": "Wat", "cost": "Prijs"}

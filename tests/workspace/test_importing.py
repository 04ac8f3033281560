from dataclasses import replace

import pandas as pd
import pytest

from core.campaign import Contest
from core.errors import UserError
from core.organizing.importing import exported_renamings, imports, save_imports
from core.sources.cities import load_city
from core.sources.merging import merge
from core.sources.opening import open_file
from core.sources.reading import Choices
from core.sources.renaming import new_names
from core.sources.uploads import Upload
from core.sources.workbooks import export, template
from core.workspace import undo
from core.workspace.campaigns import delete_campaign
from core.workspace.cities import saved_campaigns
from core.workspace.records import FORECASTS

TITLES = [f"Old project {number}" for number in range(1, 16)]


def column(campaign, name):
    return campaign.projects.set_index("title")[name].to_dict()


def uploaded(name, text):
    return Upload(name, text.encode()).outcome(None).campaigns[0]


def test_other_projects_under_the_same_numbers_inherit_nothing(organizer):
    old = organizer.save(organizer.file(TITLES, description="Old text", district="North"))
    organizer.forecast(old.campaign)
    others = organizer.file([title.replace("Old", "New") for title in TITLES])
    with pytest.raises(UserError, match="Say which contest"):
        organizer.save(others)
    losses = organizer.plan(others, keep_others=False).difference.losses
    assert losses[0].startswith("15 projects of 15 are removed") and losses[1] == "1 saved forecast is removed."
    new = organizer.save(others, keep_others=False).campaign
    assert set(new.projects["description"]) == set(new.projects["district"]) == {""}
    assert FORECASTS.all() == []
    undo.undo(undo.last_change())
    assert len(organizer.forecast_titles(saved_campaigns()[0].campaign)) == 15


@pytest.mark.parametrize("keep_others", [True, False])
def test_results_under_other_names_and_numbers_find_their_forecast(organizer, keep_others):
    contests = [Contest("n", "North", 100, "greedy"), Contest("s", "South", 50)]
    proposals = organizer.save(organizer.file(contests=contests, contest=["n", "s"], description=["Deep", "Wide"]))
    organizer.forecast(proposals.campaign)
    results = organizer.file(["PARK", "Pond", "Pier"], contest="clerk 2025", votes=[9, 4, 1])
    joined = organizer.save(results, keep_others=keep_others).campaign
    assert column(joined, "description") == {"PARK": "Wide", "Pond": "Deep", "Pier": ""}
    assert column(joined, "contest") == {"PARK": "South", "Pond": "North", "Pier": "North"}
    assert joined.contests == proposals.campaign.contests
    assert organizer.forecast_titles(joined) == [("PARK", "Park"), ("Pond", "Pond")]


def test_one_list_may_come_back_as_a_contest_for_each_district(organizer):
    organizer.forecast(organizer.save(organizer.file()).campaign)
    contests = [Contest("n", "North", 100), Contest("s", "South", 50)]
    split = organizer.save(organizer.file(contests=contests, contest=["n", "s"], votes=[3, 4])).campaign
    assert {one.name: one.budget for one in split.contests.values()} == {"North": 100, "South": 50}
    assert len(organizer.forecast_titles(split)) == 2


def test_a_retitled_project_is_known_by_its_number_where_the_others_agree(organizer):
    organizer.forecast(organizer.save(organizer.file(["Pond", "Park", "Pier", "Path"])).campaign)
    results = organizer.file(["Pond", "The big park", "Pier", "Swings"], votes=[4, 9, 1, 2])
    found = organizer.forecast_titles(organizer.save(results, keep_others=False).campaign)
    assert found == [("Pier", "Pier"), ("Pond", "Pond"), ("The big park", "Park")]


def test_winners_without_counts_are_saved_over_their_proposals_and_not_lost_unasked(organizer):
    proposals = organizer.file(cost=[5, 7])
    organizer.save(proposals)
    verdicts = uploaded("winners.csv", "id,title,selected\n1,Pond,1\n2,Park,0\n")
    assert organizer.plan(verdicts).difference.losses == []
    assert column(organizer.save(verdicts).campaign, "selected") == {"Pond": 1, "Park": 0}
    assert column(organizer.plan(proposals, keep_others=True).campaign, "selected") == {"Pond": 1, "Park": 0}
    assert "whether they won" in organizer.plan(proposals, keep_others=False).difference.losses[0]


def test_a_tally_without_costs_is_saved_over_its_proposals(organizer):
    tally = uploaded("tally.csv", "id,title,votes\n1,Pond,50\n2,Park,40\n")
    assert organizer.plan(tally).campaign.projects["cost"].isna().all()
    organizer.save(organizer.file(cost=[5, 7]))
    plan = organizer.plan(tally)
    assert plan.difference.losses == [] and "2 projects get their votes." in plan.difference.changes
    assert column(organizer.save(tally).campaign, "cost") == {"Pond": 5, "Park": 7}


def test_what_a_replacement_loses_is_said_first_and_adding_loses_nothing(organizer):
    contests = [Contest("n", "North"), Contest("s", "South")]
    whole = organizer.file(TITLES, contests, contest=["n"] * 10 + ["s"] * 5, votes=range(1, 16))
    organizer.save(whole)
    proposals = whole.with_projects(whole.projects.assign(votes=0))
    for file, loss in (
        (whole.with_projects(whole.projects.iloc[[0, 14]]), "13 projects of 15 are removed"),
        (proposals, "15 projects lose their votes."),
        (whole.only("s"), "1 contest is removed: North"),
    ):
        assert loss in " ".join(organizer.plan(file, keep_others=False).difference.losses)
        assert organizer.plan(file).difference.losses == []
        assert organizer.save(file).campaign.projects["votes"].sum() == 120


def test_a_districts_file_is_added_as_a_contest_and_found_again_next_year(organizer):
    organizer.save(organizer.file(contests=[Contest("list", "North")], votes=[5, 1]))
    south = uploaded("South 2025.csv", "id,title,cost,votes\n1,Pond,3,7\n2,Pier,4,8\n3,Path,5,9\n")
    both = organizer.save(south, chosen={"South 2025": ""}).campaign
    assert both.projects.groupby("contest")["votes"].sum().to_dict() == {"North": 6, "South": 24}
    later = organizer.save(uploaded("South 2026.csv", "title,cost\nSwings,3\n"), cycle=2026, known=[both])
    assert later.campaign.contest.name == "South"


def test_a_contest_can_be_added_to_a_public_cycle(organizer):
    town = load_city("Brindlemouth")
    extra = organizer.file(contests=[Contest("list", "Harbour")], votes=[5, 1])
    organizer.save(extra, "Brindlemouth", known=town.campaigns)
    assert len(load_city("Brindlemouth").campaign(2025).projects) == len(town.campaign(2025).projects) + 2


def test_results_and_proposals_of_one_year_are_joined_only_if_they_are_the_same_projects():
    def brought(*texts):
        readings = [Upload(f"file{at} 2025.csv", text.encode()).outcome(None) for at, text in enumerate(texts)]
        return imports(merge(readings, results_apart=True)[0], "Brook", [2025, 2025], [])

    results = "title,votes\nPond,50\nPark,40\n"
    with pytest.raises(UserError, match="different projects, but both are given 2025"):
        brought(results, "title,cost\nPier,5\nPath,7\n")
    (joined,) = brought(results, "title,cost\nPond,5\nPark,7\n")
    assert joined.campaign.projects[["cost", "votes"]].sum().tolist() == [12, 90]


def test_export_delete_and_import_loses_nothing(organizer):
    contests = [
        Contest("a", "", 100, "greedy-threshold", 3, "cumulative", 5, 240, (("North, upper", 40.0),), True),
        Contest("b", "Budget 2025", 50, "equalshares/add1"),
    ]
    columns = {"votes": [9, 0, None], "selected": [1, 0, None], "title_en": ["Pool", "Green", ""]}
    file = organizer.file(["=Pond", "Park", "Pier"], contests, contest=["a", "a", "b"], cost=[5, None, 2], **columns)
    renamings = {"category": {"Ecology": "Nature"}}
    saved = organizer.save(replace(file, currency="CHF", language="de"), renamings=renamings)
    upload = Upload("copy.xlsx", export(saved.campaign, saved.renamings))
    delete_campaign(saved)

    (back,) = upload.outcome(None).campaigns
    again = organizer.save(back, back.city, back.cycle, exported_renamings([upload], 2025))
    unique = dict.fromkeys(("id", "city_id", "revision", "projects"), "")
    assert vars(again) | unique | {"campaign": ""} == vars(saved) | unique | {"campaign": ""}
    pd.testing.assert_frame_equal(*(one.campaign.projects.drop(columns="stable_id") for one in (again, saved)))


def test_the_template_needs_only_rows():
    file = open_file("template.xlsx", template())
    with pytest.raises(UserError, match="no projects below its header"):
        file.read(Choices(), finished=None)
    filled = uploaded("template.csv", ",".join(file.tables[0].columns) + "\n2026,,,Pond,,,,5,,\n")
    assert (filled.cycle, filled.projects["cost"].tolist()) == (2026, [5])


def test_columns_are_remembered_only_from_a_file_that_was_saved(organizer):
    def upload(text="Wat;Prijs;Votes\nVijver;5;9\nPark;4;2\n", **answers):
        found = Upload("a.csv", text.encode())
        for field, header in answers.items():
            found.answer(field, header)
        return found

    upload(title="Wat", cost="Prijs", votes="").outcome(None)
    assert upload().choices.columns == {}
    saved = upload(title="Wat", cost="Prijs", votes="")
    save_imports([organizer.plan(saved.outcome(None).campaigns[0]).to_save()], [saved])
    following = upload("Prijs;Votes;Wat\n9;70;Brug\n").outcome(None).campaigns[0]
    assert following.projects[["title", "cost", "votes"]].to_numpy().tolist() == [["Brug", 9, 70]]


def test_renamings_are_suggested(organizer):
    old = organizer.file(category=["Nature en ville", "Sport"], district=["Ward 1", "Śródmieście"])
    new = organizer.file(
        category=["Nature en ville et biodiversité", "Sport, loisirs et jeunesse"],
        district=["Ward 2", "Srodmiescie"],
        contests=[Contest("list", "Budget 2025")],
    )
    assert {each.name: each.suggestion for each in new_names(new, [old])} == {
        "Nature en ville et biodiversité": "Nature en ville",
        "Sport, loisirs et jeunesse": "Sport",
        "Ward 2": None,
        "Srodmiescie": "Śródmieście",
        "Budget 2025": "",
    }
    assert new_names(organizer.file(category="Sport, Nature en ville"), [old]) == []
    assert new_names(new, []) == new_names(old, [old]) == []

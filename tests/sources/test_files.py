import pytest

from core.errors import UserError
from core.sources.files import read_campaigns

TABLE = "title,cost,votes\n"


def pb(*rows, city="Town", year=2024):
    head = f"META\nkey;value\nunit;{city}\ninstance;{year}\nbudget;100\nPROJECTS\nproject_id;name;cost;votes\n"
    return head + "".join(f"{row}\n" for row in rows)


@pytest.fixture
def folder(tmp_path):
    def read(files):
        for name, text in files.items():
            (tmp_path / name).write_text(text)
        return read_campaigns([tmp_path], finished=True)

    return read


def test_a_cycles_contests_form_one_campaign_and_may_reuse_ids(folder):
    campaigns, notes = folder(
        {
            "a.pb": pb("1;Pond;5;9", "2;Park;5;3", "3;Pier;5;1"),
            "b.pb": pb("1;Pond;5;9", "2;Dam;5;4", "3;Inn;5;2"),
            "c.pb": pb("1;Pond;5;7", year=2023),
            "d.pb": pb("1;Pond;5;9", city="Elsewhere"),
        }
    )
    found = [(each.city, each.cycle, list(each.contests), len(each.projects)) for each in campaigns]
    assert found == [("Town", 2023, ["c"], 1), ("Town", 2024, ["a", "b"], 6), ("Elsewhere", 2024, ["d"], 1)]
    assert notes == []


def test_extracts_and_tables_of_the_same_projects_count_once(folder):
    (campaign,), notes = folder(
        {
            "city.pb": pb("1;Pond;5;9", "2;Park;5;3", "3;Pier;5;1"),
            "a-district.pb": pb("2;Park;5;3"),
            "texts.csv": "title,description,cost,votes\nPond,Deep,5,9\nPark,Wide,5,3\n",
        }
    )
    assert (list(campaign.contests), campaign.contests["city"].budget) == (["city"], 100)
    assert campaign.projects["description"].tolist() == ["Deep", "Wide", ""]
    assert notes[0].startswith("3 projects in")


def test_files_without_a_year_stay_apart_in_the_order_given(folder, tmp_path):
    files = {"vote2.csv": f"{TABLE}Pond,5,9\n", "vote1.csv": f"{TABLE}Pond,5,4\n", "notes.md": "", ".x": ""}
    campaigns, notes = folder(files)
    assert [list(each.contests) for each in campaigns] == [["vote1"], ["vote2"]]
    assert notes[0].endswith(": notes.md.") and "successive votes" in notes[1]
    campaigns, _notes = read_campaigns([tmp_path / "vote2.csv", tmp_path / "vote1.csv"], finished=True)
    assert [list(each.contests) for each in campaigns] == [["vote2"], ["vote1"]]


def test_a_file_without_a_year_is_not_taken_for_the_oldest(folder, tmp_path):
    with pytest.raises(UserError, match=r"last_year.csv states no year"):
        folder({"last_year.csv": f"{TABLE}Pond,5,9\n", "results_2023.csv": f"{TABLE}Park,5,4\n"})
    paths = [tmp_path / "results_2023.csv", tmp_path / "last_year.csv"]
    assert [each.cycle for each in read_campaigns(paths, finished=True)[0]] == [2023, 0]
    with pytest.raises(UserError, match="states no year"):
        read_campaigns(paths[::-1], finished=True)


@pytest.mark.parametrize("year", [" 2024", ""])
def test_a_file_for_each_district_gives_a_named_contest_each(folder, year):
    header = "title,cost,votes,district\n"
    (campaign,), _notes = folder(
        {f"{name}{year}.csv": f"{header}{name} pond,5,9,{name}\n" for name in ("North", "South")}
    )
    assert [contest.name for contest in campaign.contests.values()] == ["North", "South"]


def test_a_table_may_state_its_voters_and_its_ballot(folder):
    header = "title,cost,votes,Number of voters,Pick limit,Ballot type\n"
    (campaign,), _notes = folder({"a.csv": f"{header}Pond,5,9,120,3,Cumulative\nPark,5,4,120,3,cumulative\n"})
    assert (campaign.contest.voters, campaign.contest.max_choices, campaign.contest.vote_type) == (120, 3, "cumulative")
    (campaign,), _notes = folder({"a.csv": "title,cost,votes,voters\nPond,5,9,7\nPark,5,4,3\n"})
    assert campaign.contest.voters is None  # These are each project's backers.


def test_files_that_disagree_are_named(folder):
    header = "cycle,contest,id,title,cost,votes\n"
    with pytest.raises(UserError, match=r"a.csv and b.csv describe project 1"):
        folder({"a.csv": f"{header}2024,x,1,Pond,5,9\n", "b.csv": f"{header}2024,x,1,Park,5,9\n"})


def test_nothing_to_read(folder, tmp_path):
    with pytest.raises(UserError, match="has no CSV"):
        folder({})
    with pytest.raises(UserError, match="Cannot read"):
        read_campaigns([tmp_path / "gone.csv"], finished=False)

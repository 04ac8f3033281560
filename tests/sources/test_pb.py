import contextlib
import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.campaign import Ballot
from core.errors import UserError
from core.sources import limits
from core.sources.files import read_campaigns
from core.sources.opening import open_file
from core.sources.pb import PbFile, campaign_from_pb, read_pb, write_pb
from core.sources.reading import Choices

PB = """META
key;value
unit;Zażółć
instance;2024
num_projects;2
num_votes;3
budget;1000
rule;greedy
PROJECTS
project_id;cost;votes;name;proposer
01;600;2;"Ścieżka; łąka kwietna wzdłuż rzeki";Anna Zmyślona
02;400;1;Półka na książki dla dzieci;Jan Zmyślony
VOTES
voter_id;vote;age
1;01;34
2;01,02;71
3;;19
"""


def parse(text, **options):
    return read_pb(io.BytesIO(text.encode()), "a.pb", **options)


def resaved(separator):
    """As a spreadsheet saves it: every row as wide as the widest."""
    text = io.StringIO()
    rows = csv.reader(io.StringIO(PB), delimiter=";")
    csv.writer(text, delimiter=separator).writerows(row + [""] * (6 - len(row)) for row in rows)
    return text.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        PB,
        PB.replace("\n", "\r"),
        PB.replace("\n", "\n\n"),
        PB.replace(";", "; "),
        PB.encode("utf-8-sig"),
        PB.encode("utf-16"),
        resaved(";").encode("cp1250"),
        resaved(","),
        resaved("\t"),
    ],
)
@pytest.mark.parametrize("name", ["a.pb", "a.PB", "a.txt"])
def test_saved_again_in_any_way(read, content, name):
    (campaign,), _notes = read(content, name, finished=True)
    assert (campaign.city, campaign.cycle, campaign.contests["a"].budget) == ("Zażółć", 2024, 1000)
    assert campaign.projects[["project_id", "cost", "votes"]].to_numpy().tolist() == [["01", 600, 2], ["02", 400, 1]]
    assert campaign.projects["title"][1] == "Półka na książki dla dzieci"


def test_nothing_about_people_is_read():
    file = parse(PB, ballots=True)
    assert file.ballots == [Ballot("1", ("01",)), Ballot("2", ("01", "02")), Ballot("3", ())]
    assert "Zmyślon" not in repr(file)


@pytest.mark.parametrize("title", ["Trees; benches", '"Green" street', '"Open mark', "Phase; 2", 'A 5" pipe'])
def test_decidim_does_not_quote(title):
    file = parse(
        "META\nkey;value\ndate_begin;2025-03-01\nPROJECTS\nproject_id;name;cost;votes;selected\n"
        f"1;{title};500;9;1\n2;Pond;70;3;0\n"
    )
    assert [(row["name"], row["cost"]) for row in file.rows] == [(title, 500), ("Pond", 70)]
    assert file.cycle == 2025


def test_stanford_descriptions_and_withdrawn_projects(read):
    (campaign,), notes = read(
        "META\nkey;value\nPROJECTS\nproject_id;cost;votes;name;description\n"
        "1;5;9;Pond;No description\n2;5;3;Park;<p>Mail a@example.org</p>\n3;999999999;1;Pier;\n",
        "a.pb",
    )
    assert campaign.projects["description"].tolist() == ["", "Mail […]"]
    assert "(withdrawn): row 7 “Pier”" in notes


def test_ballots_are_tallied_where_there_are_no_totals(projects):
    text = "META\nkey;value\nPROJECTS\nproject_id;cost\n1;5\n2;5\nVOTES\nvoter_id;vote\n1;1,2\n2;1\n"
    assert projects(text, "a.pb", finished=True)["votes"] == [2, 1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("title,cost\nPond,5\n", "first line must be META"),
        (PB[: PB.index("PROJECTS")], "no project_id column"),
        (PB[: PB.index("02;400")], "cut short: num_projects is 2, but it holds 1"),
        (PB[: PB.index(";1;Półka")], "row 12: the cells do not match"),
        (PB[: PB.index("ony\nVOTES")], "cut short in row 12"),
        (PB[: PB.index("2;01,02")], "cut short: num_votes is 3, but it holds 1"),
        (PB.replace("02;400", "01;400"), "row 12: the id 01 is repeated from row 11"),
        (PB.replace(";400;", ";-400;"), "row 12: cost is “-400”"),
        (PB.replace(";400;", ";45,000;"), "row 12: cost is “45,000”"),
        (PB.replace("budget;1000", "budget;much"), "a.pb: budget is “much”"),
        (PB.replace("Półka", "x" * limits.MAX_TEXT), "row 12: a cell is longer"),
        (PB.replace("VOTES", "9;1;1;a;b\n" * limits.MAX_ROWS), "limit of 100,000 rows"),
    ],
    ids=range(12),
)
def test_faults_are_named(read, text, message):
    with pytest.raises(UserError, match=message):
        read(text, "a.pb")


TITLES = st.text('abó ;,"\n', max_size=12).map(str.strip)
ROWS = st.lists(st.tuples(TITLES, st.integers(0, 10**10), st.integers(0, 10**5)), min_size=1, max_size=6)


@given(ROWS, st.lists(st.lists(st.integers(0, 5), unique=True), max_size=5))
def test_what_is_written_reads_back(projects, votes):
    rows = [
        {"project_id": str(at), "name": name, "cost": cents / 100, "votes": float(count)}
        for at, (name, cents, count) in enumerate(projects)
    ]
    ballots = [Ballot(str(at), tuple(map(str, vote))) for at, vote in enumerate(votes)]
    file = PbFile("a.pb", {"unit": "Town; old", "budget": "10"}, rows, ballots)
    assert read_pb(io.BytesIO(write_pb(file)), "a.pb", ballots=True) == file


@given(st.integers(0, len(PB)), st.integers(0, 30), st.binary(max_size=6))
def test_damage_gives_a_message_or_valid_projects(at, length, noise):
    content = PB.encode()[:at] + noise + PB.encode()[at + length :]
    with contextlib.suppress(UserError):
        assert len(campaign_from_pb([read_pb(io.BytesIO(content), "a.pb", ballots=True)]).projects) <= 5
    with contextlib.suppress(UserError):
        assert open_file("a.pb", content).read(Choices(), finished=True).campaigns[0].finished


def test_every_public_file_reads(mirror):
    paths = list(mirror.glob("pabulib/*/pb_files/*.pb"))
    assert paths
    for path in paths:
        file = open_file(path.name, path.read_bytes()).pb("")
        assert len(file.rows) == int(file.meta["num_projects"])
        assert file.cycle


def test_toulouse_counts_once_and_polish_ids_do_not_collide(mirror):
    folder = mirror / "pabulib/pabulib_files/pb_files"
    table = mirror / "juano-/toulouse-pb-ia/data/tls22_projects.csv"
    paths = [*folder.glob("Poland_Krakow_2024*"), *folder.glob("France_Toulouse_2022*"), table]
    (toulouse, krakow), _notes = read_campaigns(paths, finished=True)
    assert (len(toulouse.projects), list(toulouse.contests)) == (200, ["France_Toulouse_2022"])
    assert (toulouse.projects["description"] != "").all()
    assert len(krakow.projects) == 690

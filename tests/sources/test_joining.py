import pytest

from core.errors import UserError
from core.sources.ballots import read_ballots
from core.sources.files import read_campaigns
from core.sources.reading import Question
from core.sources.uploads import Upload, outcomes_of

PROJECTS = "ID,Title,Cost\n1,Pond,9\n2,Park,7\n3,Pier,4\n"
VOTES = "Project ID,Votes\n3,30\n1,10\n2,20\n"


@pytest.fixture
def together(tmp_path):
    def together(files, **options):
        for name, text in files.items():
            (tmp_path / name).write_text(text)
        campaigns, notes = read_campaigns([tmp_path / name for name in files], finished=True, **options)
        return [campaign.projects["votes"].tolist() for campaign in campaigns], "\n".join(notes)

    return together


@pytest.mark.parametrize("votes", [VOTES, "Nr;Tytuł;Głosy\n3;Pier;30\n1;Pond;10\n2;Park;20\n"])
@pytest.mark.parametrize(
    "paper", [{"b.csv": "ID,Paper votes\n2,5\n1,1\n9,4\n"}, {"papier.csv": "ID,Voix\n2,5\n1,1\n9,4\n"}]
)
def test_projects_votes_and_paper_votes(together, votes, paper):
    found, notes = together(paper | {"votes.csv": votes, "projects.csv": PROJECTS})
    assert found == [[11, 25, 30]]
    assert "(no project has this id): row 4" in notes


def test_a_second_count_is_a_question(together):
    files = {"projects.csv": PROJECTS, "a.csv": VOTES, "b.csv": VOTES}
    with pytest.raises(UserError, match=r"projects.csv:join b.csv=ANSWER"):
        together(files)
    assert together(files, assume={"projects.csv:join b.csv": "add"})[0] == [[20, 40, 60]]


def test_votes_keep_to_their_year(together):
    files = {"p 2023.csv": PROJECTS, "p 2024.csv": PROJECTS, "v 2024.csv": VOTES, "v 2023.csv": VOTES.replace("0", "")}
    assert together(files)[0] == [[1, 2, 3], [10, 20, 30]]
    with pytest.raises(UserError, match="fit several projects"):
        together({"p 2023.csv": PROJECTS, "p 2024.csv": PROJECTS, "v.csv": VOTES})
    with pytest.raises(UserError, match="no other table has projects with its ids"):
        together({"r 2023.csv": "ID,Title,Cost,Votes\n1,Pond,9,4\n", "v 2024.csv": VOTES})


def test_an_answer_for_one_file_goes_before_that_for_all(together):
    table = "Title,Votes,Paper votes\nPond,5,1\n"
    answers = {"column Paper votes": "add", "2024.csv:column Paper votes": "ignore"}
    assert together({"2023.csv": table, "2024.csv": table}, assume=answers)[0] == [[6], [5]]
    files = {"2023.csv": "Title,A,B\nPond,5,7\n", "2024.csv": "Title,A,B\nPond,5,7\n"}
    assert together(files, columns={"votes": "A", "2024.csv:votes": "B"}, assume={"column": "ignore"})[0] == [[5], [7]]


def test_uploads_are_joined_and_parted_again():
    projects, votes = Upload("p.csv", PROJECTS.encode()), Upload("v.csv", VOTES.encode())
    assert outcomes_of([projects, votes], None)[0].campaigns[0].finished
    assert not outcomes_of([projects], None)[0].campaigns[0].finished


def test_answers_about_statuses_are_remembered_and_can_be_changed():
    content = "Title,Status\nPond,přijat\nPark,stažen\n".encode()
    first = Upload("a.csv", content)
    assert isinstance(first.outcome(None), Question)
    for question in first.questions:
        first.answer(question.subject, "keep")
    first.remember()
    second = Upload("b.csv", content)
    assert len(second.outcome(None).campaigns[0].projects) == 2
    second.answer("status stažen", "out")
    assert len(second.outcome(None).campaigns[0].projects) == 1


@pytest.mark.parametrize(
    ("table", "points"),
    [
        ('voter_id,vote,age\na@example.org,"7,5",40\nb,5,31\n', ()),
        ("Votant;Projet\na;7\nb;5\na;5\n", ()),
        ("Ballot,Choice 1,Choice 2\na,7,5\nb,5,\n", ()),
        ("Voter,7,5\na,x,1\nb,0,yes\n", ()),
        ("Voter ID,Project ID,Rank\na,5,2\na,7,1\nb,5,1\n", ()),
        ("voter,project,points\na,7,3\na,5,2\nb,5,5\n", (3, 2)),
    ],
)
def test_ballots_as_a_table(tmp_path, table, points):
    (tmp_path / "b.csv").write_text(table)
    ballots, notes = read_ballots(tmp_path / "b.csv", ["5", "7"])
    assert [(ballot.voter_id, ballot.choices) for ballot in ballots] == [("1", ("7", "5")), ("2", ("5",))]
    assert (ballots[0].points, notes) == (points, [])
    with pytest.raises(UserError, match="ids"):
        read_ballots(tmp_path / "b.csv", ["8", "9"])

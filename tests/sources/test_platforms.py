"""Each platform's export, with invented rows under its headers, and the public samples where they are at hand."""

import pandas as pd
import pytest

from core.errors import UserError
from core.sources.files import read_campaigns


def test_decidim_projects(read):
    (campaign,), _notes = read(
        "id;taxonomies/ids;taxonomies/4/pl;taxonomies/4/en;taxonomies/9/pl;title/en;title/pl;description/en;"
        "description/pl;budget/id;budget/title/pl;budget_amount;confirmed_votes;paper_ballots;total_votes;selected_at\n"
        "1;4;Zieleń;Green;;Pond;Staw;;<p>Głęboki</p>;2;Północ;500;10;5;15;2025-05-01\n"
        "2;9;;;Sport;;Boisko;Flat;;3;Południe;700;4;0;4;\n"
    )
    found = campaign.projects.to_dict("list")
    assert (found["title"], found["description"], campaign.language) == (["Staw", "Boisko"], ["Głęboki", "Flat"], "pl")
    assert (found["category"], found["contest"]) == (["Zieleń", "Sport"], ["Północ", "Południe"])
    assert (found["cost"], found["votes"], found["selected"]) == ([500, 700], [15, 4], [1, 0])
    assert found["title_en"][0] == "Pond"


def test_paper_ballots_are_added_to_online_votes(read):
    (campaign,), notes = read("title/en;budget_amount;confirmed_votes;paper_ballots\nPond;5;10;3\nPark;5;;\n")
    assert campaign.projects["votes"].fillna(-1).tolist() == [13, -1]
    assert "the sum of “confirmed_votes” and “paper_ballots”" in notes


@pytest.mark.parametrize("supports", ["supports", "votes"])
def test_decidim_proposals(read, supports):
    table = (
        f"id;author/name;title/fr;body/fr;state;{supports};cost;withdrawn;likes/user_likes\n"
        "1;Léa Fictive;Une mare;Moi, Léa Fictive, je propose une mare.;accepted;40;;false;Max Inventé\n"
        "2;Max Inventé;Un pont;Long;rejected;9;100;false;\n3;Max Inventé;Un quai;Court;;2;;true;\n"
    )
    (campaign,), notes = read(table)
    assert campaign.projects["description"].tolist() == ["Moi, […], je propose une mare."]
    assert not campaign.finished
    assert all(said in notes for said in ("not final votes", "(rejected): row ", "(withdrawn): row ", "has no costs"))
    assert "Inventé" not in notes + campaign.projects.to_csv()
    with pytest.raises(UserError, match="has no votes"):
        read(table, finished=True)
    assert read(table, columns={"votes": supports})[0][0].finished


@pytest.mark.parametrize(
    ("header", "states"),
    [
        (
            "ID,Title,Supports,Administrator,Valuator,Valuation Group,Scope of operation,Feasibility,Val. Fin.,"
            "Selected,Show to valuators,Author username",
            ['"Feasible (€1,250)"', "Unfeasible", "Undecided"],
        ),
        (
            "ID,Título,Apoyos,Administrador,Evaluador,Grupos evaluadores,Ámbito de actuación,Viabilidad,Ev. Fin.,"
            "Seleccionado,Mostrar a evaluadores,Usuario autor",
            ["Viable (1.250 €)", "Inviable", "Sin decidir"],
        ),
    ],
)
def test_consul(projects, header, states):
    rows = [f"{at},Idea {at},30,Ann Made,Bo Up,-,East,{state},Yes,Yes,No,ann7" for at, state in enumerate(states)]
    found = projects("\n".join([header, *rows]))
    assert (found["title"], found["cost"], found["district"]) == (["Idea 0", "Idea 2"], [1250, None], ["East"] * 2)
    assert found["votes"] == found["selected"] == [None, None]


def test_go_vocal(read, xlsx):
    header = (
        "ID,Title,Description,Tags,Location,Proposed Budget,Author name,Author email,Likes,Picks,Participants,"
        "Votes,Budget,Offline votes,Status,Gender,Year of birth"
    )
    row = ["a1", "Pond", "Call 06 39 98 12 34", "Nature", "1 Main St", 400, "Ann Made", "a@example.org", 3]
    content = xlsx({"Voting": [header.split(","), [*row, None, 8, 20, 500, 2, "proposed", "female", 1984]]})
    (campaign,), notes = read(content, "ideas.xlsx", finished=True)
    found = campaign.projects.loc[0, ["description", "category", "district", "cost", "votes"]].tolist()
    assert found == ["Call […]", "Nature", "", 500, 22]
    assert (campaign.cycle, campaign.contests["ideas"].budget) == (0, None)
    assert "not read: Author name, Author email, Gender, Year of birth" in notes
    with pytest.raises(UserError, match="looks personal"):
        read(content, "ideas.xlsx", columns={"description": "Author email"})


def test_stanford(read):
    table = "Project,Description,Cost,Votes\nPond,No description,$5000,9\n"
    (campaign,), _notes = read(table, finished=True)
    assert (campaign.projects["description"].tolist(), campaign.currency) == ([""], "USD")


def test_a_surname_is_not_a_title(projects):
    assert projects("Nom;Prénom;Projet;Coût\nFictive;Léa;Mare de Léa Fictive;5\n")["title"] == ["Mare de […]"]


@pytest.fixture
def exports(mirror):
    if not (mirror.parent / "exports").is_dir():
        pytest.skip("needs the sample exports beside the public data")
    return mirror.parent / "exports"


@pytest.mark.parametrize("name", ["clerk-fr", "clerk-pl", "decidim-projects", "stanford"])
def test_the_samples(exports, name):
    (campaign,), _notes = read_campaigns([exports / f"{name}.csv"], finished=True)
    assert campaign.projects["cost"].tolist() == [45000, 1200.5, 250000, 8000]
    assert campaign.projects["votes"].tolist() == [412, 97, 1310, 0]


def test_paris_has_costs_but_no_votes(exports):
    campaigns, _notes = read_campaigns([exports / "paris-winners.csv"], finished=False)
    assert sum(campaign.projects["cost"].count() for campaign in campaigns) == 40
    with pytest.raises(UserError, match=r"paris-winners.csv has no votes"):
        read_campaigns([exports / "paris-winners.csv"], finished=True)


@pytest.mark.parametrize("name", ["tls22", "tls24", "wrc16", "wrc17"])
def test_the_papers_tables_in_any_order_and_without_votes(mirror, read, name):
    path = mirror / f"juano-/toulouse-pb-ia/data/{name}_projects.csv"
    source = pd.read_csv(path, sep=";")
    (campaign,), notes = read_campaigns([path], finished=True)
    assert notes == []
    assert campaign.projects[["cost", "votes"]].to_numpy().tolist() == source[["cost", "votes"]].to_numpy().tolist()
    shuffled = source.sample(frac=1, random_state=0)
    for table in (shuffled.drop(columns="votes"), shuffled.assign(votes="")):
        (blank,), _notes = read(table.to_csv(index=False), path.name)
        pd.testing.assert_frame_equal(blank.blind().projects, campaign.blind().projects)

"""Tables as cities publish them and clerks type them. All are invented."""

import io
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

from core.cli import main
from core.errors import UserError

CASES = Path(__file__).parent / "cases"
THREE = ["Pond", "Benches", "Trees"]
HEAD = "Title,Cost,Votes\n"
ROWS = "Pond,1000,50\nBenches,2500,31\nTrees,4000,84\n"


def run(*arguments):
    return CliRunner().invoke(main, ["read", *map(str, arguments)], catch_exceptions=False)


def check(path, options, expected):
    """Options that answer a question must be needed. What is printed reads back as it is, with no question."""
    if {"--assume", "--column"} & set(options):
        assert run(path, *(["--history"] if "--history" in options else [])).exit_code == 2
    result = run(path, *options)
    assert result.exit_code == 0, result.stderr
    table = pd.read_csv(io.StringIO(result.stdout), keep_default_na=False)
    assert {name: table[name].tolist() for name in expected} == expected
    return result.stdout


def assume(*answers):
    return [part for answer in answers for part in ("--assume", answer)]


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("total-row.csv", [], {"title": THREE}),
        ("subtotals.csv", [], {"title": THREE}),
        ("not-a-total.csv", [], {"votes": [50, 30, 70, 80]}),
        ("two-header-rows.csv", [], {"votes": [50, 30, 80]}),
        ("paper-votes.csv", assume("column Paper votes=add"), {"votes": [50, 70]}),
        ("votes-against.csv", assume("column Negative votes=subtract"), {"votes": [5, 39]}),
        ("name-and-project.csv", ["--column", "title=Project"], {"title": THREE[:2]}),
        ("programme-and-title.csv", [], {"title": ["Un estanque", "Bancos"]}),
        ("thousands-in-header.csv", [], {"cost": [12000, 25000]}),
        ("thousands-in-title-row.csv", [], {"cost": [10000, 25000]}),
        ("unit-and-full-amount.csv", assume("unit=full"), {"cost": [45000, 12000]}),
        ("not-a-unit.csv", [], {"cost": [45000, 12000]}),
        ("mixed-decimals.csv", assume("decimal=,"), {"cost": [45000, 1200.5, 250000]}),
        ("other-currencies.csv", [], {"cost": [45000, 1200]}),
        ("suffixed-headers.csv", [], {"cost": [5000, 900]}),
        (
            "prefixed-headers.csv",
            ["--column", "category=properties.category.name"],
            {"cycle": [2023, 2024], "cost": [5000, 900], "category": ["Parks", "Streets"]},
        ),
        ("stacked-years.csv", [], {"cycle": [2023, 2024]}),
        ("stacked-tables.csv", assume("headings=contest"), {"cost": [1000, 4000], "contest": ["North", "South"]}),
        ("contest-once-a-block.csv", [], {"budget": [3000, 3000, 5000, 5000]}),
        ("budgets-above.csv", [], {"budget": [10000, 10000, 20000]}),
        ("dates-as-years.csv", [], {"cycle": [2024, 2024]}),
        ("statuses.csv", [], {"title": THREE[:2]}),
        ("repeated-id.csv", [], {"title": THREE}),
        ("no-costs.csv", ["--history"], {"votes": [50, 40, 4]}),
        ("projects.json", [], {"cost": [900, 800], "votes": [50, 40]}),
        ("windows-1252.csv", ["--decimal", ","], {"cost": [2000, 5050, 8100, 11150, 14200, 17250, 20300, 23350]}),
        ("decidim-budget-ids.csv", [], {"contest": [3, 3, 7]}),
        ("decidim-amendment.csv", [], {"title": ["Pond"]}),
        ("consul-not-selected.csv", [], {"title": ["Pond"]}),
        ("go-vocal-results.csv", [], {"votes": [41, 42]}),
        ("stanford-empty-ballot.pb", [], {"votes": [2, 2]}),
    ],
)
def test_files(name, options, expected, tmp_path):
    (tmp_path / "copy.csv").write_text(printed := check(CASES / name, options, expected))
    assert run(tmp_path / "copy.csv").stdout == printed


KINDS = {
    "total in any language": (f"{HEAD}{ROWS}Yhteensä,7500,165\n", [], {"title": THREE}),
    "total of two": (f"{HEAD}Pond,1000,50\nBenches,2500,30\nAlle Projekte,3500,80\n", [], {"title": THREE[:2]}),
    "numbered total": (
        "Nr,Title,Cost,Votes\n1,Pond,9,5\n2,Benches,7,3\n3,Trees,4,8\n4,Overall,20,16\n",
        [],
        {"title": THREE},
    ),
    "total that is out of date": (f"{HEAD}{ROWS}Montant total,9000,165\n", assume("row 5=total"), {"title": THREE}),
    "steps": (f"{HEAD}Pond,10,1\nBenches,20,2\nTrees,30,3\n", [], {"title": THREE}),
    "budget as a row": (f"{HEAD}{ROWS}Available budget,3000,\n", [], {"budget": [3000] * 3}),
    "budgets among other facts": (
        "District,Voters,Budget\nN,50,900\nS,70,800\n\nDistrict,Title,Cost\nN,A,5\nS,B,7\n",
        [],
        {"budget": [900, 800]},
    ),
    "budget once a block": ("District,Title,Cost,Budget\nN,A,1,30\n,B,5,\nS,C,4,50\n", [], {"budget": [30, 30, 50]}),
    "dates of two votes": (
        "Title,Date\nA,2023-05-01\nB,2024-05-01\n",
        assume("column Date=cycle"),
        {"cycle": [2023, 2024]},
    ),
    "two hands": ("Title;Cost\nA;45.500\nB;1200.50\n", assume("decimal=,"), {"cost": [45500, 1200.5]}),
    "title over two header rows": ("Results\nTitle,Votes,\n,Online,Paper\nPond,4,1\n", [], {"votes": [5]}),
    "a forecast of ours": (
        "contest,title,predicted_votes,low,funded_probability,cost,estimated_cost,contest_name\nx,Pond,50,31,,9,,North\n"
        "x,Park,7,2,,,4,North\n",
        [],
        {"cost": ["9", ""], "contest": ["x", "x"]},
    ),
    "total on top": (f"{HEAD}Whole city,7500,165\n{ROWS}", [], {"title": THREE}),
    "total without votes": (f"{HEAD}{ROWS}Kokku,7500,\n", [], {"title": THREE}),
    "total and mean": (f"{HEAD}{ROWS}Total,7500,165\nMoyenne,2500,55\n", [], {"title": THREE}),
    "mean": (f"{HEAD}{ROWS}Keskiarvo,2500,55\n", assume("row 5=total"), {"title": THREE}),
    "sum of costs alone": ("Title,Cost\nPond,1\nBenches,2\nTrees,4\nAlles,7\n", assume("row=total"), {"title": THREE}),
    "total of votes alone": ("Title,Votes\nPond,1\nBenches,2\nTrees,4\nAll votes in total,7\n", [], {"title": THREE}),
    "subtotals on top": (
        "ID,Title,Cost\n,North,30\n1,Pond,10\n2,Benches,20\n,South,12\n3,Trees,5\n4,Lamps,7\n",
        [],
        {"cost": [10, 20, 5, 7]},
    ),
    "subtotal of one row": (
        "ID,Title,Cost,Votes\n1,Pond,10,1\n2,Benches,20,5\n,Sever,30,6\n3,Trees,5,2\n,Jih,5,2\n,Vše,35,8\n",
        [],
        {"title": THREE},
    ),
    "no total": (f"{HEAD}Pond,10,5\nBenches,20,9\nSocial media class,30,4\n", [], {"cost": [10, 20, 30]}),
    "group above the header": (
        ",,Głosy,,\nTytuł,Koszt,elektroniczne,papierowe,razem\nStaw,10,4,1,5\nLas,20,2,7,9\n",
        [],
        {"votes": [5, 9]},
    ),
    "two channels": ("Titre;Coût;Voix;\n;;En ligne;Papier\nMare;10;4;1\nParc;20;2;7\n", [], {"votes": [5, 9]}),
    "unit below the header": (f"{HEAD},(k€),\nPond,10,5\n", [], {"cost": [10000]}),
    "header in two languages": (f"{HEAD}Titre,Coût,Voix\n{ROWS}", [], {"title": THREE}),
    "header in an unknown one": (f"{HEAD}Název,Náklady,Hlasy\n{ROWS}", assume("row 2=header"), {"title": THREE}),
    "unknown language": (
        "Název;Náklady;Hlasy;Papírové hlasy\nRybník;900;50;3\nLavičky;800;40;30\n",
        ["--column", "title=Název", *assume("column Náklady=cost", "column Hlasy=votes", "column Papírové hlasy=add")],
        {"cost": [900, 800], "votes": [53, 70]},
    ),
    "second amount": ("Title,Cost,Revised cost\nPond,9,7\n", assume("column Revised cost=cost"), {"cost": [7]}),
    "unknown year": (
        "Title,Cost,Vuosi\nPond,9,2023\nPark,7,2024\n",
        assume("column Vuosi=cycle"),
        {"cycle": [2023, 2024]},
    ),
    "net votes": ("Title,For,Against,Votes\nPond,9,2,7\nPark,8,5,3\n", [], {"votes": [7, 3]}),
    "harmless numbers": (
        "Title,Cost,Votes,Rank,Postcode,Comments,Share of votes,Created,Address\n"
        "Pond,9,7,1,31000,4,70,2024-01-05,12 Main St\nPark,8,3,2,31200,9,30,2024-02-01,3 Elm St\n",
        [],
        {"votes": [7, 3]},
    ),
    "people as titles": (
        "Nom;Réalisation;Coût\nYuna Fictive;Une mare;5\nElio Inventé;Des bancs;7\n",
        ["--column", "title=Réalisation"],
        {"title": ["Une mare", "Des bancs"]},
    ),
    "titles in capitals": (
        "Name,Description,Cost\nCommunity Garden,Beds,5\nSkate Park,Ramps,7\n",
        [],
        {"cost": [5, 7]},
    ),
    "repeating titles": (
        "Projekt,Maßnahme,Kosten\nGrün,Teich,5\nGrün,Bänke,7\n",
        ["--column", "title=Maßnahme"],
        {"title": ["Teich", "Bänke"]},
    ),
    **{
        header: (f"Title;{header}\nPond;12\n", [], {"cost": [cost]})
        for header, cost in {
            "Cost ($'000)": 12e3,
            "Cost (000s)": 12e3,
            "Kosten (in 1.000 €)": 12e3,
            "Cost (x1000)": 12e3,
            "Coût (M€)": 12e6,
            "Cost (£m)": 12e6,
            "Coste (miles de euros)": 12e3,
            "Cena (tis. Kč)": 12e3,
            "Kosten in TEUR": 12e3,
            "Cost (max 50 000 €)": 12,
            "Cost (up to 2 M€)": 12,
            "Cost (max €50k)": 12,
            "Cost (1000 EUR)": 12e3,
            "Cost (road per m)": 12,
        }.items()
    },
    "unit in a title": (f"Kwoty w tys. zł\n{HEAD}Pond,12,1\n", [], {"cost": [12000]}),
    "unit in a footnote": (f"{HEAD}Pond,12,1\n* montants en milliers d'euros,,\n", [], {"cost": [12000]}),
    "no unit in a title": (f"Thousands voted on 2 M€\n{HEAD}Pond,12,1\n", [], {"cost": [12]}),
    "unknown unit": ("Title;Cost\nPond;12 tuh\nPark;7 tuh\n", assume("unit=1000"), {"cost": [12000, 7000]}),
    "currencies": ("Title;Cost\nPond;₹45,000\nPark;12 000 грн\nPier;kr. 1.200\n", [], {"cost": [45000, 12000, 1200]}),
    "years as headings": (f"{HEAD}2023,,\nPond,9,5\n2024,,\nPark,7,4\n", [], {"cycle": [2023, 2024]}),
    "districts as headings": (
        f"{HEAD}Nord,,\nPond,9,5\nSud,,\nPark,7,4\n",
        assume("headings=district"),
        {"district": ["Nord", "Sud"]},
    ),
    "later table is wider": ("Title,Cost\nPond,9\n\nID,Votes,Title,Cost\n4,3,Park,7\n", [], {"cost": [9, 7]}),
    "year once a block": ("Rok;Tytuł;Koszt\n2023;Staw;5\n;Las;7\n2024;Molo;3\n", [], {"cycle": [2023, 2023, 2024]}),
    "district once a block": (
        "District,Title\nN,Pond\n,Park\nS,Pier\n,Dam\n",
        assume("blanks=above"),
        {"district": ["N", "N", "S", "S"]},
    ),
    "budgets below": (
        "Titre;Quartier;Coût\nMare;Nord;5\nParc;Sud;7\n;;\nQuartier;Enveloppe;\nNord;10 000 €;\nSud;20 000 €;\n",
        [],
        {"budget": [10000, 20000]},
    ),
    "budget in a title row": (f'"Budget: 50,000"\n{HEAD}Pond,9,5\n', [], {"budget": [50000]}),
    "pots that differ": (
        "Title,District,Cost,Budget\nA,N,5,10\nB,N,6,10\nC,S,7,20\n",
        [],
        {"contest": ["N", "N", "S"]},
    ),
    "a pot each": ("Title,District,Cost,Budget\nA,N,5,10\nC,S,7,10\n", assume("pots=each"), {"contest": ["N", "S"]}),
    "one pot": ("Title,District,Cost,Budget\nA,N,5,10\nC,S,7,10\n", assume("pots=one"), {"contest": ["a", "a"]}),
    "unknown status": (
        "Title,Status\nPond,přijat\nPark,stažen\n",
        assume("status stažen=out", "status=keep"),
        {"title": ["Pond"]},
    ),
    "status under another name": (
        "Title,Verdict\nPond,accepted\nPark,rejected\n",
        assume("column Verdict=status"),
        {"title": ["Pond"]},
    ),
    "negated statuses": (
        "Tytuł;Status\nStaw;dopuszczony\nLas;niedopuszczony\nMolo;nicht zugelassen\nMost;nie wycofany\n",
        [],
        {"title": ["Staw", "Most"]},
    ),
    "won or lost": (
        "Title,Cost,Result\nPond,5,Funded\nPark,7,Not funded\nPier,3,Withdrawn\nDam,2,\n",
        ["--history"],
        {"selected": [1, 0], "votes": ["", ""]},
    ),
    "retained or not": ("Titre;Statut\nMare;Retenu\nParc;Non retenu\n", ["--history"], {"selected": [1, 0]}),
    "winners ticked": (
        "Title,Winner\nPond,ano\nPark,ne\n",
        ["--history", *assume("status ano=won", "status ne=lost")],
        {"selected": [1, 0]},
    ),
    "ids that start again": (
        "ID,Title,District\n1,A,N\n2,B,N\n1,C,S\n2,D,S\n",
        assume("ids=district"),
        {"contest": ["N", "N", "S", "S"]},
    ),
    "lists of categories": (
        "Title;Category\nA;['Deportes']\nB;[]\nC;['Cultura', 'deportes']\nD;Deportes\n",
        [],
        {"category": ["Deportes", "", "Cultura,Deportes", "Deportes"]},
    ),
    "GeoJSON": (
        '{"features": [{"type": "Feature", "properties": {"title": "Pond", "cost": 1.125, "tags": ["a", "b"]}}]}',
        [],
        {"cost": [1.125], "category": ["a,b"]},
    ),
    "thousands in a .pb": (
        "META\nkey;value\nbudget;100.000\nPROJECTS\nproject_id;cost;votes\n1;45.000;3\n",
        assume("decimal=,"),
        {"cost": [45000], "budget": [100000]},
    ),
}


@pytest.mark.parametrize("kind", KINDS)
def test_kinds(kind, tmp_path):
    text, options, expected = KINDS[kind]
    (tmp_path / "a.csv").write_text(text)
    check(tmp_path / "a.csv", options, expected)


def test_read_accounts_for_columns_and_statuses(tmp_path):
    (tmp_path / "a.csv").write_text("Projet;Coût;Lien;Statut\nMare;5;x;Accepté\nParc;7;y;Annulé\n")
    told = run(tmp_path / "a.csv").stderr
    for line in ("Title ← Projet; Cost ← Coût", "Not used: Lien", "kept: Accepté (1)", "left out: Annulé (1)"):
        assert line in told


def test_merged_cells(projects, xlsx):
    def merging(*ranges):
        return lambda book: [book["A"].merge_cells(cells) for cells in ranges]

    rows = [
        ["Title", "Cost", "Votes"],
        [None, None, "Online", "Paper", "Total"],
        ["Pond", 9, 4, 1, 5],
        ["Park", 7, 2, 6, 8],
    ]
    assert projects(xlsx({"A": rows}, merging("A1:A2", "B1:B2", "C1:E1")), "a.xlsx")["votes"] == [5, 8]
    rows = [
        ["Title", "Description", "Cost", "Votes"],
        ["Pond", "Deep", 9, 4],
        [None, "Wide", 2],
        ["Park", "Green", 7, 2],
    ]
    found = projects(xlsx({"A": rows}, merging("A2:A3", "C2:C3", "D2:D3")), "a.xlsx")
    assert (found["description"], found["cost"], found["votes"]) == (["Deep\nWide", "Green"], [9, 7], [4, 2])
    parts = xlsx({"A": rows}, merging("A2:A3", "D2:D3"))
    with pytest.raises(UserError, match="merged=ANSWER"):
        projects(parts, "a.xlsx")
    assert projects(parts, "a.xlsx", assume={"merged": "sum"})["cost"] == [11, 7]


def test_a_sheet_for_each_district_and_year(read, xlsx):
    rows = [["ID", "Title", "Cost"], [1, "Pond", 9]]
    budgets = [["District", "Budget"], ["North", 10], ["South", 20]]
    content = xlsx({"North 2024": rows, "South 2024": rows, "North 2023": rows, "Pots": budgets})
    (old, new), _notes = read(content, "a.xlsx", sheet="*")
    assert (old.cycle, list(old.contests)) == (2023, ["North"])
    assert {name: contest.budget for name, contest in new.contests.items()} == {"North": 10, "South": 20}


@pytest.mark.parametrize("header", ["Attribué", "Localité", "Navrhovatel", "Zuständig"])
def test_people_cannot_become_descriptions(read, header):
    names = ("Jana Smyšlená", "Petr Vymyšlený") if header == "Navrhovatel" else ("Yuna Fictive", "Elio Inventé")
    with pytest.raises(UserError, match=r"looks personal|people's names"):
        read(f"Title,{header}\nPond,{names[0]}\nPark,{names[1]}\n", columns={"description": header})


def test_out_writes_a_workbook_and_never_an_input(tmp_path):
    source = tmp_path / "a.csv"
    source.write_text(HEAD + ROWS)
    for given in (source, tmp_path):
        assert "would overwrite" in run("--out", tmp_path / ".." / tmp_path.name / "a.csv", given).stderr
    outcome = CliRunner().invoke(main, ["forecast", "--projects", str(source), "--out", str(source)])
    assert (outcome.exit_code, source.read_text()) == (2, HEAD + ROWS)
    run(source, "--out", tmp_path / "b.xlsx")
    assert pd.read_excel(tmp_path / "b.xlsx", engine="openpyxl")["title"].tolist() == THREE

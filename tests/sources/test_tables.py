import csv
import io
import random
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from core.cli import main
from core.errors import UserError
from core.sources import limits

ROWS = [
    ["Numéro", "Intitulé", "Coût", "Voix"],
    ["007", "Vergers près de l'école, côté est", "45 000,00 €", "1 310"],
    ["008", "Bibliothèque d'été ; déjà rénovée", "1 200,50 €", "0"],
]


def delimited(rows, separator=";", end="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=end).writerows(rows)
    return text.getvalue()


def ods(rows):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    body = "".join(
        row if isinstance(row, str) else f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>"
        for row in rows
    )
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml", f'<office:spreadsheet><table:table table:name="A">{body}</table:table></office:spreadsheet>'
        )
    return packed.getvalue()


def assert_is_the_sample(found):
    assert found["project_id"] == ["007", "008"]
    assert found["title"] == [row[1] for row in ROWS[1:]]
    assert (found["cost"], found["votes"]) == ([45000, 1200.5], [1310, 0])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(("separator", "end"), [(";", "\r\n"), (",", "\n"), ("\t", "\r"), ("|", "\n")])
def test_separators_encodings_and_line_ends(projects, encoding, separator, end):
    rows = [["Résultats, tous quartiers"], [], *ROWS, ["", "", "", ""]]
    assert_is_the_sample(projects(delimited(rows, separator, end).encode(encoding)))


def test_workbooks_whatever_their_name(projects, xlsx):
    assert_is_the_sample(projects(xlsx({"Lisez-moi": [["Données inventées"]], "Liste": ROWS}), "renamed.csv"))
    empty_rest = '<table:table-row table:number-rows-repeated="1048000"><table:table-cell/></table:table-row>'
    assert_is_the_sample(projects(ods([*ROWS, empty_rest]), "list.ods"))
    found = projects((Path(__file__).parent / "invented.xls").read_bytes(), "list.xls")
    assert (found["project_id"], found["cost"], found["district"]) == (["007", "008"], [1250.5, 900], ["Nord"] * 2)


def test_a_workbooks_numbers_are_never_ambiguous(projects, xlsx):
    found = projects(xlsx({"A": [["id", "title", "cost"], [12, "Pond", 1.125], [13, 2030, "#REF!"]]}), "a.xlsx")
    assert (found["project_id"], found["title"], found["cost"]) == (["12", "13"], ["Pond", "2030"], [1.125, None])


def test_sheets(read, xlsx):
    years, _notes = read(xlsx({"BP 2025": ROWS, "BP 2024": ROWS}), "a.xlsx")
    assert [campaign.cycle for campaign in years] == [2024, 2025]
    districts = xlsx({"North": ROWS, "South": ROWS[:2]})
    with pytest.raises(UserError, match=r"North, South.*--sheet"):
        read(districts, "a.xlsx")
    assert len(read(districts, "a.xlsx", sheet="south")[0][0].projects) == 1
    assert list(read(districts, "a.xlsx", sheet="*")[0][0].contests) == ["North", "South"]
    hidden = xlsx({"Old": ROWS[:2], "New": ROWS}, lambda book: setattr(book["Old"], "sheet_state", "hidden"))
    assert len(read(hidden, "a.xlsx")[0][0].projects) == 2


@pytest.mark.parametrize(
    "header",
    [
        "Project ID;Project name;Description;Category;Neighborhood;Estimated cost ($);Number of votes;Year",
        "N° du projet;Titre du projet;Descriptif;THÉMATIQUE;Quartier;Montant estimé TTC;Nb de voix;Année",
        "Numer projektu;Nazwa zadania;Opis;Kategoria;Dzielnica;Koszt szacunkowy;Liczba glosow waznych;Rok",
        "Código;Nombre del proyecto;Descripción;Categoría;Distrito;Presupuesto;Número de votos;Año",
        "Projekt-Nr.;Projekttitel;Beschreibung;Kategorie;Stadtteil;Geschätzte Kosten;Anzahl Stimmen;Jahr",
        "Codice;Titolo del progetto;Descrizione;Tema;Quartiere;Costo stimato;Voti totali;Anno",
        "Nº;Designação;Descrição;Área temática;Freguesia;Orçamento;Total de votos;Ano",
        "projectId;project_title;body;topic;ward;COST;voteCount;edition",
    ],
)
def test_headers_in_seven_languages_and_any_order(read, header):
    columns = list(zip(header.split(";"), ["7", "Pond", "Deep", "Nature", "East", "500", "12", "2024"], strict=True))
    random.Random(header).shuffle(columns)
    (campaign,), _notes = read(delimited(zip(*columns, strict=True)))
    names = ["project_id", "title", "description", "category", "district", "cost", "votes"]
    assert campaign.projects.loc[0, names].tolist() == ["7", "Pond", "Deep", "Nature", "East", 500, 12]
    assert campaign.cycle == 2024


@pytest.mark.parametrize(
    ("header", "field"),
    [
        ("Title,Cost,Amount", "cost"),
        ("Title,Cost,Budget", "cost"),
        ("Title,Votes,Votes", "votes"),
        ("Title,Name,Cost", "title"),
    ],
)
def test_two_candidates_are_a_question(read, header, field):
    with pytest.raises(UserError, match=rf"list.csv, row 1: several columns.*--column {field}="):
        read(f"{header}\nPond,5,6\nPark,7,8\n")


def test_the_user_maps_the_rest(projects):
    table = "Ville\nWat;Prijs;Cost;Stemmen\nVijver;500;9;12\n"
    found = projects(table, columns={"title": "wat", "cost": "Prijs", "votes": "Stemmen"})
    assert (found["title"], found["cost"], found["votes"]) == (["Vijver"], [500], [12])
    with pytest.raises(UserError, match=r"no column “Naam”.*“Wat”"):
        projects(table, columns={"title": "Naam"})
    with pytest.raises(UserError, match="no field “price”"):
        projects(table, columns={"price": "Prijs"})


def test_an_ambiguous_number_is_asked_with_an_example(projects):
    table = "Title;Cost\nPond;800\nPark;1.250\n"
    with pytest.raises(UserError, match=r"row 3: “1.250”.*1.25 or 1250.*--decimal"):
        projects(table)
    assert projects(table, decimal=",")["cost"] == [800, 1250]


def test_rows_that_cannot_be_used_are_listed(read):
    table = (
        "id,title,cost,votes,status\n1,Pond,500,0,\n2,Park,700,,\n3,Path,,9,\n4,Pool,100,3,Withdrawn\n"
        "5,Pier,900,40,\n6,Trees, oaks,300,8,open\n,North side,,,\nid,title,cost,votes,status\n7,Dam,5 or 6,2,\n"
    )
    (history,), notes = read(table, finished=True)
    assert history.projects["title"].tolist() == ["Pond", "Pier"]
    for listed in ("(no votes): row 3 “Park”", "(no cost): rows 4 “Path”, 10 “Dam”"):
        assert listed in notes
    for listed in (
        "(withdrawn): row ",
        "(more cells than the header): row ",
        "(not a project): row ",
        "(repeats the",
        "5 or 6",
    ):
        assert listed in notes
    (shortlist,), notes = read(table)
    assert shortlist.projects["title"].tolist() == ["Pond", "Park", "Path", "Pier", "Dam"]
    assert shortlist.projects["votes"].isna().tolist() == [False, True, False, False, False]
    assert "2 rows are kept, but incomplete (no cost)" in notes


def test_totals_go_but_projects_that_sound_like_them_stay(read):
    (campaign,), notes = read("Nr;Nazwa;Koszt\n1;Staw;10\n2;Razem;25\n3;Total renovation;5\n;Razem;45\n")
    assert campaign.projects["title"].tolist() == ["Staw", "Razem", "Total renovation"]
    assert "the total is 45, but the rows add up to 40" in notes
    (campaign,), _notes = read("Title,Cost\nPond,10\nTotal renovation,10\nTotal north,20\nPark,7\nTOTAL,27\n")
    assert campaign.projects["title"].tolist() == ["Pond", "Total renovation", "Park"]


def test_subtotals_and_footnotes_without_ids(projects):
    table = "Titre;Coût\nMare;1\nSous-total Centre;1\nParc;3\nSous-total Gare;3\nTotal général;4\nSource : mairie"
    assert projects(table)["title"] == ["Mare", "Parc"]


def test_a_short_file_in_a_legacy_encoding(projects):
    found = projects("Titolo;Costo;Voti\nPiù alberi in città;45.000 €;412\n".encode("cp1252"))
    assert (found["title"], found["cost"]) == (["Più alberi in città"], [45000])


def test_rejected_in_a_table_of_results_means_lost(projects):
    found = projects("title,cost,votes,status\nPond,5,9,funded\nPark,5,2,rejected\nPier,5,,rejected\n")
    assert found["title"] == ["Pond", "Park"]


def test_open_data_with_several_years(read):
    table = (
        "\ufeffRok;Nr;Tytuł;Pula;Koszt;Głosy;Budżet;Zwycięski\n2024;1;Staw;Północ;5;9;100;tak\n2024;1;Park;Południe;6;3;50;\n"
        "2023;1;Molo;Północ;7;4;90;nie\n2025;1;Las;Północ;8;;100;\n"
    )
    (old, new), notes = read(table, finished=True)
    assert (old.cycle, new.cycle, old.city) == (2023, 2024, "")
    assert {each.name: each.budget for each in new.contests.values()} == {"Północ": 100, "Południe": 50}
    assert new.projects["selected"].tolist() == [1, 0]
    assert "(no votes): row 5 “Las”" in notes


@pytest.mark.parametrize(
    ("name", "title", "cycle"),
    [
        ("bp_2024.csv", "", 2024),
        ("list.csv", "Results 2023, exported 2026-01-05\n", 2023),
        ("2022-2023.csv", "", 0),
        ("bp_2024.csv", "Results 2023\n", 0),
    ],
)
def test_the_year_comes_from_the_name_or_the_title_row(read, name, title, cycle):
    (campaign,), _notes = read(f"{title}title;cost\nPond;5\n", name)
    contest = campaign.contests[name.removesuffix(".csv")]
    assert (campaign.cycle, contest.name) == (cycle, "")


def test_generated_ids_follow_neither_order_nor_votes(projects):
    rows = [["Pond", 5, 1], ["Pond", 6, 2], ["Park", 5, 3], ["Park", 5, 4]]
    first = projects(delimited([["title", "cost", "votes"], *rows]))
    second = projects(delimited([["title", "cost"], *(row[:2] for row in reversed(rows))]))
    ids = [sorted(zip(each["project_id"], each["title"], each["cost"], strict=True)) for each in (first, second)]
    assert ids[0] == ids[1]
    assert len(set(first["project_id"])) == 4


def test_ids_and_years_that_a_spreadsheet_dressed_as_numbers(read):
    (campaign,), _notes = read('id,title,year\n"2,204",Pond,"2,014"\n12.0,Park,2014.0\n007,Pier,2014\n')
    assert (campaign.cycle, campaign.projects["project_id"].tolist()) == (2014, ["2204", "12", "007"])


def test_html_becomes_text(projects):
    html = "<p>Oaks&nbsp;&amp; <b>elms</b></p><script>x()</script><ul><li>cost <budget</li></ul>"
    assert projects(delimited([["title", "description"], ["Pond", html]]))["description"] == [
        "Oaks & elms\ncost <budget"
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "list.csv is empty. Export"),
        (b";;;\n;;;\n", "list.csv is empty"),
        (b"%PDF-1.7\n1 0 obj", "list.csv is not a table. Export"),
        (b'[{"title": "Pond"', "not a table"),
        (bytes(range(256)) * 4, "not a table"),
        (b"PK\x03\x04 cut short", "damaged, cut short or not a workbook"),
        (b"title,cost,votes\n", "no projects below its header in row 1"),
        (b'title,cost,votes\nPond,5,1\n"Park and', "row 3: a quotation mark is never closed"),
        (b"title,cost,votes\nPond,5,1\nPark,4", "row 3: the file ends in the middle"),
        (b"id,title,cost,votes\n1,Pond,5,1\n1,Pond,4,2\n", "row 3: the id 1 is repeated from row 2. Give each"),
        (b"id,cost,votes\n1,5,1\n", "row 1: no column for the field “Title”.*--column title="),
        (b"title,cost\nPond,1\n", "list.csv has no votes"),
        (b"title,cost,votes\nPond,1,0\nPark,1,\n", "list.csv has no votes"),
    ],
)
def test_bad_history_names_the_file_the_row_and_the_cure(read, content, message):
    with pytest.raises(UserError, match=message):
        read(content, finished=True)


def test_limits(read, xlsx, tmp_path, monkeypatch):
    def refused(content, message):
        with pytest.raises(UserError, match=message):
            read(content)

    refused("title,cost\n" + "Pond,1\n" * (limits.MAX_ROWS + 1), "limit of 100,000 rows")
    for length in (limits.MAX_TEXT + 1, 500_000):
        refused(f"title,cost\n{'x' * length},1\n", "row 2: a cell is longer than the limit of 50,000")
    refused(xlsx({"A": ROWS}, lambda book: book["A"].cell(90_000, 16_000, "stray")), "limit of 5,000,000 cells")
    repeated = '<table:table-row table:number-rows-repeated="900000"><table:table-cell office:value-type="string"/>'
    refused(ods([*ROWS, f"{repeated}</table:table-row>"]), "limit of 100,000 rows")
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", limits.MEGABYTE)
    refused(xlsx({"A": [[f"{row}" + "x" * 30_000] for row in range(40)]}), "unpacks to more than the limit of 1 MB")
    refused(bytes(limits.MAX_BYTES + 1), "larger than the limit of 50 MB")


def test_the_read_command_reads_its_own_output(tmp_path):
    def run(path, *options):
        return CliRunner().invoke(main, ["read", str(path), *options])

    source, copy = tmp_path / "bp 2025.csv", tmp_path / "copy.csv"
    source.write_text('Nr;Titel;Prijs;Stimmen\n01;=Pond;1.250;\n02;"+ de ""vert""";9;0\n;Summe;1.259;0\n')
    assert run(source, "--column", "cost=Prijs").exit_code == 2
    first = run(source, "--column", "cost=Prijs", "--decimal", ",")
    assert first.stdout.splitlines()[:2] == [
        "cycle,contest,project_id,title,description,category,district,cost,votes,budget",
        "2025,bp 2025,01,'=Pond,,,,1250,,",
    ]
    assert "left out (total): row " in first.stderr
    copy.write_text(first.stdout)
    assert run(copy).stdout == first.stdout
    assert "has no votes" in run(copy, "--history").stderr

"""An organizer brings invented files, in the forms that a clerk and Decidim save them."""

from dataclasses import replace

import pandas as pd
import pytest
from playwright.sync_api import expect

from core.sources import stored
from core.sources.cities import load_city
from core.sources.files import open_file, read_campaigns

CLERK = (
    "Budget participatif 2025 : résultats;;;;;\r\n;;;;;\r\n"
    "Numéro;Intitulé;Thème;Secteur;Montant (€);Voix\r\n"
    "1;Un verger près du moulin;Nature;Nord;30 000,00 €;1 204\r\n"
    "2;Un mur d'escalade;Sport;Sud;18 000,50 €;310\r\n"
    "3;Une mare pédagogique;Nature;Sud;4 500,00 €;0\r\n"
    ";Total;;;52 500,50 €;1 514\r\n"
).encode("cp1252")
DECIDIM = (
    "id;category/name/fr;scope/name/fr;title/en;title/fr;description/fr;budget/title/fr;budget_amount;"
    "confirmed_votes;author/name\n"
    "41;Nature en ville;Nord;;Une haie fruitière;<p>Écrire à lea@example.org</p>;Budget 2026;22000;;Léa Fictive\n"
    "42;Sport;Sud;;Un parcours de santé;<p>Autour du lac</p>;Budget 2026;41000;;Max Inventé\n"
).encode()


@pytest.fixture
def campaigns_page(serve, page, settle):
    def open_page():
        page.goto(serve())
        page.get_by_role("link", name="Campaigns").click()
        expect(page.get_by_role("heading", name="Saved campaigns")).to_be_visible()
        settle(page)
        return page

    return open_page


@pytest.fixture
def drop(page, settle):
    def drop(name, content):
        page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/csv", "buffer": content})
        settle(page)

    return drop


@pytest.fixture
def enter(settle, page):
    def enter(field, text):
        field.fill(text)
        field.press("Enter")
        settle(page)

    return enter


def test_from_a_decidim_export_and_a_clerks_sheet(campaigns_page, drop, enter, settle, choose, home):
    page = campaigns_page()
    drop("resultats.csv", CLERK)
    expect(page.get_by_text("1,514", exact=True)).to_be_visible()
    expect(page.get_by_text("Rows left out of resultats.csv: 1")).to_be_visible()
    drop("projects.csv", DECIDIM)
    enter(page.get_by_role("spinbutton", name="Proposals"), "2026")
    enter(page.get_by_role("combobox", name="City"), "Villefictive")
    expect(page.get_by_text("Category: Nature en ville")).to_be_visible()
    enter(page.get_by_role("spinbutton", name="Budget").last, "50000")
    page.get_by_text("I confirm these matches").click()
    settle(page)
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_role("button", name="Export")).to_have_count(2)

    results, shortlist = load_city("Villefictive").campaigns
    assert (results.cycle, results.projects["cost"].sum()) == (2025, 52500.5)
    assert set(shortlist.projects["category"]) == {"Nature", "Sport"}
    assert [(each.budget, each.rule) for each in shortlist.contests.values()] == [(50000, "greedy")]
    kept = "".join(path.read_text() for path in (home / "workspace").rglob("*.json"))
    assert not any(detail in kept for detail in ("example.org", "Fictive", "Inventé"))

    page.get_by_role("link", name="Shortlist").first.click()
    settle(page)
    choose(page, "City", "Villefictive")
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV file").click()
    forecast = pd.read_csv(download.value.path())
    assert set(forecast["title"]) == {"Une haie fruitière", "Un parcours de santé"}
    assert forecast["funded_probability"].sum() == pytest.approx(1)  # The budget has room for one of the two.


def test_questions_are_asked_once_and_faults_explained(campaigns_page, drop, choose):
    page = campaigns_page()
    with page.expect_download() as download:
        page.get_by_role("button", name="Get the template").click()
    assert "title" in open_file("template.xlsx", download.value.path().read_bytes()).tables[0].columns
    drop("scan.pdf", b"%PDF-1.7")
    expect(page.get_by_text("scan.pdf is not a table")).to_be_visible()
    drop("ideas 2026.csv", b"Title;Cost;Amount\nPond;1;800\nPark;2;1.250\n")
    expect(page.get_by_text("several columns could hold")).to_be_visible()
    choose(page, "Your answer", "Amount")
    expect(page.get_by_text("could be 1.25 or 1250")).to_be_visible()
    choose(page, "Your answer", "1250")
    expect(page.get_by_text("2,050", exact=True)).to_be_visible()
    page.reload()
    drop("ideas 2027.csv", b"Title;Cost;Amount\nPond;1;700\nPark;2;600\n")
    expect(page.get_by_text("1,300", exact=True)).to_be_visible()
    page.get_by_text("Correct the columns of").click()
    choose(page, "Cost", "Cost")
    expect(page.get_by_text("1,300", exact=True)).to_be_hidden()
    choose(page, "City", "Toulouse")  # Whose public data is out of reach in this test.
    expect(page.get_by_text("other cities alone")).to_be_visible()


def test_replace_rename_export_and_delete(campaigns_page, drop, enter, choose, settle, tmp_path):
    (tmp_path / "2026.csv").write_bytes(DECIDIM)
    (shortlist,), _notes = read_campaigns([tmp_path / "2026.csv"], finished=False)
    stored.save(replace(shortlist, city="Villefictive"))
    page = campaigns_page()
    drop("voix 2026.csv", "Projet;Coût;Voix\nUn parcours de santé;41000;80\nUne haie fruitière;22000;50\n".encode())
    choose(page, "City", "Villefictive")
    expect(page.get_by_role("button", name="Save", exact=True)).to_be_disabled()
    page.get_by_text("Replace what is already there").click()
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("Name and save")).to_be_hidden()
    (results,) = stored.stored_campaigns()
    assert results.projects.set_index(["contest", "project_id"])["votes"].to_dict() == {
        ("Budget 2026", "41"): 50,
        ("Budget 2026", "42"): 80,
    }

    page.get_by_role("button", name="Edit").click()
    enter(page.get_by_role("dialog").get_by_role("combobox", name="City"), "Bourg")
    page.get_by_role("button", name="Save changes").click()
    expect(page.get_by_text("Results: Bourg 2026")).to_be_visible()
    settle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Export").click()
    assert read_campaigns([download.value.path()], finished=True)[0][0].projects["votes"].sum() == 130

    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_text("cannot be undone")).to_be_visible()
    assert [each.city for each in stored.stored_campaigns()] == ["Bourg"]
    page.get_by_role("button", name="Delete for good").click()
    expect(page.get_by_text("Nothing is saved yet")).to_be_visible()
    assert stored.stored_campaigns() == []

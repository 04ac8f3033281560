"""An organizer brings invented files, in the forms that a clerk and Decidim save them."""

from dataclasses import replace

import pandas as pd
import pytest
from playwright.sync_api import expect

from core.sources.cities import load_city
from core.sources.files import read_campaigns
from core.sources.opening import open_file
from core.workspace.campaigns import ToSave, save_campaigns
from core.workspace.cities import saved_campaigns
from core.workspace.primers import saved_primers
from core.workspace.records import CAMPAIGNS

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
    def open_page(**environment):
        page.goto(serve(**environment) + "/campaigns")
        expect(page.get_by_role("heading", name="Saved campaigns")).to_be_visible()
        settle(page)
        return page

    return open_page


@pytest.fixture
def drop(page, settle):
    def drop(name, content, page=page):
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
    expect(page.get_by_text("1 row of resultats.csv is left out")).to_be_visible()
    drop("projects.csv", DECIDIM)
    enter(page.get_by_role("spinbutton", name="Proposals"), "2026")
    enter(page.get_by_label("Its name"), "Villefictive")
    expect(page.get_by_text("Category: Nature en ville")).to_be_visible()
    enter(page.get_by_role("textbox", name="Budget").last, "50000")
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
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV file").click()
    forecast = pd.read_csv(download.value.path())
    assert set(forecast["title"]) == {"Une haie fruitière", "Un parcours de santé"}
    assert forecast["funded_probability"].sum() == pytest.approx(1)  # The budget has room for one of the two.


def press(page, settle, name):
    page.get_by_role("button", name=name).last.click()
    settle(page)


def test_questions_are_asked_until_a_file_is_saved_and_faults_explained(campaigns_page, drop, choose, settle):
    page = campaigns_page()
    with page.expect_download() as download:
        page.get_by_role("button", name="Get the template").click()
    assert "title" in open_file("template.xlsx", download.value.path().read_bytes()).tables[0].columns
    drop("scan.pdf", b"%PDF-1.7")
    expect(page.get_by_text("scan.pdf is not a table")).to_be_visible()

    for _time in range(2):
        page.reload()
        drop("ideas 2026.csv", b"Title;Cost;Amount\nPond;1;800\nPark;2;1.250\n")
        expect(page.get_by_text("several columns could hold")).to_be_visible()
        choose(page, "Your answer", "Amount")
        expect(page.get_by_text("could be 1.25 or 1250")).to_be_visible()
        choose(page, "Your answer", "1250")
        expect(page.get_by_text("2,050", exact=True)).to_be_visible()
    choose(page, "City", "Toulouse")  # Whose public data is out of reach in this test.
    expect(page.get_by_text("other cities alone")).to_be_visible()
    press(page, settle, "Save")
    expect(page.get_by_text("Name and save")).to_be_hidden()

    drop("ideas 2027.csv", b"Title;Cost;Amount\nPond;1;700\nPark;2;600\n")
    expect(page.get_by_text("1,300", exact=True)).to_be_visible()
    page.get_by_text("Correct the columns of").click()
    choose(page, "Cost", "Cost")
    expect(page.get_by_text("1,300", exact=True)).to_be_hidden()


def test_two_tabs_edit_replace_rename_delete_and_undo(campaigns_page, drop, enter, choose, settle, tmp_path):
    (tmp_path / "2026.csv").write_bytes(DECIDIM)
    (shortlist,), _notes = read_campaigns([tmp_path / "2026.csv"], finished=False)
    save_campaigns([ToSave(replace(shortlist, city="Valmont"))])
    page = campaigns_page()
    dialog, budget = page.get_by_role("dialog"), page.get_by_role("dialog").get_by_role("textbox", name="Budget")
    press(page, settle, "Edit")
    enter(budget, "111")
    dialog.get_by_role("button", name="Close").click()
    press(page, settle, "Edit")
    expect(budget).to_have_value("")

    other = page.context.new_page()
    other.goto(page.url)
    drop("voix 2026.csv", "N°;Projet;Voix\n1;Un parcours de santé;80\n2;Une haie fruitière;50\n".encode(), other)
    choose(other, "City", "Valmont")
    expect(other.get_by_text("2 projects get their votes.")).to_be_visible()
    press(other, settle, "Save")
    expect(other.get_by_text("Name and save")).to_be_hidden()
    enter(budget, "50.000")
    press(page, settle, "Save changes")
    expect(page.get_by_text("Results: Valmont 2026")).to_be_visible()
    results = saved_campaigns()[0].campaign
    assert (*results.projects[["votes", "cost"]].sum(), results.contest.budget) == (130, 63000, 50000)

    drop("lauréats 2026.csv", "Projet;Voix\nUn parcours de santé;80\n".encode())
    choose(page, "City", "Valmont")
    page.get_by_text("Replace it with this").click()
    expect(page.get_by_text("1 project of 2 is removed: Une haie fruitière")).to_be_visible()
    expect(page.get_by_role("button", name="Save", exact=True)).to_be_disabled()
    page.get_by_text("Go ahead with this").click()
    settle(page)
    press(page, settle, "Save")
    expect(page.get_by_text("Name and save")).to_be_hidden()
    assert len(saved_campaigns()[0].projects) == 1
    press(page, settle, "Undo")
    expect(page.get_by_text("Restored: Valmont 2026.")).to_be_visible()

    for name in ("Valmont-sur-Loire", "Valmont-sur-Loiré"):
        press(page, settle, "Rename")
        dialog.get_by_role("textbox").press("ControlOrMeta+a")
        page.keyboard.type(name)
        press(page, settle, "Save the name")
        expect(page.get_by_text(f"Results: {name} 2026")).to_be_visible()
        settle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Export").click()
    assert read_campaigns([download.value.path()], finished=True)[0][0].projects["votes"].sum() == 130

    press(page, settle, "Delete")
    press(page, settle, "Delete the campaign")
    expect(page.get_by_text("Nothing is saved yet")).to_be_visible()
    page.reload()
    press(page, settle, "Undo")
    expect(page.get_by_text("Results: Valmont-sur-Loiré 2026")).to_be_visible()

    CAMPAIGNS.path(saved_campaigns()[0].key).write_text("{")
    page.reload()
    press(page, settle, "Set it aside")
    expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)


def test_a_primer_is_pasted_in_rounds_and_another_is_asked_for(campaigns_page, settle, scripted_server):
    def lines(topic):
        return "\n".join(f"C1;D1;9000;{at};{topic} number {at}" for at in range(100))

    scripted_server.reply = lambda body: lines("Swing")
    page = campaigns_page(OPENAI_BASE_URL=scripted_server.url, BALLOTCAST_LLM="author")
    page.get_by_text("Sharpen a city's forecasts").click()
    expect(page.get_by_text("no primer yet")).to_be_visible()
    page.get_by_label("Which assistant").fill("Chatty")
    for answer, said in (("Sorry.", "no examples"), (lines("Pond"), "with 100 ex"), (lines("Park"), "with 200 ex")):
        page.get_by_label("Paste its answer here").fill(answer)
        press(page, settle, "Check and add")
        expect(page.get_by_text(said)).to_be_visible()

    page.get_by_text("All but 2025").click()
    settle(page)
    page.get_by_role("tab", name="Ask the connected model").click()
    expect(page.get_by_text("8 calls")).to_be_visible()
    press(page, settle, "Write the primer")
    expect(page.get_by_text("Tested on 2025")).to_be_visible()
    assert {(one.source, one.last_cycle) for one in saved_primers("brindlemouth")} == {
        ("Chatty", 2025),
        ("author", 2024),
    }

"""A resident's visit."""

import json
import re

import pytest
from playwright.sync_api import expect

PHONE = {"width": 375, "height": 740}
FORECAST = re.compile(r"[\d,]+ votes likely [\d,]+ to [\d,]+ · place \d+ of \d+")
FRENCH_DRAFT = "Planter des arbres avenue de Muret"
FRENCH_TEXT = "De l'ombre pour les piétons et les cyclistes."


def reply(votes, reasoning="Les projets d'arbres ont bien marché dans ce quartier."):
    return json.dumps({"reasoning": reasoning, "low": votes // 2, "high": votes * 2, "votes": votes})


def field(page, label):
    return page.locator(".st-key-form").get_by_label(label).first


def card(page, method):
    return page.locator(f".st-key-method_{method}")


def headline(page):
    return page.locator(".st-key-forecast .bc-headline")


def submit(page, settle, title, **fields):
    settle(page)
    for label, text in ({"Title": title} | fields).items():
        field(page, label).fill(text)
    page.get_by_role("button", name="Forecast my proposal").click()
    settle(page)


def expect_three_forecasts_in_the_first_screen(page):
    expect(headline(page)).to_contain_text(FRENCH_DRAFT)
    for method in ("learned", "ic", "rag"):
        expect(card(page, method)).to_contain_text(FORECAST)
    for part in (headline(page), *(card(page, method).locator(".bc-votes") for method in ("learned", "ic", "rag"))):
        expect(part).to_be_in_viewport(ratio=1, timeout=5000)


@pytest.mark.parametrize("viewport", [{"width": 1280, "height": 720}, PHONE])
def test_a_french_draft_with_no_price_gets_three_forecasts_by_an_endpoint(
    mirror, serve, new_page, settle, scripted_server, viewport
):
    scripted_server.reply = lambda body: reply(230)
    page = new_page(viewport=viewport)
    page.goto(serve(OPENAI_BASE_URL=scripted_server.url, BALLOTCAST_LLM="scripted"))
    expect(headline(page)).to_contain_text("Example")
    expect(page.get_by_role("button", name="Forecast my proposal")).to_contain_text("127.0.0.1")
    assert scripted_server.bodies == []
    submit(page, settle, FRENCH_DRAFT, Description=FRENCH_TEXT)
    expect_three_forecasts_in_the_first_screen(page)
    expect(headline(page)).to_contain_text("of 184")
    expect(headline(page)).to_contain_text("Projects like this cost about €")
    expect(card(page, "ic")).to_contain_text("ont bien marché")
    expect(page.locator(".bc-legend")).to_contain_text(re.compile("worked out.*Instant.*IC.*RAG", re.S))

    submit(page, settle, FRENCH_DRAFT, Cost="50.000")
    expect(headline(page)).to_contain_text("at your €50,000")
    expect(card(page, "rag")).to_contain_text("230 votes")
    assert len(scripted_server.bodies) == 2


def test_a_visitor_gets_three_forecasts_by_pasting(mirror, serve, new_page, settle):
    page = new_page(permissions=["clipboard-read"])
    page.goto(serve(BALLOTCAST_HOSTED="1"))
    submit(page, settle, FRENCH_DRAFT, Description=FRENCH_TEXT)
    expect(page.get_by_role("button", name="Connect a model")).to_have_count(0)
    dialog = page.get_by_role("dialog")
    for method, votes in (("ic", 210), ("rag", 170)):
        card(page, method).get_by_role("button", name="Copy and paste").click()
        dialog.get_by_role("button", name="Copy the prompt").click()
        assert FRENCH_DRAFT in page.evaluate("navigator.clipboard.readText()")
        dialog.get_by_label("Paste its whole reply").fill(reply(60_000))
        dialog.get_by_role("button", name="Use this reply").click()
        expect(dialog).to_contain_text("Failed")
        dialog.get_by_label("Paste its whole reply").fill(f"Voici :\n```json\n{reply(votes)}\n```")
        dialog.get_by_role("button", name="Use this reply").click()
        expect(card(page, method)).to_contain_text(f"{votes} votes")
        expect(dialog).to_have_count(0)
    expect_three_forecasts_in_the_first_screen(page)


def test_a_real_servers_answers_arrive_as_forecasts_or_as_failures(serve, page, settle, ollama):
    url, model = ollama
    page.goto(serve(OPENAI_BASE_URL=url, BALLOTCAST_LLM=model, BALLOTCAST_LLM_CONTEXT="2000"))
    submit(page, settle, "Street trees along Quillon Road")
    for method in ("ic", "rag"):
        expect(card(page, method).locator(".bc-votes, .bc-bad")).to_be_visible(timeout=300_000)
        expect(card(page, method)).not_to_contain_text("on our side")
    expect(card(page, "learned").get_by_text(re.compile("likely"))).to_be_visible()


def test_on_a_phone_results_errors_and_the_invented_notice_are_in_sight(serve, new_page, settle):
    page = new_page(viewport=PHONE)
    page.goto(serve())
    expect(page.locator(".bc-on-phone")).to_be_in_viewport()
    expect(page.get_by_text("The real cities could not be downloaded")).to_be_visible()
    page.get_by_role("button", name="Fountains").click()
    expect(headline(page)).to_contain_text("Drinking fountains in the parks")
    expect(field(page, "Title")).to_have_value("Drinking fountains in the parks")
    expect(headline(page)).to_be_in_viewport(ratio=1)
    expect(page.get_by_text("results are invented")).to_be_in_viewport()
    submit(page, settle, "")
    expect(page.get_by_text("Give your proposal a title.")).to_be_in_viewport(ratio=1)
    expect(headline(page)).to_have_count(0)
    page.get_by_test_id("stExpandSidebarButton").click()
    page.get_by_role("link", name="How it works").click()
    expect(page.get_by_role("link", name="Past projects")).not_to_be_in_viewport()


def test_faults_stand_at_their_fields_and_versions_keep_all_of_a_draft(encoder, serve, page, settle, choose):
    page.goto(serve())
    submit(page, settle, "", Description="Kept text", Cost="99000000")
    expect(page.get_by_text("Give your proposal a title.")).to_be_visible()
    expect(page.get_by_text("more than the whole budget")).to_be_visible()
    expect(field(page, "Description")).to_have_value("Kept text")
    submit(page, settle, "sdlkfj qwrtz", Description="", Cost="")
    expect(page.get_by_text("no past project is like this one. Say")).to_be_visible()
    submit(page, settle, "A new playground")
    expect(page.get_by_text("A typical project")).to_be_visible()
    choose(page, "District", "Millbrook")
    submit(page, settle, "A larger playground", Description="With a slide.", Cost="900k")
    expect(page.get_by_text("Is €900,000 right?")).to_be_visible()

    page.get_by_role("tab", name="Checklist").click()
    page.get_by_text("Is it open to everyone").click()
    settle(page)
    page.get_by_role("tab", name="Cost").click()
    expect(page.get_by_text("not a quote")).to_be_visible()
    page.get_by_role("tab", name="Checklist").click()
    expect(page.get_by_role("checkbox", name="Is it open to everyone")).to_be_checked()

    page.get_by_role("tab", name="Versions").click()
    expect(page.locator(".bc-version").first).to_contain_text(re.compile("Millbrook · €900,000.*With a slide", re.S))
    with page.expect_download() as download:
        page.locator(".st-key-summary_2 button").click()
    assert download.value.suggested_filename == "a-new-playground-v2.html"
    assert "☑ Is it open to everyone" in download.value.path().read_text()
    page.locator(".st-key-restore_2 button").click()
    expect(field(page, "Title")).to_have_value("A new playground")
    expect(page.get_by_role("combobox", name="District")).to_have_value("")
    expect(field(page, "Cost")).to_have_value("")


def test_choices_outlast_a_change_of_page_and_the_language_a_reload(mirror, serve, page, settle, choose, go_to):
    page.goto(serve())
    submit(page, settle, "Des bancs", Cost="5000")
    go_to(page, "Simulation")
    page.get_by_text("A city's contest").click()
    go_to(page, "Draft a proposal")
    expect(page.get_by_role("combobox", name="City")).to_have_value("Toulouse")
    expect(field(page, "Cost")).to_have_value("5000")
    choose(page, "City", "Zabrze")
    expect(field(page, "Cost in PLN")).to_have_value("")
    choose(page, "Contest", "Helenka")

    go_to(page, "Past projects")
    contests = page.locator("[class*=st-key-past_contest]")
    expect(contests).to_contain_text("Helenka")
    choose(page, "Cycles", "2020")
    page.keyboard.press("Escape")
    expect(contests).to_contain_text("Helenka")
    page.get_by_label("Search by meaning").fill("sdlkfj qwrtz")
    page.get_by_label("Search by meaning").press("Enter")
    expect(page.get_by_text("No project matches this search")).to_be_visible()
    go_to(page, "How it works")
    go_to(page, "Past projects")
    expect(page.get_by_label("Search by meaning")).to_have_value("sdlkfj qwrtz")

    choose(page, "Language", "Polski")
    page.reload()
    expect(page.get_by_role("link", name="Szkic propozycji")).to_be_visible()


def test_a_draft_stays_text_and_private_and_the_cap_holds(serve, page, settle, scripted_server, home):
    markup = (
        "![x](http://127.0.0.1:9/a.png) [link](http://127.0.0.1:9) <b>Zebrafish</b> :smile: www.example.org playground"
    )
    answer = json.loads(reply(50, "Fine. <i>Zebrafish</i> ![y](http://127.0.0.1:9/b.png)"))
    scripted_server.reply = lambda body: json.dumps(answer | {"title": markup, "description": ""})
    url = serve(OPENAI_BASE_URL=scripted_server.url, BALLOTCAST_HOSTED="1", BALLOTCAST_VISITOR_CALLS="3")
    page.goto(url)
    submit(page, settle, markup, Description="A playground for children.")
    expect(card(page, "rag")).to_contain_text("<i>Zebrafish</i>")
    expect(card(page, "ic")).to_contain_text("<i>Zebrafish</i>")
    expect(headline(page)).to_contain_text("<b>Zebrafish</b>")
    page.get_by_role("tab", name="Rewrite").click()
    page.get_by_role("button", name="Suggest a rewrite").click()
    expect(page.get_by_text("Suggested", exact=True)).to_be_visible()
    main = page.get_by_test_id("stMain")
    expect(main.locator("img, a[href^='http']")).to_have_count(0)
    expect(main).not_to_contain_text(str(scripted_server.server_port))

    second_tab = page.context.new_page()
    second_tab.goto(url)
    submit(second_tab, settle, "A skate park")
    expect(card(second_tab, "ic")).to_contain_text("today's share")
    expect(headline(second_tab)).to_contain_text("A skate park")
    assert "Zebrafish" not in second_tab.content() and len(scripted_server.bodies) == 3
    files = [path for path in [*home.rglob("*"), serve.log] if path.is_file() and "models" not in path.parts]
    assert not any(b"Zebrafish" in path.read_bytes() for path in files)

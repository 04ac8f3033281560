"""A resident's visit."""

import json
import re

from playwright.sync_api import expect

FORECAST = re.compile(r"About [\d,]+ votes \(likely")
PLACE = re.compile(r"would have been place \d+ of")


def submit(page, settle, title, **fields):
    for label, text in ({"Title": title} | fields).items():
        page.get_by_test_id("stForm").get_by_label(label).first.fill(text)
    page.get_by_role("button", name="Forecast my proposal").click()
    settle(page)


def test_a_french_draft_for_toulouse_gets_a_learned_an_ic_and_a_rag_forecast(mirror, serve, page, settle, ollama):
    url, model = ollama
    page.goto(serve(OPENAI_BASE_URL=url, BALLOTCAST_LLM=model, BALLOTCAST_LLM_CONTEXT="2000"))
    submit(
        page, settle, "Planter des arbres avenue de Muret", Description="De l'ombre pour les piétons et les cyclistes."
    )
    expect(page.get_by_role("heading", name=FORECAST)).to_be_visible()
    expect(page.get_by_text(re.compile(r"In 2024 that would have been place \d+ of 184"))).to_be_visible()
    expect(page.get_by_text("The text is sent to 127.0.0.1")).to_be_visible()
    page.get_by_role("button", name="Get two LLM forecasts").click()
    for name in ("ic", "rag"):
        expect(page.locator(f".st-key-opinion_{name}").get_by_text(PLACE)).to_be_visible(timeout=300_000)
    expect(page.locator(".st-key-opinion_ic")).to_contain_text("has not been measured")


def test_offline_the_demo_town_opens_and_one_step_gets_an_embedded_model(serve, new_page, settle, small_model):
    page = new_page(viewport={"width": 375, "height": 740})
    page.goto(serve(BALLOTCAST_LLM_CONTEXT="1200"))
    expect(page.get_by_text("ballotcast download Toulouse")).to_contain_text("invented")
    page.get_by_role("button", name="Start from an example").click()
    page.get_by_role("button", name="Drinking fountains").click()
    expect(page.get_by_label("Title")).to_have_value("Drinking fountains in the parks")
    page.get_by_role("button", name="Forecast my proposal").click()
    expect(page.get_by_role("heading", name=FORECAST)).to_be_in_viewport()
    page.get_by_role("button", name="Use this model").click()
    expect(page.get_by_text("the text goes nowhere else")).to_be_visible()
    page.get_by_role("button", name="Get two LLM forecasts").click()
    for name in ("ic", "rag"):
        expect(page.locator(f".st-key-opinion_{name}").get_by_text(PLACE)).to_be_visible(timeout=300_000)


def test_faults_stand_at_their_fields_and_versions_can_be_compared(serve, page, settle):
    page.goto(serve())
    submit(page, settle, "", Description="Kept text", Cost="99000000")
    expect(page.get_by_text("Give your proposal a title.")).to_be_visible()
    expect(page.get_by_text("more than the whole budget")).to_be_visible()
    expect(page.get_by_label("Description")).to_have_value("Kept text")
    submit(page, settle, "sdlkfj qwrtz", Description="", Cost="20000")
    expect(page.get_by_text("Not enough to go on")).to_be_visible()
    submit(page, settle, "A new playground")
    submit(page, settle, "A new playground", Cost="200000")
    expect(page.get_by_text("Only the price changed")).to_be_visible()
    for tab, text in (
        ("Why", "A typical project"),
        ("Cost", "at other prices"),
        ("Checklist", "exactly where"),
        ("Versions", "as long as this visit"),
    ):
        page.get_by_role("tab", name=tab).click()
        expect(page.get_by_text(text)).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download a one-page summary").last.click()
    assert "A new playground" in download.value.path().read_text()
    page.get_by_role("link", name="Past projects").click()
    page.get_by_label("Search by meaning").fill("somewhere for children to play")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Closest matches")).to_be_visible()
    page.get_by_role("link", name="Draft a proposal").click()
    expect(page.get_by_label("Title")).to_have_value("A new playground")


def test_a_draft_stays_text_and_private_and_the_cap_holds(serve, new_page, settle, scripted_server, home, tmp_path):
    markup = (
        "![x](http://127.0.0.1:9/a.png) [link](http://127.0.0.1:9) <b>Zebrafish</b> :smile: www.example.org playground"
    )
    scripted_server.reply = lambda body: json.dumps(
        {"reasoning": markup, "votes": 50, "title": markup, "description": ""}
    )
    url = serve(OPENAI_BASE_URL=scripted_server.url, BALLOTCAST_HOSTED="1", BALLOTCAST_VISITOR_CALLS="3")
    page = new_page()
    page.goto(url)
    submit(page, settle, markup, Description="A playground for children.")
    page.get_by_role("button", name="Get two LLM forecasts").click()
    expect(page.locator(".st-key-opinion_rag")).to_contain_text("<b>Zebrafish</b>")
    page.get_by_role("button", name="Suggest a rewrite").click()
    expect(page.get_by_text("Suggested", exact=True)).to_be_visible()
    main = page.get_by_test_id("stMain")
    expect(main.locator("img, a[href^='http']")).to_have_count(0)
    expect(main).not_to_contain_text(str(scripted_server.server_port))

    other = new_page()
    other.goto(url)
    submit(other, settle, "A skate park")
    other.get_by_role("button", name="Place it in the list").click()
    expect(other.get_by_text("today's share")).to_be_visible()
    expect(other.get_by_role("heading", name=FORECAST)).to_be_visible()
    assert "Zebrafish" not in other.content() and len(scripted_server.bodies) == 3
    files = [
        path for path in [*home.rglob("*"), tmp_path / "server.log"] if path.is_file() and "models" not in path.parts
    ]
    assert not any(b"Zebrafish" in path.read_bytes() for path in files)

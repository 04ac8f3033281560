"""What a published intake tells a resident about a draft."""

import json
import re

import pytest
from playwright.sync_api import expect

from core.intake.demo import demo_intakes
from core.intake.reading import read_export
from core.intake.saved import city_intakes, set_published
from core.intake.uploading import likely_years, save_export
from core.public_cities import DEMO_CITY
from core.sources.opening import open_file
from core.sources.reading import Choices
from tests.browser.test_draft import PHONE, headline, submit

COURTYARD = "Trees in my private courtyard"


def review(prompt):
    entry = {
        "id": re.findall(r'"id":"(\w+)"', prompt)[-1],
        "ground": "The courtyard is **private**",
        "no": [1, 4],
        "unclear": [6],
        "risk": 93,
        "reply": "Thank you for caring about shade. Would a public square nearby do?",
    }
    return json.dumps({"reviews": [entry]})


def expect_the_checklist_answered(page):
    expect(page.get_by_text("AI: no")).to_have_count(2, timeout=60_000)
    expect(page.locator(".st-key-draft_review")).to_contain_text("The courtyard is **private**")
    expect(page.locator(".st-key-draft_review")).not_to_contain_text("93")


@pytest.mark.parametrize("viewport", [{"width": 1280, "height": 900}, PHONE])
def test_a_draft_meets_other_ideas_and_a_pasted_review(encoder, serve, new_page, settle, viewport):
    page = new_page(viewport=viewport)
    page.goto(serve())
    submit(page, settle, COURTYARD)
    expect(headline(page)).to_contain_text("if it reaches the ballot")
    expect(page.locator(".st-key-proposed")).to_contain_text("Trees for our courtyard")
    expect(page.locator(".st-key-rejected")).to_contain_text("The courtyard is private and closed to the public.")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download a one-page summary").click()
    assert "Rejected before: Trees in the courtyard" in download.value.path().read_text()

    page.get_by_role("tab", name="Checklist").click()
    page.get_by_text("Have any chat assistant answer it").click()
    box = page.locator(".st-key-draft_review")
    box.get_by_label("Paste its whole reply").fill("I cannot say.")
    box.get_by_role("button", name="Use this reply").click()
    expect(box).to_contain_text("This has no review.")
    box.get_by_label("Paste its whole reply").fill(review(box.text_content()))
    box.get_by_role("button", name="Use this reply").click()
    expect_the_checklist_answered(page)

    submit(page, settle, "A bandstand on the green")
    expect(page.locator(".st-key-rejected")).to_have_count(0)
    expect(page.get_by_text("AI: no")).to_have_count(0)


def test_a_published_idea_links_to_its_platform(encoder, serve, page, settle):
    table = "id,title,status,url\n1,A maypole for Quince Close,new,https://example.org/ideas/1\n"
    export = read_export(open_file("ideas 2030.csv", table.encode()), Choices())
    city = save_export(export, DEMO_CITY, likely_years(export, DEMO_CITY))
    set_published(city_intakes(city)[-1], True)
    page.goto(serve())
    submit(page, settle, "Maypole in Quince Close")
    expect(page.locator(".st-key-proposed")).to_contain_text("Someone has already proposed this")
    expect(page.get_by_role("link", name="Support it")).to_have_attribute("href", "https://example.org/ideas/1")


def test_a_model_answers_when_asked_and_an_unpublished_intake_stays_unseen(serve, page, settle, scripted_server):
    for intake in demo_intakes():
        set_published(intake, False)
    scripted_server.reply = lambda body: "No."
    page.goto(serve(OPENAI_BASE_URL=scripted_server.url, BALLOTCAST_LLM="scripted"))
    submit(page, settle, COURTYARD)
    page.get_by_role("tab", name="Checklist").click()
    page.get_by_role("button", name="Have an AI answer the checklist").click()
    expect(page.locator(".st-key-draft_review")).to_contain_text("Failed:", timeout=60_000)
    scripted_server.reply = lambda body: review(body["messages"][-1]["content"])
    page.get_by_role("button", name="Have an AI answer the checklist").click()
    expect_the_checklist_answered(page)
    assert "Capstan House" not in page.content() + json.dumps(scripted_server.bodies)
    assert "Trees for our courtyard" not in page.content()

"""An organizer sorts ideas, from the export to the shortlist."""

import json
import re

from playwright.sync_api import expect

EXPORT = """id,year,title,description,district,status,reason,cost,latitude,longitude
1,2029,A warden for Elm Park,Someone on duty every day,North,rejected,No salaries,40000,50.1,4.1
2,2029,Street trees,Limes along High Street,South,accepted,,20000,50.2,4.2
3,2030,Benches in Elm Park,Ten benches along the pond in Elm Park,North,,,,50.1,4.1
4,2030,More benches in Elm Park,Benches along the pond in Elm Park,North,,,,50.1,4.1
5,2030,A warden for Elm Park ![x](/leak),Someone on duty every day,North,,,,50.11,4.12
6,2030,Bird boxes,Forty boxes for swifts,South,,,3000,50.2,4.2
"""


def test_from_an_export_to_the_shortlist(serve, page, settle, choose):
    url, requested = serve(), []
    page.on("request", lambda request: requested.append(request.url))

    def click(role, name, within=page):
        within.get_by_role(role, name=name).first.click()
        settle(page)

    page.goto(f"{url}/intake")
    expect(page.locator(".bc-idea").first).to_be_visible()
    page.get_by_text("Upload an export").click()
    page.locator("input[type=file]").set_input_files(
        {"name": "ideas.csv", "mimeType": "text/csv", "buffer": EXPORT.encode()}
    )
    expect(page.get_by_role("button", name="Save the ideas")).to_be_visible()
    settle(page)
    page.get_by_text("Correct the columns").click()
    page.wait_for_timeout(700)  # A list closes if the page still moves under it.
    choose(page, "Cost", "No column")
    expect(page.get_by_role("combobox", name="Cost")).to_have_value("No column")
    choose(page, "Cost", "cost")
    page.get_by_role("textbox", name="City", exact=True).fill("Elmford")
    page.keyboard.press("Tab")
    expect(page.get_by_text("4 ideas are added")).to_be_visible()
    click("button", "Save the ideas")
    expect(page.locator(".bc-idea")).to_have_count(4)

    page.get_by_role("textbox", name="Search").fill("warden")
    page.keyboard.press("Enter")
    expect(page.locator(".bc-idea")).to_have_count(1)
    expect(page.locator(".bc-idea")).to_contain_text("No salaries")
    click("button", "Reject")
    click("button", "Reject with this reason")
    expect(page.get_by_text("Give the reason")).to_be_visible()
    page.get_by_role("textbox", name="Reason").fill("The budget pays no salaries.")
    click("button", "Reject with this reason")
    expect(page.locator(".bc-tiles")).to_contain_text("1 Rejected")

    click("tab", "Duplicates")
    click("button", "Merge into this one")
    expect(page.locator(".bc-tiles")).to_contain_text("1 Merged")
    page.reload()
    click("button", "Undo")
    expect(page.locator(".bc-tiles")).to_contain_text("0 Merged")
    click("button", "Admit")
    click("tab", "Cap and rules")
    page.get_by_role("textbox", name="The most that").fill("500.000")
    click("button", "Save")
    expect(page.get_by_role("textbox", name="The most that")).to_have_value("500,000")
    click("tab", "Map")
    expect(page.locator(".scatterlayer .point").first).to_be_visible()
    click("tab", "Send on")
    click("button", "Send 1 admitted idea to Shortlist")
    expect(page.locator("h1")).to_contain_text("Forecast a shortlist")
    expect(page.get_by_role("combobox", name="City")).to_have_value("Elmford")
    assert [address for address in requested if "leak" in address] == []
    assert [address for address in requested if not address.startswith(("http://127.0.0.1:", "blob:", "data:"))] == []


def test_a_failed_review_is_shown_as_failed_and_a_second_try_fills_the_list(serve, page, settle, scripted_server):
    def reviews(body):
        entry = {"ground": "Private land", "no": [1], "unclear": [], "risk": 80, "reply": "Thank you for your idea."}
        codes = set(re.findall(r'"id": ?"(\w+)"', body["messages"][-1]["content"]))
        return json.dumps({"reviews": [entry | {"id": code} for code in codes]})

    scripted_server.reply = lambda body: "I cannot say."
    page.goto(f"{serve(BALLOTCAST_LLM='scripted', OPENAI_BASE_URL=scripted_server.url)}/intake")
    page.get_by_role("tab", name="Language model").click()
    page.get_by_role("button", name="Review 29 ideas").click()
    expect(page.get_by_text("29 ideas could not be reviewed")).to_be_visible()
    scripted_server.reply = reviews
    settle(page)
    page.get_by_role("button", name="Review 29 ideas").click()
    expect(page.get_by_text("Reviewed: 29")).to_be_visible()
    page.get_by_role("tab", name="Ideas").click()
    expect(page.locator(".bc-idea").first).to_contain_text("Thank you for your idea.")
    expect(page.locator(".bc-tiles")).to_contain_text("29 To decide")

"""Publishing, again and again."""

from dataclasses import replace

from playwright.sync_api import expect

from core.sources.demo import demo_campaigns
from core.workspace.campaigns import ToSave, delete_campaign, rename_city, save_campaigns
from core.workspace.publication import publication


def save(page, settle):
    page.get_by_role("button", name="Save", exact=True).click()
    settle(page)


def test_every_save_counts_and_visitors_follow(serve, new_page, settle, choose, sign_in):
    older, newer = save_campaigns([ToSave(replace(past, city="Owntown")) for past in demo_campaigns()[1:]])
    save_campaigns([ToSave(replace(demo_campaigns()[0], city="Secretville"))])
    url = serve(BALLOTCAST_ORGANIZER_PASSWORD="open sesame")
    page, visitor = new_page(), new_page()
    page.goto(f"{url}/settings")
    sign_in(page, "open sesame")

    choose(page, "City", "Owntown")
    save(page, settle)
    expect(page.get_by_text("Choose a finished cycle")).to_be_visible()
    for cycle in ("2024", "2025"):
        choose(page, "cycles to publish", cycle)
        page.keyboard.press("Escape")
    page.get_by_label("Link to the real").fill("example.org")
    save(page, settle)
    expect(page.get_by_text("must start with https")).to_be_visible()
    expect(page.get_by_role("heading", name="Language model")).to_be_visible()
    page.get_by_label("Link to the real").fill("https://example.org/submit")
    save(page, settle)
    expect(page.get_by_text("with the results of 2024, 2025")).to_be_visible()

    stale = page.context.new_page()
    stale.goto(f"{url}/settings")
    expect(stale.get_by_label("Link to the real")).to_have_value("https://example.org/submit")
    page.get_by_role("combobox", name="cycles to publish").press("Backspace")
    settle(page)
    page.keyboard.press("Escape")
    page.get_by_label("Local rules").fill("Ask the parks office first.")
    save(page, settle)
    expect(page.get_by_text("with the results of 2024.")).to_be_visible()
    save(stale, settle)
    expect(stale.get_by_text("changed in another tab")).to_be_visible()
    assert (list(publication().campaigns), publication().rules) == ([older.id], "Ask the parks office first.")
    stale.get_by_role("button", name="Load the settings").click()
    expect(stale.get_by_label("Local rules")).to_have_value("Ask the parks office first.")

    rename_city(older.city_id, "Newtown")
    visitor.goto(f"{url}/past_projects")
    expect(visitor.get_by_text("Newtown").first).to_be_visible()
    settle(visitor)
    expect(visitor.get_by_test_id("stMain")).not_to_contain_text(str(newer.cycle))
    delete_campaign(older)
    visitor.reload()
    expect(visitor.get_by_text("Brindlemouth").first).to_be_visible()
    expect(visitor.get_by_test_id("stAlertContentError")).to_have_count(0)
    assert "Secretville" not in visitor.content() and "Newtown" not in visitor.content()

import json
import re
import threading

from playwright.sync_api import expect


def visit(page, settle, url):
    page.goto(url)
    page.get_by_role("link", name="Simulation").click()
    expect(page.get_by_role("heading", name="Simulation")).to_be_visible()
    settle(page)


def raise_temperature(page, settle):
    page.get_by_role("slider", name="Temperature").press("ArrowRight")
    settle(page)


def show(page, settle, view):
    page.get_by_role("radio", name=view, exact=True).click()
    settle(page)


def set_voters(page, settle, count):
    page.get_by_text("More settings").click()
    field = page.get_by_label("Number of voters", exact=True)
    field.fill(str(count))
    field.press("Enter")
    settle(page)


def test_the_controls_switch_between_recordings(mirror, serve, page, settle, choose):
    visit(page, settle, serve())
    agreement = page.get_by_test_id("stMetricValue").first
    expect(agreement).to_have_text("0.41")
    expect(page.get_by_text("no substitute for residents")).to_be_visible()
    choose(page, "List", "Reversed order")
    expect(agreement).to_have_text("0.06")
    raise_temperature(page, settle)
    expect(page.get_by_text("never recorded")).to_be_visible()
    choose(page, "List", "Original")
    expect(page.get_by_text("temperature 1.5 · Original")).to_be_visible()
    for kind, mark in (("CSV", "simulated_voter"), (".pb", "SIMULATED")):
        with page.expect_download() as download:
            page.get_by_role("button", name=f"Ballots as {kind}").click()
        assert mark in download.value.path().read_text()
    show(page, settle, "Experiments")
    expect(page.get_by_text("These voters are swayed")).to_be_visible()


def test_live_voters_follow_both_controls(small_model, serve, page, settle, choose):
    visit(page, settle, serve(BALLOTCAST_LLM=small_model))
    expect(page.get_by_text("Not an LLM: a formula")).to_be_visible()  # With no data at all.
    choose(page, "Voters", "Live LLM")
    set_voters(page, settle, 3)
    expect(page.get_by_text("3 calls, with")).to_be_visible()
    page.get_by_role("button", name="Start the vote").click()
    expect(page.get_by_text("3 calls were made")).to_be_visible(timeout=300_000)
    raise_temperature(page, settle)
    choose(page, "List", "Reversed order")
    page.get_by_role("button", name="Start the vote").click()
    expect(page.get_by_text(re.compile("temperature 1.1 · Reversed order.*3 voters"))).to_be_visible(timeout=300_000)
    show(page, settle, "Each voter")
    expect(page.get_by_text(re.compile(r'cost\):\s+#24 "Car-free Langstrasse"'))).to_be_visible()


def test_cancel_and_resume(scripted_server, serve, page, settle, choose):
    gate = threading.Semaphore(2)
    scripted_server.reply = lambda body: gate.acquire(timeout=120) and json.dumps({"projects": [1, 2, 3, 4, 5]})
    visit(page, settle, serve(OPENAI_BASE_URL=scripted_server.url, BALLOTCAST_LLM_CONCURRENCY="1"))
    choose(page, "Voters", "Live LLM")
    set_voters(page, settle, 6)
    page.get_by_role("button", name="Start the vote").click()
    expect(page.get_by_text("· 2 voters")).to_be_visible()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text(re.compile("[34] calls, with"))).to_be_visible()
    gate.release(10)
    page.get_by_role("button", name="Resume").click()
    expect(page.get_by_text("· 6 voters")).to_be_visible()
    assert len({body["seed"] for body in scripted_server.bodies}) == 6
    assert len(scripted_server.bodies) <= 7  # The call that was under way may be made again.


def test_another_city_here_leaves_that_of_the_draft_page(mirror, serve, page, settle, choose, go_to):
    visit(page, settle, serve())
    page.get_by_text("A city's contest").click()
    settle(page)
    city = page.get_by_role("combobox", name="City")
    expect(city).to_have_value("Toulouse")
    expect(page.get_by_text("Each district has its own budget of €400,000")).to_be_visible()
    choose(page, "City", "Assen")
    go_to(page, "Draft")
    expect(city).to_have_value("Toulouse")
    go_to(page, "Simulation")
    expect(city).to_have_value("Assen")


def test_a_live_run_goes_on_after_a_reload_and_is_kept(scripted_server, serve, page, settle, choose):
    gate = threading.Event()
    scripted_server.reply = lambda body: gate.wait(120) and json.dumps({"projects": [1, 2, 3, 4, 5]})
    visit(page, settle, serve(OPENAI_BASE_URL=scripted_server.url))
    choose(page, "Voters", "Live LLM")
    page.get_by_role("button", name="Start the vote").click()
    expect(page.get_by_role("button", name="Cancel")).to_be_in_viewport()
    page.reload()
    settle(page)
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    choose(page, "Voters", "Live LLM")
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    gate.set()
    expect(page.get_by_text("40 calls were made")).to_be_visible()
    show(page, settle, "Compare")
    choose(page, "Runs", "Zurich 2023")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Delete the chosen runs").click()
    expect(page.get_by_text("Delete 1 run for good?")).to_be_visible()
    page.get_by_role("button", name="Delete", exact=True).click()
    expect(page.get_by_text("Add a run, change the settings")).to_be_visible()
    assert len(scripted_server.bodies) == 40

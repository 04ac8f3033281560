"""The app behind a real reverse proxy."""

import re
import shutil
import subprocess
import time
from dataclasses import replace
from pathlib import Path

import pytest
from core.site import Site, save_site
from playwright.sync_api import expect

from core.sources import stored
from core.sources.demo import demo_campaigns

ORGANIZER_PAGES = ["shortlist", "compare_models", "campaigns", "settings"]
DOCS = (Path(__file__).parents[2] / "docs/deployment.md").read_text()


@pytest.fixture
def proxy(free_port, tmp_path):
    """`proxy(url)` puts nginx before the app, with the `location` block of the docs."""
    if not shutil.which("nginx"):
        pytest.skip("needs nginx on PATH")
    started = []

    def start(url, forwarding=True):
        port, folder = free_port(), tmp_path / f"nginx{len(started)}"
        location = re.search(r"```nginx\n(.*?)```", DOCS, re.DOTALL)[1].replace("http://127.0.0.1:8501", url)
        if not forwarding:
            location = re.sub(r".*X-Forwarded.*", "", location)
        folder.mkdir()
        temporary = "".join(
            f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        server = f"http {{ access_log off; {temporary} server {{ listen 127.0.0.1:{port}; {location} }} }}"
        (folder / "conf").write_text(f"daemon off; master_process off; pid {folder}/pid; events {{}} {server}")
        started.append(subprocess.Popen(["nginx", "-c", folder / "conf", "-e", folder / "log"]))
        time.sleep(0.5)
        return f"http://127.0.0.1:{port}"

    yield start
    for process in started:
        process.terminate()
        process.wait()


@pytest.mark.parametrize("forwarding", [True, False])
def test_with_no_password_nobody_behind_a_proxy_is_an_organizer(serve, proxy, page, forwarding):
    direct = serve()
    public = proxy(direct, forwarding)
    for path in ORGANIZER_PAGES:  # The first is also the fresh server's first request.
        page.goto(f"{public}/{path}")
        expect(page.get_by_text("opens only on the computer that runs Ballotcast")).to_be_visible()
        expect(page.get_by_text("Page not found")).to_have_count(0)
    page.goto(f"{direct}/settings")
    expect(page.get_by_role("heading", name="What visitors see")).to_be_visible()


def test_the_password_opens_the_pages_and_visitors_see_only_what_is_published(serve, proxy, new_page, settle, choose):
    for campaign in demo_campaigns()[1:]:
        stored.save(replace(campaign, city="Owntown"))
    stored.save(replace(demo_campaigns()[0], city="Secretville"))
    save_site(Site(rules="Ask the parks office first."))
    url = proxy(serve(BALLOTCAST_ORGANIZER_PASSWORD="open sesame"))
    visitor, organizer = new_page(), new_page()
    visitor.goto(url)
    visitor.get_by_role("combobox", name="City").click()
    expect(visitor.get_by_role("option", name="Amsterdam")).to_be_visible()
    visitor.keyboard.type("Secretv")
    expect(visitor.get_by_role("option", name="Secretville")).to_have_count(0)

    organizer.goto(f"{url}/settings")
    for guess, outcome in (("wrong", "not the organizers' password"), ("open sesame", "What visitors see")):
        organizer.get_by_role("textbox", name="password").fill(guess)
        organizer.get_by_role("button", name="Sign in").click()
        expect(organizer.get_by_text(outcome)).to_be_visible()
    choose(organizer, "City", "Owntown")
    choose(organizer, "cycles to publish", "2024")
    organizer.keyboard.press("Escape")
    organizer.get_by_label("Link to the real").fill("https://example.org/submit")
    organizer.keyboard.press("Enter")
    settle(organizer)
    organizer.get_by_role("button", name="Save").click()
    expect(organizer.get_by_text("Saved.")).to_be_visible()

    visitor.goto(url)
    expect(visitor.get_by_role("heading", name="The vote in 2024")).to_be_visible()
    visitor.get_by_label("Title").fill("A playground")
    visitor.get_by_role("button", name="Forecast my proposal").click()
    expect(visitor.get_by_role("link", name="real submission form")).to_have_attribute(
        "href", "https://example.org/submit"
    )
    visitor.get_by_role("tab", name="Checklist").click()
    expect(visitor.get_by_text("Ask the parks office first.")).to_be_visible()
    visitor.get_by_role("link", name="Campaigns").click()
    expect(visitor.get_by_role("heading", name="For organizers")).to_be_visible()

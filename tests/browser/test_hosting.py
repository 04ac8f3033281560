"""Who is an organizer: on the app's computer, and behind a real reverse proxy."""

import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

ORGANIZER_PAGES = ["shortlist", "compare_models", "campaigns", "settings"]
BALLOTCAST = [sys.executable, "-m", "core.cli", "--port"]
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
            # To the app, each request then looks as if a browser on its own computer had sent it.
            location = re.sub(r".*X-Forwarded.*", "", location)
            location = location.replace("Host $http_host;", f"Host $proxy_host; proxy_set_header Origin {url};")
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


def expect_organizer(page):
    expect(page.get_by_role("heading", name="Settings", exact=True)).to_be_visible()


def expect_visitor(page):
    expect(page.get_by_role("heading", name="For organizers")).to_be_visible()


@pytest.mark.parametrize(("host", "options"), [("localhost", {"command": BALLOTCAST}), ("127.0.0.1", {})])
def test_the_local_user_is_the_organizer_from_the_first_visit(serve, restart, page, go_to, host, options):
    url = serve(**options)
    page.goto(f"{url.replace('127.0.0.1', host)}/settings")
    expect_organizer(page)
    expect(page.get_by_text("Page not found")).to_have_count(0)
    expect(page.get_by_role("button", name="Sign out")).to_have_count(0)
    page.reload()
    expect_organizer(page)
    go_to(page, "How it works")
    go_to(page, "Settings")
    go_to(page, "How it works")
    restart(url)
    page.wait_for_selector('[data-test-connection-state="CONNECTED"]')
    page.go_back()  # Within the app, so the open tab goes on without a reload.
    expect_organizer(page)


def test_behind_a_proxy_that_hides_itself_only_the_code_opens_the_pages(serve, proxy, page, sign_in):
    public = proxy(serve(), forwarding=False)
    for path in ORGANIZER_PAGES:
        page.goto(f"{public}/{path}")
        expect_visitor(page)
    sign_in(page, "AAAA-AAAA-AAAA")
    expect(page.get_by_text("That is not the code")).to_be_visible()
    sign_in(page)
    expect_organizer(page)
    page.reload()
    expect_organizer(page)


def test_a_sign_in_outlasts_a_reload_and_a_restart_until_signing_out(serve, restart, proxy, page, new_page, sign_in):
    direct = serve(BALLOTCAST_ORGANIZER_PASSWORD="open sesame")
    settings, other = f"{proxy(direct)}/settings", new_page()
    other.goto(f"{direct}/settings")
    expect_visitor(other)
    other.close()
    page.goto(settings)
    sign_in(page, "open sesame")
    expect_organizer(page)
    restart(direct)
    page.reload()
    expect_organizer(page)
    second_tab = page.context.new_page()
    second_tab.goto(settings)
    expect_organizer(second_tab)

    page.get_by_role("button", name="Sign out").click()
    expect_visitor(page)
    second_tab.reload()
    expect_visitor(second_tab)


def test_visitors_without_an_address_are_told_apart_by_their_browser(serve, proxy, new_page, sign_in):
    url = proxy(serve(BALLOTCAST_ORGANIZER_PASSWORD="open sesame"), forwarding=False)
    forgetful, other = new_page(), new_page()
    other.goto(f"{url}/settings")
    for _attempt in range(12):  # The wait doubles, so it soon outlasts a reload.
        forgetful.goto(f"{url}/settings")
        sign_in(forgetful, "wrong")
        if "Too many wrong tries" in forgetful.get_by_role("alert").inner_text():
            break
    expect(forgetful.get_by_text("Too many wrong tries")).to_be_visible()
    sign_in(other, "open sesame")
    expect_organizer(other)

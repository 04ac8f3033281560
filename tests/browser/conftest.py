"""The real app in a real Chromium."""

import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
import requests
from playwright.sync_api import TimeoutError as BrowserTimeout
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
STREAMLIT = [sys.executable, "-m", "streamlit", "run", "streamlit_app.py", "--server.port"]
ORGANIZER_PAGES = ["Intake", "Shortlist", "Compare models", "Campaigns", "Settings"]
expect.set_options(timeout=90_000)


@pytest.fixture(scope="session")
def browser():
    program = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    if not program:
        pytest.skip("needs Chromium on PATH, or its path in CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-background-networking"])


@pytest.fixture
def new_page(browser):
    """`new_page(**context_options)` is another visitor."""
    contexts = []

    def open_page(**options):
        contexts.append(browser.new_context(**{"viewport": {"width": 1280, "height": 900}, "locale": "en"} | options))
        contexts[-1].set_default_timeout(90_000)
        return contexts[-1].new_page()

    yield open_page
    for context in contexts:
        context.close()


@pytest.fixture
def page(new_page):
    return new_page()


class Servers:
    """The app's processes in one test."""

    def __init__(self, log, free_port):
        self.log, self.free_port, self.running = log, free_port, {}

    def __call__(self, command=STREAMLIT, folder=ROOT, port=None, **environment):
        port = port or self.free_port()
        url, variables = f"http://127.0.0.1:{port}", os.environ | {"STREAMLIT_SERVER_HEADLESS": "true"} | environment
        with self.log.open("ab") as output:
            process = subprocess.Popen([*command, str(port)], cwd=folder, env=variables, stdout=output, stderr=output)
        self.running[url] = process, {"command": command, "folder": folder, "port": port} | environment
        for _attempt in range(900):
            try:
                requests.get(f"{url}/_stcore/health", timeout=30)
                return url
            except requests.ConnectionError:
                time.sleep(0.1)
        pytest.fail(self.log.read_text())

    def stop(self, url):
        process, arguments = self.running.pop(url)
        process.kill()
        process.wait()
        return arguments

    def restart(self, url, **environment):
        self(**self.stop(url) | environment)


@pytest.fixture
def serve(home, any_encoder, free_port, tmp_path):
    """`serve(**environment)` starts the app and returns its URL. Ask for `mirror` too for the real cities.

    A page that opens this URL is the organizer's, unless BALLOTCAST_HOSTED or a password is set.
    """
    servers = Servers(tmp_path / "server.log", free_port)
    yield servers
    for url in list(servers.running):
        servers.stop(url)
    assert "Unexpected" not in servers.log.read_text(), servers.log.read_text()


@pytest.fixture
def restart(serve):
    """`restart(url, **environment)` kills the app and starts it again at the same URL, on the same home."""
    return serve.restart


@pytest.fixture
def sign_in(serve, settle):
    """`sign_in(page, password)` signs in on an organizer's page. Without a password, it takes the terminal's code."""

    def enter(page, password=None):
        field = page.get_by_role("textbox", name="Organizers'")
        field.wait_for()
        field.fill(password or re.findall(r"Organizers' code.*: (\S+)", serve.log.read_text())[-1])
        page.get_by_role("button", name="Sign in").click()
        settle(page)

    return enter


@pytest.fixture
def settle():
    """`settle(page)` waits until the script has finished."""

    def wait(page):
        page.wait_for_timeout(300)
        page.wait_for_selector('[data-testid="stApp"][data-test-script-state="notRunning"] h1', state="attached")

    return wait


@pytest.fixture
def choose(settle):
    """`choose(page, label, option)` picks from a select box."""

    def pick(page, label, option):
        # The list closes if the page moves under it, as while an expander opens, so it may need opening again.
        for tries_left in reversed(range(15)):
            page.get_by_role("combobox", name=label).first.click()
            page.keyboard.press("ControlOrMeta+a")
            page.keyboard.type(option)
            try:
                page.get_by_role("option", name=option).first.click(timeout=6_000)
                break
            except BrowserTimeout:
                if not tries_left:
                    raise
        settle(page)

    return pick


@pytest.fixture
def go_to(settle):
    """`go_to(page, name)` changes page through the top bar, so the visit goes on."""

    def navigate(page, name):
        settle(page)
        if name in ORGANIZER_PAGES:
            page.get_by_role("button", name="Organizers", exact=True).click()
            page.get_by_role("menuitem", name=name).click()
        else:
            page.get_by_role("link", name=name).first.click()
        settle(page)

    return navigate

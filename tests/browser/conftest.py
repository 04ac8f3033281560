"""The real app in a real Chromium."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
import requests
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
STREAMLIT = [sys.executable, "-m", "streamlit", "run", "streamlit_app.py", "--server.port"]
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


@pytest.fixture
def serve(home, encoder, free_port, tmp_path):
    """`serve(**environment)` starts the app and returns its URL. Ask for `mirror` too for the real cities."""
    servers, log = [], tmp_path / "server.log"

    def start(command=STREAMLIT, folder=ROOT, **environment):
        port, environment = free_port(), os.environ | {"STREAMLIT_SERVER_HEADLESS": "true"} | environment
        with log.open("ab") as output:
            servers.append(
                subprocess.Popen([*command, str(port)], cwd=folder, env=environment, stdout=output, stderr=output)
            )
        for _attempt in range(600):
            try:
                requests.get(f"http://127.0.0.1:{port}/_stcore/health", timeout=5)
                return f"http://127.0.0.1:{port}"
            except requests.ConnectionError:
                time.sleep(0.1)
        pytest.fail(log.read_text())

    yield start
    for server in servers:
        server.kill()
        server.wait()
    assert "Unexpected" not in log.read_text(), log.read_text()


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
        page.get_by_role("combobox", name=label).first.click()
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.type(option)
        page.get_by_role("option", name=option).first.click()
        settle(page)

    return pick

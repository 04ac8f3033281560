"""Every page, from an installed wheel, on a phone, in both themes and in each language."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
PAGES = [
    "",
    "past_projects",
    "how_it_works",
    "simulation",
    "intake",
    "shortlist",
    "compare_models",
    "campaigns",
    "settings",
]
PHONE = {"width": 375, "height": 740}
PIP_INSTALL = [
    sys.executable,
    "-m",
    "pip",
    "install",
    "--quiet",
    "--no-deps",
    "--no-compile",
    "--no-build-isolation",
    "--target",
]


def visit(page, settle, url):
    page.goto(url)
    settle(page)
    page.wait_for_timeout(700)  # Charts draw after the script ends.
    expect(page.locator("[data-testid=stAlertContentError], [data-testid=stException]")).to_have_count(0)


def test_the_wheel_runs_outside_the_checkout(serve, page, settle, tmp_path):
    source, target = tmp_path / "source", tmp_path / "installed"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".venv", ".git", ".*_cache", "*.egg-info", "build"))
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", source], check=True, capture_output=True
    )
    subprocess.run([*PIP_INSTALL, target, *source.glob("dist/*.whl")], check=True)
    assert {path.name.partition("-")[0] for path in target.iterdir()} == {"ballotcast", "bin"}
    url = serve(
        command=[target / "bin/ballotcast", "--port"],
        folder=tmp_path,
        PYTHONPATH=str(target),
        PYTHONDONTWRITEBYTECODE="",
    )
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    for path in PAGES:
        visit(page, settle, f"{url}/{path}")
    here = ("http://127.0.0.1:", "blob:", "data:")  # The organizer's cookie comes from a second port.
    assert [address for address in requested if not address.startswith(here)] == []  # No telemetry.
    assert list(target.glob("ballotcast/core/simulation/__pycache__/*"))  # So it was this copy that ran.


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a git checkout")
def test_it_installs_from_a_git_url(tmp_path):
    subprocess.run([*PIP_INSTALL, tmp_path, f"git+{ROOT.as_uri()}"], check=True)
    shown = subprocess.check_output(
        [tmp_path / "bin/ballotcast", "--help"], cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(tmp_path)}
    )
    assert b"forecast" in shown and (tmp_path / "ballotcast/.streamlit/config.toml").exists()


@pytest.mark.skipif("AXE_CORE" not in os.environ, reason="needs AXE_CORE, the path of axe.min.js")
@pytest.mark.parametrize(("scheme", "language"), [("light", "fr"), ("dark", "pl")])
def test_pages_fit_a_phone_and_axe_finds_nothing_serious(serve, new_page, settle, scheme, language):
    url, page = serve(), new_page(viewport=PHONE, color_scheme=scheme, locale=language)
    found = []

    def audit(name):
        assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth"), name
        page.add_script_tag(path=os.environ["AXE_CORE"])
        faults = page.evaluate("axe.run('[data-testid=stMain]')")["violations"]
        serious = [fault for fault in faults if fault["impact"] in ("serious", "critical")]
        found.extend((name, fault["id"], node["html"][:200]) for fault in serious for node in fault["nodes"][:3])

    for path in reversed(PAGES):
        visit(page, settle, f"{url}/{path}")
        audit(path)
        expect(page.get_by_test_id("stHeaderLogo")).to_be_in_viewport()
    expect(page.locator("html")).to_have_attribute("lang", language)
    expect(page.locator("h1")).not_to_contain_text("proposal")
    page.get_by_test_id("stForm").locator("input").first.focus()
    page.keyboard.type("A playground\n")
    expect(page.locator(".st-key-forecast .bc-headline")).to_contain_text("A playground")
    settle(page)
    page.wait_for_timeout(700)
    audit("forecast")
    assert found == []

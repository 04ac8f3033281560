"""The app as visitors meet it: start-up, each page, and a click in Chromium.

`python -m benchmarks.pages clicks` times only the click.
"""

import shutil
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import Browser, Page, sync_playwright

from core.settings import ROOT
from core.sources.cities import load_city

from .shared import show
from .websocket import Visitor, server

PAGES = ["", "past_projects", "how_it_works", "simulation", "shortlist", "compare_models", "campaigns", "settings"]
_EMPTY_APP = "import pandas, plotly.graph_objects, streamlit as st\nst.text_input('Title')\n"
# From the click to the frame that shows another forecast.
_TIMED_CLICK = """async () => {
    const shown = () => document.querySelector('.st-key-forecast .bc-headline')?.innerText, before = shown()
    const started = performance.now()
    document.querySelector('[data-testid=stFormSubmitButton] button').click()
    while (shown() === before && performance.now() - started < 20000) await new Promise(requestAnimationFrame)
    return performance.now() - started
}"""


def start_up(page: Page, script: Path) -> float:
    started = time.perf_counter()
    with server(script) as (port, _pid):
        page.goto(f"http://127.0.0.1:{port}")
        page.get_by_role("textbox", name="Title").fill("Trees")
        return time.perf_counter() - started


def clicks(page: Page, port: int) -> pd.DataFrame:
    page.goto(f"http://127.0.0.1:{port}")
    page.locator(".st-key-forecast .bc-headline").wait_for(timeout=300_000)
    times = []
    for _row, project in load_city("Toulouse").history[-2].projects.head(41).iterrows():
        page.get_by_role("textbox", name="Title").fill(f"{project['title']}, suite")
        page.get_by_role("textbox", name="Description").fill(project["description"][:400])
        page.get_by_role("textbox", name="Title").click()
        times.append(page.evaluate(_TIMED_CLICK))
        page.wait_for_timeout(1000)
    return pd.DataFrame(
        {"median, ms": np.median(times[1:]), "95th percentile, ms": np.quantile(times[1:], 0.95)}, ["Toulouse"]
    )


def page_times(port: int, city: str) -> pd.DataFrame:
    visitor = Visitor(port)
    visitor.sign_in()
    visitor.run()
    visitor.run(values={"City": city})
    times = {page or "draft": [visitor.run(page) for _time in range(4)] for page in PAGES}
    if visitor.errors:
        raise RuntimeError(f"A page showed an error for {city}.")
    return pd.DataFrame(
        {
            f"{city}, first": {page: runs[0] for page, runs in times.items()},
            f"{city}, warm": {page: np.median(runs[1:]) for page, runs in times.items()},
        }
    )


def start_ups(browser: Browser) -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as folder:
        empty = Path(folder, "empty.py")
        empty.write_text(_EMPTY_APP)
        times: dict[str, list[float]] = {"Empty app": [], "Ballotcast": []}
        for _round in range(5):
            for name, script in zip(times, (empty, ROOT / "streamlit_app.py"), strict=True):
                with browser.new_context() as context:
                    times[name].append(start_up(context.new_page(), script))
    medians = pd.DataFrame(times).median()
    return pd.DataFrame({"seconds": medians, "ratio": medians / medians.iloc[0]})


def main() -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        with server() as (port, _pid), browser.new_context() as context:
            show("From click to forecast on screen", clicks(context.new_page(), port), 0)
        if sys.argv[1:] == ["clicks"]:
            return
        show("From process start to a title typed", start_ups(browser), 2)
    with server() as (port, _pid):
        times = [page_times(port, city) for city in ("Toulouse", "Warszawa")]
        show("Pages over the websocket, seconds", pd.concat(times, axis=1), 2)


if __name__ == "__main__":
    main()

"""How soon an intake is ready to review, and how soon a decision shows in Chromium.

    python -m benchmarks.intake EXPORT [SIZE ...]

The ideas are the export's titles, each with the description and place of a random other idea. The city also has
3,000 earlier ideas with invented costs and outcomes. Titles are embedded before the clock starts.
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import sync_playwright

from core.intake.findings import examine_intake
from core.intake.reading import read_export, read_ideas
from core.intake.saved import city_intakes
from core.intake.uploading import save_export
from core.intake.worklist import Filter, Worklist
from core.settings import settings
from core.sources.opening import open_file
from core.sources.reading import Choices
from core.spreadsheets import to_csv
from core.text.encoder import encode

from .shared import seconds, show
from .websocket import PASSWORD, server

_EARLIER = 3000
_CLICKS = 20
# From the click to the frame in which the list has moved on.
_TIMED_CLICK = """async () => {
    const shown = () => document.querySelector('.bc-idea').innerText, before = shown()
    const started = performance.now()
    document.querySelector('[class*="st-key-admit_"] button').click()
    while (shown() === before && performance.now() - started < 20000) await new Promise(requestAnimationFrame)
    return performance.now() - started
}"""


def export_of(source: pd.DataFrame, size: int, cycle: int) -> pd.DataFrame:
    ideas = source.sample(size, replace=True, random_state=cycle, ignore_index=True)
    titles = np.resize(source["title"].to_numpy(), size)
    return ideas[["description", "district", "latitude", "longitude"]].assign(id=range(size), title=titles, cycle=cycle)


def ready(source: pd.DataFrame, size: int) -> tuple[str, dict[str, float]]:
    """The intake's id, and the seconds from the file's bytes to the sorted list."""
    draw, city = np.random.default_rng(0), f"Town of {size}"
    earlier = export_of(source, _EARLIER, 2029).assign(
        cost=draw.lognormal(11, 1, _EARLIER).round(), status=draw.choice(["funded", "admitted", "rejected"], _EARLIER)
    )

    def save(content: bytes, cycle: int) -> str:
        return save_export(read_export(open_file("ideas.csv", content), Choices()), city, {cycle: cycle})

    def examine() -> None:
        intakes = city_intakes(city_id)
        Worklist(intakes[-1], examine_intake(intakes[-1], [], intakes)).select(Filter())

    city_id, content = save(to_csv(earlier), 2029), to_csv(export_of(source, size, 2030))
    times = {"read and save, s": seconds(lambda: save(content, 2030)), "examine, s": seconds(examine)}
    return city_intakes(city_id)[-1].saved.id, times | {"ready, s": sum(times.values())}


def decisions(intake_id: str) -> dict[str, float]:
    with sync_playwright() as playwright, server() as (port, _pid):
        options = ["--disable-background-networking"]
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=options).new_page()
        page.goto(f"http://127.0.0.1:{port}/intake?intake={intake_id}")
        page.wait_for_timeout(5000)  # A fresh server reloads its first link.
        page.get_by_role("textbox", name="Organizers'").fill(PASSWORD)
        page.get_by_role("button", name="Sign in").click()
        page.locator(".bc-idea").first.wait_for(timeout=600_000)
        times = []
        for _click in range(_CLICKS + 1):
            page.wait_for_timeout(1000)
            times.append(page.evaluate(_TIMED_CLICK))
    return {"decision, median ms": float(np.median(times[1:])), "decision, slowest ms": max(times[1:])}


def main() -> None:
    source = read_ideas([Path(sys.argv[1])])[0]
    encode(source["title"].tolist())
    results = {}
    with tempfile.TemporaryDirectory() as home:
        for name in ("models", "cache"):
            Path(home, name).symlink_to(settings().folder(name))
        os.environ["BALLOTCAST_HOME"] = home
        for size in map(int, sys.argv[2:] or ["5000", "50000"]):
            intake_id, times = ready(source, size)
            results[f"{size:,} ideas"] = times | decisions(intake_id)
    show("An intake", pd.DataFrame(results).T, 1)


if __name__ == "__main__":
    main()

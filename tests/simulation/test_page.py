"""Every view of the page, with each kind of voter and contest."""

from types import SimpleNamespace

import pytest
from streamlit.testing.v1 import AppTest

from core.drafting.draft import Draft
from core.settings import ROOT
from core.sources.demo import demo_campaigns
from core.workshop.saved import saved_runs
from pages.shared.jobs import find_jobs, forget_job

VIEWS = ["result", "patterns", "voters", "experiments", "compare"]


@pytest.fixture
def open_page(encoder, monkeypatch):
    def start(organizer=False, **state):
        if not organizer:
            monkeypatch.setenv("BALLOTCAST_HOSTED", "1")
        app = AppTest.from_file(str(ROOT / "pages/simulation/page.py"), default_timeout=120)
        for name, value in state.items():
            app.session_state[name] = value
        return sound(app)

    yield start
    for key in find_jobs("simulation"):
        forget_job(key)


def sound(app, **controls):
    for name, value in controls.items():
        app.session_state[f"simulation_{name}"] = value
    app.run()
    assert not app.exception and not app.error, (app.exception, [error.value for error in app.error])
    return app


def finish_jobs():
    for job in find_jobs("simulation").values():
        job.wait(60)


def tour(app):
    for view in VIEWS:
        sound(app, view=view)
    next(button for button in app.button if button.label.startswith("Add this run")).click()
    assert sound(app).get("plotly_chart")
    for kind in ("temperature", "personas", "methods"):
        assert sound(app, view="experiments", experiment=kind).info


def test_recordings(mirror, open_page):
    app = open_page(simulation_voters_4="llama-2", simulation_method="cumulative")
    assert "157" in app.warning[0].value
    tour(app)


@pytest.mark.parametrize("source", ["zurich", "city"])
def test_with_no_data(open_page, source):
    tour(open_page(simulation_source=source))


def test_visitors_get_no_live_voters(open_page, scripted_server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", scripted_server.url)
    app = open_page(simulation_voters_1="live", simulation_voters_2="live")
    assert app.selectbox(key="simulation_voters_1").options == ["Choice model (not an LLM)"]
    assert not app.button and not scripted_server.bodies


@pytest.mark.parametrize(("source", "stored"), [("zurich", 1), ("draft", 0)])
def test_live_runs_are_stored_unless_they_hold_a_draft(open_page, scripted_server, monkeypatch, home, source, stored):
    monkeypatch.setenv("OPENAI_BASE_URL", scripted_server.url)
    scripted_server.reply = lambda body: '{"projects": [1, 2, 3, 4, 5]}'
    last = demo_campaigns()[-1]
    draft = Draft("Zanzibar pond", cost=9000.0)
    drafts = [SimpleNamespace(draft=draft, city=last.city, contest=next(iter(last.contests)))]
    app = open_page(organizer=True, drafts=drafts, simulation_source=source, simulation_voters_2="live")
    app.button(key="simulation_start").click().run()
    finish_jobs()
    headings = [heading.value for heading in sound(app).header]
    assert ("Who backs your draft" in headings) == (source == "draft")
    assert len(saved_runs()[0]) == stored
    assert not any(b"Zanzibar" in file.read_bytes() for file in home.rglob("*") if file.is_file())


@pytest.mark.parametrize("view", ["result", "patterns", "experiments"])
def test_a_run_in_which_no_one_answered_is_shown_as_failed(open_page, scripted_server, monkeypatch, view):
    monkeypatch.setenv("OPENAI_BASE_URL", scripted_server.url)
    scripted_server.reply = lambda body: "I would rather not."
    settings = {"simulation_view": view, "simulation_count_1000_40": 2}
    app = open_page(organizer=True, simulation_voters_2="live", **settings)
    app.button(key="simulation_start").click().run()
    finish_jobs()
    assert app.run().error[0].value.startswith("No voter answered")
    assert app.button(key="simulation_start").label == "Ask the failed voters again"
    assert not saved_runs()[0]

"""The residents' pages on cities whose data lacks something."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from core.campaign import Contest
from core.workspace.campaigns import ToSave, save_campaigns
from core.workspace.cities import find_city
from pages.shared.cities import CITY

APP = Path(__file__).parents[2] / "streamlit_app.py"


def shown(app):
    assert not app.exception and [error.value for error in app.error] == []
    bodies = [element.proto.body for element in app.get("html") if "<script" not in element.proto.body]
    text = " ".join([*bodies, *(caption.value for caption in app.caption)])
    assert not {"nan", "NaN", "None", "€nan"} & set(text.replace("<", " ").replace(">", " ").split())
    return text


@pytest.mark.parametrize("lacking", ["budget", "costs", "some costs and votes", "districts"])
def test_every_tab_opens(town, lacking):
    last = town[-1]
    rows, contests = last.projects.drop(columns="selected"), last.contests
    if lacking in ("budget", "costs"):
        contests = {key: Contest(key) for key in contests}
    if lacking == "costs":
        rows = rows.assign(cost=np.nan)
    if lacking == "some costs and votes":
        rows = rows.assign(cost=rows["cost"].mask(rows.index % 3 == 0), votes=rows["votes"].mask(rows.index % 7 == 0))
    if lacking == "districts":
        rows = rows.assign(district="", category="")
    save_campaigns([ToSave(replace(last, city="Valmont", projects=rows, contests=contests, invented=False))])
    app = AppTest.from_file(APP, default_timeout=120)
    app.session_state[CITY] = find_city("Valmont")
    app.run().text_input(key="draft_title").set_value("A new playground")
    text = shown(app.button(key="submit").click().run())
    assert "A new playground" in text and ("chance of funding" in text) == (lacking not in ("budget", "costs"))
    for tab in ("Cost", "Checklist", "Versions"):
        app.session_state["advice"] = tab
        shown(app.run())
    assert "Version 1" in shown(app)
    text = shown(app.switch_page("pages/past_projects/page.py").run())
    assert ("worked out" in text) == (lacking not in ("budget", "costs"))

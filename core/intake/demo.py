"""The demo town's ideas, which are all invented: an open intake, and the rejections of its finished cycles."""

from dataclasses import replace
from functools import cache

import pandas as pd

from ..public_cities import DEMO_CITY
from ..settings import DATA
from ..sources.demo import demo_campaigns
from ..workspace.identity import public_city_id
from ..workspace.intake_records import SavedIntake
from .ideas import Intake, ideas_table

_CAP = 300_000


@cache
def demo_intakes() -> list[Intake]:
    """Oldest first."""
    rows = pd.read_csv(DATA / "demo_intake.csv", dtype={"project_id": str})
    admitted = [past.projects.assign(cycle=past.cycle, status="admitted", contest="") for past in demo_campaigns()]
    places = pd.read_csv(DATA / "demo_places.csv", dtype={"project_id": str})
    rows = pd.concat([rows, *admitted]).drop(columns=["latitude", "longitude"]).merge(places, on="project_id")
    city_id = public_city_id(DEMO_CITY) or ""
    intakes = []
    for cycle, own in rows.groupby("cycle"):
        saved = SavedIntake(f"{city_id}-intake-{cycle}", city_id, DEMO_CITY, int(cycle), "demo", "demo")
        saved = replace(saved, currency="EUR", invented=True, cap=_CAP, published=True)
        intakes.append(Intake(saved, ideas_table(own.assign(id=own["project_id"]))))
    return intakes

"""The bundled demo town. Its name, places, projects and votes are all invented."""

import pandas as pd

from ..campaign import Campaign, Contest
from ..public_cities import DEMO_CITY
from ..rules import outcome
from ..settings import DATA

_MAX_CHOICES = 5
_BUDGET_AND_VOTERS = {2023: (750_000, 3_912), 2024: (900_000, 4_687), 2025: (1_000_000, 5_541)}


def demo_campaigns() -> list[Campaign]:
    """Three finished cycles, oldest first."""
    rows = pd.read_csv(DATA / "demo_town.csv", dtype={"project_id": str})
    return [_campaign(cycle, rows[rows["cycle"] == cycle]) for cycle in _BUDGET_AND_VOTERS]


def _campaign(cycle: int, rows: pd.DataFrame) -> Campaign:
    budget, voters = _BUDGET_AND_VOTERS[cycle]
    contest = Contest(f"{DEMO_CITY}_{cycle}", budget=budget, rule="greedy", max_choices=_MAX_CHOICES, voters=voters)
    rows = rows.assign(contest=contest.id)
    campaign = Campaign(DEMO_CITY, cycle, rows, {contest.id: contest}, currency="EUR", language="en", invented=True)
    return campaign.with_projects(rows.assign(selected=rows["project_id"].isin(outcome(campaign, contest.id))))

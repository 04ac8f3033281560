"""Past projects as cards."""

import math

import pandas as pd

from core.drafting.labels import for_reader, funded_label, place_name
from core.i18n import money
from pages.shared.text import show_template


def show_projects(projects: pd.DataFrame, currency: str, *, descriptions: bool = False) -> None:
    """Rows of `with_outcomes`."""
    cards = [
        {
            **project,
            "description": project["description"] if descriptions else "",
            "place": place_name(project["district"]),
            "cost": "" if math.isnan(project["cost"]) else money(project["cost"], currency),
            "outcome": "" if math.isnan(project["funded"]) else funded_label(project["funded"], project["official"]),
        }
        for project in for_reader(projects).to_dict("records")
    ]
    show_template("projects", projects=cards)

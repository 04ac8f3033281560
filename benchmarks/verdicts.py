"""Forecasts from a history of won and lost alone: `python -m benchmarks.verdicts [--tuning] [BRNO.csv]`.

The eight cities' counts are hidden from their history. With --tuning, the cycle before the benchmark's is forecast.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from core.campaign import Campaign, History
from core.drafting.draft import Draft
from core.drafting.verdict_desk import VerdictDesk
from core.evaluate.verdicts import score_verdicts, winners_above_losers
from core.forecast.learned.checks import mean_tau
from core.forecast.registry import create
from core.forecast.run import forecast
from core.rules import winners
from core.sources.cities import load_city
from core.sources.files import read_campaigns

from .shared import EIGHT_CITIES, show

BRNO_STATUSES = {"status nevítězný": "lost", "status": "out"} | {
    f"status {name}": "won" for name in ("realizovaný", "v realizaci", "nerealizovatelný")
}


def without_counts(past: Campaign) -> Campaign:
    return past.with_projects(past.projects.assign(selected=winners(past), votes=np.nan))


def measured(history: History, result: Campaign) -> dict[str, float | None]:
    result = result.shuffled()
    figures: dict[str, float | None] = {}
    verdicts = without_counts(result)
    ways: dict[str, tuple[str, History]] = {"cost": ("cost", []), "no history": ("learned", [])}
    ways["won or lost"] = "learned", [without_counts(past) for past in history]
    if result.finished:
        ways["counts"] = "learned", list(history)
    for name, (model, earlier) in ways.items():
        made = forecast(create(model), earlier, result)
        scores = score_verdicts([made], verdicts).iloc[0]
        figures |= {f"AUC, {name}": scores["auc"], f"Brier, {name}": scores["brier"]}
        if result.finished:
            figures[f"τ, {name}"] = mean_tau(result.projects, made.votes)
    return dict(sorted(figures.items()))


def with_what_was_spent(result: Campaign) -> Campaign:
    """Brno's file states no budget. What its winners cost stands in, so Brier knows that much of the result."""
    spent = float(result.projects.loc[result.projects["selected"] == 1, "cost"].sum())
    return result.with_contests([replace(result.contest, budget=spent)])


def as_drafts(history: History, result: Campaign) -> dict[str, float | None]:
    """Each project through the Draft page, which knows neither its cost nor the budget."""
    desk, contest, rows = VerdictDesk(history), history[-1].contest.id, result.projects
    drafts = [Draft(row["title"], row["description"], row["category"], row["district"]) for _at, row in rows.iterrows()]
    found = [desk.assess(draft, contest) for draft in drafts]
    chances = np.array([one.chance for one in found])
    placed = rows["selected"][~np.isnan(chances)]
    return {
        "AUC, drafts": winners_above_losers(rows, chances),
        "Brier, drafts": ((chances - rows["selected"]) ** 2).mean(),
        "Brier, last cycle's share of winners": ((found[0].usual_chance - placed) ** 2).mean(),
    }


def show_with_mean(title: str, rows: dict[str, dict[str, float | None]]) -> None:
    table = pd.DataFrame(rows).T.astype(float)
    show(title, pd.concat([table, table.mean().to_frame("mean").T]))


def main(arguments: list[str]) -> None:
    for path in (Path(argument) for argument in arguments if argument != "--tuning"):
        cycles, _notes = read_campaigns([path], finished=True, assume=BRNO_STATUSES)
        rows = {str(one.cycle): measured(cycles[:at], with_what_was_spent(one)) for at, one in enumerate(cycles) if at}
        show_with_mean("Brno", rows)
        show_with_mean(
            "Brno, as drafts", {str(one.cycle): as_drafts(cycles[:at], one) for at, one in enumerate(cycles) if at}
        )
    rows = {}
    for name, cycle in EIGHT_CITIES.items():
        city = load_city(name)
        result = city.before(cycle)[-1] if "--tuning" in arguments else city.campaign(cycle)
        rows[f"{name} {result.cycle}"] = measured(city.before(result.cycle), result)
    show_with_mean("Counts hidden", rows)


if __name__ == "__main__":
    main(sys.argv[1:])

"""Excluding and merging projects, in a forecast that is already made."""

from dataclasses import replace

import pandas as pd

from ..forecast.run import Forecast
from ..workspace.records import Scenario

# Some voters back several of the parts, and count once for the merged project. This is an assumption.
SHARE_CARRIED_OVER = 0.5


def edited(forecast: Forecast, scenario: Scenario) -> Forecast:
    """A merged project goes on under the id, district and category of its strongest part."""
    if not scenario.excluded and not scenario.merges:
        return forecast
    rows = forecast.campaign.projects.drop(columns="votes").join(forecast.predictions)
    rows = rows.set_axis(forecast.campaign.stable_ids.tolist()).drop(list(scenario.excluded))
    for merge in scenario.merges:
        parts = rows.loc[list(merge.projects)].sort_values("votes", ascending=False, kind="stable")
        rows.loc[parts.index[0], ["title", "cost", "votes"]] = _merged(parts, merge.add_costs)
        rows = rows.drop(parts.index[1:])
    rows = rows.reset_index(drop=True)
    campaign = forecast.campaign.with_projects(rows.drop(columns="votes"))
    return replace(forecast, campaign=campaign, predictions=rows[forecast.predictions.columns])


def _merged(parts: pd.DataFrame, add_costs: bool) -> tuple[str, float, float]:
    votes = parts["votes"].iloc[0] + SHARE_CARRIED_OVER * parts["votes"].iloc[1:].sum()
    cost = parts["cost"].sum(min_count=1) if add_costs else parts["cost"].max()
    return " + ".join(parts["title"]), cost, votes

"""Excluding and merging projects, in a forecast that is already made."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from ..campaign import KEY
from ..errors import UserError
from ..forecast.run import Forecast
from ..i18n import _

Key = tuple[str, str]  # A contest and a project id.
# Some voters back several of the parts, and count once for the merged project. This is an assumption.
SHARE_CARRIED_OVER = 0.5


@dataclass(frozen=True)
class Merge:
    projects: tuple[Key, ...]
    add_costs: bool  # Else they are one project, at the highest of their costs.

    def __post_init__(self) -> None:
        if len(self.projects) < 2 or len({contest for contest, _id in self.projects}) > 1:
            raise UserError(_("Choose two or more projects of one contest to merge."))


def edited(forecast: Forecast, excluded: Sequence[Key], merges: Sequence[Merge]) -> Forecast:
    """A merged project goes on under the id of its strongest part."""
    if not excluded and not merges:
        return forecast
    rows = forecast.campaign.projects.drop(columns="votes").join(forecast.predictions).set_index(KEY)
    rows = rows[~rows.index.isin(list(excluded))].copy()
    for merge in merges:
        parts = rows[rows.index.isin(merge.projects)].sort_values("votes", ascending=False)
        if len(parts) > 1:
            rows.loc[parts.index[0], ["title", "cost", "votes"]] = _merged(parts, merge.add_costs)
            rows = rows.drop(parts.index[1:])
    if rows.empty:
        raise UserError(_("Every project is excluded."))
    rows = rows.reset_index()
    campaign = forecast.campaign.with_projects(rows.drop(columns="votes"))
    return replace(forecast, campaign=campaign, predictions=rows[forecast.predictions.columns])


def _merged(parts: pd.DataFrame, add_costs: bool) -> tuple[str, float, float]:
    votes = parts["votes"].iloc[0] + SHARE_CARRIED_OVER * parts["votes"].iloc[1:].sum()
    return " + ".join(parts["title"]), parts["cost"].sum(min_count=1) if add_costs else parts["cost"].max(), votes

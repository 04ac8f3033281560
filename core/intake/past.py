"""What became of a city's earlier ideas and projects."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..campaign import History
from ..rules import winners
from .ideas import Intake, ideas_table


def past_ideas(history: History, intakes: Sequence[Intake]) -> pd.DataFrame:
    """A table of ideas with `cycle` and `outcome`: funded, admitted (and not known to be funded) or rejected."""
    return past_table(history, [intake.ideas.assign(cycle=intake.cycle) for intake in intakes])


def past_table(history: History, tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """As `past_ideas`, from tables of ideas that have a `cycle`."""
    voted = [
        ideas_table(past.projects.assign(status="admitted", result=np.where(winners(past) == 1, "funded", ""))).assign(
            id=past.stable_ids, cycle=past.cycle
        )
        for past in history
    ]
    empty = ideas_table(pd.DataFrame()).assign(cycle=0)
    projects, ideas = (with_outcomes(pd.concat([empty, *parts], ignore_index=True)) for parts in (voted, tables))
    # An admitted idea is on its cycle's ballot as well, which knows the result, though often not the place.
    on_ballot = ideas.set_index(["cycle", "title"]).index.isin(projects.set_index(["cycle", "title"]).index)
    pins = ideas[on_ballot].drop_duplicates(["cycle", "title"])[["cycle", "title", "latitude", "longitude"]]
    projects = projects.fillna(projects[["cycle", "title"]].merge(pins, how="left")[["latitude", "longitude"]])
    past = pd.concat([projects, ideas[~on_ballot | (ideas["outcome"] == "rejected")]])
    # Sources list the winners first.
    return past.sort_values(["cycle", "title", "id"], ignore_index=True)


def with_outcomes(ideas: pd.DataFrame) -> pd.DataFrame:
    """The ideas that were assessed, with their `outcome`. One that lacked supports never was."""
    assessed = ideas[ideas["status"].isin(["admitted", "rejected"]) & (ideas["result"] != "unsupported")]
    funded = (assessed["status"] == "admitted") & (assessed["result"] == "funded")
    return assessed.assign(outcome=assessed["status"].mask(funded, "funded")).reset_index(drop=True)

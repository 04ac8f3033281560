"""Forecasts scored against who won and who lost, which needs no vote counts."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..campaign import KEY, Campaign, History
from ..errors import UserError
from ..forecast.base import Forecaster, Options
from ..forecast.registry import WITHOUT_LLM, create, usable
from ..forecast.run import Forecast, forecast
from ..i18n import _, percent


def winners_above_losers(projects: pd.DataFrame, votes: np.ndarray) -> float | None:
    """The AUC: the share of a contest's winner and loser pairs that are in the right order, averaged by its size."""
    rows = projects.assign(forecast=votes).dropna(subset=["selected", "forecast"])
    shares, sizes = [], []
    for _key, part in rows.groupby("contest"):
        won = part["selected"] > 0
        if pairs := won.sum() * (~won).sum():
            shares.append((part["forecast"].rank()[won].sum() - won.sum() * (won.sum() + 1) / 2) / pairs)
            sizes.append(len(part))
    return float(np.average(shares, weights=sizes)) if shares else None


def order_accuracy(fitted: Forecaster, votes: np.ndarray | None) -> str:
    """The sentence on measured accuracy, for a forecaster that was fitted on winners and losers.

    `votes` are its hindcast of the last cycle.
    """
    last = fitted.history[-1]
    if last.invented or votes is None or (auc := winners_above_losers(last.projects, votes)) is None:
        return _("The accuracy of {model} has not been measured.", model=fitted.name)
    return _(
        "Tested on {cycle} without its result, this method put a winner above a loser in {right} of such pairs; "
        "guessing gets half.",
        cycle=last.cycle or _("the last cycle"),
        right=percent(auc),
    )


def backtest_verdicts(history: History, result: Campaign, models: Sequence[str], options: Options) -> pd.DataFrame:
    """`score_verdicts` for these models and `cost`, or by default for all that need no LLM."""
    names = models or [name for name in usable(history) if name in WITHOUT_LLM]
    forecasts = [forecast(create(name, options), history, result) for name in dict.fromkeys([*names, "cost"])]
    return score_verdicts(forecasts, result)


def score_verdicts(forecasts: Sequence[Forecast], result: Campaign) -> pd.DataFrame:
    """A row for each forecast's label, with `auc`, and `brier` where there is a budget."""
    real, summary = result.projects.set_index(KEY)["selected"], {}
    for one in forecasts:
        rows = one.campaign.projects.drop(columns="selected").join(real, on=KEY)
        if (auc := winners_above_losers(rows, one.votes)) is None:
            raise UserError(_("No contest has both a winner and a loser with a forecast, so nothing can be scored."))
        summary[one.label] = {
            "model": one.model,
            "auc": auc,
            "brier": ((one.expected_funding[0] - rows["selected"]) ** 2).mean(),
            "projects": int((rows["selected"] + one.votes).count()),
        }
    return pd.DataFrame.from_dict(summary, orient="index")

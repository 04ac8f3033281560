"""The figures behind the comparison's charts. `projects` is always `Scores.projects`, or some of its rows."""

import numpy as np
import pandas as pd

from .. import metrics
from ..forecast.base import Options
from ..forecast.scale import log_votes
from ..i18n import _, number
from ..jobs import Progress
from ..text.names import each_name
from .backtest import Backtest
from .scores import Scores

SHUFFLES = 100
SWEPT_DIMENSIONS = (1, 2, 5, 10, 15, 20, 30, 50)
_COST_BANDS = 4
_CHANCE_BINS = 5
_FEWEST_IN_BAND = 5


def top_jaccard_curves(projects: pd.DataFrame) -> pd.DataFrame:
    """For one contest: a row for each k, and a column for each forecast."""
    curves = {
        label: metrics.top_jaccard(rows["predicted_votes"], rows["votes"], rows["cost"])
        for label, rows in projects.groupby("label", sort=False)
    }
    return _by_k(curves)


def cumulative_costs(projects: pd.DataFrame) -> pd.DataFrame:
    """For one contest: the cost of the top k by each forecast, by the real votes, and by chance."""
    forecasts = dict(iter(projects.groupby("label", sort=False)))
    rows = next(iter(forecasts.values()))
    costs, top = rows["cost"].fillna(0).to_numpy(), metrics.top_count(len(rows))
    orders = {label: part["predicted_votes"] for label, part in forecasts.items()} | {_("Real ranking"): rows["votes"]}
    curves = {label: costs[metrics.ranking(votes, costs)][:top].cumsum() for label, votes in orders.items()}
    shuffled = np.random.default_rng(0).permuted(np.tile(costs, (SHUFFLES, 1)), axis=1)
    return _by_k(curves | {_("Mean of 100 shuffles"): shuffled[:, :top].cumsum(axis=1).mean(axis=0)})


def with_misses(projects: pd.DataFrame) -> pd.DataFrame:
    """For one forecast: adds `miss`, the log of forecast over real votes once the contest's turnout is allowed for."""
    miss = pd.Series(log_votes(projects["predicted_votes"]) - log_votes(projects["votes"]), projects.index)
    return projects.assign(miss=miss - miss.groupby(projects["contest"]).transform("mean"))


def bias_by(projects: pd.DataFrame, column: str) -> pd.DataFrame:
    """For one forecast: each group's size, its typical over-prediction, and whether that is more than noise."""
    rows = with_misses(projects)
    if column == "cost":
        bands = pd.qcut(rows["cost"], _COST_BANDS, duplicates="drop")
        groups = rows["cost"].groupby(bands).transform(lambda costs: f"{number(costs.min())} – {number(costs.max())}")
    else:
        groups = each_name(rows[column])
    table = rows["miss"].loc[groups.index].groupby(groups.to_numpy()).agg(["size", "mean"]).sort_values("mean")
    clear = table["mean"].abs() > 2 * rows["miss"].std() / np.sqrt(table["size"])
    return pd.DataFrame({"projects": table["size"], "over": np.expm1(table["mean"]), "clear": clear})


def largest_misses(projects: pd.DataFrame, count: int = 8) -> pd.DataFrame:
    return with_misses(projects).sort_values("miss", key=abs, ascending=False).head(count)


def reliability(projects: pd.DataFrame) -> pd.DataFrame:
    """For each forecast and band of chances: the mean chance given, and the share that was funded."""
    rows = projects.dropna(subset=["funded_probability", "funded"])
    band = (rows["funded_probability"] * _CHANCE_BINS).clip(upper=_CHANCE_BINS - 1).astype(int).rename("band")
    grouped = rows.groupby(["label", band])
    bands = grouped.agg(chance=("funded_probability", "mean"), funded=("funded", "mean"), projects=("funded", "size"))
    return bands[bands["projects"] >= _FEWEST_IN_BAND]


def tau_by_dimension(test: Backtest, progress: Progress) -> pd.DataFrame:
    """The paper's sweep. It looks at the result, so it is shown and never used to choose."""
    taus: dict[str, dict[int, float]] = {"pvm": {}, "knn": {}}
    progress.start(_("Trying each dimension"), len(SWEPT_DIMENSIONS))
    for dimension in SWEPT_DIMENSIONS:
        scores = test.score([test.forecast(model, Options(dimension=dimension)) for model in taus])
        for model, found in taus.items():
            found[dimension] = scores.summary.loc[model, "tau"]
        progress.advance()
    return pd.DataFrame(taus)


def by_language(original: Scores, english: Scores) -> pd.DataFrame:
    """τ of the forecasts that exist in both languages."""
    return pd.DataFrame({_("Original"): original.summary["tau"], _("English"): english.summary["tau"]}).dropna()


def _by_k(curves: dict[str, np.ndarray]) -> pd.DataFrame:
    table = pd.DataFrame(curves)
    return table.set_axis(pd.RangeIndex(1, len(table) + 1, name="k"))

"""Forecasts scored against a result, all on the same projects, contest by contest."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from .. import metrics
from ..campaign import KEY, Campaign
from ..errors import UserError
from ..forecast.learned.checks import FEWEST_PROJECTS
from ..forecast.run import Forecast
from ..i18n import _, ngettext, number
from ..rules import winners

RESAMPLES = 400


@dataclass(frozen=True, eq=False)
class Scores:
    """`summary` has a row for each forecast's label; `projects` has one for each forecast and scored project."""

    summary: pd.DataFrame
    projects: pd.DataFrame
    resampled: dict[str, np.ndarray]  # Each forecast's τ on the same bootstrap samples.
    notes: list[str]

    def verdict(self, usable: Sequence[str]) -> str:
        """Which of these labels to use, and whether its lead is more than noise."""
        taus = self.summary.loc[[label for label in usable if label in self.resampled], "tau"]
        best, *others = taus.sort_values(ascending=False, kind="stable").index
        if not others:
            return _("Only {model} was scored.", model=best)
        values = {"model": best, "other": others[0], "lead": number(taus[best] - taus[others[0]], 2)}
        if np.quantile(self.resampled[best] - self.resampled[others[0]], 0.025) > 0:
            return _("Use {model}: its lead of {lead} in τ over {other} is more than noise.", **values)
        return _("Use {model}, though its lead of {lead} in τ over {other} may be noise.", **values)


def score(forecasts: Sequence[Forecast], result: Campaign) -> Scores:
    """Contests of at least ten projects are scored apart, and averaged by their number of projects."""
    real = result.shuffled().projects.dropna(subset="votes")
    real = real.assign(funded=winners(result.with_projects(real))).set_index(KEY)
    tables = {one.label: one.table().dropna(subset="predicted_votes").set_index(KEY) for one in forecasts}
    notes = [
        _("{model} has no forecast for these projects, and is not scored.", model=label)
        for label, table in tables.items()
        if real.index.isin(table.index).sum() < 2
    ]
    tables = {label: table for label, table in tables.items() if real.index.isin(table.index).sum() > 1}
    shared = real[np.all([real.index.isin(table.index) for table in [real, *tables.values()]], axis=0)]
    if len(shared) < len(real):
        message = _("All models are scored on the {shared} of {total} projects that every one of them forecast.")
        notes.append(message.format(shared=len(shared), total=len(real)))
    sizes = shared.groupby("contest")["votes"].transform("size")
    if not tables or not (sizes > 1).any():
        raise UserError(_("No contest has two projects with both a forecast and a result, so nothing can be scored."))
    if sizes.max() < FEWEST_PROJECTS:
        notes.append(_("No contest has ten projects, so these scores are very uncertain."))
    elif small := int((sizes < FEWEST_PROJECTS).sum()):
        notes.append(
            ngettext(
                "{count} project of {total} is not scored, because its contest has fewer than ten.",
                "{count} projects of {total} are not scored, because their contests have fewer than ten.",
                small,
                total=number(len(shared)),
            )
        )
    shared = shared[sizes >= (FEWEST_PROJECTS if sizes.max() >= FEWEST_PROJECTS else 2)]
    random = np.random.default_rng(0)
    samples = {
        key: random.multinomial(size, np.full(size, 1 / size), RESAMPLES).astype(np.float32)
        for key, size in shared.groupby("contest").size().items()
    }
    paired = {
        label: table.loc[shared.index].assign(votes=shared["votes"], funded=shared["funded"], label=label).reset_index()
        for label, table in tables.items()
    }
    resampled = {label: _resampled(rows, samples) for label, rows in paired.items()}
    by_label = {one.label: one for one in forecasts}
    summary = [_summary(by_label[label], rows, resampled[label], result) for label, rows in paired.items()]
    return Scores(
        pd.DataFrame(summary, index=list(paired)), pd.concat(paired.values(), ignore_index=True), resampled, notes
    )


def _resampled(rows: pd.DataFrame, samples: dict[str, np.ndarray]) -> np.ndarray:
    contests = list(rows.groupby("contest"))
    taus = [metrics.resampled_tau(part["predicted_votes"], part["votes"], samples[key]) for key, part in contests]
    return np.average(taus, axis=0, weights=[len(part) for _key, part in contests])


def _summary(forecast: Forecast, rows: pd.DataFrame, resampled: np.ndarray, result: Campaign) -> dict[str, object]:
    contests = []
    for key, part in rows.groupby("contest"):
        ours, real = part["predicted_votes"].to_numpy(), part["votes"].to_numpy()
        contests.append(
            {
                "size": len(part),
                "tau": metrics.tau(ours, real),
                "tau_b": metrics.tau_b(ours, real),
                "rmse": metrics.rmse_over_voters(ours, real, result.contests[key].voters or np.nan),
                "jaccard": metrics.top_jaccard(ours, real, part["cost"])[-1],
            }
        )
    table = pd.DataFrame(contests)
    sizes = table.pop("size")
    means = table.mul(sizes, axis=0).sum(min_count=1) / table.notna().mul(sizes, axis=0).sum()
    decided = rows.dropna(subset=["funded_probability", "funded"])
    return {
        "model": forecast.model,
        "source": forecast.source,
        **means.to_dict(),
        "tau_low": np.quantile(resampled, 0.025),
        "tau_high": np.quantile(resampled, 0.975),
        "coverage": rows["votes"].between(rows["low"], rows["high"]).mean() if rows["low"].notna().all() else np.nan,
        "brier": metrics.brier(decided["funded_probability"], decided["funded"]) if len(decided) else np.nan,
        "projects": len(rows),
        "seconds": forecast.seconds,
        "tokens": forecast.tokens,
    }

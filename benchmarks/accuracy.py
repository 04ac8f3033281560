"""Accuracy on the eight-city benchmark and on the forecasting paper's two campaigns.

`--validation` scores the cycle before each benchmark cycle instead. Choose settings on that alone.
`--stock-encoder` gives the eight-city τ with sentence-transformers' own vectors, to show what 8 bits cost.
"""

import json
import sys
from dataclasses import replace

import numpy as np
import pandas as pd

from core.campaign import Campaign, History
from core.evaluate.published import ACCURACY_FILE
from core.evaluate.scores import score
from core.forecast.cost_estimate import CostEstimator
from core.forecast.learned.model import Learned, unpriced
from core.forecast.registry import WITHOUT_LLM, create
from core.forecast.run import Forecast, described, forecast
from core.forecast.scale import centred, contest_numbers, log_votes
from core.sources.cities import load_city
from core.sources.described_campaigns import described_campaign
from core.text import encoder

from .shared import EIGHT_CITIES, show

PAPER = {"Toulouse": (2022, 2024), "Wrocław": (2016, 2017)}
SHORT_HISTORY = 40


def targets(validation: bool) -> dict[str, tuple[History, Campaign]]:
    chosen: dict[str, tuple[History, Campaign]] = {}
    for name, cycle in EIGHT_CITIES.items():
        city = load_city(name, visitor=True)
        target = city.before(cycle)[-1] if validation else city.campaign(cycle)
        if history := city.before(target.cycle):
            chosen[f"{name} {target.cycle}"] = history, target
    return chosen


def _renamed(one: Forecast, model: str) -> Forecast:
    return replace(one, model=model)


def _short(history: History) -> History:
    """The last cycle's contest that is nearest to forty projects."""
    sizes = history[-1].projects.groupby("contest").size()
    return [history[-1].only((sizes - SHORT_HISTORY).abs().idxmin())]


def _scored(history: History, target: Campaign) -> pd.DataFrame:
    forecasts = [forecast(create(name), history, target) for name in WITHOUT_LLM]
    fitted, blind = Learned().fit(history), target.blind()
    forecasts.append(_renamed(described(fitted, blind, fitted.predict(unpriced(blind)), ""), "estimated costs"))
    drafts = described(fitted, blind, fitted.predict_drafts(blind), "")
    forecasts.append(_renamed(drafts, "drafts"))
    forecasts.append(_renamed(forecast(create("learned"), [], target), "other cities only"))
    forecasts.append(_renamed(forecast(create("learned"), _short(history), target), "one short contest"))
    scores = score(forecasts, target)
    widths = (scores.projects["high"] / scores.projects["low"]).groupby(scores.projects["label"]).median()
    return scores.summary.assign(width=widths, draft_coverage=_draft_coverage(fitted, drafts.votes, target))


def _draft_coverage(fitted: Learned, votes: np.ndarray, target: Campaign) -> float:
    """The share of results within a draft's range, which takes its contest's level of votes as known."""
    results = target.shuffled().projects.assign(forecast=votes).dropna(subset="votes")
    missed = np.exp(centred(log_votes(results["votes"]) - log_votes(results["forecast"]), contest_numbers(results)))
    low, high = fitted.draft_deviations.interval(np.ones(len(missed)))
    return float(np.mean((low <= missed) & (missed <= high)))


def _cost_errors(history: History, target: Campaign) -> dict[str, float]:
    """The median factor by which the cost estimate misses, and the coverage and median width of its 80% range."""
    estimate = CostEstimator(history).estimate(unpriced(target))
    real = target.projects["cost"].clip(lower=1)
    usual = real.groupby(target.projects["contest"]).transform("median")
    return {
        "miss": np.exp(np.log(estimate["cost"] / real).abs().median()),
        "coverage": real.between(estimate["low"].round(), estimate["high"].round()).mean(),
        "width": (estimate["high"] / estimate["low"]).median(),
        "miss of the contest's true median": np.exp(np.log(usual / real).abs().median()),
    }


def _with_mean(table: pd.DataFrame) -> pd.DataFrame:
    return pd.concat([table, table.mean().to_frame("mean").T])


def _measure(summaries: dict[str, pd.DataFrame], column: str) -> pd.DataFrame:
    return _with_mean(pd.DataFrame({name: summary[column] for name, summary in summaries.items()}).T.astype(float))


def _compare_encoders() -> None:
    from sentence_transformers import SentenceTransformer

    pairs = targets(validation=False)

    def taus() -> dict[str, float]:
        made = {
            name: (forecast(create("learned"), history, target), target) for name, (history, target) in pairs.items()
        }
        return {name: score([one], target).summary["tau"].iloc[0] for name, (one, target) in made.items()}

    ours, texts = taus(), list(encoder._remembered)
    stock = SentenceTransformer(encoder.MODEL, device="cpu").encode(texts, normalize_embeddings=True)
    encoder._remembered.update(zip(texts, stock, strict=True))
    show("Mean τ by encoder", pd.DataFrame({"8-bit": ours, "stock": taus()}).mean().to_frame("τ"), 4)


def main() -> None:
    if "--stock-encoder" in sys.argv:
        return _compare_encoders()
    validation = "--validation" in sys.argv
    pairs = targets(validation)
    cities = {name: _scored(*pair) for name, pair in pairs.items()}
    show("Tie-proof τ", _measure(cities, "tau"))
    show("Top-30% Jaccard", _measure(cities, "jaccard")[WITHOUT_LLM])
    uncertainty = {
        column: _measure(cities, column)["learned"] for column in ("coverage", "width", "brier", "draft_coverage")
    }
    show("Uncertainty of learned", pd.DataFrame(uncertainty | {"brier of cost": _measure(cities, "brier")["cost"]}))
    costs = _with_mean(pd.DataFrame({name: _cost_errors(*pair) for name, pair in pairs.items()}).T)
    show("The cost estimate", costs, 2)
    if validation:
        return
    paper_pairs = {
        f"{city} {cycle}": ([described_campaign(city, earlier)], described_campaign(city, cycle))
        for city, (earlier, cycle) in PAPER.items()
    }
    papers = {name: _scored(*pair) for name, pair in paper_pairs.items()}
    paper_costs = pd.DataFrame({name: _cost_errors(*pair) for name, pair in paper_pairs.items()}).T
    show("The paper's campaigns: the cost estimate", paper_costs, 2)
    show("The paper's campaigns: tie-proof τ", _measure(papers, "tau").drop("mean").iloc[:, :-1])
    show("The paper's campaigns: RMSE, % of voters", 100 * _measure(papers, "rmse").drop("mean")[WITHOUT_LLM], 2)
    taus = pd.concat([_measure(cities, "tau"), _measure(papers, "tau").drop("mean")])
    shown = {
        "tau": taus[[*WITHOUT_LLM, "drafts", "other cities only"]].round(3).to_dict("index"),
        "coverage": round(float(uncertainty["coverage"]["mean"]), 3),
        "draft_coverage": round(float(uncertainty["draft_coverage"]["mean"]), 3),
        "cost": costs.loc["mean", ["miss", "coverage"]].round(2).to_dict(),
    }
    ACCURACY_FILE.write_text(json.dumps(shown, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()

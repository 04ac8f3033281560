"""Precedents and the LLM review on Brno's ideas, each year from earlier years only. See docs/screening.md.

`python -m benchmarks.screening brno.csv` scores the recorded answers. Given a folder too, it writes the prompts there,
and scores the answers that are saved beside them.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from core.screening.past_ideas import ADMITTED, CLOSE, FUNDED, REJECTED, PastIdeas
from core.screening.prompt import ReviewPrompt
from core.screening.reviews import PASTED_BATCH, prompt_to_copy, read_pasted
from core.settings import ROOT
from core.text.encoder import load

YEARS = (2023, 2024)
# Ideas that were withdrawn or lacked support were never checked.
_OUTCOMES = {
    "neproveditelný": REJECTED,
    "nevítězný": ADMITTED,
    "proveditelný": ADMITTED,
    "realizovaný": FUNDED,
    "v realizaci": FUNDED,
    "nerealizovatelný": FUNDED,
}
_SUBMITTED = ["id", "title", "description", "category", "district", "cost", "latitude", "longitude"]


def checked_ideas(path: Path) -> pd.DataFrame:
    ideas = pd.read_csv(path, dtype={"id": str}).fillna({"description": "", "reason": ""})
    ideas = ideas.assign(
        cycle=ideas["year"],
        outcome=ideas["status"].str.strip().map(_OUTCOMES),
        reason=ideas["reason"].replace("EMPTY", ""),
    )
    return ideas.dropna(subset="outcome")


def _print_precedents(ideas: pd.DataFrame) -> None:
    """Each idea's nearest rejected precedent. For the rejected ones, a model has labelled whether the reason fits."""
    years = []
    for year in YEARS:
        new = ideas[ideas["cycle"] == year]
        nearest = PastIdeas(ideas[ideas["cycle"] < year]).precedents(new, 1, outcomes=[REJECTED], least=-1)
        years.append(new.assign(precedent=nearest["id"].to_numpy(), shown=nearest["similarity"].to_numpy() >= CLOSE))
    labels = pd.read_csv(ROOT / "benchmarks" / "precedent_fits.csv", dtype=str).rename(columns={"idea": "id"})
    found = pd.concat(years).merge(labels, how="left", on=["id", "precedent"]).fillna({"label": "not labelled"})
    rejected = found[found["outcome"] == REJECTED]
    print(pd.crosstab(found["outcome"] == REJECTED, found["shown"], rownames=["rejected"], margins=True), end="\n\n")
    print(pd.crosstab(rejected["label"], rejected["shown"], margins=True), end="\n\n")


def _reviewed(ideas: pd.DataFrame, folder: Path) -> pd.DataFrame:
    """A seeded sample of each year, with the model's `risk` where its answer is in the folder."""
    samples = []
    for part, year in enumerate(YEARS, 1):
        earlier = ideas[ideas["cycle"] < year]
        prompt = ReviewPrompt("Brno", PastIdeas(earlier), cap=earlier["cost"].max(), currency="CZK")
        sample = ideas[ideas["cycle"] == year].sample(PASTED_BATCH, random_state=year)
        (folder / f"brno-review-{part}.prompt.txt").write_text(prompt_to_copy(prompt, sample[_SUBMITTED]), "utf-8")
        if (answer := folder / f"brno-review-{part}.answer.txt").exists():
            reviews = read_pasted(prompt, sample, answer.read_text("utf-8"))
            samples.append(sample.assign(risk=sample["id"].map({key: one.risk for key, one in reviews.items()})))
    return pd.concat(samples) if samples else ideas.head(0)


def _print_review(reviewed: pd.DataFrame) -> None:
    print("| year | ideas | answered | rejected | AUC (95% interval) | rejected in the riskiest fifth |")
    print("|---|---|---|---|---|---|")
    for year, asked in [*reviewed.groupby("cycle"), ("all", reviewed)]:
        rows = asked.dropna(subset="risk")
        rejected, risk = (rows["outcome"] == REJECTED).to_numpy(), rows["risk"].to_numpy()
        draws = np.random.default_rng(0).integers(len(rows), size=(1000, len(rows)))
        low, high = np.quantile([roc_auc_score(rejected[draw], risk[draw]) for draw in draws], [0.025, 0.975])
        riskiest = rejected[np.argsort(-risk, kind="stable")[: len(rows) // 5]]
        auc = f"{roc_auc_score(rejected, risk):.3f} ({low:.2f} to {high:.2f})"
        print(f"| {year} | {len(asked)} | {len(rows)} | {rejected.mean():.0%} | {auc} | {riskiest.mean():.0%} |")


if __name__ == "__main__":
    load()  # Without the encoder, the figures would silently be those of spelling alone.
    brno = checked_ideas(Path(sys.argv[1]))
    _print_precedents(brno)
    if not sys.argv[2:]:
        _print_review(pd.read_csv(ROOT / "benchmarks" / "review_risks.csv", dtype={"id": str}).merge(brno, on="id"))
    elif len(answered := _reviewed(brno, Path(sys.argv[2]))):
        _print_review(answered)

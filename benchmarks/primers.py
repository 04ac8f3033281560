"""What a primer adds to `learned`. `--validation` scores the cycles on which its weights were chosen.

The primers are model-written, each from the product's prompt alone, and named for their city and the last cycle that
their author saw. Those that do not ship with Ballotcast are in primer_tables/.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from core.campaign import Campaign, History
from core.forecast.base import Options
from core.forecast.learned.checks import FEWEST_PROJECTS, mean_tau
from core.forecast.learned.model import Learned
from core.forecast.primer import Primer
from core.metrics import resampled_tau
from core.primers.table import read_primer
from core.settings import DATA
from core.sources.cities import load_city
from core.sources.described_campaigns import described_campaign
from core.text.words import fold

from .shared import show

FOLDERS = [DATA / "primers", Path(__file__).parent / "primer_tables"]
# A city, the cycle to forecast, and the last cycle that the author saw. After 0, the model gets no history either.
TARGETS = [
    ("Toulouse", 2024, 2022),
    ("Amsterdam", 2022, 2021),
    ("Poznań", 2025, 2024),
    ("Wrocław", 2017, 2016),
    ("Toulouse", 2024, 0),
    ("Amsterdam", 2022, 0),
]
VALIDATION = [("Toulouse", 2022, 2019), ("Amsterdam", 2021, 2020), ("Toulouse", 2022, 0), ("Amsterdam", 2021, 0)]
_RESAMPLES = 1000


def _files(city: str, last_cycle: int) -> list[Path]:
    return [path for folder in FOLDERS for path in sorted(folder.glob(f"{fold(city)}-{last_cycle}*.csv"))]


def _gain_interval(results: pd.DataFrame, without: np.ndarray, with_primer: np.ndarray) -> str:
    """The 95% interval of the gain in τ, by drawing each contest's projects anew."""
    generator, gains, sizes = np.random.default_rng(0), [], []
    for _key, rows in results.assign(without=without, with_primer=with_primer).groupby("contest"):
        if len(rows) >= FEWEST_PROJECTS:
            counts = generator.multinomial(len(rows), np.full(len(rows), 1 / len(rows)), _RESAMPLES)
            taus = [resampled_tau(rows[column], rows["votes"], counts) for column in ("without", "with_primer")]
            gains.append(taus[1] - taus[0])
            sizes.append(len(rows))
    low, high = np.quantile(np.average(gains, axis=0, weights=sizes), [0.025, 0.975])
    return f"{low:.2f} to {high:.2f}"


def _row(history: History, target: Campaign, primer: Primer) -> dict[str, object]:
    results, blind = target.shuffled().projects, target.blind()
    models = [Learned(Options(primers=primers)).fit(history) for primers in ((), (primer,))]
    without, with_primer = (model.predict(blind)["votes"].to_numpy() for model in models)
    drafts, drafts_with_primer = (model.predict_drafts(blind)["votes"].to_numpy() for model in models)
    return {
        "examples": len(primer.examples),
        "without": mean_tau(results, without),
        "with": mean_tau(results, with_primer),
        "95% interval of the gain": _gain_interval(results, without, with_primer),
        "drafts, without": mean_tau(results, drafts),
        "drafts, with": mean_tau(results, drafts_with_primer),
    }


def main() -> None:
    rows = {}
    for name, cycle, last_cycle in VALIDATION if "--validation" in sys.argv else TARGETS:
        city = load_city(name, visitor=True)
        cases = {f"{name} {cycle}": (city.before(cycle) if last_cycle else [], city.campaign(cycle))}
        if name == "Wrocław":
            cases["its city-wide contest"] = [described_campaign(name, last_cycle)], described_campaign(name, cycle)
        for path in _files(name, last_cycle):
            for label, (history, target) in cases.items():
                rows[f"{label}, `{path.stem}`"] = _row(history, target, read_primer(path)[0])
    show("Tie-proof τ of learned", pd.DataFrame.from_dict(rows, orient="index"))


if __name__ == "__main__":
    main()

"""The duplicate finder against model-labelled pairs, and its speed: `python -m benchmarks.duplicates [tuning]`."""

import sys
import time
import tracemalloc

import numpy as np
import pandas as pd

from core.jobs import Progress
from core.settings import ROOT
from core.sources.catalogue import public_campaigns
from core.text.duplicates import compare, find_overlaps
from core.text.encoder import WIDTH, encode, load

from .duplicate_sampler import two_cycles


def judged_pairs(part: str, with_encoder: bool = True) -> pd.DataFrame:
    """The labelled pairs, with `verdict` on the pair alone and whether the whole list's search `grouped` it."""
    pairs = pd.read_csv(ROOT / "benchmarks" / "duplicate_pairs.csv")
    judged = []
    for city, rows in pairs[pairs["set"] == part].groupby("city"):
        projects = two_cycles(city)
        vectors = encode(projects["title"].tolist()) if with_encoder else np.zeros((len(projects), WIDTH))
        groups = [group.rows for group in find_overlaps(projects, vectors) if group.kind == "duplicate"]
        group_of = {row: group for group in groups for row in group}
        position = pd.Index(projects["key"])
        for pair in rows.to_dict("records"):
            first, second = position.get_loc(pair["first"]), position.get_loc(pair["second"])
            both = projects.iloc[[first, second]]
            judged.append(
                pair
                | {
                    "verdict": compare(projects, vectors, first, [second])[0],
                    "grouped": second in group_of.get(first, ()),
                    "one_cycle": both["cycle"].nunique() == 1,
                    "described": (both["description"] != "").all(),
                }
            )
    return pd.DataFrame(judged)


def _row(name: str, found: pd.Series, true: pd.Series) -> str:
    hits = (found & true).sum()
    shares = [f"{hits / total:.2f} ({hits}/{total})" if total else "none" for total in (found.sum(), true.sum())]
    return f"| {name} | {len(true)} | {shares[0]} | {shares[1]} |"


def _accuracy(part: str) -> None:
    pairs, spelled = judged_pairs(part), judged_pairs(part, with_encoder=False)
    grouped, true = pairs["grouped"], pairs["label"] == "duplicate"
    print(f"| {part} pairs, model-labelled | pairs | precision | recall |\n|---|---|---|---|")
    print(_row("duplicates, as grouped in the whole list", grouped, true))
    for name, column in (("with descriptions", "described"), ("within one cycle", "one_cycle")):
        print(_row(f"of those, {name}", grouped[pairs[column]], true[pairs[column]]))
    print(_row("duplicates, pair by pair (as for a draft)", pairs["verdict"] == "duplicate", true))
    print(_row("duplicates, grouped without the encoder", spelled["grouped"], true))
    print(_row("duplicate or related, pair by pair", pairs["verdict"] != "", pairs["label"] != "unrelated"))


def _speed() -> None:
    warszawa = {campaign.cycle: campaign.projects for campaign in public_campaigns("Warszawa", Progress())[0]}
    print("\n| task, embeddings given | projects | time | peak memory |\n|---|---|---|---|")
    for name, projects in (("Warszawa 2025", warszawa[2025]), ("all of Warszawa", pd.concat(warszawa.values()))):
        vectors = encode(projects["title"].tolist())
        start = time.perf_counter()
        find_overlaps(projects, vectors)
        seconds = time.perf_counter() - start
        tracemalloc.start()
        find_overlaps(projects, vectors)
        print(f"| {name} | {len(projects):,} | {seconds:.2f} s | {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB |")
        tracemalloc.stop()
    toulouse = two_cycles("Toulouse").head(200)
    vectors, times = encode(toulouse["title"].tolist()), []
    for _repeat in range(21):
        start = time.perf_counter()
        compare(toulouse, vectors, 199, range(5))
        times.append((time.perf_counter() - start) * 1000)
    print(f"| a draft against five in Toulouse | 200 | {np.median(times):.1f} ms (first {times[0]:.0f} ms) | |")


if __name__ == "__main__":
    load()  # Without the encoder, the figures would silently be those of spelling alone.
    _accuracy("tuning" if "tuning" in sys.argv else "reported")
    _speed()

"""The duplicates finder on model-labelled pairs and on Helsinki's merges, and its speed. See docs/duplicates.md.

python -m benchmarks.duplicates [--tuning] [--helsinki helsinki.csv]
"""

import argparse
import time
from collections.abc import Sequence

import numpy as np
import pandas as pd
from sklearn.cluster import AgglomerativeClustering
from sklearn.feature_extraction.text import TfidfVectorizer

from core.settings import ROOT
from core.text.duplicates import find_duplicates
from core.text.encoder import encode, load
from core.text.likeness import LIKELY, POSSIBLE

from .duplicate_sampler import two_cycles

_BASELINE_DISTANCE = 0.79  # At which the baseline, too, marks about a third of Helsinki's ideas.


def group_numbers(ideas: pd.DataFrame, least: float = POSSIBLE) -> np.ndarray:
    """Equal for the ideas of one group."""
    numbers = np.arange(len(ideas))
    for group in find_duplicates(ideas, least=least):
        numbers[list(group.rows)] = group.rows[0]
    return numbers


def judged_pairs(part: str, least: float) -> pd.DataFrame:
    """The labelled pairs, and whether the search of their city's whole list `grouped` them."""
    pairs = pd.read_csv(ROOT / "benchmarks" / "duplicate_pairs.csv")
    judged = []
    for city, rows in pairs[pairs["set"] == part].groupby("city"):
        projects = two_cycles(city)
        group = dict(zip(projects["key"], group_numbers(projects, least), strict=True))
        judged.append(rows.assign(grouped=rows["first"].map(group) == rows["second"].map(group)))
    return pd.concat(judged)


def _baseline(ideas: pd.DataFrame) -> np.ndarray:
    """Letter-sequence TF-IDF of title and description, clustered by average linkage within each district."""
    texts = ideas["title"] + " " + ideas["description"]
    vectors = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), sublinear_tf=True).fit_transform(texts)
    distances = 1 - (vectors @ vectors.T).toarray()
    district = ideas["district"].to_numpy()
    distances[district[:, None] != district] = 1
    clustering = AgglomerativeClustering(
        None, metric="precomputed", linkage="average", distance_threshold=_BASELINE_DISTANCE
    )
    return np.asarray(clustering.fit_predict(distances))


def _share(part: int, whole: int) -> str:
    return f"{part / whole:.0%} ({part}/{whole})"


def _print_pairs(part: str) -> None:
    print(f"| {part} pairs, model-labelled | precision | recall |\n|---|---|---|")
    for name, least in (("likely groups", LIKELY), ("all groups", POSSIBLE)):
        pairs = judged_pairs(part, least)
        found, true = pairs["grouped"], pairs["label"] == "duplicate"
        hits = (found & true).sum()
        print(f"| {name} | {_share(hits, found.sum())} | {_share(hits, true.sum())} |")


def _print_merges(helsinki: pd.DataFrame) -> None:
    print("\n| finder | marked | largest group | merged pairs grouped | in one district | grouped pairs merged |")
    print("|---|---|---|---|---|---|")
    for name, finder in (("Ballotcast", group_numbers), ("baseline", _baseline)):
        ideas = pd.concat(rows.assign(group=finder(rows)) for _round, rows in helsinki.groupby("round"))
        sizes = ideas.groupby(["round", "group"]).size()
        planned = ideas.dropna(subset="plan")
        local = planned[planned["district"] != ""]
        cells = [
            _share(sizes[sizes > 1].sum(), len(ideas)),
            str(sizes.max()),
            _share(_pairs(planned, ["plan", "group"]), _pairs(planned, ["plan"])),
            _share(_pairs(local, ["plan", "district", "group"]), _pairs(local, ["plan", "district"])),
            _share(_pairs(planned, ["plan", "group"]), _pairs(planned, ["group"])),
        ]
        print(f"| {name} | {' | '.join(cells)} |")


def _pairs(ideas: pd.DataFrame, alike_in: Sequence[str]) -> int:
    sizes = ideas.groupby(["round", *alike_in]).size()
    return int((sizes * (sizes - 1) // 2).sum())


def _print_speed(helsinki: pd.DataFrame) -> None:
    """Longer lists are made of real titles, each with another idea's description and place."""
    print("\n| ideas | seconds, embeddings cached |\n|---|---|")
    encode(helsinki["title"].tolist())
    for count in (1000, 5000, 50_000):
        titles = helsinki["title"].sample(count, replace=True, random_state=0).to_numpy()
        ideas = helsinki.sample(count, replace=True, random_state=1).assign(title=titles)
        start = time.perf_counter()
        find_duplicates(ideas)
        print(f"| {count:,} | {time.perf_counter() - start:.1f} |")


def helsinki_ideas(path: str) -> pd.DataFrame:
    ideas = pd.read_csv(path).fillna({"description": ""})
    return ideas.assign(district=ideas["district"].replace("location_not_specified", ""))


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--tuning", action="store_true", help="score the pairs on which the weights were chosen")
    parser.add_argument("--helsinki", type=helsinki_ideas)
    arguments = parser.parse_args()
    load()  # Without the encoder, the figures would silently be those of spelling alone.
    _print_pairs("tuning" if arguments.tuning else "reported")
    if arguments.helsinki is not None:
        _print_merges(arguments.helsinki)
        _print_speed(arguments.helsinki)

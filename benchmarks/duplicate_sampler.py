"""Draws pairs for benchmarks/duplicate_pairs.csv and prints their texts: `python -m benchmarks.duplicate_sampler`.

It shares no logic with the detector: it takes pairs from every band of plain word overlap, and paraphrases.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer

from core.jobs import Progress
from core.sources.catalogue import public_campaigns
from core.text.encoder import encode

CYCLES = {
    "Toulouse": (2022, 2024),
    "Wrocław": (2016, 2017),
    "Warszawa": (2024, 2025),
    "Łódź": (2023, 2024),
    "Kraków": (2023, 2024),
    "Gdynia": (2023, 2024),
}
BANDS = [(0.2, 0.35), (0.35, 0.5), (0.5, 0.7), (0.7, 0.999), (0.999, 1)]


@cache
def two_cycles(city: str) -> pd.DataFrame:
    """As one list, because cities merge most duplicates before the vote and resubmissions are what is left.

    `contest` is the name that recurs from cycle to cycle, and `key` identifies a project.
    """
    frames = []
    for campaign in public_campaigns(city, Progress())[0]:
        if campaign.cycle in CYCLES[city]:
            rows = campaign.shuffled().projects
            names = {key: contest.label for key, contest in campaign.contests.items()}
            key = rows["contest"] + "#" + rows["project_id"]
            frames.append(rows.assign(key=key, cycle=campaign.cycle, contest=rows["contest"].map(names)))
    return pd.concat(frames, ignore_index=True)


def _jaccard(texts: pd.Series) -> np.ndarray:
    present = CountVectorizer(binary=True, token_pattern=r"\w{3,}|\d+").fit_transform(texts)
    shared = (present @ present.T).toarray()
    return shared / np.maximum(shared.diagonal()[:, None] + shared.diagonal() - shared, 1)


def _strata(projects: pd.DataFrame) -> Iterator[tuple[np.ndarray, int]]:
    """Which pairs each stratum holds, and how many to draw from it."""

    def same(column: str) -> np.ndarray:
        return np.equal.outer(*[pd.factorize(projects[column])[0]] * 2)

    overlap, vectors = _jaccard(projects["title"]), encode(projects["title"].tolist())
    nearby, one_cycle = same("contest") & same("district"), same("cycle")
    for low, high in BANDS:
        band = (overlap > low) & (overlap <= high)
        yield band & nearby & ~one_cycle, 9 if high < 1 else 4
        yield band & nearby & one_cycle, 4
        yield band & ~nearby, 2
    yield nearby & (overlap <= 0.2) & (vectors @ vectors.T > 0.75), 6
    if (described := (projects["description"] != "").to_numpy()).any():
        overlap = np.triu(_jaccard(projects["description"]) * np.outer(described, described), 1)
        for scope, count in ((nearby, 20), (~nearby, 10)):
            yield scope & (overlap >= np.sort(overlap[scope])[-count]), count


def draw(city: str) -> list[tuple[int, int]]:
    random, pairs = np.random.default_rng(0), set()
    for stratum, count in _strata(two_cycles(city)):
        pairs |= {(first, second) for first, second in random.permutation(np.argwhere(np.triu(stratum, 1)))[:count]}
    return sorted(pairs)


if __name__ == "__main__":
    for name in CYCLES:
        for pair in draw(name):
            print(two_cycles(name).loc[list(pair), ["key", "district", "title", "description"]].to_csv(header=False))

"""Accuracy of each electorate on Zurich's 5-approval vote. With --refit, first refits the shipped choice model."""

import json
import sys
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from core.errors import UserError
from core.jobs import Progress
from core.simulation import choice, zurich
from core.simulation.choice_fit import fit_all
from core.simulation.measures import summarise
from core.simulation.run import Run
from core.simulation.setup import Setup
from core.simulation.simulate import simulate
from core.simulation.studies import CityStudy, ZurichStudy
from core.sources.catalogue import public_campaigns
from core.text import encoder

SEEDS = range(20)
RECORDED = {
    "GPT-4 Turbo": Setup("gpt-4", personas=False),
    "GPT-4 Turbo, personas": Setup("gpt-4"),
    "GPT-4 Turbo, personas and chain of thought": Setup("gpt-4", thinking=True),
    "GPT-4 Turbo, reversed order": Setup("gpt-4", personas=False, order="reversed-order"),
    "LLaMA-2": Setup("llama-2", personas=False),
    "LLaMA-2, personas": Setup("llama-2"),
}


def row(name: str, runs: Iterable[Run]) -> str:
    measured = [(one.kendall_tau, one.jaccard_similarity, one.diversity) for one in map(summarise, runs)]
    means = np.array(measured, float).mean(axis=0)
    return " | ".join(["", name, *("" if np.isnan(mean) else f"{mean:.3f}" for mean in means), ""]).strip()


def main() -> None:
    if "--refit" in sys.argv:
        encoder.load()
        appeal = choice.appeal_of(zurich.paper()).astype(float).round(4)
        choice.FILE.write_text(json.dumps(fit_all(appeal)) + "\n")
    study = ZurichStudy()
    print("| voters | τ-b | Jaccard | diversity |\n|---|---|---|---|")
    print(f"| humans | | | {summarise(simulate(study, Setup())).human_diversity:.3f} |")
    for name, setup in RECORDED.items():
        print(row(name, [simulate(study, setup)]))
    for voters in ("choice-model", "blend"):
        for seeds in (SEEDS, range(1000, 1100)):
            name = f"`{voters}`, seeds {seeds[0]} to {seeds[-1]}"
            print(row(name, (simulate(study, Setup(voters, seed=seed)) for seed in seeds)))
    *history, last = public_campaigns("Toulouse", Progress())[0]
    city, setup = CityStudy(last, next(iter(last.contests)), history), Setup(count=2000, k=3)
    for source in city.persona_sources:
        name = f"`choice-model`, Toulouse {last.cycle}, 2,000 voters, 3-approval, personas: {source}"
        try:
            print(row(name, (simulate(city, replace(setup, persona_source=source, seed=seed)) for seed in SEEDS)))
        except UserError as error:
            print(f"| {name} | {error} | | |")


if __name__ == "__main__":
    main()

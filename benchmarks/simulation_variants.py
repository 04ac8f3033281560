"""Every set of traits that was tried for the choice models, and what is left when the choice among them is nested."""

from dataclasses import replace

import numpy as np

from benchmarks.simulation import SEEDS, row
from core.forecast.learned.features import titles_of
from core.forecast.learned.prior import prior_for
from core.simulation import zurich
from core.simulation.choice import Traits, Weights, ballots, fitted, standardised, utilities
from core.simulation.choice_fit import fit_held_out, logit, without, zurich_sample
from core.simulation.measures import agreement, marks
from core.simulation.recorded import RECORDINGS, recording
from core.simulation.setup import Setup
from core.simulation.simulate import simulate
from core.simulation.studies import ZurichStudy

BASE = "district interest cost"
STATED = f"{BASE} district_priority category_priority cost_priority"
GPT = f"{STATED} gpt_own"
CATEGORIES = "Nature Culture Transportation"
VARIANTS = {
    "district, interest, cost": BASE,
    "stated: those and the three priorities": STATED,
    "stated, categories": f"{STATED} {CATEGORIES}",
    "stated, appeal (`choice-model`)": f"{STATED} appeal",
    "stated, title's appeal": f"{STATED} title",
    "GPT: stated and GPT-4's ballot for the voter; with categories": f"{GPT} {CATEGORIES}",
    "GPT, log totals, categories": f"{GPT} log {CATEGORIES}",
    "GPT, log totals, categories, totals without personas": f"{GPT} log plain {CATEGORIES}",
    "GPT, log totals": f"{GPT} log",
    "GPT, log totals, appeal": f"{GPT} log appeal",
    "GPT, log totals, title's appeal": f"{GPT} log title",
    "GPT, log totals, LLaMA-2's totals": f"{GPT} log llama",
    "GPT, log totals, main interest": f"{GPT} log main",
    "GPT, log totals, ballots for similar personas": f"{GPT} log peers",
    "GPT, log totals, size of district and interest": f"{GPT} log neighbours fans",
    "GPT, totals net of personas": f"{GPT} net",
    "GPT, totals": f"{GPT} linear",
    "GPT, square root of totals (`blend`)": f"{GPT} gpt_all",
}
INNER_FOLDS = 4


def all_traits() -> tuple[Traits, np.ndarray]:
    traits, chosen = zurich_sample(np.array(fitted()["appeal"]))
    paper, personas, gpt = zurich.paper(), list(zurich.survey().values()), traits["gpt_own"]

    def totals(voters: str, personas: bool) -> np.ndarray:
        kind = (voters, personas, "k-approval")
        names = [name for name, one in RECORDINGS.items() if (one.voters, one.personas, one.method) == kind]
        return standardised(np.log1p(sum(marks(recording(name).votes, 24).sum(axis=0) for name in names)))

    def among(groups: list[str]) -> np.ndarray:
        alike = np.array(groups)[:, None] == np.array(groups)
        return np.log((alike @ gpt + 0.5) / (alike.sum(axis=1, keepdims=True) + 2))

    peers = among([one.district for one in personas]) + among([one.main_interest for one in personas])
    personal = {name: traits[name] for name in STATED.split() if name != "cost"}
    constants = logit(personal | {str(at): column for at, column in enumerate(np.eye(24))}, gpt)
    return traits | {
        **{name: (paper.projects["category"] == name).to_numpy(float) for name in CATEGORIES.split()},
        "title": standardised(prior_for([paper]).title_appeal.of(titles_of(paper))),
        "log": totals("gpt-4", True),
        "plain": totals("gpt-4", False),
        "llama": totals("llama-2", True),
        "linear": standardised(gpt.sum(axis=0)),
        "net": standardised(np.array([constants[str(at)] for at in range(24)])),
        "main": (traits["interest"] == traits["interest"].max(axis=1, keepdims=True)).astype(float),
        "peers": peers - peers.mean(axis=0),
        "neighbours": standardised(traits["district"].mean(axis=0)),
        "fans": standardised(traits["interest"].mean(axis=0)),
    }, chosen


def inner_tau(traits: Traits, chosen: np.ndarray) -> float:
    """How well these traits rank projects that they were not fitted to, within the training projects."""
    folds = np.arange(chosen.shape[1]) % INNER_FOLDS
    expected = np.zeros(len(folds))
    for fold in range(INNER_FOLDS):
        weights = logit({name: values[..., folds != fold] for name, values in traits.items()}, chosen[:, folds != fold])
        expected[folds == fold] = np.exp(utilities(traits, [weights])).mean(axis=0)[folds == fold]
    return agreement(expected, chosen.sum(axis=0)) or 0


def main() -> None:
    traits, chosen = all_traits()
    template = simulate(ZurichStudy(), Setup())

    def report(name: str, folds: list[Weights]) -> None:
        liking = utilities(traits, folds)
        print(row(name, (replace(template, votes=ballots(liking, Setup(seed=seed))) for seed in SEEDS)), flush=True)

    print("| traits | τ-b | Jaccard | diversity |\n|---|---|---|---|")
    used = {name: {trait: traits[trait] for trait in names.split()} for name, names in VARIANTS.items()}
    folds = {name: fit_held_out(used[name], chosen) for name in VARIANTS}
    for name in VARIANTS:
        report(name, folds[name])
    picks = [max(VARIANTS, key=lambda name: inner_tau(*without(used[name], chosen, at))) for at in range(24)]
    report(
        "nested: for each project, the set that does best on the other 23", [folds[n][at] for at, n in enumerate(picks)]
    )


if __name__ == "__main__":
    main()

"""Fits the choice model to Zurich's 5-approval ballots. `python -m benchmarks.simulation --refit` stores the result."""

import numpy as np

from . import zurich
from .choice import NOISE, Traits, Weights, gpt_traits, traits_of, utilities
from .measures import distances, marks

PROJECT_SPREAD = 0.4  # How far a project's popularity may stray from what its traits explain.
DIVERSITY_SLACK = 0.025
_NEWTON_STEPS = 8
_BISECTIONS = 8


def zurich_sample(appeal: np.ndarray) -> tuple[Traits, np.ndarray]:
    """Every trait of the participants and projects, and who chose what."""
    paper, personas = zurich.paper(), list(zurich.survey().values())
    traits = traits_of(paper, personas, appeal) | gpt_traits(len(personas))
    return traits, marks(zurich.humans("k-approval").votes, len(paper.projects))


def fit_all(appeal: np.ndarray) -> dict:
    traits, chosen = zurich_sample(appeal)
    left_out = {"choice-model": ("gpt_own", "gpt_all"), "blend": ("appeal",)}
    models = {}
    for name, unused in left_out.items():
        used = {trait: values for trait, values in traits.items() if trait not in unused}
        models[name] = {"weights": fit(used, chosen), "held_out": fit_held_out(used, chosen)}
    return {"appeal": appeal.tolist(), **models}


def fit_held_out(traits: Traits, chosen: np.ndarray) -> list[Weights]:
    """For each project, weights from the votes for the other projects alone."""
    return [fit(*without(traits, chosen, project)) for project in range(chosen.shape[1])]


def without(traits: Traits, chosen: np.ndarray, project: int) -> tuple[Traits, np.ndarray]:
    kept = np.arange(chosen.shape[1]) != project
    return {name: values[..., kept] for name, values in traits.items()}, chosen[:, kept]


def fit(traits: Traits, chosen: np.ndarray) -> Weights:
    """Logit weights, with those that all voters share turned down until the ballots are nearly as diverse as real ones.

    Less noise than a plain logit's brings each voter closer to their person, but crowds all onto the same projects.
    """
    weights = logit(traits, chosen)
    wanted = distances(chosen).mean() - DIVERSITY_SLACK
    noise = NOISE * np.random.default_rng(0).gumbel(size=(4, *chosen.shape))

    def scaled(scale: float) -> Weights:
        return {name: round(weight * (scale if traits[name].ndim == 1 else 1), 4) for name, weight in weights.items()}

    def diversity(scale: float) -> float:
        places = np.argsort(np.argsort(-(utilities(traits, [scaled(scale)]) + noise)))
        return float(
            np.mean([distances(np.float32(1) * draw).mean() for draw in places < chosen.sum(1, keepdims=True)])
        )

    low, high = 0.0, 1.0
    for _step in range(_BISECTIONS):
        middle = (low + high) / 2
        low, high = (middle, high) if diversity(middle) >= wanted else (low, middle)
    return scaled(low)


def logit(traits: Traits, chosen: np.ndarray) -> Weights:
    """A conditional logit. Each project also has a constant, so that 23 projects do not count as 900 observations."""
    voters, projects = chosen.shape
    columns = [np.broadcast_to(values, chosen.shape) for values in (*traits.values(), *np.eye(projects))]
    design = np.stack(columns, axis=2)
    flat, picks = design.reshape(voters * projects, -1), chosen.sum(axis=1, keepdims=True)
    penalty = np.r_[np.ones(len(traits)), np.full(projects, PROJECT_SPREAD**-2)]
    weights = np.zeros(len(columns))
    for _step in range(_NEWTON_STEPS):
        chances = np.exp(design @ weights)
        chances /= chances.sum(axis=1, keepdims=True)
        expected, means = (chances * picks).ravel(), np.einsum("vp,vpt->vt", chances, design)
        curvature = (flat.T * expected) @ flat - (means * picks).T @ means + np.diag(penalty)
        step = np.linalg.solve(curvature, flat.T @ (chosen.ravel() - expected) - penalty * weights)
        weights += step
        if np.abs(step).max() < 1e-3:
            break
    return dict(zip(traits, weights.tolist(), strict=False))

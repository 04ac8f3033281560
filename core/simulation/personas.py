"""Personas are made of preferences, never of demographics."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..campaign import Ballot, Campaign
from ..errors import UserError
from ..i18n import N_, _, language, translate
from .ballot_paper import categories_by_project, categories_of, districts_of, ids_of
from .setup import Mix

IMPORTANCE = (
    N_("not important at all"),
    N_("slightly important"),
    N_("moderately important"),
    N_("very important"),
    N_("extremely important"),
)
STRONG_INTEREST, SOME_INTEREST = 0.55, 0.3


@dataclass(frozen=True)
class Persona:
    district: str
    interests: dict[str, float]  # Each category's share of this voter's interest.
    district_priority: int  # A position in IMPORTANCE.
    category_priority: int
    cost_priority: int

    @property
    def main_interest(self) -> str:
        return max(self.interests, key=self.interests.__getitem__, default="")

    def describe(self, code: str | None = None) -> str:
        """What the paper's Appendix D tells a model, in the given language or else the reader's."""
        say = partial(translate, code or language.get())
        sentences = [say(N_("You live in the district {name}."), name=self.district)] if self.district else []
        for place, (name, share) in enumerate(sorted(self.interests.items(), key=lambda item: -item[1])):
            if share >= STRONG_INTEREST:
                sentences.append(say(N_("You strongly favour projects about {name}."), name=name))
            elif place == 0:
                sentences.append(say(N_("You favour projects about {name}."), name=name))
            elif share >= SOME_INTEREST:
                sentences.append(say(N_("You also care about {name}."), name=name))
        priorities = say(
            N_("When you choose, a project's district is {district}, its topic is {topic} and its cost is {cost}."),
            district=say(IMPORTANCE[self.district_priority]),
            topic=say(IMPORTANCE[self.category_priority]),
            cost=say(IMPORTANCE[self.cost_priority]),
        )
        return " ".join([*sentences, priorities])


def from_mix(paper: Campaign, mix: Mix, count: int, seed: int) -> list[Persona]:
    districts, categories = districts_of(paper) or [""], categories_of(paper)
    wanted = np.array([mix.district_priority, mix.category_priority, mix.cost_priority])
    if not ((wanted >= 0) & (wanted <= 4)).all():
        raise UserError(_("A priority must be from 0 to 4."))
    # A stream for each trait, so that adding voters leaves the earlier ones as they were.
    for_homes, for_tastes, for_priorities = np.random.default_rng([seed, 1]).spawn(3)
    homes = for_homes.choice(len(districts), count, p=_shares(mix.districts, districts))
    tastes = np.zeros((count, 0))
    if categories:
        tastes = for_tastes.dirichlet(_shares(mix.interests, categories) * 4 + 1e-9, count).round(3)
    priorities = for_priorities.binomial(4, wanted / 4, (count, 3))
    return [
        Persona(districts[home], {name: s for name, s in zip(categories, taste, strict=True) if s}, *priority)
        for home, taste, priority in zip(homes.tolist(), tastes.tolist(), priorities.tolist(), strict=True)
    ]


def from_ballots(earlier: Campaign, ballots: Sequence[Ballot], count: int, seed: int) -> list[Persona]:
    """A persona for each of `count` ballots drawn at random. Nothing of the voter is kept but these preferences."""
    positions = {project: at for at, project in enumerate(ids_of(earlier))}
    usable = [ballot for ballot in ballots if any(choice in positions for choice in ballot.choices)]
    if not usable:
        raise UserError(_("The previous cycle's ballots are not available for this contest."))
    drawn = np.resize(np.random.default_rng([seed, 2]).permutation(len(usable)), count)
    districts, categories = earlier.projects["district"].tolist(), categories_by_project(earlier)
    costs = earlier.projects["cost"]
    dearness = ((costs.rank(method="min") - 1) / costs.count()).to_numpy()
    picks = ([positions[key] for key in usable[at].choices if key in positions] for at in drawn)
    return [
        _inferred(
            Counter(districts[at] for at in chosen if districts[at]),
            Counter(name for at in chosen for name in categories[at]),
            dearness[chosen],
        )
        for chosen in picks
    ]


def _inferred(districts: Counter[str], categories: Counter[str], dearness: np.ndarray) -> Persona:
    """`dearness` is, for each pick, the share of the projects that cost less."""
    known = dearness[~np.isnan(dearness)]
    thrift = 1 - 2 * float(known.mean()) if len(known) else 0  # 1 for the cheapest projects, 0 for average ones.
    return Persona(
        districts.most_common(1)[0][0] if districts else "",
        {name: times / categories.total() for name, times in categories.items()},
        _concentration(districts),
        _concentration(categories),
        round(4 * max(thrift, 0)),
    )


def _concentration(picks: Counter[str]) -> int:
    """4 where all picks agree and 0 where none do. A single pick says nothing either way."""
    return round(4 * (max(picks.values()) - 1) / (picks.total() - 1)) if picks.total() > 1 else 2


def _shares(given: Mapping[str, float], names: list[str]) -> np.ndarray:
    if unknown := sorted(set(given) - set(names)):
        raise UserError(_("“{value}” is not one of: {known}.", value=unknown[0], known=", ".join(names)))
    weights = np.array([given.get(name, 0) if given else 1 for name in names], float)
    if not (np.isfinite(weights).all() and weights.min() >= 0 and weights.sum() > 0):
        raise UserError(_("The mix needs weights of zero or more, and at least one above zero."))
    return weights / weights.sum()

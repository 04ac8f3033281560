"""The statistical baseline: a logit voter, who adds up a few weighted traits of each project and some noise."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from ..campaign import Campaign
from ..errors import UserError
from ..forecast.learned.prior import prior_for
from ..i18n import N_, _
from ..jobs import Progress
from ..settings import DATA
from ..text.encoder import encode
from . import zurich
from .ballot_paper import DRAFT_ID, categories_by_project, categories_of
from .personas import Persona
from .recorded import recording
from .run import Vote, score_matrix
from .setup import POINTS, Setup
from .voters import OnVote

FILE = DATA / "zurich_choice_model.json"
TRAITS = {
    "district": N_("In the voter's district"),
    "interest": N_("The voter's interest in its category"),
    "district_priority": N_("In their district, for a voter to whom that matters more"),
    "category_priority": N_("Their interest, for a voter to whom topics matter more"),
    "cost_priority": N_("Its cost, for a voter to whom cost matters more"),
    "gpt_own": N_("GPT-4 chose it when playing this voter"),
    "cost": N_("Its cost"),
    "appeal": N_("How well such projects do in other cities"),
    "gpt_all": N_("How often GPT-4 chose it over all voters"),
}
NOISE = 0.2  # At temperature 1, on the scale where a fitted logit has 1.
APPROVED_SHARE = (4.0, 5.0)  # Beta distribution of how much of a list someone approves, like Zurich's participants.
MOST_APPROVED_OF = 24  # A longer list does not make people approve more.
_GPT_RUNS = ("gpt_persona/temp1/gpt_votes", "gpt_cot/gpt_votes")

Traits = dict[str, np.ndarray]  # Voters by projects, or just projects for what is the same to all voters.
Weights = dict[str, float]


@cache
def fitted() -> dict:
    return json.loads(FILE.read_bytes())


@dataclass(frozen=True)
class ChoiceVoters:
    with_gpt: bool = False
    origin: str = ""

    def vote(
        self, paper: Campaign, personas: Sequence[Persona], setup: Setup, progress: Progress, cast: OnVote
    ) -> None:
        in_zurich = zurich.is_zurich(paper)
        traits = traits_of(paper, personas, np.array(fitted()["appeal"]) if in_zurich else appeal_of(paper))
        if self.with_gpt:
            if not in_zurich or setup.persona_source != "survey":
                raise UserError(_("GPT-4 was recorded only on Zurich's projects, with the survey's personas."))
            traits |= gpt_traits(setup.count)
        if not setup.personas:
            traits = {name: values for name, values in traits.items() if values.ndim == 1}
        for vote in ballots(utilities(traits, weights_for(paper, setup.voters)), setup):
            cast(vote)


def weights_for(paper: Campaign, model: str) -> list[Weights]:
    """For each project. One of Zurich's, in whatever file it comes, gets the weights that were fitted without it."""
    titles = zurich.paper().projects["title"].tolist()
    held_out = dict(zip(titles, fitted()[model]["held_out"], strict=True))
    return [held_out.get(title, fitted()[model]["weights"]) for title in paper.projects["title"].tolist()]


def traits_of(paper: Campaign, personas: Sequence[Persona], appeal: np.ndarray) -> Traits:
    categories = categories_of(paper)
    districts = np.array(paper.projects["district"].tolist())
    home = (np.array([persona.district for persona in personas])[:, None] == districts) & (districts != "")
    shares = np.array([[persona.interests.get(name, 0) for name in categories] for persona in personas])
    # A project without a category gets the voter's average interest.
    member = np.array([[name in (own or categories) for name in categories] for own in categories_by_project(paper)])
    interest = 3 * shares @ (member / np.maximum(member.sum(axis=1, keepdims=True), 1)).T
    cost = standardised(np.log1p(paper.projects["cost"].to_numpy()))
    stated = np.array([(one.district_priority, one.category_priority, one.cost_priority) for one in personas])
    priority = (stated.T[:, :, None] - 2) / 2
    return {
        "district": home.astype(float),
        "interest": interest,
        "district_priority": home * priority[0],
        "category_priority": interest * priority[1],
        "cost_priority": cost * priority[2],
        "cost": cost,
        "appeal": standardised(appeal),
    }


def gpt_traits(count: int) -> Traits:
    chosen = np.mean([score_matrix(recording(name).votes, 24, Setup()) for name in _GPT_RUNS], axis=0)
    own = chosen[np.arange(count) % len(chosen)]
    return {"gpt_own": own, "gpt_all": standardised(np.sqrt(chosen.sum(axis=0)))}


def appeal_of(paper: Campaign) -> np.ndarray:
    # The prior stores no text, so the public titles are encoded here, once, and only a draft's each time.
    encode(paper.projects.loc[paper.projects["project_id"] != DRAFT_ID, "title"].tolist())
    return prior_for([paper]).appeal(paper)


def utilities(traits: Traits, folds: Sequence[Weights]) -> np.ndarray:
    """Voters by projects, from one set of weights or one for each project. Centring makes those comparable."""
    columns = {name: np.atleast_2d(values - values.mean(axis=-1, keepdims=True)) for name, values in traits.items()}
    return np.atleast_2d(sum(values * [fold.get(name, 0) for fold in folds] for name, values in columns.items()))


def ballots(liking: np.ndarray, setup: Setup) -> list[Vote]:
    """Each voter's favourites after Gumbel noise, which is what makes this a logit."""
    for_noise, for_marks = np.random.default_rng([setup.seed, 4]).spawn(2)
    projects = liking.shape[1]
    # Even at temperature 0 a trace of noise is left, so that ties do not go to the top of the list.
    noisy = liking + (NOISE * setup.temperature + 1e-9) * for_noise.gumbel(size=(setup.count, projects))
    favourites = np.argsort(-noisy, axis=1)
    lengths, points = np.full(setup.count, setup.k), np.zeros((setup.count, 0))
    if setup.method == "approval":
        lengths = np.ceil(for_marks.beta(*APPROVED_SHARE, setup.count) * min(projects, MOST_APPROVED_OF)).astype(int)
    elif setup.method == "cumulative":
        pull = np.exp(np.take_along_axis(noisy, favourites[:, :7], axis=1))
        points = -np.sort(-for_marks.multinomial(POINTS, pull / pull.sum(axis=1, keepdims=True)), axis=1).astype(float)
        lengths = (points > 0).sum(axis=1)
    marks = zip(favourites[:, : lengths.max()].tolist(), points.tolist(), lengths.tolist(), strict=True)
    return [
        Vote(voter, tuple(choices[:length]), tuple(given[:length]), temperature=setup.temperature)
        for voter, (choices, given, length) in enumerate(marks)
    ]


def standardised(values: np.ndarray) -> np.ndarray:
    """What is unknown counts as average."""
    known = values[np.isfinite(values)]
    if len(known) < 2 or known.std() < 1e-9:
        return np.zeros(len(values))
    return np.nan_to_num((values - known.mean()) / known.std())

"""What a simulation can be asked to do."""

from dataclasses import dataclass, field

from ..errors import UserError
from ..i18n import N_, _, number

POINTS = 10
MOST_VOTERS = 10_000
MOST_LIVE_VOTERS = 1_000
TEMPERATURES = (0.0, 0.5, 1.0, 1.5, 2.0)

VOTERS = {
    "gpt-4": N_("GPT-4 Turbo (recording)"),
    "llama-2": N_("LLaMA-2 70B (recording)"),
    "choice-model": N_("Choice model (not an LLM)"),
    "blend": N_("Choice model with GPT-4 recordings"),
    "live": N_("Live LLM"),
}
RECORDED = ("gpt-4", "llama-2")
METHODS = {
    "approval": N_("Approval"),
    "k-approval": N_("{k}-approval"),
    "cumulative": N_("Cumulative"),
    "ranked": N_("Ranked"),
}
ORDERS = {
    "original": N_("Original"),
    "reversed-order": N_("Reversed order"),
    "reversed-ids": N_("Reversed ids"),
    "shuffled": N_("Shuffled for each voter"),
}
PERSONA_SOURCES = {
    "survey": N_("The participants' survey answers"),
    "mix": N_("A mix that you set"),
    "ballots": N_("The previous cycle's ballots"),
}


@dataclass(frozen=True)
class Mix:
    """An invented electorate. Weights are relative; where none are given, all are equal.

    Args:
        districts: How common each is as a voter's home.
        interests: How much voters care about each category.
        district_priority: How much a project's district matters to the average voter, from 0 (not at all) to 4.
        category_priority: The same for its category.
        cost_priority: The same for its cost.
    """

    districts: dict[str, float] = field(default_factory=dict)
    interests: dict[str, float] = field(default_factory=dict)
    district_priority: float = 2
    category_priority: float = 3
    cost_priority: float = 1


@dataclass(frozen=True)
class Setup:
    """Who votes, and how.

    Args:
        voters: One of `VOTERS`: a recording, the choice model, the blend of both, or "live" for an LLM.
        count: How many vote.
        method: "approval", "k-approval", "cumulative" or "ranked".
        k: The projects on a k-approval or ranked ballot.
        temperature: From 0 to 2: how much chance goes into each answer.
        order: How the list is shown: one of `ORDERS`.
        personas: Whether voters are told their district and interests.
        persona_source: "survey", "mix" or "ballots". Empty for the best that the contest has.
        mix: The electorate that "mix" draws from.
        thinking: Whether an LLM reflects before it sees the list (chain of thought).
        free_text: Whether an LLM answers in its own words rather than in JSON.
        seed: Another seed draws other voters.
        shuffle: Another number gives the same voters other shuffled lists.
    """

    voters: str = "choice-model"
    count: int = 180
    method: str = "k-approval"
    k: int = 5
    temperature: float = 1.0
    order: str = "original"
    personas: bool = True
    persona_source: str = ""
    mix: Mix = field(default_factory=Mix)
    thinking: bool = False
    free_text: bool = False
    seed: int = 0
    shuffle: int = 0

    @property
    def method_label(self) -> str:
        return _(METHODS[self.method], k=self.k)

    @property
    def order_label(self) -> str:
        return _("Shuffled again") if self.shuffle else _(ORDERS[self.order])

    def check(self, projects: int) -> None:
        for value, known in ((self.voters, VOTERS), (self.method, METHODS), (self.order, ORDERS)):
            if value not in known:
                raise UserError(_("“{value}” is not one of: {known}.", value=value, known=", ".join(known)))
        most = MOST_LIVE_VOTERS if self.voters == "live" else MOST_VOTERS
        if not 2 <= self.count <= most:
            raise UserError(_("The number of voters must be from 2 to {most}.", most=number(most)))
        if not 0 <= self.temperature <= 2:
            raise UserError(_("The temperature must be from 0 to 2."))
        if min(self.seed, self.shuffle) < 0:
            raise UserError(_("The seed cannot be negative."))
        if self.method in ("k-approval", "ranked") and not 1 <= self.k <= projects:
            raise UserError(_("The number of projects to pick must be from 1 to {most}.", most=projects))

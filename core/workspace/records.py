"""Every kind of record. A change here is a change of the stored format: see docs/storage.md."""

from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Any, Literal

import pandas as pd

from ..campaign import Campaign, Contest
from .identity import digest, new_id
from .intake_records import IDEAS, INTAKES, REVIEWS
from .store import Kind

Renamings = dict[str, dict[str, str]]  # For "category", "district" and "contest": what each new name was before.


@dataclass(frozen=True)
class SavedCampaign:
    """An organizer's campaign, with the names that it was brought with."""

    id: str
    city_id: str
    city: str
    cycle: int
    revision: str  # New whenever its projects, contests or renamings change.
    contests: list[Contest]
    projects: list[dict[str, str | float]]
    currency: str = ""
    language: str = ""
    invented: bool = False
    renamings: Renamings = field(default_factory=dict)

    def __post_init__(self) -> None:
        _ = self.campaign  # Faulty content then counts as damage to this one file.

    @property
    def key(self) -> str:
        return f"{self.city_id}.{self.id}"

    @cached_property
    def campaign(self) -> Campaign:
        contests = {contest.id: contest for contest in self.contests}
        rows = pd.DataFrame(self.projects)
        return Campaign(self.city, self.cycle, rows, contests, self.currency, self.language, self.invented, self.id)


@dataclass(frozen=True)
class SavedForecast:
    campaign_id: str
    id: str
    model: str
    source: str
    made: date
    deviations: tuple[float, float]  # A project's own, and its contest's level.
    rows: list[tuple[str, float, str]]  # A project's stable id, its votes and the reasoning.
    before_vote: bool | None  # None where that was not recorded.
    english: bool = False
    seconds: float | None = None
    tokens: int | None = None
    time: float = 0  # Unix time, which orders the forecasts of one day.
    history: str = ""  # A digest of the history that it was made from.

    @property
    def key(self) -> str:
        return f"{self.campaign_id}.{self.id}"

    @property
    def series(self) -> tuple[object, ...]:
        """Equal for forecasts of which one may take the other's place."""
        return self.model, self.source, self.english, self.before_vote


@dataclass(frozen=True)
class TrackRecord:
    """How an LLM did in a backtest, or in a quick check of the prompts for drafts."""

    campaign_id: str
    cycle: int
    model: str
    source: str
    projects: int
    tau: float
    cost_tau: float
    weight: float  # The LLM's share in a blend with `learned`.
    deviations: tuple[float, float]
    english: bool = False
    contests: tuple[str, ...] = ()  # Without any, the whole campaign.
    results: tuple[str, ...] = ()  # Digests of an own campaign's results. Once they change, the record is void.
    learned_tau: float | None = None
    recalls: bool = False  # Whether the LLM knew this campaign's votes by heart.
    drafts: bool = False  # Whether it was a quick check.

    @property
    def key(self) -> str:
        scope = "drafts" if self.drafts else self.contests
        return f"{self.campaign_id}.{digest(self.model, self.source, self.english, scope)}"


@dataclass(frozen=True)
class Merge:
    """Projects of one contest that would go on the ballot as one.

    Attributes:
        projects: Their `Campaign.stable_ids`.
        add_costs: Whether the merged project costs the sum of its parts, rather than the highest of their costs.
    """

    projects: tuple[str, ...]
    add_costs: bool = False


@dataclass(frozen=True)
class Scenario:
    """What an organizer assumes of a coming vote. What is left out stays as the campaign has it.

    Attributes:
        budgets: By contest id.
        rule: The rule of every contest: one of `core.rules.RULES`.
        threshold: The votes that a project needs under `greedy-threshold`.
        district_budgets: By district. An empty dict means one list for the whole city.
        common_pot: Whether what the districts leave of the budget then goes to the most voted of the rest.
        voters: The expected number of voters.
        max_choices: How many projects each voter may choose.
        vote_type: The kind of ballot: approval, choose-1, cumulative or ordinal.
        excluded: The `Campaign.stable_ids` of projects that leave the ballot.
        merges: Projects that become one.
        top_per_district: Only this many projects of each district are funded. It needs no budget.
        least_per_district: Each district gets this many winners before the rest compete.
        category_caps: The most that each contest may spend on a category.
        category_reserves: What a category has first call on, in each contest.
    """

    budgets: dict[str, float] = field(default_factory=dict)
    rule: str | None = None
    threshold: float | None = None
    district_budgets: dict[str, float] | None = None
    common_pot: bool | None = None
    voters: int | None = None
    max_choices: int | None = None
    vote_type: str | None = None
    excluded: tuple[str, ...] = ()
    merges: tuple[Merge, ...] = ()
    top_per_district: int | None = None
    least_per_district: int | None = None
    category_caps: dict[str, float] = field(default_factory=dict)
    category_reserves: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class SavedScenario:
    campaign_id: str
    scenario: Scenario

    @property
    def key(self) -> str:
        return f"{self.campaign_id}.scenario"


@dataclass(frozen=True)
class BacktestRun:
    """An LLM's backtest that was asked for. It is kept until every answer is in."""

    campaign_id: str
    contests: tuple[str, ...]
    models: tuple[str, ...]
    llm: str
    english: bool = False
    shuffles: int = 1

    @property
    def key(self) -> str:
        return f"{self.campaign_id}.{digest(self.contests, self.models, self.llm, self.english, self.shuffles)}"


@dataclass(frozen=True)
class SavedSimulation:
    campaign_id: str
    name: str
    run: dict[str, Any]

    @property
    def key(self) -> str:
        return f"{self.campaign_id}.{self.name}"


@dataclass(frozen=True)
class SavedPrimer:
    city_id: str
    source: str
    last_cycle: int  # The last whose results its author saw, or 0.
    seen: list[str]  # The ids of the campaigns that its author saw.
    examples: list[tuple[str, str, str, float | None, float]]  # The contest's name, title, district, cost and votes.
    id: str = field(default_factory=new_id)

    @property
    def key(self) -> str:
        return f"{self.city_id}.{self.id}"


@dataclass(frozen=True)
class ColumnChoices:
    """The header that an organizer chose for each field, in a table with these headers."""

    headers: list[str]
    columns: dict[str, str]

    @property
    def key(self) -> str:
        return digest(sorted(self.headers))


@dataclass(frozen=True)
class Publication:
    """What the organizer shows to visitors."""

    city_id: str = ""  # Without it, visitors see the public cities.
    contests: list[str] = field(default_factory=list)  # Of its public cycles, by recurring name. Without any, all.
    campaigns: dict[str, list[str] | None] = field(default_factory=dict)  # Own ones: their contests' ids, or all.
    rules: str = ""  # Local conditions for a proposal, one a line.
    form_url: str = ""
    revision: str = ""  # New whenever the organizer saves it.

    @property
    def key(self) -> str:
        return "publication"


@dataclass(frozen=True)
class ChosenLlm:
    """It never holds a key."""

    name: str
    base_url: str = ""
    needs_key: bool = False
    prices: tuple[float, float] | None = None  # Per million tokens, in and out.

    @property
    def key(self) -> str:
        return "chosen"


@dataclass(frozen=True)
class LastChange:
    """What it takes to undo the last replacement or deletion."""

    action: Literal["replace", "delete"]
    before: list[SavedCampaign]
    revisions: dict[str, str]  # Of the campaigns that took their place, by id.
    removed: dict[str, dict[str, Any]]  # The records that went with them.
    publication: Publication  # As it was before.

    @property
    def key(self) -> str:
        return "last"


CAMPAIGNS = Kind("campaigns", SavedCampaign)
FORECASTS = Kind("forecasts", SavedForecast)
TRACK_RECORDS = Kind("track-records", TrackRecord)
SCENARIOS = Kind("scenarios", SavedScenario)
RUNS = Kind("unfinished-runs", BacktestRun)
SIMULATIONS = Kind("simulations", SavedSimulation)
PRIMERS = Kind("primers", SavedPrimer)
COLUMN_CHOICES = Kind("mappings", ColumnChoices)
PUBLICATION = Kind("settings", Publication)
LLM = Kind("language-model", ChosenLlm)
UNDO = Kind("undo", LastChange)
KINDS: list[Kind[Any]] = [
    CAMPAIGNS,
    FORECASTS,
    TRACK_RECORDS,
    SCENARIOS,
    RUNS,
    SIMULATIONS,
    PRIMERS,
    INTAKES,
    IDEAS,
    REVIEWS,
    COLUMN_CHOICES,
    PUBLICATION,
    LLM,
    UNDO,
]

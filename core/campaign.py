"""Projects, contests, campaigns and ballots: the words that everything else is written in."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from .errors import UserError
from .i18n import _

TEXT_COLUMNS = [
    "contest",
    "project_id",
    "title",
    "description",
    "category",
    "district",
    "beneficiaries",
    "title_en",
    "description_en",
    "stable_id",  # Given when a project is saved. It outlasts a change of title, number or contest.
]
# `votes` is whatever decides the outcome: the score in cumulative and ranked contests. `selected` is 1 or 0.
RESULT_COLUMNS = ["votes", "selected"]
NUMBER_COLUMNS = ["cost", "latitude", "longitude", *RESULT_COLUMNS]
KEY = ["contest", "project_id"]
_SCHEMA = [(name, "str") for name in TEXT_COLUMNS] + [(name, "float64") for name in NUMBER_COLUMNS]


@dataclass(frozen=True)
class Contest:
    """One list of projects competing for one budget under one rule.

    Args:
        id: What the projects' `contest` column holds.
        name: Recurs from cycle to cycle, unlike the id. Empty for the city-wide contest.
        budget: The whole budget, envelopes included.
        rule: One of `rules.RULES`. A greedy rule stands in for any other.
        threshold: The votes that a project needs, under every greedy rule but plain "greedy".
        vote_type: "approval", "choose-1", "cumulative" or "ordinal".
        max_choices: How many projects a voter may pick or rank.
        voters: How many voted. No forecast of this contest sees it.
        district_budgets: Envelopes, as (district, amount). Each district's projects then compete apart.
        common_pot: Whether what the envelopes leave of the budget goes to the most voted of the rest.
        category_budgets: Envelopes by category, where there are none by district.
        max_points: What a voter shares out on a cumulative ballot.
        top_per_district: Only this many projects of each district are funded, and none without a district.
        least_per_district: Each district gets this many winners before the rest compete, as far as the budget goes.
        category_caps: The most that may be spent on a category, as (category, amount).
        category_reserves: What a category's projects have first call on. What they leave goes to the rest.
    """

    id: str
    name: str = ""
    budget: float | None = None
    rule: str = "unknown"
    threshold: float = 0
    vote_type: str = "approval"
    max_choices: int | None = None
    voters: int | None = None
    district_budgets: tuple[tuple[str, float], ...] = ()
    common_pot: bool = False
    category_budgets: tuple[tuple[str, float], ...] = ()
    max_points: int | None = None
    top_per_district: int = 0
    least_per_district: int = 0
    category_caps: tuple[tuple[str, float], ...] = ()
    category_reserves: tuple[tuple[str, float], ...] = ()

    @property
    def label(self) -> str:
        return self.name or _("Whole city")

    @property
    def envelopes(self) -> dict[str, float]:
        """The budget of each district or category. Empty where all projects compete on one list."""
        return dict(self.district_budgets or self.category_budgets)

    @property
    def envelope_column(self) -> str:
        """The column of the projects that names their envelope."""
        return "category" if self.category_budgets and not self.district_budgets else "district"

    @property
    def total_budget(self) -> float | None:
        """The budget, or the sum of the envelopes where only those are stated."""
        return sum(self.envelopes.values()) if self.budget is None and self.envelopes else self.budget

    @property
    def has_quotas(self) -> bool:
        return bool(self.top_per_district or self.least_per_district or self.category_caps or self.category_reserves)

    @property
    def picks_winners(self) -> bool:
        """Whether enough is stated to say who is funded. The top few of each district need no budget."""
        return self.total_budget is not None or bool(self.top_per_district)

    def with_budget(self, budget: float) -> "Contest":
        """The contest with another budget, of which each envelope keeps its share."""
        total = self.total_budget

        def scaled(envelopes: tuple[tuple[str, float], ...]) -> tuple[tuple[str, float], ...]:
            return tuple((name, amount * budget / total) for name, amount in envelopes) if total else ()

        districts, categories = scaled(self.district_budgets), scaled(self.category_budgets)
        return replace(self, budget=budget, district_budgets=districts, category_budgets=categories)

    def with_district_budgets(self, amounts: Mapping[str, float], common_pot: bool = True) -> "Contest":
        """The contest with these envelopes in place of its own. With none, it has one list."""
        envelopes = tuple(sorted((name, float(amount)) for name, amount in amounts.items()))
        return replace(self, district_budgets=envelopes, category_budgets=(), common_pot=common_pot and bool(amounts))


@dataclass(frozen=True)
class Ballot:
    """One voter's choices: best first where they are ranked, with `points` where they are cumulative."""

    voter_id: str
    choices: tuple[str, ...]
    points: tuple[float, ...] = ()


@dataclass(frozen=True, eq=False)
class Campaign:
    """A city's contests in one cycle.

        Campaign("Lyon", 2026, pd.DataFrame({"contest": "main", "project_id": ["1"], "title": ["Trees"]}))

    Args:
        city: Its name, or "" where the source does not say.
        cycle: The year, or 0 where the source does not say.
        projects: A row for each. It gets every column of the schema, with "" for unknown text and NaN for numbers.
        contests: By id. One that the projects name and this lacks has no budget.
        currency: An ISO code, such as "EUR".
        language: That of the projects' texts, such as "fr".
        invented: Whether the data is made up, which the pages then say.
        id: What saved records know it by. Empty for a file that was only read.
    """

    city: str
    cycle: int
    projects: pd.DataFrame
    contests: Mapping[str, Contest] = field(default_factory=dict)
    currency: str = ""
    language: str = ""
    invented: bool = False
    id: str = ""

    def __post_init__(self) -> None:
        projects = _validated(self.projects)
        contests = {key: self.contests.get(key) or Contest(key) for key in sorted(projects["contest"].unique())}
        object.__setattr__(self, "projects", projects)
        object.__setattr__(self, "contests", contests)

    @property
    def finished(self) -> bool:
        """Whether it has vote counts."""
        return bool((self.projects["votes"] > 0).any())

    @property
    def decided(self) -> bool:
        """Whether it has vote counts, or at least winners and losers."""
        return self.finished or self.projects["selected"].nunique() > 1

    @property
    def has_english(self) -> bool:
        return bool((self.projects["title_en"] != "").any())

    @property
    def contest(self) -> Contest:
        """The contest of a campaign that has only one, such as `only(contest_id)` gives."""
        (contest,) = self.contests.values()
        return contest

    @cached_property
    def rows_by_contest(self) -> Mapping[Hashable, np.ndarray]:
        """The positions of each contest's projects."""
        return self.projects.groupby("contest").indices

    @cached_property
    def checksum(self) -> int:
        """Of the projects, in any order."""
        return int(pd.util.hash_pandas_object(self.projects, index=False).to_numpy().sum())

    @property
    def fingerprint(self) -> Hashable:
        """Equal for campaigns that are the same in every respect but row order: a key for caches."""
        details = (self.id, self.city, self.cycle, self.currency, self.language, self.invented)
        return *details, self.checksum, *self.contests.values()

    @property
    def stable_ids(self) -> pd.Series:
        """What saved records know each project by. Public data never changes, so there its own ids serve."""
        rows = self.projects
        return rows["stable_id"].mask(rows["stable_id"] == "", rows["contest"] + "/" + rows["project_id"])

    def with_projects(self, projects: pd.DataFrame) -> "Campaign":
        return replace(self, projects=projects)

    def with_contests(self, contests: Iterable[Contest]) -> "Campaign":
        """The campaign with these contests in place of those that have their ids."""
        return replace(self, contests={**self.contests, **{contest.id: contest for contest in contests}})

    def only(self, *contests: str) -> "Campaign":
        return self.with_projects(self.projects[self.projects["contest"].isin(contests)])

    def shuffled(self) -> "Campaign":
        """The rows in an order that follows from their text alone: sources list the winners first."""
        draw = pd.util.hash_pandas_object(self.projects[["project_id", "title"]], index=False)
        return self.with_projects(self.projects.assign(draw=draw).sort_values(["contest", "draw"]))

    def blind(self) -> "Campaign":
        """What a forecaster may see: no votes, winners, turnout or row order."""
        contests = {key: replace(contest, voters=None) for key, contest in self.contests.items()}
        return replace(self, projects=self.shuffled().projects.drop(columns=RESULT_COLUMNS), contests=contests)

    def in_english(self) -> "Campaign":
        """The campaign with the source's translations in place of the original text, where it has them."""
        rows = self.projects
        text = {
            name: rows[f"{name}_en"].where(rows[f"{name}_en"] != "", rows[name]) for name in ("title", "description")
        }
        return replace(self, projects=rows.assign(**text), language="en")


History = Sequence[Campaign]  # Oldest first.


def joined(parts: Sequence[Campaign]) -> Campaign:
    """The contests of several campaigns as one, under the first one's city and cycle."""
    contests = {key: contest for part in parts for key, contest in part.contests.items()}
    return replace(parts[0], projects=pd.concat([part.projects for part in parts]), contests=contests)


def campaign_from_rows(city: str, cycle: int, rows: Iterable[Mapping[str, Any]], **details: Any) -> Campaign:
    return Campaign(city, cycle, pd.DataFrame(list(rows)), **details)


def _validated(given: pd.DataFrame) -> pd.DataFrame:
    projects = given.reset_index(drop=True)
    if list(projects.dtypes.items()) != _SCHEMA or projects[TEXT_COLUMNS].isna().to_numpy().any():
        text = {name: projects[name].fillna("").astype("str") if name in given else "" for name in TEXT_COLUMNS}
        numbers = {name: projects[name].astype(float) if name in given else np.nan for name in NUMBER_COLUMNS}
        projects = pd.DataFrame(text | numbers, index=projects.index)
    if projects.empty:
        raise UserError(_("There are no projects to work with."))
    amounts = projects[["cost", "votes"]].to_numpy()
    for faulty, message in (
        (projects.duplicated(KEY).to_numpy(), _("Project {id} appears twice in contest {contest}.")),
        (((amounts < 0) | np.isinf(amounts)).any(axis=1), _("Project {id} has an impossible cost or vote count.")),
    ):
        if faulty.any():
            row = projects[faulty].iloc[0]
            raise UserError(message.format(id=row["project_id"], contest=row["contest"]))
    return projects

"""An intake's three records. They are apart so that a decision rewrites neither the ideas nor the reviews."""

from dataclasses import dataclass, field
from typing import Any, Literal

from .identity import new_id
from .store import Kind

Status = Literal["new", "admitted", "merged", "rejected", "withdrawn"]


@dataclass(frozen=True)
class Decision:
    status: Status
    reason: str = ""
    merged_into: str = ""  # An idea's id.


@dataclass(frozen=True)
class Step:
    """What it takes to undo one click."""

    action: Status | Literal["dismissed"]
    ideas: list[str]
    before: dict[str, Decision | None]  # None where the export's status held.
    id: str = field(default_factory=new_id)


@dataclass(frozen=True)
class SavedIntake:
    """A cycle's intake, with the organizer's work on it. The cycle needs no campaign."""

    id: str
    city_id: str
    city: str
    cycle: int
    ideas_revision: str  # New with each upload.
    revision: str  # New with each change, uploads included.
    edition: int = 0  # The cycle as the export numbers it, where that is not a year.
    currency: str = ""
    invented: bool = False
    cap: float | None = None  # The most that one project may cost.
    rules: str = ""  # The cycle's conditions, one a line. Without any, those in the publication hold.
    published: bool = False
    decisions: dict[str, Decision] = field(default_factory=dict)  # By idea. They overrule the export.
    dismissed: list[list[str]] = field(default_factory=list)  # Groups of ideas that are not duplicates.
    steps: list[Step] = field(default_factory=list)  # Oldest first.
    sent: dict[str, str] = field(default_factory=dict)  # By idea, the stable id of its project on the shortlist.

    @property
    def key(self) -> str:
        return f"{self.id}.intake"


@dataclass(frozen=True)
class SavedIdeas:
    """The ideas as the exports state them."""

    intake_id: str
    rows: list[dict[str, str | float]]

    @property
    def key(self) -> str:
        return f"{self.intake_id}.ideas"


@dataclass(frozen=True)
class SavedReviews:
    """A language model's advice."""

    intake_id: str
    reviews: dict[str, dict[str, Any]]  # By a digest of the idea's id and text, so that an edited idea has none.

    @property
    def key(self) -> str:
        return f"{self.intake_id}.reviews"


INTAKES = Kind("intakes", SavedIntake)
IDEAS = Kind("intake-ideas", SavedIdeas)
REVIEWS = Kind("intake-reviews", SavedReviews)

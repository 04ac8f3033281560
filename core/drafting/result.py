"""A draft's forecasts side by side, and the one that leads."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..evaluate.accuracy import accuracy_of
from ..evaluate.published import benchmark, pairs_right
from ..i18n import N_, _
from . import advice
from .desk import Assessment, Desk
from .opinions import Opinion, accuracy, leader, with_measured_range

INSTANT = "learned"
METHOD_NAMES = {INSTANT: N_("Instant"), "ic": N_("IC"), "rag": N_("RAG")}
METHOD_SUMMARIES = {
    INSTANT: N_("Learned from past votes"),
    "ic": N_("An AI reads all past results"),
    "rag": N_("An AI reads the closest projects"),
}


@dataclass(frozen=True, eq=False)
class MethodResult:
    method: str
    version: Assessment
    reasoning: str
    right: float | None  # The measured share of pairs of projects that the method puts in the right order.
    accuracy: str
    notes: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return _(METHOD_NAMES[self.method])


@dataclass(frozen=True, eq=False)
class Result:
    methods: dict[str, MethodResult]  # The instant forecast, then the opinions that have arrived.
    headline: MethodResult

    @property
    def instant(self) -> Assessment:
        return self.methods[INSTANT].version


def result_of(desk: Desk, version: Assessment, opinions: Sequence[Opinion] = ()) -> Result:
    methods = {INSTANT: _instant(desk, version)}
    for given in opinions:
        opinion, measured = with_measured_range(desk, given), accuracy(desk, given)
        placed = desk.placed(version, opinion.votes, opinion.low, opinion.high, opinion.error)
        methods[opinion.model] = MethodResult(
            opinion.model, placed, opinion.reasoning, measured.right, measured.sentence, opinion.notes
        )
    leading = leader(desk, version.draft, list(opinions))
    return Result(methods, methods[leading.model if leading else INSTANT])


def _instant(desk: Desk, version: Assessment) -> MethodResult:
    tau = None if desk.history[-1].invented else desk.tau
    right = pairs_right(benchmark()["tau"]["mean"]["drafts"] if tau is None else tau)
    sentence = accuracy_of(desk.model, desk.tau, drafts=True)
    return MethodResult(INSTANT, version, advice.main_reasons(version), right, sentence)

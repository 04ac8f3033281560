"""What a resident has typed in one visit. None of it is stored, and no version changes another's forecast."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from ..jobs import Job
from .draft import Draft

if TYPE_CHECKING:
    from ..llm.runner import Llm
    from ..screening.reviews import IdeaReview
    from .desk import Assessment, Desk
    from .opinions import Opinion
    from .other_ideas import Alike
    from .result import Result

MOST_VERSIONS = 20


@dataclass(eq=False)
class Version:
    """The empty form imports this module, so what needs SciPy is imported only where it is used."""

    city: str
    contest: str
    draft: Draft
    number: int = 0  # 0 for the example that the page opens with.
    asked: "dict[str, Job[Opinion]]" = field(default_factory=dict)
    pasted: "dict[str, Opinion]" = field(default_factory=dict)
    rewritten: Job[Draft] | None = None
    alike: "Alike | None" = None  # As last shown, for the summary.
    asked_review: "Job[IdeaReview] | None" = None
    pasted_review: "IdeaReview | None" = None
    _assessed: "WeakKeyDictionary[Desk, Assessment]" = field(default_factory=WeakKeyDictionary)

    def result(self, desk: "Desk") -> "Result":
        from .result import result_of

        if desk not in self._assessed:
            self._assessed[desk] = desk.assess(self.draft, self.contest)
        answers = {method: job.result for method, job in self.asked.items() if job.result} | self.pasted
        return result_of(desk, self._assessed[desk], [answers[method] for method in sorted(answers)])

    def ask(self, desk: "Desk", methods: Iterable[str], llm: "Llm") -> None:
        """Start those methods that have no answer from this model, and none on the way."""
        from .opinions import ask_opinion

        for method in methods:
            job = self.asked.get(method)
            answered = job is not None and (job.running or (job.result and job.result.source == llm.model.name))
            if not answered and method not in self.pasted:
                self.asked[method] = Job(partial(ask_opinion, desk, self.draft, self.contest, method, llm))

    def paste(self, desk: "Desk", method: str, reply: str) -> None:
        """Raises UserError where the reply holds no possible forecast."""
        from .opinions import read_reply

        self.pasted[method] = read_reply(desk, self.draft, self.contest, method, reply)
        self.asked.pop(method, None)

    def forget_reply(self, method: str) -> None:
        self.pasted.pop(method, None)

    def forget_review(self) -> None:
        self.asked_review = self.pasted_review = None

    @property
    def review(self) -> "IdeaReview | None":
        """The checklist as a model has answered it."""
        return self.pasted_review or (self.asked_review.result if self.asked_review else None)

    @property
    def waiting(self) -> set[str]:
        return {method for method, job in self.asked.items() if job.running}


def versions_in(kept: list[Version], city: str, contest: str) -> list[Version]:
    return [version for version in kept if (version.city, version.contest) == (city, contest)]


def add_version(kept: list[Version], city: str, contest: str, draft: Draft) -> None:
    """Unless it is the last one again. Models never see the price, so a repriced draft keeps their answers."""
    earlier = versions_in(kept, city, contest)
    if earlier and earlier[-1].draft == draft:
        return
    version = Version(city, contest, draft, earlier[-1].number + 1 if earlier else 1)
    for other in earlier:
        if replace(other.draft, cost=draft.cost) == draft:
            version.asked, version.pasted = other.asked, other.pasted
    kept.append(version)
    del kept[:-MOST_VERSIONS]

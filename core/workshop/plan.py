"""A facilitator's task as one call, for the page and the command: `Plan(study, setup).carry_out(llm)`."""

from collections.abc import Hashable
from dataclasses import dataclass

from ..jobs import Progress
from ..llm.runner import Estimate, Llm, Usage
from ..simulation.ballot_paper import has_draft
from ..simulation.experiments import variants
from ..simulation.run import Run
from ..simulation.setup import Setup
from ..simulation.simulate import estimate, simulate
from ..simulation.studies import Study
from .saved import owner_of, save_run


@dataclass(frozen=True)
class Report:
    runs: list[Run]  # One, or one for each setting of an experiment.
    usage: Usage | None  # Of the LLM, where there was one.


@dataclass(frozen=True, eq=False)
class Plan:
    study: Study
    setup: Setup
    experiment: str = ""  # One of EXPERIMENTS, or none for a single run.

    @property
    def setups(self) -> list[Setup]:
        return variants(self.experiment, self.setup) if self.experiment else [self.setup]

    @property
    def private(self) -> bool:
        """Whether it holds a resident's draft, which is never stored or shown to anyone else."""
        return has_draft(self.study.paper)

    @property
    def fingerprint(self) -> Hashable:
        """Of all that the runs depend on but the LLM: a key for caches."""
        humans = self.study.humans(self.setup)
        return self.study.paper.fingerprint, repr(self.setups), humans and tuple(humans.totals)

    def estimate(self, llm: Llm) -> Estimate:
        """What live voters still need, leaving out the answers that are cached."""
        return estimate(self.study, self.setups, llm)

    def carry_out(self, llm: Llm | None = None, progress: Progress | None = None, *, save: bool = False) -> Report:
        """With `save`, each run in which someone voted is kept with its campaign as soon as it is done."""
        if save:
            owner_of(self.study.paper)  # Refuses before anything is paid for.
        if llm:
            llm.usage = Usage()
        runs = []
        for setup in self.setups:
            runs.append(simulate(self.study, setup, llm, progress))
            if save and runs[-1].counted:
                save_run(runs[-1])
        return Report(runs, llm.usage if llm else None)

"""The interface that baselines, the learned model and LLM prompts share."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, Self

import numpy as np
import pandas as pd

from ..campaign import Campaign, History
from ..errors import UserError
from ..i18n import _
from ..jobs import Progress
from ..llm.chat import Request
from .primer import Primer
from .scale import Scale
from .uncertainty import Deviations, measure_deviations

if TYPE_CHECKING:
    from ..llm.runner import Llm


@dataclass(frozen=True)
class Options:
    """Each forecaster takes what concerns it.

    Attributes:
        llm: For the forecasters that ask one.
        english: Prompts in English, whatever the city's language.
        shuffles: How many orders of the list `whole-list` averages over.
        draft: Each project is a draft that would join the last cycle's list.
        dimension: The PCA dimension of `pvm` and `knn`. None picks it on the history.
        primers: `learned` uses those whose authors saw nothing later than its history.
        progress: Told how far the work is, and able to cancel it.
    """

    llm: "Llm | None" = None
    english: bool = False
    shuffles: int = 1
    draft: bool = False
    dimension: int | None = None
    primers: tuple[Primer, ...] = ()
    progress: Progress = field(default_factory=Progress)


class Forecaster(ABC):
    """`fit(history)`, then `predict(campaign.blind())`. `core.forecast.run.forecast` does the second for you."""

    name: ClassVar[str]
    summary: ClassVar[str]
    uses_llm: ClassVar[bool] = False
    needs_history: ClassVar[bool] = True

    def __init__(self, options: Options | None = None) -> None:
        self.options = options or Options()
        self.notes: list[str] = []  # What the user should know of the fit or the forecast.
        self.history: History = []
        self.scale = Scale([])

    @property
    def source(self) -> str:
        """The LLM that answers, if one does."""
        return self.options.llm.model.name if self.uses_llm and self.options.llm else ""

    def fit(self, history: History) -> Self:
        self.history = [
            past.with_projects(past.projects.dropna(subset="votes")).shuffled() for past in history if past.finished
        ]
        if self.needs_history and not self.history:
            raise UserError(_("{model} needs the results of an earlier cycle.", model=self.name))
        self.scale = Scale(self.history)
        self.notes = []
        vars(self).pop("deviations", None)
        self._fit()
        return self

    @abstractmethod
    def _fit(self) -> None: ...

    @abstractmethod
    def predict(self, campaign: Campaign) -> pd.DataFrame:
        """A row for each project, in the campaign's order: see `predictions`."""

    def hindcast(self) -> np.ndarray | None:
        """Votes for the history's last cycle, forecast from those before it. None where that cannot be had free."""
        earlier = self.history[:-1]
        if self.uses_llm or not self.history or (self.needs_history and not earlier):
            return None
        return type(self)(self.options).fit(earlier).predict(self.history[-1].blind())["votes"].to_numpy()

    def requests(self, campaign: Campaign) -> list[Request]:
        """What `predict` would ask an LLM, so that the cost can be shown first."""
        return []

    @cached_property
    def deviations(self) -> Deviations:
        """How wrong this forecaster tends to be here."""
        if not self.history:
            return Deviations()
        return measure_deviations(self.history[-1].projects, self.hindcast())

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)


def predictions(votes: object, reasoning: object = "", error: object = "") -> pd.DataFrame:
    """What `predict` returns. Where a call failed, `votes` is NaN and `error` says why."""
    return pd.DataFrame({"votes": np.asarray(votes, float), "reasoning": reasoning, "error": error})

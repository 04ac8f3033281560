"""`whole-list` with no key: a prompt to copy into any chat assistant, and its answer pasted back."""

from collections.abc import Sequence

from ..campaign import Campaign, History
from ..errors import UserError
from ..i18n import _
from .base import Options
from .own_results import before
from .prompts.whole_list import WholeList
from .run import Forecast, described

_MOST_SOURCE_CHARACTERS = 60


class CopyPastePrompt:
    """One campaign's prompt, and the reading of answers to it."""

    def __init__(self, history: History, campaign: Campaign, *, english: bool = False) -> None:
        self.history, self.notes = before(campaign, history)
        self._blind = campaign.blind()
        self._forecaster = WholeList(Options(english=english)).fit(self.history)

    def prompt(self) -> str:
        return self._forecaster.prompt(self._blind)

    def read(self, answer: str | Sequence[str], assistant: str) -> tuple[Forecast, str]:
        """The forecast from a reply, or from it and its follow-ups, and what to ask next if projects are missing."""
        if not 0 < len(assistant.strip()) <= _MOST_SOURCE_CHARACTERS:
            raise UserError(_("Name the assistant that answered, in a few words, so that its forecast is labelled."))
        self._forecaster.notes = list(self.notes)
        predicted = self._forecaster.from_answers(self._blind, [answer] if isinstance(answer, str) else answer)
        # The source names a track record, so it is the same in every language.
        forecast = described(self._forecaster, self._blind, predicted, f"{assistant.strip()}, pasted")
        return forecast, self._forecaster.follow_up(self._blind, predicted)

"""A draft beside the ideas that others have submitted: those that are open now, and those that were rejected."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..campaign import History
from ..errors import UserError
from ..i18n import _, money
from ..intake.ideas import STANDING, Intake, ideas_table
from ..intake.past import past_ideas, past_table
from ..intake.saved import open_intake
from ..jobs import Progress
from ..llm.runner import Llm
from ..screening import reviews
from ..screening.past_ideas import REJECTED, PastIdeas
from ..screening.prompt import ReviewPrompt
from ..screening.reviews import IdeaReview
from ..text.likeness import LIKELY, DraftSearch
from ..text.words import fold
from .draft import DRAFT_ID, Draft

_SHOWN = 3
_SIMILAR = 0.35  # Higher than for organizers, who would rather dismiss a wrong lead than miss a duplicate.


@dataclass(frozen=True, eq=False)
class Alike:
    """What a resident should know before submitting. Both tables have the closest idea first.

    Attributes:
        proposed: Ideas of the open intake that could be supported instead, each marked if it is a `duplicate`.
        rejected: Similar ideas that were turned down, with their `cycle` and `reason`.
        over_cap: A sentence if the typed price is more than one project may cost.
    """

    proposed: pd.DataFrame
    rejected: pd.DataFrame
    over_cap: str


class OtherIdeas:
    """A city's submitted ideas, ready for drafts. Nothing of a draft is stored.

    Args:
        history: The city's finished campaigns, oldest first.
        intakes: Its published intakes, oldest first. There may be none.
        progress: Told how many titles have been read.
    """

    def __init__(self, history: History, intakes: Sequence[Intake], progress: Progress | None = None) -> None:
        current = open_intake(intakes, history)
        ideas = current.ideas if current else ideas_table(pd.DataFrame())
        self._city, self._cap = history[-1].city, current.cap if current else None
        self._currency = (current.currency if current else "") or history[-1].currency
        self._open = ideas[ideas["status"].isin([*STANDING, "merged"])].set_index("id", drop=False)
        self._search = DraftSearch(self._open, progress)
        self._districts = {fold(district) for district in self._open["district"].unique()}
        # Ballots alone tell nothing of what gets rejected.
        self._past = PastIdeas(past_ideas(history, intakes) if intakes else past_table([], []), progress)

    def alike(self, draft: Draft) -> Alike:
        row = _as_idea(draft)
        rejected = self._past.precedents(row, _SHOWN, outcomes=[REJECTED], private=True)
        over_cap = ""
        if self._cap and draft.cost and draft.cost > self._cap:
            over_cap = _("The city accepts projects of up to {cap}.", cap=money(self._cap, self._currency))
        return Alike(self._proposed(row), rejected, over_cap)

    def ask_review(self, draft: Draft, rules: str, llm: Llm, progress: Progress) -> IdeaReview:
        """The checklist as a model answers it. Pass a private `Llm`. Raises UserError where the call failed."""
        found = reviews.review_ideas(self._prompt(rules), _as_idea(draft), llm, progress)
        if found.failed:
            raise UserError(found.failed[DRAFT_ID])
        return found.done[DRAFT_ID]

    def prompt_to_copy(self, draft: Draft, rules: str) -> str:
        return reviews.prompt_to_copy(self._prompt(rules), _as_idea(draft), private=True)

    def read_review(self, draft: Draft, rules: str, text: str) -> IdeaReview:
        """What a chat assistant answered to `prompt_to_copy`. Raises UserError where that is no review of it."""
        return reviews.read_pasted(self._prompt(rules), _as_idea(draft), text)[DRAFT_ID]

    def _prompt(self, rules: str) -> ReviewPrompt:
        return ReviewPrompt(self._city, self._past, rules, self._cap, self._currency)

    def _proposed(self, draft: pd.DataFrame) -> pd.DataFrame:
        # The form offers last cycle's districts. One that the intake does not know must not set every idea apart.
        if fold(draft["district"].iloc[0]) not in self._districts:
            draft = draft.assign(district="")
        likeness = self._search.likeness_to(draft)
        rows = np.flatnonzero(likeness >= _SIMILAR)
        rows = rows[np.argsort(-likeness[rows], kind="stable")]
        found = self._open.iloc[rows]
        # A merged idea lives on in the one that took it in.
        standing = found["merged_into"].where(found["merged_into"].isin(self._open.index), found["id"])
        return self._open.loc[standing].assign(duplicate=likeness[rows] >= LIKELY).drop_duplicates("id").head(_SHOWN)


def _as_idea(draft: Draft) -> pd.DataFrame:
    return pd.DataFrame([vars(draft) | {"id": DRAFT_ID}])

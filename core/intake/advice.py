"""A language model's reviews of an intake, asked for or pasted. They are kept beside the ideas, and decide nothing."""

from collections.abc import Mapping
from dataclasses import asdict
from functools import partial

import pandas as pd

from ..jobs import Progress
from ..llm.runner import Llm
from ..screening.prompt import ReviewPrompt
from ..screening.reviews import IdeaReview, Reviews, read_pasted, review_ideas
from ..workspace.intake_records import REVIEWS, SavedReviews
from ..workspace.publication import publication
from ..workspace.store import transaction
from .ideas import Intake
from .saved import current
from .worklist import Worklist


def review_prompt(work: Worklist) -> ReviewPrompt:
    saved = work.intake.saved
    return ReviewPrompt(saved.city, work.findings.past, rules_of(work.intake), saved.cap, saved.currency)


def rules_of(intake: Intake) -> str:
    """The local rules in Settings are those of the city that visitors see, and of no other."""
    chosen = publication()
    return intake.saved.rules or (chosen.rules if chosen.city_id == intake.saved.city_id else "")


def ask_for_reviews(work: Worklist, ideas: pd.DataFrame, llm: Llm, progress: Progress) -> Reviews:
    """Each batch is saved as it arrives, so a cancelled run loses nothing."""
    return review_ideas(review_prompt(work), ideas, llm, progress, partial(_keep, work))


def paste_reviews(work: Worklist, answer: str) -> int:
    """Save the reviews in a chat assistant's answer. Returns how many there were."""
    reviews = read_pasted(review_prompt(work), work.intake.ideas, answer)
    _keep(work, reviews)
    return len(reviews)


def forget_reviews(work: Worklist) -> None:
    REVIEWS.delete(SavedReviews(work.intake.saved.id, {}).key)


def _keep(work: Worklist, reviews: Mapping[str, IdeaReview]) -> None:
    intake = work.intake
    new = {work.findings.versions[intake.positions[key]]: asdict(review) for key, review in reviews.items()}
    with transaction() as change:
        current(intake)  # Refuses if it was deleted meanwhile.
        empty = SavedReviews(intake.saved.id, {})
        kept = REVIEWS.get(empty.key) or empty
        change.put(REVIEWS, SavedReviews(kept.intake_id, kept.reviews | new))

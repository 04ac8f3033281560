"""The parts of the kernel, grouped into reasons that a resident can read."""

import numpy as np
import pandas as pd

from ...i18n import N_, _
from ..scale import centred
from .list_numbers import COST_NUMBERS, RIVAL_NUMBERS, WORDING_NUMBERS

REASONS = {
    "elsewhere": ["prior"],
    "precedents": ["meaning", "meaning_in_contest", "spelling", "resubmission", "opening"],
    "size": [*COST_NUMBERS, "cost_in_contest"],
    "place": ["spelling_in_district", "names", "names_in_district", "district", "nearby"],
    "category": ["category"],
    "rivals": RIVAL_NUMBERS,
    "wording": WORDING_NUMBERS,
    "primer": ["primer"],
}
REASON_LABELS = {
    "elsewhere": N_("Such ideas elsewhere"),
    "precedents": N_("Similar projects here"),
    "size": N_("Its size"),
    "place": N_("Its location"),
    "category": N_("Its category"),
    "rivals": N_("Competing projects"),
    "wording": N_("The title's scope"),
    "primer": N_("AI-written examples"),
}
_WORTH_NAMING = 0.08  # In appeal, of which 1 about doubles the votes.
_MOST_NAMED = 3


def grouped(parts: pd.DataFrame, *, with_primer: bool) -> pd.DataFrame:
    """From a column for each part of the kernel that adds something, to one for each of REASONS."""
    reasons = [reason for reason in REASONS if with_primer or reason != "primer"]
    membership = np.array([[part in REASONS[reason] for reason in reasons] for part in parts.columns])
    return pd.DataFrame(parts.to_numpy(float) @ membership, columns=reasons)


def in_words(reasons: pd.DataFrame, contests: np.ndarray) -> list[str]:
    """For each project, what sets it apart most from the rest of its contest."""
    apart = np.column_stack([centred(reasons[name].to_numpy(), contests) for name in reasons])
    labels, ordinary = [_(REASON_LABELS[name]) for name in reasons], _("Nothing sets it apart from its rivals.")
    sentences = []
    for row in apart:
        named = [at for at in np.argsort(-np.abs(row))[:_MOST_NAMED] if abs(row[at]) > _WORTH_NAMING]
        sentences.append("  ".join(f"{'▲' if row[at] > 0 else '▼'} {labels[at]}." for at in named) or ordinary)
    return sentences

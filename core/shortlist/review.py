"""What an organizer should look at in the proposals themselves, whatever the model."""

from dataclasses import dataclass

import pandas as pd

from ..campaign import KEY, Campaign, History
from ..drafting.advice import outcome_sentence
from ..drafting.precedents import Precedents
from ..jobs import Progress
from ..text.duplicates import find_overlaps
from ..text.encoder import encode
from ..text.instructions import addresses_model

_PRECEDENTS = 3


@dataclass(frozen=True, eq=False)
class Review:
    duplicates: list[pd.DataFrame]
    related: list[pd.DataFrame]
    addressing_model: pd.DataFrame
    precedents: dict[tuple[str, str], list[str]]


def review(history: History, campaign: Campaign, progress: Progress) -> Review:
    projects = campaign.blind().projects
    titles = projects["title"].tolist()
    overlaps = find_overlaps(projects, encode(titles, progress=progress))
    precedents = {}
    if history:
        past = Precedents(history, progress)
        records = past.projects.to_dict("records")
        for key, rows in zip(
            projects[KEY].itertuples(index=False, name=None), past.nearest(titles, _PRECEDENTS), strict=True
        ):
            precedents[key] = [f"{records[row]['title']} ({outcome_sentence(records[row])})" for row in rows]
    return Review(
        [projects.iloc[list(group.rows)] for group in overlaps if group.kind == "duplicate"],
        [projects.iloc[list(group.rows)] for group in overlaps if group.kind == "related"],
        projects[(projects["title"] + " " + projects["description"]).map(addresses_model).astype(bool)],
        precedents,
    )

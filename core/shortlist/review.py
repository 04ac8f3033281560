"""What an organizer should look at in the proposals themselves, whatever the model."""

from dataclasses import dataclass, field

from ..campaign import Campaign, History
from ..drafting.advice import outcome_sentence
from ..drafting.precedents import Precedents
from ..drafting.verdict_desk import verdict_sentence
from ..forecast.verdicts import only_verdicts
from ..jobs import Progress
from ..text.duplicates import find_duplicates
from ..text.instructions import addresses_model
from ..text.likeness import LIKELY

_PRECEDENTS = 3


@dataclass(frozen=True, eq=False)
class Review:
    """Projects are given by their stable ids."""

    duplicates: list[list[str]] = field(default_factory=list)
    alike: list[list[str]] = field(default_factory=list)  # Weaker leads.
    addressing_model: list[str] = field(default_factory=list)
    precedents: dict[str, list[str]] = field(default_factory=dict)


def review_proposals(history: History, campaign: Campaign, progress: Progress) -> Review:
    blind = campaign.blind()
    projects, ids = blind.projects, blind.stable_ids
    titles = projects["title"].tolist()
    likely = find_duplicates(projects, progress, least=LIKELY)
    weaker = [group for group in find_duplicates(projects) if not group.likely]
    precedents = {}
    if only_verdicts(history):  # Precedents are found among projects that have a count.
        history = [one.with_projects(one.projects.assign(votes=one.projects["selected"])) for one in history]
        describe = verdict_sentence
    else:
        history, describe = [one for one in history if one.finished], outcome_sentence
    if history:
        past = Precedents(history, progress)
        records = past.projects.to_dict("records")
        for key, rows in zip(ids, past.nearest(titles, _PRECEDENTS), strict=True):
            precedents[key] = [f"{records[row]['title']} ({describe(records[row])})" for row in rows]
    return Review(
        [ids[list(group.rows)].tolist() for group in likely],
        [ids[list(group.rows)].tolist() for group in weaker],
        ids[(projects["title"] + " " + projects["description"]).map(addresses_model).astype(bool)].tolist(),
        precedents,
    )

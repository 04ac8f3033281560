"""A run's ballots as files, marked as simulated."""

import pandas as pd

from ..errors import UserError
from ..i18n import _
from ..sources.pb import PbFile, write_pb
from ..spreadsheets import to_csv
from .measures import marks
from .run import Run
from .setup import POINTS

_VOTE_TYPES = {"cumulative": "cumulative", "ranked": "ordinal"}
_COUNTRIES = (
    "France",
    "Hungary",
    "Netherlands",
    "Poland",
    "Switzerland",
)  # Those that Pabulib's names here start with.


def ballots_csv(run: Run) -> bytes:
    """A row for every voter, failed and invalid ones too."""
    rows = [
        {
            "simulated_voter": ballot.voter_id,
            "vote": ",".join(ballot.choices),
            "points": ",".join(f"{points:g}" for points in ballot.points),
            "invalid": ",".join(vote.faults),
            "error": vote.error,
            "persona": run.personas[vote.voter].describe() if run.personas and run.setup.personas else "",
            "answer": vote.answer,
        }
        for vote, ballot in zip(run.votes, run.ballots(run.votes), strict=True)
    ]
    return to_csv(pd.DataFrame(rows))


def ballots_pb(run: Run) -> bytes:
    """Pabulib's format has no place for a ballot that breaks the rules, so it holds the valid ones and says so."""
    election, setup = run.election, run.setup
    valid = [vote for vote in run.counted if not vote.faults and all(points % 1 == 0 for points in vote.points)]
    if not valid or not election.budget or any(project.cost is None for project in election.projects):
        raise UserError(_("A .pb file needs a budget, a cost for every project and at least one valid ballot."))
    country = election.contest.partition("_")[0]
    limits = {"k-approval": {"min_length": setup.k, "max_length": setup.k}, "cumulative": {"max_sum_points": POINTS}}
    limits["ranked"] = limits["k-approval"]
    year = election.cycle or pd.Timestamp.now().year
    meta = {
        "description": "SIMULATED ballots: no resident cast them",
        "country": country if country in _COUNTRIES else "Worldwide",
        "unit": election.city or "Unknown",
        "instance": f"{year}-simulated",
        "num_projects": len(election.projects),
        "num_votes": len(valid),
        "budget": round(election.budget),
        "vote_type": _VOTE_TYPES.get(setup.method, "approval"),
        "rule": "unknown",
        "date_begin": year,
        "date_end": year,
        **limits.get(setup.method, {}),
        **({"currency": election.currency} if election.currency else {}),
        **({"fully_funded": 1} if sum(project.cost or 0 for project in election.projects) <= election.budget else {}),
        "experimental": 1,
        "comment": f"#1: Simulated by Ballotcast ({run.label}). "
        f"#2: Failed or invalid ballots left out: {len(run.votes) - len(valid)}.",
    }
    votes = marks(valid, len(election.projects)).sum(axis=0).tolist()
    scores = Run(election, setup, [], valid).totals.round().tolist()
    rows = [
        {"project_id": project.id, "cost": round(project.cost or 0), "votes": count}
        | ({"score": score} if setup.method in _VOTE_TYPES else {})
        | {"name": project.title or project.id}
        | ({"category": project.category} if election.categories else {})
        | ({"district": project.district} if all(one.district for one in election.projects) else {})
        for project, count, score in zip(election.projects, votes, scores, strict=True)
    ]
    return write_pb(PbFile("", {key: str(value) for key, value in meta.items()}, rows, run.ballots(valid)))

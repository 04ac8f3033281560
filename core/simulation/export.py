"""A run's ballots as files, marked as simulated."""

import pandas as pd

from ..errors import UserError
from ..i18n import _
from ..sources.pb import PbFile, write_pb
from ..spreadsheets import to_csv
from .ballot_paper import categories_of
from .measures import marks
from .run import Run, Vote, score_matrix
from .setup import POINTS

_VOTE_TYPES = {"cumulative": "cumulative", "ranked": "ordinal"}
# Those that the names of the catalogue's contests start with.
_COUNTRIES = ("France", "Hungary", "Netherlands", "Poland", "Switzerland")


def ballots_csv(run: Run) -> bytes:
    """A row for every voter, failed and invalid ones too. `counted` is what each project of `vote` got for it."""
    worth = {vote.voter: scores[list(vote.choices)] for vote, scores in zip(run.counted, run.scores, strict=True)}
    rows = [
        {
            "simulated_voter": ballot.voter_id,
            "vote": ",".join(ballot.choices),
            "points": ",".join(f"{points:g}" for points in ballot.points),
            "invalid": ",".join(vote.faults),
            "error": vote.error,
            "persona": run.personas[vote.voter].describe() if run.personas and run.setup.personas else "",
            "answer": vote.answer,
            "counted": ",".join(f"{score:g}" for score in worth.get(vote.voter, [])),
        }
        for vote, ballot in zip(run.votes, run.ballots(run.votes), strict=True)
    ]
    return to_csv(pd.DataFrame(rows))


def valid_votes(run: Run) -> list[Vote]:
    return [vote for vote in run.counted if not vote.faults and all(points % 1 == 0 for points in vote.points)]


def ballots_pb(run: Run) -> bytes:
    """Pabulib's format has no place for a ballot that breaks the rules, so it holds the valid ones and says so."""
    paper, setup = run.paper, run.setup
    projects, budget = paper.projects, paper.contest.total_budget
    valid = valid_votes(run)
    if not valid or not budget or projects["cost"].isna().any():
        raise UserError(_("A .pb file needs a budget, a cost for every project and at least one valid ballot."))
    country = paper.contest.id.partition("_")[0]
    limits = {"k-approval": {"min_length": setup.k, "max_length": setup.k}, "cumulative": {"max_sum_points": POINTS}}
    limits["ranked"] = limits["k-approval"]
    year = paper.cycle or pd.Timestamp.now().year
    meta = {
        "description": "SIMULATED ballots: no resident cast them",
        "country": country if country in _COUNTRIES else "Worldwide",
        "unit": paper.city or "Unknown",
        "instance": f"{year}-simulated",
        "num_projects": len(projects),
        "num_votes": len(valid),
        "budget": round(budget),
        "vote_type": _VOTE_TYPES.get(setup.method, "approval"),
        "rule": "unknown",
        "date_begin": year,
        "date_end": year,
        **limits.get(setup.method, {}),
        **({"currency": paper.currency} if paper.currency else {}),
        **({"fully_funded": 1} if projects["cost"].sum() <= budget else {}),
        "experimental": 1,
        "comment": f"#1: Simulated by Ballotcast ({run.label}). "
        f"#2: Failed or invalid ballots left out: {len(run.votes) - len(valid)}.",
    }
    columns = {"project_id": projects["project_id"], "cost": projects["cost"].round()}
    columns["votes"] = marks(valid, len(projects)).sum(axis=0).astype(int)
    if setup.method in _VOTE_TYPES:
        columns["score"] = score_matrix(valid, len(projects), setup).sum(axis=0).round()
    columns["name"] = projects["title"].mask(projects["title"] == "", projects["project_id"])
    if categories_of(paper):
        columns["category"] = projects["category"]
    if (projects["district"] != "").all():
        columns["district"] = projects["district"]
    rows = pd.DataFrame(columns).to_dict("records")
    return write_pb(PbFile("", {key: str(value) for key, value in meta.items()}, rows, run.ballots(valid)))

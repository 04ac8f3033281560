"""The Zurich experiment: its bundled projects, and its participants' answers and ballots, which are downloaded."""

import csv
import io
from functools import cache, lru_cache
from pathlib import Path
from typing import IO

import pandas as pd

from ..campaign import Campaign, Contest
from ..settings import DATA
from ..sources.catalogue import pb_file
from ..sources.downloads import VOTING_PAPER
from .personas import IMPORTANCE, Persona
from .run import Humans, Vote, score_matrix
from .setup import Setup

_BALLOT_FILES = {"approval": "SN", "k-approval": "S5", "cumulative": "D10", "ranked": "S5R"}
_PLACES = ("1st", "2nd", "3rd")
_PRIORITIES = ("District Importance", "Topic Importance", "Cost Importance")
_SURVEY_COLUMNS = ["ID", "District", *_PRIORITIES, *(f"{p} {part}" for p in _PLACES for part in ("Topic", "Score"))]


@cache
def paper() -> Campaign:
    contest = Contest("Switzerland_Zurich", budget=60_000)
    projects = pd.read_csv(DATA / "zurich_projects.csv", dtype={"project_id": str}).assign(contest=contest.id)
    return Campaign("Zurich", 2023, projects, {contest.id: contest}, "CHF", "en", id="zurich-2023")


def is_zurich(other: Campaign) -> bool:
    return other.checksum == paper().checksum


def survey() -> dict[str, Persona]:
    """By participant, in the order that the recordings number them."""
    return _personas(VOTING_PAPER.fetch("data/lab_meta.csv", _preferences_only))


def humans(method: str) -> Humans:
    """The participants' ballots under that method. They picked and ranked five, whatever k is simulated."""
    file = pb_file(f"Switzerland_Zurich_{_BALLOT_FILES[method]}", ballots=True)
    cast = {ballot.voter_id: ballot for ballot in file.ballots}
    votes = [
        Vote(voter, tuple(int(choice) - 1 for choice in cast[person].choices), cast[person].points)
        for voter, person in enumerate(survey())
    ]
    return Humans(score_matrix(votes, len(paper().projects), Setup(method=method)).sum(axis=0).tolist(), votes)


def _preferences_only(download: IO[bytes]) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, _SURVEY_COLUMNS, extrasaction="ignore")
    writer.writeheader()
    writer.writerows(csv.DictReader(io.TextIOWrapper(download, encoding="utf-8-sig", newline="")))
    return text.getvalue().encode()


@lru_cache(maxsize=1)
def _personas(path: Path) -> dict[str, Persona]:
    def category(topic: str) -> str:
        return "Transportation" if topic == "Transport" else topic

    with path.open(encoding="utf-8", newline="") as file:
        return {
            row["ID"]: Persona(
                row["District"],
                {category(row[f"{place} Topic"]): float(row[f"{place} Score"]) / 100 for place in _PLACES},
                *(IMPORTANCE.index(row[name].lower()) for name in _PRIORITIES),
            )
            for row in csv.DictReader(file)
        }

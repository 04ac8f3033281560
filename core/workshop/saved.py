"""Finished simulations, into the workspace and out of it."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from pydantic import TypeAdapter

from ..campaign import Campaign, Contest, campaign_from_rows
from ..errors import UserError
from ..i18n import _
from ..simulation.ballot_paper import PRINTED, has_draft
from ..simulation.personas import Persona
from ..simulation.run import Humans, Run, Vote
from ..simulation.setup import METHODS, ORDERS, Setup
from ..workspace.cities import find_campaign
from ..workspace.forecasts import keep
from ..workspace.identity import campaign_id
from ..workspace.records import SIMULATIONS, SavedSimulation


@dataclass(frozen=True)
class _StoredPaper:
    city: str
    cycle: int
    contest: str
    projects: list[dict[str, str | float | None]]  # Each has an `id`, and the other printed columns.
    budget: float | None
    currency: str
    language: str
    invented: bool


@dataclass(frozen=True)
class _StoredRun:
    """A change here is a change of the stored format: see docs/storage.md."""

    election: _StoredPaper
    setup: Setup
    personas: list[Persona]
    votes: list[Vote]
    humans: Humans | None
    origin: str


_STORED = TypeAdapter(_StoredRun)


def owner_of(paper: Campaign) -> str:
    """The id of the campaign that a run on this ballot paper is kept with."""
    if has_draft(paper):
        raise UserError(_("A run with a draft is never stored."))
    if not (owner := campaign_id(paper)):
        raise UserError(_("A run is kept with its campaign. Save these projects on the Campaigns page first."))
    return owner


def save_run(run: Run) -> None:
    """It replaces an earlier run of the same voters and set-up on the same projects."""
    owner, paper = owner_of(run.paper), run.paper
    projects = paper.projects[PRINTED].rename(columns={"project_id": "id"}).replace(np.nan, None).to_dict("records")
    details = paper.contest.total_budget, paper.currency, paper.language, paper.invented
    listed = _StoredPaper(paper.city, paper.cycle, paper.contest.id, projects, *details)
    stored = _STORED.dump_python(
        _StoredRun(listed, run.setup, run.personas, run.votes, run.humans, run.origin), mode="json"
    )
    earlier = (key for key, other in saved_runs()[0].items() if other.name == run.name)
    keep(SIMULATIONS, SavedSimulation(owner, next(earlier, run.name).rpartition(".")[2], stored))


def saved_runs() -> tuple[dict[str, Run], dict[str, str]]:
    """By key: the runs, under their campaigns' present names, and a message for each that does not open."""
    opened, damaged = _opened(SIMULATIONS.stamp())
    message = _("A saved run is damaged and cannot be shown: {file}")
    problems = {key: message.format(file=SIMULATIONS.path(key)) for key in damaged}
    return {key: _as_named_now(run) for key, run in opened.items()}, problems | SIMULATIONS.damaged()


def delete_runs(keys: list[str]) -> None:
    for key in keys:
        SIMULATIONS.delete(key)


@lru_cache(maxsize=1)
def _opened(stamp: object) -> tuple[dict[str, Run], list[str]]:
    runs, damaged = {}, []
    for saved in SIMULATIONS.all():
        try:
            runs[saved.key] = _run(saved)
        except (ValueError, LookupError, UserError):
            damaged.append(saved.key)
    return runs, damaged


def _run(saved: SavedSimulation) -> Run:
    stored = _STORED.validate_python(saved.run)
    listed = stored.election
    paper = campaign_from_rows(
        listed.city,
        listed.cycle,
        (row | {"contest": listed.contest, "project_id": row["id"]} for row in listed.projects),
        contests={listed.contest: Contest(listed.contest, budget=listed.budget)},
        currency=listed.currency,
        language=listed.language,
        invented=listed.invented,
        id=saved.campaign_id,
    )
    _check(stored)
    return Run(paper, stored.setup, stored.personas, stored.votes, stored.humans, stored.origin)


def _check(stored: _StoredRun) -> None:
    """What the types do not say, so that a faulty run fails here and not in the middle of a page."""
    setup, places = stored.setup, range(len(stored.election.projects))
    humans = stored.humans or Humans([None] * len(places))
    if setup.method not in METHODS or setup.order not in ORDERS or len(humans.totals) != len(places):
        raise ValueError("the set-up or the real result does not fit")
    for vote in [*stored.votes, *humans.votes]:
        if not all(choice in places for choice in vote.choices):
            raise ValueError("a vote for a project that is not on the list")
        if setup.method == "cumulative" and (len(vote.points) != len(vote.choices) or min(vote.points, default=1) <= 0):
            raise ValueError("points that do not match the choices")


def _as_named_now(run: Run) -> Run:
    owner = find_campaign(run.paper.id)
    return replace(run, paper=replace(run.paper, city=owner.city, cycle=owner.cycle)) if owner else run

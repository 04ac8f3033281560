"""A contest's funded projects under a rule given by name."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import repeat

import numpy as np
import pandas as pd

from ..campaign import Ballot, Campaign, Contest
from ..errors import UserError
from ..i18n import _
from .equal_shares import EqualShares
from .greedy_rules import GREEDY_RULES, greedy

_EQUAL_SHARES = ("equalshares", "equalshares/add1", "equalshares-comparison", "equalshares/add1-comparison")
RULES = (*GREEDY_RULES, *_EQUAL_SHARES)


def needs_ballots(rule: str) -> bool:
    return rule in _EQUAL_SHARES


def stand_in(rule: str) -> str:
    """The greedy rule that takes the place of one that needs ballots or cannot be computed."""
    if rule in GREEDY_RULES:
        return rule
    # Nearly all of Pabulib's custom rules stop at the first misfit, then top up from outside the budget.
    return "greedy-no-skip" if rule == "greedy-custom" else "greedy"


def outcome(campaign: Campaign, contest_id: str, rule: str | None = None, ballots: Sequence[Ballot] = ()) -> list[str]:
    """The ids that `rule` funds, most votes first. Without `rule`, the contest's own or its stand-in.

    Ties go to the cheaper project, then to the lower id. `caveats` says what was assumed.
    """
    contest = campaign.contests[contest_id]
    rule = rule or contest.rule
    if contest.budget is None or contest.budget < 0:
        raise UserError(_("Contest {contest} has no budget, so no rule can pick its winners.", contest=contest_id))
    projects = _costed_projects(campaign, contest_id)
    ids, costs = projects["project_id"].tolist(), projects["cost"].to_numpy()
    votes = projects["votes"].to_numpy()
    if np.isnan(votes).all() and ballots:
        votes = tally(ids, ballots, contest)
    if needs_ballots(rule):
        if not ballots:
            message = _("{rule} needs each voter's ballot, and contest {contest} has none. Choose a greedy rule.")
            raise UserError(message.format(rule=rule, contest=contest_id))
        winners = _equal_shares(ids, costs, ballots, contest.budget, rule)
    elif np.isnan(votes).all():
        raise UserError(_("Contest {contest} has no votes yet.", contest=contest_id))
    else:
        winners = np.flatnonzero(greedy(votes, costs, contest.budget, stand_in(rule), contest.threshold)).tolist()
    return [ids[at] for at in np.lexsort((costs, -votes)) if at in winners]


def caveats(campaign: Campaign, contest_id: str, rule: str | None = None) -> list[str]:
    """What to tell whoever reads the `outcome` of the same arguments."""
    contest = campaign.contests[contest_id]
    rule = rule or contest.rule
    notes = []
    if rule not in RULES:
        message = _("The rule of contest {contest} is “{rule}”, which cannot be computed, so {other} stood in.")
        notes.append(message.format(contest=contest_id, rule=rule, other=stand_in(rule)))
    if needs_ballots(rule) and contest.vote_type not in ("approval", "choose-1"):
        notes.append(_("Equal Shares counted every project on a ballot as approved, whatever its points or rank."))
    rows = campaign.projects[campaign.projects["contest"] == contest_id]
    needed = ["cost"] if needs_ballots(rule) or rows["votes"].isna().all() else ["cost", "votes"]
    if passed_over := sorted(rows.loc[rows[needed].isna().any(axis=1), "project_id"]):
        notes.append(_("Passed over for lack of a cost or a vote count: {ids}.", ids=", ".join(passed_over)))
    return notes


def _costed_projects(campaign: Campaign, contest_id: str) -> pd.DataFrame:
    """In the order of the last tie-break: shorter ids first, so that 9 comes before 10."""
    rows = campaign.projects
    rows = rows[(rows["contest"] == contest_id) & rows["cost"].notna()]
    if rows.empty:
        raise UserError(_("Contest {contest} has no costs, so no rule can pick its winners.", contest=contest_id))
    return rows.assign(length=rows["project_id"].str.len()).sort_values(["length", "project_id"])


def _equal_shares(ids: list[str], costs: np.ndarray, ballots: Sequence[Ballot], budget: float, rule: str) -> list[int]:
    position = {project: at for at, project in enumerate(ids)}
    approvals = ([position[project] for project in _approved(ballot) if project in position] for ballot in ballots)
    count = EqualShares(costs.tolist(), approvals, budget)
    winners = count.add1() if "/add1" in rule else count.equal_shares()
    if rule.endswith("-comparison"):
        rival = greedy(np.array(count.votes), costs, budget, "greedy")
        return count.preferred(winners, np.flatnonzero(rival).tolist())
    return winners


def _approved(ballot: Ballot) -> Sequence[str]:
    if not ballot.points:
        return ballot.choices
    return [project for project, points in zip(ballot.choices, ballot.points, strict=False) if points > 0]


def tally(ids: list[str], ballots: Sequence[Ballot], contest: Contest) -> np.ndarray:
    """Totals for a file that has only ballots: points where given, Borda scores for rankings, else approvals."""
    top = contest.max_choices or max(len(ballot.choices) for ballot in ballots)
    worth = range(top, 0, -1) if contest.vote_type == "ordinal" else repeat(1)
    totals: defaultdict[str, float] = defaultdict(float)
    for ballot in ballots:
        for project, points in dict(zip(ballot.choices, ballot.points or worth, strict=False)).items():
            totals[project] += points
    return np.array([totals[project] for project in ids])

"""A contest's funded projects under a rule given by name."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import repeat

import numpy as np
import pandas as pd

from ..campaign import Ballot, Campaign, Contest
from ..errors import UserError
from ..i18n import _
from .equal_shares import EqualShares
from .funding import allocate, has_budget, ranked, tie_order
from .greedy_rules import GREEDY_RULES, greedy, stand_in
from .wording import describe_rule

_EQUAL_SHARES = ("equalshares", "equalshares/add1", "equalshares-comparison", "equalshares/add1-comparison")
RULES = (*GREEDY_RULES, *_EQUAL_SHARES)


def needs_ballots(rule: str) -> bool:
    return rule in _EQUAL_SHARES


def outcome(campaign: Campaign, contest_id: str, rule: str | None = None, ballots: Sequence[Ballot] = ()) -> list[str]:
    """The ids of the funded projects, most votes first. Ties go to the cheaper project, then to the lower id.

    Args:
        campaign: With votes, or with `ballots` to count.
        contest_id: One of `campaign.contests`.
        rule: One of `RULES`, to run on the whole budget as one list. Without it, the contest's own rule or its
            stand-in, with its envelopes and common pot. `caveats` says what was assumed.
        ballots: Each voter's choices, which Equal Shares needs.
    """
    contest = _under(campaign.contests[contest_id], rule)
    budget = contest.total_budget
    if budget is None or budget < 0:
        raise UserError(_("Contest {contest} has no budget, so no rule can pick its winners.", contest=contest_id))
    projects = _costed_projects(campaign, contest_id)
    ids, votes = projects["project_id"].tolist(), projects["votes"].to_numpy()
    if np.isnan(votes).all() and ballots:
        votes = tally(ids, ballots, contest)
    if needs_ballots(contest.rule):
        if contest.envelopes:
            raise UserError(_("Equal Shares works on one budget. Choose a greedy rule for district budgets."))
        if not ballots:
            message = _("{rule} needs each voter's ballot, and contest {contest} has none. Choose a greedy rule.")
            raise UserError(message.format(rule=contest.rule, contest=contest_id))
        winners = _equal_shares(ids, projects["cost"].to_numpy(), ballots, budget, contest.rule)
    elif np.isnan(votes).all():
        raise UserError(_("Contest {contest} has no votes yet.", contest=contest_id))
    else:
        winners = np.flatnonzero(allocate(contest, projects, votes[None]).funded).tolist()
    order = ranked(projects, votes)
    return [ids[at] for at in order[np.isin(order, winners)]]


def caveats(campaign: Campaign, contest_id: str, rule: str | None = None) -> list[str]:
    """What to tell whoever reads the `outcome` of the same arguments."""
    own = campaign.contests[contest_id]
    contest = _under(own, rule)
    notes = []
    if contest.rule not in RULES:
        message = _("The rule of contest {contest} is “{rule}”, which cannot be computed, so {other} stood in.")
        notes.append(message.format(contest=contest_id, rule=contest.rule, other=stand_in(contest.rule)))
    if contest.envelopes:
        notes.append(describe_rule(contest, campaign.currency))
    elif own.envelopes:
        notes.append(_("The rule ran on one list, without this contest's separate budgets."))
    if needs_ballots(contest.rule) and contest.vote_type not in ("approval", "choose-1"):
        notes.append(_("Equal Shares counted every project on a ballot as approved, whatever its points or rank."))
    rows = campaign.projects[campaign.projects["contest"] == contest_id]
    needed = ["cost"] if needs_ballots(contest.rule) or rows["votes"].isna().all() else ["cost", "votes"]
    if passed_over := sorted(rows.loc[rows[needed].isna().any(axis=1), "project_id"]):
        notes.append(_("Passed over for lack of a cost or a vote count: {ids}.", ids=", ".join(passed_over)))
    if contest.envelopes and (outside := sorted(rows.loc[~has_budget(contest, rows), "project_id"])):
        notes.append(_("Passed over because none of the separate budgets is theirs: {ids}.", ids=", ".join(outside)))
    return notes


def _under(contest: Contest, rule: str | None) -> Contest:
    if not rule:
        return contest
    return replace(contest.with_district_budgets({}), rule=rule, budget=contest.total_budget)


def _costed_projects(campaign: Campaign, contest_id: str) -> pd.DataFrame:
    """In the order that breaks ties, since Equal Shares knows projects by their position."""
    rows = campaign.projects
    rows = rows[(rows["contest"] == contest_id) & rows["cost"].notna()]
    if rows.empty:
        raise UserError(_("Contest {contest} has no costs, so no rule can pick its winners.", contest=contest_id))
    return rows.iloc[tie_order(rows)]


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

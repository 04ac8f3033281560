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
from .greedy_rules import EQUAL_SHARES, GREEDY_RULES, greedy, needs_ballots, stand_in
from .wording import describe_rule

RULES = (*GREEDY_RULES, *EQUAL_SHARES)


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
    ballots = cast_in(campaign, contest, ballots)
    projects = counted_projects(campaign, contest, ballots)
    votes = projects["votes"].to_numpy()
    if needs_ballots(contest.rule):
        funded, _by_votes = equal_shares_winners(contest, projects, ballots)
    else:
        funded = allocate(contest, projects, votes[None]).funded[0]
    order = ranked(projects, votes)
    return list(projects["project_id"].to_numpy()[order[funded[order]]])


def cast_in(campaign: Campaign, contest: Contest, ballots: Sequence[Ballot]) -> Sequence[Ballot]:
    """Where ballots span several contests, a contest's voters are those who chose one of its projects."""
    if len(campaign.contests) == 1 or not ballots:
        return ballots
    ids = set(campaign.projects["project_id"].iloc[campaign.rows_by_contest[contest.id]])
    return [ballot for ballot in ballots if not ids.isdisjoint(ballot.choices)]


def counted_projects(campaign: Campaign, contest: Contest, ballots: Sequence[Ballot]) -> pd.DataFrame:
    """The contest's projects that have a cost, with their votes. Raises an error if its rule cannot run on them."""
    if not contest.picks_winners or (contest.total_budget or 0) < 0:
        raise UserError(_("Contest {contest} has no budget, so no rule can pick its winners.", contest=contest.id))
    rows = campaign.rows_by_contest[contest.id]
    projects = campaign.projects.iloc[rows[~np.isnan(campaign.projects["cost"].to_numpy()[rows])]]
    if projects.empty:
        raise UserError(_("Contest {contest} has no costs, so no rule can pick its winners.", contest=contest.id))
    if needs_ballots(contest.rule) and (contest.envelopes or contest.has_quotas):
        raise UserError(_("Equal Shares works on one budget. Choose a greedy rule for districts and categories."))
    if needs_ballots(contest.rule) and not ballots:
        message = _("{rule} needs each voter's ballot, and contest {contest} has none. Choose a greedy rule.")
        raise UserError(message.format(rule=contest.rule, contest=contest.id))
    if not np.isnan(projects["votes"].to_numpy()).all():
        return projects
    if not ballots:
        raise UserError(_("Contest {contest} has no votes yet.", contest=contest.id))
    return projects.assign(votes=tally(projects["project_id"].tolist(), ballots, contest))


def caveats(campaign: Campaign, contest_id: str, rule: str | None = None) -> list[str]:
    """What to tell whoever reads the `outcome` of the same arguments."""
    own = campaign.contests[contest_id]
    contest = _under(own, rule)
    notes = []
    if contest.rule == "unknown":
        notes.append(_("No rule is stated, so the most voted were funded first, skipping what did not fit."))
    elif contest.rule not in RULES:
        message = _("The rule of contest {contest} is “{rule}”, which cannot be computed, so {other} stood in.")
        notes.append(message.format(contest=contest_id, rule=contest.rule, other=stand_in(contest.rule)))
    if contest.envelopes or contest.has_quotas:
        notes.append(describe_rule(contest, campaign.currency))
    if own.envelopes and not contest.envelopes:
        notes.append(_("The rule ran on one list, without this contest's separate budgets."))
    if needs_ballots(contest.rule) and contest.vote_type not in ("approval", "choose-1"):
        notes.append(_("Equal Shares counted every project on a ballot as approved, whatever its points or rank."))
    rows = campaign.projects.iloc[campaign.rows_by_contest[contest_id]]
    ids, uncounted = rows["project_id"].to_numpy(), np.isnan(rows["votes"].to_numpy())
    lacking = np.isnan(rows["cost"].to_numpy())
    if not needs_ballots(contest.rule) and not uncounted.all():
        lacking |= uncounted
    if passed_over := sorted(ids[lacking]):
        notes.append(_("Passed over for lack of a cost or a vote count: {ids}.", ids=", ".join(passed_over)))
    if contest.picks_winners and (outside := sorted(ids[~has_budget(contest, rows)])):
        message = _("Passed over because none of the districts or separate budgets is theirs: {ids}.")
        notes.append(message.format(ids=", ".join(outside)))
    return notes


def _under(contest: Contest, rule: str | None) -> Contest:
    if not rule:
        return contest
    return replace(contest.with_district_budgets({}), rule=rule, budget=contest.total_budget)


def equal_shares_winners(
    contest: Contest, projects: pd.DataFrame, ballots: Sequence[Ballot], *, reverse_ties: bool = False
) -> tuple[np.ndarray, bool]:
    """Whether each project is funded, and whether the comparison step took the most voted instead."""
    order, budget = tie_order(projects), contest.total_budget or 0
    costs = projects["cost"].to_numpy()[order]
    position = {project: at for at, project in enumerate(projects["project_id"].to_numpy()[order])}
    approvals = ([position[project] for project in _approved(ballot) if project in position] for ballot in ballots)
    count = EqualShares(costs.tolist(), approvals, budget, reverse_ties=reverse_ties)
    winners = by_shares = count.add1() if "/add1" in contest.rule else count.equal_shares()
    if contest.rule.endswith("-comparison"):
        rival = greedy(np.array(count.votes), costs, budget, "greedy")
        winners = count.preferred(by_shares, np.flatnonzero(rival).tolist())
    return np.isin(np.arange(len(order)), order[winners]), winners != by_shares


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

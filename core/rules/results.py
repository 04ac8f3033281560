"""A result fit to publish: what each project got, what was left, why it lost, and the ties that decided something."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..campaign import Ballot, Campaign, Contest
from ..i18n import N_, _
from .funding import Stage, allocate, has_budget, ranked
from .greedy_rules import PART_FUND, ROUNDING, STOPPING_RULES, Verdict, needs_ballots, stand_in
from .outcomes import cast_in, counted_projects, equal_shares_winners
from .quotas import Quotas

RESULT = ["contest", "project_id", "title", "district", "category", "votes", "cost"]
RESULT += ["funded", "paid", "money_left", "reason", "tie"]

_PAID_FROM = {
    "envelope": N_("Funded from the budget of {name}."),
    "guarantee": N_("Funded as a guaranteed winner of its district."),
    "reserve": N_("Funded from the reserve for {name}."),
    "pot": N_("Funded."),
}
_LOST = {
    Verdict.NO_MONEY: N_("It cost more than was left."),
    Verdict.STOPPED: N_("The count stopped at a project above it that did not fit."),
    Verdict.OVER_CAP: N_("It would have taken its category past its cap."),
    Verdict.DISTRICT_FULL: N_("Its district already had all its winners."),
    Verdict.NOT_ELIGIBLE: N_("It had fewer votes than the minimum."),
}
_MOST_NAMED = 5
Columns = dict[str, np.ndarray]


def result_table(campaign: Campaign, ballots: Sequence[Ballot] = ()) -> pd.DataFrame:
    """Every project under its contest's rule, by contest and most votes first, with the columns of `RESULT`.

    `money_left` is what remained after the project's turn, of the budget that paid for it or last could have.
    `ballots` are as `outcome` takes them.
    """
    rows, parts = campaign.projects, []
    for contest in campaign.contests.values():
        cast = cast_in(campaign, contest, ballots)
        projects = counted_projects(campaign, contest, cast)
        projects = projects.iloc[ranked(projects, projects["votes"].to_numpy())]
        explain = _equal_shares(contest, projects, cast) if needs_ballots(contest.rule) else _greedy(contest, projects)
        parts.append(pd.DataFrame(explain | {"votes": projects["votes"].to_numpy()}, index=projects.index))
    counted = pd.concat(parts)
    uncosted = rows[rows["cost"].isna()].assign(funded=False, paid=0.0, reason=_("It has no cost."), tie="")
    table = pd.concat([counted.join(rows.drop(columns="votes")), uncosted]).sort_values("contest", kind="stable")
    return table[RESULT].round({"paid": 2, "money_left": 2}).reset_index(drop=True)


def _greedy(contest: Contest, projects: pd.DataFrame) -> Columns:
    votes, costs = projects["votes"].to_numpy(), projects["cost"].to_numpy()
    done = allocate(contest, projects, votes[None])
    funded, paid = done.funded[0], done.paid[0]
    left, reasons = np.full(len(votes), np.nan), np.full(len(votes), "", dtype=object)
    undecided = np.ones(len(votes), dtype=bool)
    lost = {verdict: _(text) for verdict, text in _LOST.items()}
    for stage in done.stages:
        lost[Verdict.FUNDED] = _(_PAID_FROM[stage.source], name=stage.name)
        own, spending = undecided[stage.positions], stage.spending
        at = stage.positions[own]
        left[at] = (spending.available - spending.paid)[0, own]
        reasons[at] = [lost[verdict] for verdict in spending.verdicts[0, own].tolist()]
        undecided[at] = ~spending.funded[0, own]
    reasons[funded & (paid < costs - ROUNDING)] = _("Funded in part, with all that was left.")
    reasons[~has_budget(contest, projects)] = _("It belongs to none of the districts or separate budgets.")
    reasons[np.isnan(votes)] = _("It has no vote count.")
    left[np.isinf(left)] = np.nan
    ties = _ties(contest, projects, done.stages, funded)
    return {"funded": funded, "paid": paid, "money_left": left, "reason": reasons, "tie": ties}


def _ties(contest: Contest, projects: pd.DataFrame, stages: list[Stage], funded: np.ndarray) -> np.ndarray:
    """A tie decided something if a loser could have had the money or the place of a winner with the same votes."""
    ids, votes, costs = (projects[name].tolist() for name in ("project_id", "votes", "cost"))
    share = STOPPING_RULES.get(stand_in(contest.rule), 1)
    quotas = Quotas.of(contest, projects, 1) if contest.has_quotas else None
    notes = np.full(len(ids), "", dtype=object)

    def prizes(at: int, verdict: int) -> list[tuple[Any, ...]]:
        """What a project with this verdict took or lacked: money, a place in its district, room under a cap."""
        found: list[tuple[Any, ...]] = []
        if verdict in (Verdict.FUNDED, Verdict.NO_MONEY, Verdict.STOPPED):
            found.append((votes[at], "money"))
        if quotas and verdict in (Verdict.FUNDED, Verdict.DISTRICT_FULL):
            found.append((votes[at], "district", quotas.district[at]))
        if quotas and verdict in (Verdict.FUNDED, Verdict.OVER_CAP):
            found += [(votes[at], "cap", cap) for cap in np.flatnonzero(quotas.capped[at])]
        return found

    for stage in stages:
        turns = list(
            zip(stage.positions, stage.spending.verdicts[0].tolist(), stage.spending.available[0], strict=True)
        )
        takers: defaultdict[tuple[Any, ...], list[int]] = defaultdict(list)
        money_before: dict[tuple[Any, ...], float] = {}
        for at, verdict, available in turns:  # Equal votes come in the order that breaks their tie.
            for prize in prizes(at, verdict) if verdict == Verdict.FUNDED else ():
                takers[prize].append(at)
                money_before.setdefault(prize, available)
        decided = set()
        for at, verdict, _available in turns:
            for prize in () if funded[at] else prizes(at, verdict):
                fitted = contest.rule == PART_FUND or share * costs[at] <= money_before.get(prize, 0) + ROUNDING
                if prize in takers and fitted:
                    decided.add(prize)
                    notes[at] = _("Lost a tie in votes with: {ids}.", ids=_first_few(ids, takers[prize]))
        for prize in decided:
            notes[takers[prize]] = _("Won a tie in votes, by its lower cost or else its lower id.")
    return notes


def _first_few(ids: list[str], positions: list[int]) -> str:
    named = ", ".join(ids[at] for at in positions[:_MOST_NAMED])
    return f"{named}, …" if len(positions) > _MOST_NAMED else named


def _equal_shares(contest: Contest, projects: pd.DataFrame, ballots: Sequence[Ballot]) -> Columns:
    funded, by_votes = equal_shares_winners(contest, projects, ballots)
    otherwise, _by_votes = equal_shares_winners(contest, projects, ballots, reverse_ties=True)
    paid = np.where(funded, projects["cost"], 0)
    lost = _(_LOST[Verdict.NO_MONEY]) if by_votes else _("Its supporters had too little of their shares left.")
    tie = _("A tie decided this. Ties go to the cheaper project, then to the most voted, then to the lower id.")
    return {
        "funded": funded,
        "paid": paid,
        "money_left": (contest.total_budget or 0) - paid.cumsum(),
        "reason": np.where(funded, _(_PAID_FROM["pot"]), lost),
        "tie": np.where(funded != otherwise, tie, ""),
    }

"""An assessment in a resident's words."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any

from ..forecast.learned.reasons import REASON_LABELS
from ..forecast.run import rule_notes
from ..i18n import N_, _, money, ngettext, number, percent
from ..rules import describe_rule, needs_ballots, outcome_note
from .desk import Assessment, Desk
from .labels import for_reader, funded_label
from .standings import Placing, Standings

NOT_ENOUGH = N_(
    "Not enough to go on: no past project is like this one. Say plainly what would be built or done, and where."
)
ADVICE_ONLY = N_("A forecast is advice on a proposal. It is never a ground for rejecting one.")
_FAR_OUTSIDE = 2  # A price this many times beyond the estimate's range is questioned.
_MAIN_REASONS = 3


@dataclass(frozen=True)
class Step:
    """One bar in the chart of reasons. `start` and `length` are shares of the chart's width."""

    label: str
    votes: int
    start: float
    length: float
    total: bool = False


def rounded(value: float) -> float:
    """To two figures, which is as much as a forecast knows."""
    return float(f"{value:.2g}")


def about(votes: float) -> str:
    return number(rounded(votes))


def chance_text(chance: float) -> str:
    """Never certain, and no finer than the forecast is."""
    if math.isnan(chance):
        return ""
    coarse = round(chance * 20) / 20
    if coarse == 0:
        return f"<{percent(0.05)}"
    return f">{percent(0.95)}" if coarse == 1 else percent(coarse)


def figures(version: Assessment) -> dict[str, str]:
    """The short texts that every view of a forecast is made of. Empty where there is not enough to go on."""
    if not (placing := version.placing):
        return {}
    texts = {
        "votes": about(placing.votes),
        "unit": ngettext("vote", "votes", round(rounded(placing.votes))),
        "range": _("likely {low} to {high}", low=about(version.low), high=about(version.high)),
        "rank": number(placing.rank),
        "of": _("of {count}", count=number(placing.of)),
        "place": _("place {rank} of {of}", rank=number(placing.rank), of=number(placing.of)),
        "chance": chance_text(version.chance),
        "district": "",
    }
    if 1 < placing.district_of < placing.of:
        texts["district"] = _("{rank} of {of} in its district", rank=placing.district_rank, of=placing.district_of)
    return texts


def verdict(standings: Standings, placing: Placing | None) -> tuple[str, str]:
    """A few words, and their tone: "good", "bad" or "open". Both are empty without a budget."""
    if not placing or placing.funded is None:
        return "", ""
    if any(placing.sources) and not all(placing.sources):
        return _("Depends on the district") if standings.by_district else _("Depends on the category"), "open"
    return (_("Would have been funded"), "good") if placing.funded else (_("Would not have been funded"), "bad")


def reason_steps(version: Assessment) -> list[Step]:
    """Whole numbers of votes, from a typical project's to the draft's, that add up exactly."""
    if not version.reasons:
        return []
    names = sorted(version.reasons, key=lambda name: -version.reasons[name])  # Gains first, so no bar passes zero.
    totals = [
        round(total) for total in accumulate((version.reasons[name] for name in names), initial=version.typical_votes)
    ]
    width = max(*totals, 1)
    moves = [
        Step(_(REASON_LABELS[name]), after - before, min(before, after) / width, abs(after - before) / width)
        for name, (before, after) in zip(names, pairwise(totals), strict=True)
        if after != before
    ]
    typical = Step(_("A typical project"), totals[0], 0, totals[0] / width, total=True)
    return [typical, *moves, Step(_("Your draft"), totals[-1], 0, totals[-1] / width, total=True)]


def main_reasons(version: Assessment) -> str:
    moves = sorted(reason_steps(version)[1:-1], key=lambda step: -abs(step.votes))[:_MAIN_REASONS]
    return "\n".join(f"{'▲' if step.votes > 0 else '▼'}\u00a0{step.label}" for step in moves)


def cost_sentence(version: Assessment, currency: str) -> str:
    if not (estimate := version.estimate):
        return ""
    cost, low, high = (money(rounded(amount), currency) for amount in (estimate.cost, estimate.low, estimate.high))
    return _("Projects like this cost about {cost} ({low} to {high}).", cost=cost, low=low, high=high)


def price_question(desk: Desk, version: Assessment) -> str:
    """Why the typed price deserves a second look, or ""."""
    draft, estimate, currency = version.draft, version.estimate, desk.history[-1].currency
    if not draft.cost:
        return ""
    price = money(draft.cost, currency)
    if draft.cost > desk.highest_past_cost:
        most = money(desk.highest_past_cost, currency)
        return _("Is {price} right? The city has never put a project above {most} to the vote.", price=price, most=most)
    if draft.cost > (payable := desk.standings(version.contest).highest_cost(draft.district, draft.category)):
        most = money(payable, currency)
        return _("Is {price} right? The funding rule could have paid {most} at most.", price=price, most=most)
    if version.placing and estimate and draft.cost > estimate.high * _FAR_OUTSIDE:
        return _("Is {price} right? That is far more than projects like this have cost.", price=price)
    if version.placing and estimate and draft.cost < estimate.low / _FAR_OUTSIDE:
        return _("Is {price} right? That is far less than projects like this have cost.", price=price)
    return ""


def remarks(desk: Desk, version: Assessment) -> list[str]:
    """What the resident should look at in the draft itself."""
    found = [price_question(desk, version), *map(_, version.notes)]
    if (twins := version.similar["duplicate"]).any():
        twin = for_reader(version.similar[twins]).iloc[0].to_dict()
        found.append(
            _("This is nearly the same as “{title}” ({fate}).", title=twin["title"], fate=outcome_sentence(twin))
        )
    return [remark for remark in found if remark]


def change_sentence(version: Assessment, earlier: Assessment) -> str:
    """A difference counts only where it is large beside the forecast's own error."""
    if not (version.placing and earlier.placing):
        return ""
    change = math.log(version.placing.votes / earlier.placing.votes)
    if abs(change) < version.error / 2:
        return _("About the same votes as before")
    return _("More votes than before") if change > 0 else _("Fewer votes than before")


def outcome_sentence(project: Mapping[Any, Any]) -> str:
    sentence = ngettext(
        "{cycle}: {count} vote, place {rank} of {of}",
        "{cycle}: {count} votes, place {rank} of {of}",
        project["votes"],
        cycle=project["cycle"] or _("Last cycle"),
        rank=number(project["rank"]),
        of=number(project["of"]),
    )
    if math.isnan(project["funded"]):
        return sentence
    return f"{sentence}, {funded_label(project['funded'] == 1, project['official']).lower()}"


def caveats(desk: Desk, contest: str) -> list[str]:
    """How funding is decided, and how far that is known."""
    standings = desk.standings(contest)
    found = []
    if standings.contest.total_budget is not None:
        found.append(_("The chance of funding assumes that the idea passes the city's checks and reaches the ballot."))
        found.append(describe_rule(standings.contest, standings.result.currency))
    if standings.contest.vote_type in ("cumulative", "ordinal"):
        found.append(_("In this contest, votes are counted as points."))
    found.append(outcome_note(standings.result))
    if needs_ballots(standings.contest.rule):
        found.append(_("Equal Shares has no funding line: a project that costs less needs fewer votes."))
    else:
        found += rule_notes(standings.result)
    # Not the model's own notes, which are in the language of whoever first opened the city.
    if desk.model.primers:
        found.append(_("The instant forecast also learned from example projects that an AI invented for this city."))
    if not desk.has_encoder:
        found.append(_("The text encoder could not be downloaded, so texts are compared by their spelling alone."))
    return [caveat for caveat in found if caveat]

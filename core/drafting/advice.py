"""An assessment in a resident's words."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..forecast.learned.reasons import REASON_LABELS
from ..forecast.run import rule_notes
from ..i18n import N_, _, number, percent
from ..text.words import fold
from .desk import Assessment, Desk
from .standings import Placing

NOT_ENOUGH = N_(
    "Not enough to go on: no past project is like this one. Say plainly what would be built or done, and where."
)
ADVICE_ONLY = N_("A forecast is advice on a proposal. It is never a ground for rejecting one.")
_RUNNING_COSTS = re.compile(
    r"\b(salar\w+|staff|hire|rent|every (year|month|week)|weekly|monthly|annual|embauch\w+|loyer|hebdomadaires?"
    r"|chaque (annee|mois|semaine)|etat(u|y|ow)|zatrudn\w+|czynsz\w*|co (roku|miesiac|tydzien)|cotygodniow\w+)\b"
)


@dataclass(frozen=True)
class Check:
    question: str
    hint: str = ""  # Why this draft should look twice.


def votes_sentence(version: Assessment) -> str:
    if not version.placing:
        return _(NOT_ENOUGH)
    votes, low, high = (about(value) for value in (version.placing.votes, version.low, version.high))
    return _("About {votes} votes (likely {low} to {high})", votes=votes, low=low, high=high)


def place_sentence(placing: Placing, cycle: int) -> str:
    sentence = _("In {cycle} that would have been place {rank} of {of}.", cycle=cycle, rank=placing.rank, of=placing.of)
    if 1 < placing.district_of < placing.of:
        sentence += " " + _("In its district: {rank} of {of}.", rank=placing.district_rank, of=placing.district_of)
    if placing.funded is None:
        return sentence
    return f"{sentence} " + (_("It would have been funded.") if placing.funded else _("It would not have been funded."))


def chance_text(chance: float) -> str:
    """Never certain, and no finer than the forecast is."""
    return "" if math.isnan(chance) else percent(min(max(round(chance * 20) / 20, 0.05), 0.95))


def about(votes: float) -> str:
    return number(float(f"{votes:.2g}"))


def reason_steps(version: Assessment) -> list[tuple[str, int]]:
    """Whole numbers of votes, from a typical project's to the draft's, that add up exactly."""
    ordered = sorted(version.reasons.items(), key=lambda reason: -abs(reason[1]))
    totals = pd.Series([version.typical_votes, *(votes for _name, votes in ordered)]).cumsum().round()
    steps = [
        (_(REASON_LABELS[name]), int(step)) for (name, _votes), step in zip(ordered, totals.diff()[1:], strict=True)
    ]
    return [
        (_("A typical project"), int(totals[0])),
        *(step for step in steps if step[1]),
        (_("Your draft"), int(totals.iloc[-1])),
    ]


def change_sentence(version: Assessment, earlier: Assessment, error: float) -> str:
    """A difference counts only where it is large beside the forecast's own error."""
    if not (version.placing and earlier.placing) or version.contest != earlier.contest:
        return ""
    change = math.log(version.placing.votes / earlier.placing.votes)
    if abs(change) < error / 2:
        return _("about the same")
    if (version.draft.cost or 0) > (earlier.draft.cost or 0) and change > 0:
        return _("higher, if it really does more")
    return _("higher") if change > 0 else _("lower")


def outcome_sentence(project: Mapping[str, Any]) -> str:
    values = {
        "cycle": project["cycle"],
        "votes": number(project["votes"]),
        "rank": number(project["rank"]),
        "of": project["of"],
    }
    sentence = _("{cycle}: {votes} votes, place {rank} of {of}", **values)
    return sentence + {1: ", " + _("funded"), 0: ", " + _("not funded")}.get(project["funded"], "")


def checklist(version: Assessment, local_rules: str) -> list[Check]:
    """The usual grounds for rejection, then the city's own conditions."""
    draft, similar = version.draft, version.similar
    text = f"{draft.title}. {draft.description}"
    done_before = ((similar["verdict"] == "duplicate") & (similar["funded"] == 1)).any()
    names_a_place = any(word[:1].isupper() for sentence in re.split(r"[.!?]\s", text) for word in sentence.split()[1:])
    return [
        Check(_("Is it on public land, and something that the city itself can decide?")),
        Check(
            _("Is it new, rather than already planned or under way?"),
            _("A project much like it was funded.") * bool(done_before),
        ),
        Check(
            _("Is it paid for once, with no large running costs?"),
            _("Your text mentions something that recurs.") * bool(_RUNNING_COSTS.search(fold(text))),
        ),
        Check(_("Is it open to everyone, rather than for one household, club or business?")),
        Check(
            _("Is it one idea, rather than several?"),
            _("Your title lists several things.") * (len(re.findall("[,;+]", draft.title)) > 1),
        ),
        Check(_("Does it say exactly where?"), _("Your text seems to name no street or place.") * (not names_a_place)),
        *(Check(line.strip()) for line in local_rules.splitlines() if line.strip()),
    ]


def caveats(desk: Desk, contest: str) -> list[str]:
    result = desk.standings(contest).result
    points = result.contests[contest].vote_type in ("cumulative", "ordinal")
    unofficial = bool(result.projects["selected"].isna().all() and result.contests[contest].budget)
    return [
        _("In this contest, votes are counted as points.") * points,
        _("The data names no winners, so “funded” is worked out from the votes and the budget.") * unofficial,
        *rule_notes(result),
        *desk.model.notes,
    ]

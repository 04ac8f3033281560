"""The usual grounds on which cities turn a proposal down."""

import re
from dataclasses import dataclass

from ..i18n import N_, _
from ..text.words import fold
from .desk import Assessment

_RUNNING_COSTS = re.compile(
    r"\b(salar\w+|staff|hire|rent|every (year|month|week)|weekly|monthly|annual|embauch\w+|loyer|hebdomadaires?"
    r"|chaque (annee|mois|semaine)|etat(u|y|ow)|zatrudn\w+|czynsz\w*|co (roku|miesiac|tydzien)|cotygodniow\w+)\b"
)


@dataclass(frozen=True)
class Check:
    key: str  # The same in every language.
    question: str
    hint: str = ""  # Why this draft should look twice.


def checklist(version: Assessment, local_rules: str) -> list[Check]:
    """The usual questions, then the city's own conditions."""
    draft, similar = version.draft, version.similar
    text = f"{draft.title}. {draft.description}"
    done_before = ((similar["verdict"] == "duplicate") & (similar["funded"] == 1)).any()
    recurs = bool(_RUNNING_COSTS.search(fold(text)))
    several = len(re.findall("[,;+]", draft.title)) > 1
    names_a_place = any(word[:1].isupper() for sentence in re.split(r"[.!?]\s", text) for word in sentence.split()[1:])
    hints = {
        N_("Is it on public land, and something that the city itself can decide?"): "",
        N_("Is it new, rather than already planned or under way?"): (
            _("A project much like it was funded.") if done_before else ""
        ),
        N_("Is it paid for once, with no large running costs?"): (
            _("Your text mentions something that recurs.") if recurs else ""
        ),
        N_("Is it open to everyone, rather than for one household, club or business?"): "",
        N_("Is it one idea, rather than several?"): _("Your title lists several things.") if several else "",
        N_("Does it say exactly where?"): "" if names_a_place else _("Your text seems to name no street or place."),
    }
    own = dict.fromkeys(line.strip() for line in local_rules.splitlines())
    return [
        *(Check(question, _(question), hint) for question, hint in hints.items()),
        *(Check(line, line) for line in own if line and line not in hints),
    ]

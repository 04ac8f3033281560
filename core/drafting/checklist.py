"""The usual grounds on which cities turn a proposal down."""

import re
from dataclasses import dataclass

from ..i18n import _
from ..screening.questions import NEW, ONE_IDEA, PAID_ONCE, SAYS_WHERE, questions, wording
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
    done_before = (similar["duplicate"] & (similar["funded"] == 1)).any()
    recurs = bool(_RUNNING_COSTS.search(fold(text)))
    several = len(re.findall("[,;+]", draft.title)) > 1
    names_a_place = any(word[:1].isupper() for sentence in re.split(r"[.!?]\s", text) for word in sentence.split()[1:])
    hints = {
        NEW: _("A project much like it was funded.") if done_before else "",
        PAID_ONCE: _("Your text mentions something that recurs.") if recurs else "",
        ONE_IDEA: _("Your title lists several things.") if several else "",
        SAYS_WHERE: "" if names_a_place else _("Your text seems to name no street or place."),
    }
    return [Check(question, wording(question), hints.get(question, "")) for question in questions(local_rules)]

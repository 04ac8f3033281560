"""An idea as a card."""

from typing import Any

import pandas as pd

from core.i18n import N_, _, money, ngettext
from core.intake.ideas import STATUSES
from core.intake.worklist import CAP_FLAGS, Worklist
from core.screening.questions import wording
from pages.shared.text import show_template

_LOOKS = {"admitted": "bc-good", "rejected": "bc-bad"}
_PRECEDENTS = {"funded": N_("Similar, funded in {year}"), "rejected": N_("Similar, rejected in {year}")}
_MOST_NAMED = 4


def show_card(work: Worklist, row: int, *, brief: bool = False) -> None:
    idea = work.table.iloc[row].to_dict()
    badges = [(_(STATUSES[idea["status"]]), _LOOKS.get(idea["status"], ""))]
    if idea["over_cap"]:
        badges.append((_(CAP_FLAGS[idea["over_cap"]]), "bc-sun"))
    facts = [_("No. {number}", number=idea["project_id"]), idea["district"], idea["category"]]
    if pd.notna(idea["supports"]):
        facts.append(ngettext("{count} support", "{count} supports", idea["supports"]))
    if pd.notna(idea["cost"]):
        facts.append(money(idea["cost"], work.intake.currency))
    lines = [] if brief else [*_decision(work, idea), *_findings(work, idea, row), *_review(work, row)]
    show_template("idea", idea=idea, badges=badges, facts=facts, lines=lines)


def _decision(work: Worklist, idea: dict[str, Any]) -> list[tuple[str, str]]:
    ideas, lines = work.intake.ideas, []
    if idea["reason"] or idea["result"] == "unsupported":
        lines.append((_("Reason"), idea["reason"] or _("Too few supports")))
    if idea["merged_into"]:
        lines.append((_("Merged into"), _named(ideas[ideas["id"] == idea["merged_into"]])))
    if len(parts := ideas[ideas["merged_into"] == idea["id"]]):
        lines.append((_("Includes"), _named(parts)))
    return lines


def _findings(work: Worklist, idea: dict[str, Any], row: int) -> list[tuple[str, str]]:
    lines = []
    if pd.notna(idea["estimated_cost"]):
        names = {"cost": "estimated_cost", "low": "estimate_low", "high": "estimate_high"}
        amounts = {name: money(idea[column], work.intake.currency) for name, column in names.items()}
        lines.append((_("Estimated cost"), _("about {cost} (likely {low} to {high})", **amounts)))
    if work.flags.at[row, "duplicate"]:
        others = [other for rows in work.open_groups if row in rows for other in rows if other != row]
        lines.append((_("Possible duplicates"), _named(work.intake.ideas.iloc[others])))
    for past in work.precedents(row).to_dict("records"):
        label = _(_PRECEDENTS[past["outcome"]], year=past["cycle"])
        title = f"{past['title']} ({past['district']})" if past["district"] else past["title"]
        lines.append((label, f"{title}: {past['reason']}" if past["reason"] else title))
    return lines


def _review(work: Worklist, row: int) -> list[tuple[str, str]]:
    if not (review := work.review(row)):
        return []
    source = review.source or _("chat assistant")
    lines = [(_("Likely ground ({model})", model=source), review.ground or _("None seen"))]
    if review.precedent:
        lines.append((_("Its precedent"), review.precedent))
    if failed := [wording(question) for question, answer in review.checklist.items() if answer == "no"]:
        lines.append((_("It answers no to"), " ".join(failed)))
    return [*lines, (_("Draft reply"), review.reply)] if review.reply else lines


def _named(ideas: pd.DataFrame) -> str:
    shown = ideas.head(_MOST_NAMED)
    names = "; ".join(shown["title"] + " (" + shown["project_id"] + ")")
    return f"{names}; …" if len(ideas) > _MOST_NAMED else names

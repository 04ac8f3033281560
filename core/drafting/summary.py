"""One version of a draft, on one page."""

from ..i18n import _, money
from ..reports import render
from . import advice
from .desk import Assessment, Desk

_FITS_A_PAGE = 1200


def summary(desk: Desk, version: Assessment, local_rules: str = "") -> bytes:
    draft, standings = version.draft, desk.standings(version.contest)
    result = standings.result
    facts = [
        result.city,
        standings.contest.label,
        draft.category,
        draft.district,
        money(draft.cost or 0, result.currency),
    ]
    sentences = [advice.place_sentence(version.placing, result.cycle)] if version.placing else []
    if chance := advice.chance_text(version.chance):
        sentences.append(_("Chance of funding: about {chance}.", chance=chance))
    return render(
        "draft",
        title=draft.title,
        invented=result.invented,
        facts=[fact for fact in facts if fact],
        description=draft.description[:_FITS_A_PAGE] + "…" * (len(draft.description) > _FITS_A_PAGE),
        votes=advice.votes_sentence(version),
        sentences=sentences + version.notes,
        steps=advice.reason_steps(version) if version.placing else [],
        similar=[
            (project["title"], advice.outcome_sentence(project)) for _row, project in version.similar.head(3).iterrows()
        ],
        checks=advice.checklist(version, local_rules),
        limits=[desk.accuracy, _(advice.ADVICE_ONLY)],
    )

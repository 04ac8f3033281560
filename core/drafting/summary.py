"""One version of a draft, on one page."""

from collections.abc import Collection

from ..i18n import _, money
from ..reports import render
from ..text.words import words
from . import advice
from .checklist import checklist
from .desk import Desk
from .draft import Draft
from .labels import category_name, contest_name, for_reader, place_name
from .other_ideas import Alike
from .result import Result

_FITS_A_PAGE = 1200
_WORDS_IN_FILE_NAME = 6
_SIMILAR_SHOWN = 3


def summary(
    desk: Desk, result: Result, local_rules: str = "", ticked: Collection[str] = (), alike: Alike | None = None
) -> bytes:
    """An HTML document. `ticked` holds the keys of the checks that the resident has confirmed."""
    version, standings = result.headline.version, desk.standings(result.instant.contest)
    draft, last = version.draft, standings.result
    description = (
        draft.description if len(draft.description) <= _FITS_A_PAGE else draft.description[:_FITS_A_PAGE] + "…"
    )
    similar = for_reader(version.similar).head(_SIMILAR_SHOWN).to_dict("records")
    return render(
        "draft",
        title=draft.title,
        invented=last.invented,
        cycle=last.cycle,
        facts=dict.fromkeys([last.city, contest_name(standings.contest.name), *facts_of(draft, last.currency)]),
        description=description,
        headline=advice.figures(version),
        verdict=advice.verdict(standings, version.placing)[0],
        leader=result.headline.name,
        not_enough=_(advice.NOT_ENOUGH),
        sentences=[
            standings.verdict_note(version.placing) if version.placing else "",
            advice.cost_sentence(version, last.currency) if version.placing else "",
            *advice.remarks(desk, version),
            alike.over_cap if alike else "",
        ],
        methods=[(method, advice.figures(method.version)) for method in result.methods.values()],
        steps=advice.reason_steps(result.instant),
        similar=[(project["title"], advice.outcome_sentence(project)) for project in similar],
        proposed=alike.proposed["title"].tolist() if alike else [],
        rejected=alike.rejected.to_dict("records") if alike else [],
        checks=checklist(version, local_rules),
        ticked=ticked,
        limits=[*advice.caveats(desk, version.contest), _(advice.ADVICE_ONLY)],
    )


def facts_of(draft: Draft, currency: str) -> list[str]:
    """Its district, category and price, as far as it has them."""
    facts = [
        place_name(draft.district),
        category_name(draft.category),
        money(draft.cost, currency) if draft.cost else "",
    ]
    return [fact for fact in facts if fact]


def file_name(draft: Draft, number: int) -> str:
    return "-".join([*(word[:20] for word in words(draft.title)[:_WORDS_IN_FILE_NAME]), f"v{number}"]) + ".html"

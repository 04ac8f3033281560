import json
import re
from dataclasses import replace

import pytest

from core.drafting.draft import EXAMPLES, Draft
from core.drafting.other_ideas import OtherIdeas
from core.errors import UserError
from core.intake.decisions import decide, merge
from core.intake.demo import demo_intakes
from core.intake.saved import city_intakes
from core.jobs import Progress
from core.screening.questions import PUBLIC_LAND

COURTYARD = Draft("Trees in my private courtyard")
SKATING = Draft("Skate park in Cinder Park")


@pytest.fixture
def others(town):
    return OtherIdeas(town, demo_intakes())


def answer(prompt):
    code = re.findall(r'"id":"(\w+)"', prompt)[-1]
    entry = {"id": code, "ground": "Private land", "no": [1], "unclear": [7], "risk": 90, "reply": "Thank you."}
    return json.dumps({"reviews": [entry]})


def test_a_private_courtyard_meets_its_rejected_precedent(others):
    first = others.alike(COURTYARD).rejected.iloc[0]
    assert "courtyard" in first["title"] and "private" in first["reason"]


def test_an_open_idea_is_offered_for_support(others):
    first = others.alike(SKATING).proposed.iloc[0]
    assert (first["title"], first["duplicate"]) == ("A skate park for Cinder Park", True)
    assert others.alike(replace(SKATING, district="A district of old")).proposed["duplicate"].any()


@pytest.mark.parametrize("draft", [Draft(EXAMPLES[1].title), Draft("asdf qwer"), Draft("Outdoor chess at the harbour")])
def test_unlike_and_withdrawn_ideas_are_not_shown(others, draft):
    alike = others.alike(draft)
    assert alike.proposed.empty and alike.rejected.empty


def test_the_organizers_decisions_change_what_is_offered(town):
    intake = demo_intakes()[-1]
    ids = dict(zip(intake.ideas["title"], intake.ideas["id"], strict=True))
    merge(intake, [ids["A skate park for Cinder Park"]], ids["Tool library at the old mill"])
    decide(intake, [ids["Skate ramps in Cinder Park"]], "rejected", "The slope is too steep.")
    alike = OtherIdeas(town, city_intakes(intake.saved.city_id, visitor=True)).alike(SKATING)
    assert alike.proposed["title"].tolist() == ["Tool library at the old mill", "Cinder Park skate and scooter ramps"]
    assert alike.rejected["reason"].iloc[0] == "The slope is too steep."


def test_ideas_of_a_finished_cycle_are_not_offered(town):
    assert OtherIdeas(town, demo_intakes()[:-1]).alike(Draft(town[-1].projects["title"].iloc[0])).proposed.empty


def test_a_price_over_the_cap_is_pointed_out(others):
    assert "300,000" in others.alike(replace(SKATING, cost=300_001)).over_cap
    assert not others.alike(replace(SKATING, cost=300_000)).over_cap


@pytest.mark.parametrize("intakes", [demo_intakes(), []])
def test_the_checklist_is_answered_by_a_model_or_by_pasting(town, scripted, intakes):
    others, rules = OtherIdeas(town, intakes), "Is it in the town?"
    asked = others.ask_review(COURTYARD, rules, scripted(lambda one: answer(one.prompt), private=True), Progress())
    pasted = others.read_review(COURTYARD, rules, answer(others.prompt_to_copy(COURTYARD, rules)))
    assert asked.checklist == pasted.checklist
    assert (asked.checklist[PUBLIC_LAND], asked.checklist[rules]) == ("no", "unclear")


def test_a_failed_call_and_an_answer_about_another_draft_are_errors(others, scripted):
    with pytest.raises(UserError, match="not in the form"):
        others.ask_review(COURTYARD, "", scripted(lambda request: "No."), Progress())
    with pytest.raises(UserError, match="other ideas"):
        others.read_review(COURTYARD, "", answer(others.prompt_to_copy(SKATING, "")))


def test_a_draft_is_never_stored(others, scripted, home):
    def stored():
        return {path: path.read_bytes() for path in home.rglob("*") if path.is_file() and "models" not in path.parts}

    before, draft = stored(), Draft("A maypole for Quince Close")
    others.alike(draft)
    others.prompt_to_copy(draft, "")
    others.ask_review(draft, "", scripted(lambda one: answer(one.prompt), private=True), Progress())
    assert stored() == before

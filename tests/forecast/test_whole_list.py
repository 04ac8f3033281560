import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import UserError
from core.forecast.base import Options
from core.forecast.pasted import CopyPastePrompt
from core.forecast.prompts.list_answers import read_answer
from core.forecast.prompts.whole_list import neutral_ids
from core.forecast.registry import create
from core.forecast.run import forecast
from core.metrics import tau
from core.sources.described_campaigns import described_campaign

IDS = ["AB001", "AB002", "AB003"]


def run(llm, town, **options):
    return forecast(create("whole-list", Options(llm=llm, **options)), town[:2], town[2])


def follows_cost(made):
    return tau(made.votes, made.campaign.projects["cost"])


def test_the_order_is_the_models_and_the_scale_the_historys(scripted, town):
    llm = scripted(
        lambda request: json.dumps({k: v * 1000 for k, v in json.loads(scripted.plausible(request)).items()})
    )
    made = run(llm, town)
    assert len(llm.model.requests) == 1
    assert follows_cost(made) > 0.97
    assert 0.5 < np.median(made.votes) / town[1].projects["votes"].median() < 2


def test_parts_on_different_scales_are_joined(scripted, town):
    def on_its_own_scale(request):
        factor = 10 * len(llm.model.requests) ** 2
        return json.dumps({key: votes * factor for key, votes in json.loads(scripted.plausible(request)).items()})

    llm = scripted(on_its_own_scale, context_tokens=1800)
    made = run(llm, town)
    assert len(llm.model.requests) > 2
    assert follows_cost(made) > 0.95
    assert any("overlapping parts" in note for note in made.notes)


def test_shuffles_show_the_list_in_different_orders(scripted, town):
    llm = scripted()
    run(llm, town, shuffles=3)
    assert len({request.question for request in llm.model.requests}) == 3


def test_faulty_ids_are_asked_for_again_and_then_reported(scripted, town):
    never, once, twice = neutral_ids(town[2].blind())[:3]

    def careless(request):
        answer = json.loads(scripted.plausible(request))
        answer.pop(never)
        if len(llm.model.requests) > 1:
            return json.dumps(answer)
        answer.pop(once)
        return json.dumps(answer | {"ZZ999": 5})[:-1] + f', "{twice}": 1}}'

    llm = scripted(careless)
    made = run(llm, town)
    assert np.flatnonzero(np.isnan(made.votes)).tolist() == [0]
    assert {never, once, twice} < set(llm.model.requests[1].schema["properties"])
    assert "ZZ999" in made.notes[0] and "left this project out" in made.notes[1]


def test_toulouse_takes_under_a_25th_of_the_papers_tokens(mirror, encoder, scripted):
    llm = scripted()
    forecaster = create("whole-list", Options(llm=llm)).fit([described_campaign("Toulouse", 2022)])
    (request,) = forecaster.requests(described_campaign("Toulouse", 2024).blind())
    assert len(request.stable + request.question) / 2 < 2_470_000 / 25  # No tokenizer in use is as poor as this.


@pytest.mark.parametrize(
    "text",
    [
        "Sure!\n```csv\nid,votes\nAB001,90\nAB002,1200\nAB003,300\n```\nAB002 leads, with 3 schools behind it.",
        "| Rank | ID | Title | Predicted votes |\n|---|---|---|---|\n| 1 | **AB002** | Park 2 | 1,200 |\n"
        "| 2 | AB003 | Lane | ~300 |\n| 3 | AB001 | Bench | 90 |",
        'Here [see below]:\n{"forecast": [{"id": "AB001", "votes": 90}, {"id": "AB002", "votes": 1200},'
        ' {"id": "AB003", "votes": "300"}]} Hope it helps {really}.',
        '{"AB001": 90, "ab002": 1200, "AB003": 300}',
        '["AB002", "AB003", "AB001"]',
        '[["AB001", 90], ["AB002", 1200], ["AB003", 300]]',
        "id;voix\r\nAB001;90\r\nAB002;1 200\r\nAB003;300",
        "AB001\t90\nAB002\t1200\nAB003\t300",
        "- AB001: 90 votes\n- AB002: 1,200 votes\n- AB003: 300 votes",
        "AB001 - 90\nAB002 - 1200\nAB003 - 300",
        "1. AB002 (the park)\n2. AB003\n3. AB001",
        "id,rank\nAB001,3\nAB002,1\nAB003,2",
        "AB002, AB003, AB001",
    ],
)
def test_answers_are_read_in_the_forms_that_assistants_give(text):
    scores = read_answer(text, IDS).scores
    assert sorted(scores, key=scores.get, reverse=True) == ["AB002", "AB003", "AB001"]


@given(st.lists(st.integers(0, 10**6), min_size=3, max_size=3), st.sampled_from(["{},{}", "| {} | {:,} |", "{}: {}"]))
def test_any_votes_come_back(votes, form):
    text = "\n".join(form.format(key, count) for key, count in zip(IDS, votes, strict=True))
    assert read_answer(text, IDS).scores == dict(zip(IDS, votes, strict=True))


@given(st.lists(st.sampled_from([*IDS, *'[]{}",:|\n -.', "id", "votes", "7", "1e999", "NaN"])).map("".join))
def test_no_text_crashes_the_reader_or_scores_a_stranger(text):
    assert set(read_answer(text, IDS[:2]).scores) <= set(IDS[:2])


@pytest.mark.parametrize(
    ("written", "votes"),
    [("1.2k", 1200), ("1,2 tys.", 1200), ("2K votes", 2000), ("1.200", 1200), ("1.2 lakh", None), ("1.2M", None)],
)
def test_a_multiplier_is_applied_or_the_number_is_not_read(written, votes):
    for form in (
        "AB001: {}\nAB002: 7",
        '{{"AB001": "{}", "AB002": 7}}',
        "| id | votes |\n| AB001 | {} |\n| AB002 | 7 |",
    ):
        assert read_answer(form.format(written), IDS).scores.get("AB001") == votes


@pytest.mark.parametrize("votes", ['"many"', "NaN", "null"])
@pytest.mark.parametrize(
    "form",
    [
        '{{"AB002": {0}, "AB001": {0}}}',
        '[["AB002", {0}], ["AB001", {0}]]',
        '[{{"id": "AB002", "votes": {0}}}]',
        "id,votes\nAB002,{0}\nAB001,{0}",
    ],
)
def test_unreadable_votes_are_no_ranking_in_any_order(form, votes):
    assert not read_answer(form.format(votes), IDS).scores


@pytest.mark.parametrize("votes", ["many", float("nan")])
def test_an_answer_without_numbers_fails_and_is_not_cached(scripted, town, votes):
    llm = scripted(lambda request: json.dumps(dict.fromkeys(reversed(request.schema["properties"]), votes)))
    assert np.isnan(run(llm, town).votes).all()
    assert llm.estimate(llm.model.requests).calls == len(llm.model.requests)


def test_a_long_list_has_a_schema_within_azures_hundred_properties(scripted, town):
    def as_list(request):
        assert str(request.schema).count("'type'") < 100
        votes = json.loads(scripted.plausible(request))
        return json.dumps({"forecasts": [{"id": key, "votes": count} for key, count in votes.items()]})

    rows = town[2].projects.sample(240, replace=True, random_state=0).assign(project_id=[f"n{n}" for n in range(240)])
    llm = scripted(as_list)
    made = forecast(create("whole-list", Options(llm=llm)), town[:2], town[2].with_projects(rows))
    assert len(llm.model.requests) == 1 and follows_cost(made) > 0.95


def test_a_follow_up_completes_the_first_reply_in_any_form(town):
    exchange, ids = CopyPastePrompt(town[:2], town[2]), neutral_ids(town[2].blind())
    first = json.dumps({key: at for at, key in enumerate(ids[1:])})
    made, follow_up = exchange.read([first, f"{ids[0]},999"], "Some Assistant")
    assert not follow_up and made.votes.argmax() == 0


def test_the_prompt_itself_or_unreadable_numbers_are_no_forecast(town):
    titles_only = town[2].with_projects(town[2].projects.assign(description=""))
    exchange = CopyPastePrompt(town[:2], titles_only)
    for text in (
        exchange.prompt(),
        "id,votes\n" + "".join(f"{key},many\n" for key in neutral_ids(titles_only.blind())),
    ):
        with pytest.raises(UserError, match="no forecast"):
            exchange.read(text, "Some Assistant")


def test_a_pasted_answer_is_checked_and_labelled(town):
    exchange, ids = CopyPastePrompt(town[:2], town[2]), neutral_ids(town[2].blind())
    assert all(key in exchange.prompt() for key in ids)
    made, follow_up = exchange.read("\n".join(f"{key},{at}" for at, key in enumerate(ids[1:])), "Some Assistant")
    assert made.label == "whole-list (Some Assistant, pasted)"
    assert follow_up.endswith(ids[0]) and np.isnan(made.votes[0]) and (np.diff(made.votes[1:]) > 0).all()
    with pytest.raises(UserError, match="this prompt's ids"):
        CopyPastePrompt(town[:1], town[1]).read("\n".join(f"{key},5" for key in ids), "Some Assistant")

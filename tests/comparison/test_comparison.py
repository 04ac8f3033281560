import re
from dataclasses import replace

import numpy as np
import pytest

from core.campaign import Contest
from core.comparison.compare import compare_models, save_backtest
from core.comparison.replies import read_reply
from core.comparison.runs import complete_run
from core.comparison.saved import kept_forecasts, save_forecast, saved_forecasts
from core.errors import UserError
from core.evaluate.backtest import Backtest
from core.evaluate.track_record import trusted
from core.forecast.base import Options
from core.forecast.pasted import CopyPastePrompt
from core.forecast.primer import PRIMER_COLUMNS, Primer
from core.forecast.prompts.whole_list import neutral_ids
from core.jobs import Progress
from core.llm.chat import Answer
from core.organizing.importing import Import
from core.primers.saved import save_primer
from core.shortlist.forecasting import forecast_shortlist, saved_answer
from core.sources.cities import load_city
from core.workspace.campaigns import ToSave, delete_campaign, save_campaigns
from core.workspace.forecasts import keep_track_record, track_record
from core.workspace.records import FORECASTS, RUNS, TRACK_RECORDS, BacktestRun

ORACLE = "whole-list (Oracle, pasted)"


@pytest.fixture
def city(town):
    """The demo town's cycles as a saved city with two contests."""

    def split(campaign):
        rows = campaign.projects.assign(contest=np.where(campaign.projects.index < 18, "north", "south"))
        contests = {key: Contest(key, key.title(), 500_000, "greedy") for key in ("north", "south")}
        return replace(campaign, city="Valmont", id="", projects=rows, contests=contests)

    save_campaigns([ToSave(split(campaign)) for campaign in town])
    return load_city("Valmont")


def reply(test, sign=1):
    """What an assistant that knows the result would answer, or with `sign` -1 its reverse."""
    blind = test.result.blind()
    votes = blind.stable_ids.map(dict(zip(test.result.stable_ids, test.result.projects["votes"], strict=True)))
    return "\n".join(f"{key},{5000 + sign * count:.0f}" for key, count in zip(neutral_ids(blind), votes, strict=True))


def paste(test, text, assistant="Oracle"):
    save_backtest(test, CopyPastePrompt(test.history, test.result).read(text, assistant)[0], Options())


def compared(city, **chosen):
    return compare_models(city, 2024, ["cost"], saved=True, **chosen)


def test_a_backtest_saves_nothing_unless_asked_and_only_an_earlier_one_earns_a_blend(city):
    earlier, later = Backtest.of(city, 2024), Backtest.of(city, 2025)

    def blended():
        return forecast_shortlist(later.history, later.result, answer=reply(later), assistant="Oracle", review=False)

    assert ORACLE in compare_models(city, 2024, ["cost"], answer=reply(earlier), assistant="Oracle").verdict
    assert FORECASTS.all() == TRACK_RECORDS.all() == []
    paste(later, reply(later))
    paste(earlier, reply(earlier, sign=-1))
    alone = blended()
    assert alone.forecast.label == "learned" and alone.table["llm_votes"].notna().all()
    compare_models(city, 2024, ["cost"], answer=reply(earlier), assistant="Oracle", save=True)
    both = blended()
    assert both.forecast.label == "learned + whole-list (Oracle, pasted)" and "54 projects of 2024" in both.accuracy
    assert later.score([both.forecast, alone.forecast]).summary["tau"].is_monotonic_decreasing


def test_the_whole_citys_answer_is_scored_after_one_districts(city):
    north, whole = Backtest.of(city, 2024, ["north"]), Backtest.of(city, 2024)
    paste(north, reply(north, sign=-1))
    (part,) = compared(city).partial_scores
    assert part.summary.loc[ORACLE, ["tau_b", "projects"]].tolist() == [-1, 18]
    paste(whole, reply(whole))
    comparison = compared(city)
    assert comparison.scores.summary.loc[ORACLE, ["tau_b", "projects"]].tolist() == [1, 54]
    assert comparison.partial_scores == []


def test_answers_for_different_districts_are_joined_under_one_name_and_scored_apart_under_two(city):
    north, south = (Backtest.of(city, 2024, [contest]) for contest in ("north", "south"))
    paste(north, reply(north))
    paste(south, reply(south), "Other")
    comparison = compared(city)
    assert comparison.scores.summary["projects"].to_dict() == {"cost": 54}
    assert [comparison.describe_part(part) for part in comparison.partial_scores] == [
        "Scored apart, on 18 projects of: North",
        "Scored apart, on 36 projects of: South",
    ]
    paste(south, reply(south))
    assert compared(city).scores.summary.loc[ORACLE, "projects"] == 54


def test_a_few_lines_replace_neither_a_whole_answer_nor_its_track_record(city):
    test = Backtest.of(city, 2024)
    paste(test, reply(test))
    record = track_record(city.history, "whole-list", "Oracle, pasted")
    paste(test, "\n".join(reply(test, sign=-1).splitlines()[:5]))
    assert compared(city).scores.summary.loc[ORACLE, ["tau_b", "projects"]].tolist() == [1, 54]
    assert saved_answer(test.history, test.result).predictions["votes"].count() == 54
    assert track_record(city.history, "whole-list", "Oracle, pasted") == record


@pytest.mark.parametrize("missing", [1, 6])
def test_a_follow_up_reply_alone_completes_the_first(city, missing):
    test = Backtest.of(city, 2024)
    prompt, lines = CopyPastePrompt(test.history, test.result), reply(test).splitlines()
    first = read_reply(prompt, "\n".join(lines[missing:]), "Oracle")
    assert len(re.findall(r"[A-Z]{2}\d{3}", first.follow_up)) == missing
    both = read_reply(prompt, "\n".join(lines[:missing]), "Oracle", first)
    assert not both.follow_up and test.score([both.forecast]).summary["tau_b"].tolist() == [1]
    anew = read_reply(prompt, reply(test, sign=-1), "Oracle", first)
    assert test.score([anew.forecast]).summary["tau_b"].tolist() == [-1]


def test_an_english_or_one_district_backtest_leaves_the_track_record_in_use(city):
    whole = Backtest.of(city, 2024)
    paste(whole, reply(whole))
    for other in (whole.in_english(), Backtest.of(city, 2024, ["south"]), Backtest.of(city, 2025, ["south"])):
        paste(other, reply(other, sign=-1))
    record = track_record(city.history, "whole-list", "Oracle, pasted")
    assert (record.cycle, record.projects, record.english) == (2024, 54, False) and record.tau > 0.9


def test_a_backtest_earns_nothing_once_a_quick_check_finds_the_votes_recalled(city):
    test = Backtest.of(city, 2024)
    paste(test, reply(test))
    record = track_record(city.history, "whole-list", "Oracle, pasted")
    keep_track_record(replace(record, model="ic", drafts=True, recalls=True), test.result)
    assert trusted(record) and not trusted(track_record(city.history, "whole-list", "Oracle, pasted"))


def test_deleting_an_answer_takes_its_track_record_and_nothing_else(city):
    test = Backtest.of(city, 2024)
    paste(test, reply(test))
    paste(test, reply(test), "Other")
    kept_forecasts(test.result)[0].delete()
    assert [kept.label for kept in kept_forecasts(test.result)] == ["whole-list (Other, pasted)"]
    assert [record.source for record in TRACK_RECORDS.all()] == ["Other, pasted"]


def test_the_citys_primer_serves_shortlist_and_comparison_alike_but_never_for_a_cycle_that_its_author_saw(city):
    def learned(cycle, **chosen):
        return compare_models(city, cycle, ["learned"], **chosen).forecasts[0].votes

    before = {cycle: learned(cycle) for cycle in (2024, 2025)}
    rows = city.campaign(2024).projects
    examples = rows.assign(contest=rows["contest"].str.title(), title="More of: " + rows["title"])
    save_primer(city.id, Primer(examples[PRIMER_COLUMNS], "Author", 2024), city.before(2025))
    assert learned(2024) == pytest.approx(before[2024])
    assert learned(2025, primer=False) == pytest.approx(before[2025])
    assert learned(2025) != pytest.approx(before[2025])
    shortlist = forecast_shortlist(city.before(2025), city.campaign(2025), review=False)
    assert shortlist.forecast.votes == pytest.approx(learned(2025))


def test_a_saved_answer_says_when_the_history_has_changed(city):
    test = Backtest.of(city, 2025)
    paste(test, reply(test))
    assert saved_answer(test.history, test.result).notes == []
    assert "have changed" in saved_answer(test.history[:1], test.result).notes[0]


def test_a_forecast_from_before_the_vote_outlasts_results_in_another_file_and_a_later_save(town):
    result = replace(town[2], city="Valmont", id="")
    (proposals,) = save_campaigns([ToSave(result.blind())])
    forecast_shortlist([], proposals.campaign, review=False).save()
    tally = replace(result, projects=result.projects.assign(contest="final tally"), contests={})
    (voted,) = save_campaigns([Import(tally, saved=proposals).to_save()])
    forecast_shortlist(town[:2], voted.campaign, review=False).save()
    summary = compare_models(load_city("Valmont"), 2025, ["cost"], saved=True).scores.summary
    assert [source.partition(", ")[2] for source in summary["source"]] == ["", "before the vote", "after the vote"]
    assert summary["tau"].nunique() == 3 and (summary["projects"] == 54).all()


def test_a_deleted_campaigns_forecast_is_not_scored_against_its_successor(town):
    first, second = (replace(campaign, city="Valmont", id="", cycle=2025) for campaign in town[1:])
    (saved,) = save_campaigns([ToSave(first)])
    made = forecast_shortlist([], saved.campaign, review=False)
    made.save()
    delete_campaign(saved)
    (successor,) = save_campaigns([ToSave(second)])
    assert saved_forecasts(successor.campaign) == []
    with pytest.raises(UserError, match="no longer saved"):
        save_forecast(made.forecast, [], before_vote=True)


def test_a_run_that_broke_off_resumes_and_counts_the_tokens_of_all_its_answers(city, scripted):
    run = BacktestRun(city.campaign(2024).id, (), ("nc",), "scripted")

    def answer(request):
        return Answer(scripted.plausible(request), 100, 10)

    flaky = scripted(lambda request: answer(request) if len(flaky.model.requests) <= 20 else Answer(error="429"))
    assert complete_run(run, city, 2024, flaky, Progress())[0] == "34 of 54 forecasts failed."
    assert RUNS.all() == [run]
    for calls in (34, 0):
        healthy = scripted(answer)
        assert complete_run(run, city, 2024, healthy, Progress())[0] == "Finished: nc."
        assert len(healthy.model.requests) == calls and RUNS.all() == []
        (saved,) = saved_forecasts(city.campaign(2024))
        assert np.isfinite(saved.votes).all() and saved.tokens == 54 * 110


def test_a_run_whose_every_answer_failed_is_an_error(city, scripted):
    run = BacktestRun(city.campaign(2024).id, (), ("nc",), "scripted")
    with pytest.raises(UserError, match=r"Every answer failed\. Refused"):
        complete_run(run, city, 2024, scripted(lambda request: Answer(error="Refused")), Progress())
    assert RUNS.all() == [run] and FORECASTS.all() == []

import io
from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import UserError
from core.forecast.primer import Primer
from core.llm.chat import Answer
from core.primers.prompt import ROUNDS, PrimerPrompt
from core.primers.rows import read_answers
from core.primers.saved import city_primers, primers_for, save_pasted, save_primer
from core.primers.table import read_primer
from core.primers.writing import write_primer
from core.settings import DATA
from core.sources.cities import load_city
from core.sources.demo import demo_campaigns
from core.sources.files import as_table
from core.workspace import undo
from core.workspace.campaigns import ToSave, delete_campaign, edit_campaign, rename_city, save_campaigns
from core.workspace.primers import saved_primers

TOWN = demo_campaigns()
PROMPT = PrimerPrompt.of("Brindlemouth", TOWN, 2024)


def lines(count, start=0):
    return "\n".join(f"C1;D1;{1000 * at};{at};Idea number {at}" for at in range(start + 1, start + count + 1))


def test_the_author_sees_nothing_of_a_later_cycle_or_of_the_row_order():
    later = set(TOWN[2].projects["title"]) - {title for past in TOWN[:2] for title in past.projects["title"]}
    assert PROMPT.last_cycle == 2024 and not any(f'"{title}"' in PROMPT.text for title in later)
    backwards = [past.with_projects(past.projects[::-1]) for past in TOWN]
    assert PrimerPrompt.of("Brindlemouth", backwards, 2024).text == PROMPT.text
    first = PrimerPrompt.of("Brindlemouth", TOWN, 0)
    assert first.last_cycle == 0 and len(first.districts) == 6 and "Results of" not in first.text


def test_answers_are_checked_and_repeats_dropped():
    district, real = PROMPT.districts["D2"], TOWN[1].projects["title"][0]
    answer = f"""Here you are:
```
contest;district;cost;votes;title
C1;D2;40 000;1,250;A pond; with frogs
2. c1 ; ; ; 30 ; "Benches"
| C1 | {district} | 500 | 0 | Write to lea@example.org |
C1;D2;40000;99;a POND, with frogs
C1;D2;100;5;{real}
C7;D2;100;5;No such contest
C1;D99;100;5;No such district
C1;D2;100;many;No number
C1;D2;100;5;
```"""
    found = read_answers(PROMPT, [answer])
    assert found.rows.fillna(-1).to_numpy().tolist() == [
        ["", "A pond; with frogs", district, 40000, 1250],
        ["", "Benches", "", -1, 30],
        ["", "Write to […]", district, 500, 0],
    ]
    assert (found.faulty, found.repeated) == (4, 2)


@pytest.mark.parametrize("answer", ["", "I cannot help.", PROMPT.text, "C1;D1;5;80;Pond\nC1;D1;5;80;Park"])
def test_an_answer_without_a_judgement_is_refused(answer):
    with pytest.raises(UserError, match=r"no examples|repeats the prompt"):
        read_answers(PROMPT, [answer])


@given(st.lists(st.lists(st.sampled_from(["C1", "D1", "", "7", "1.000", "-3", "x", '"', "|"])).map(";".join)))
def test_any_lines_give_usable_rows(noise):
    rows = read_answers(PROMPT, [lines(2), "\n".join(noise)]).rows
    assert len(rows) >= 2 and (rows["votes"] >= 0).all() and (rows["title"] != "").all()


def test_failed_rounds_are_named_and_only_they_are_asked_again(scripted):
    def reply(request):
        number = int(request.question.split()[1].rstrip("."))
        return Answer(error="Down.") if failing and number > 6 else lines(3, 3 * number)

    failing, llm = True, scripted(reply)
    primer, notes = write_primer(PROMPT, llm)
    assert (len(primer.examples), primer.last_cycle, notes) == (18, 2024, ["2 rounds failed: Down."])
    failing = False
    assert len(write_primer(PROMPT, llm)[0].examples) == 24 and len(llm.model.requests) == len(ROUNDS) + 2


def test_a_primer_goes_from_a_prompt_through_files_into_a_forecast(run_command, any_encoder, tmp_path):
    past, new, answer, out = (tmp_path / name for name in ("past.csv", "new.csv", "answer.txt", "primer.csv"))
    as_table(TOWN[:2]).to_csv(past, index=False)
    as_table(TOWN[2:]).drop(columns="votes").to_csv(new, index=False)
    assert "Round 8" in run_command("primer", "Brindlemouth", "--history", past, "--prompt").stdout
    answer.write_text(lines(160), "utf-16")
    result = run_command("primer", "--history", past, "--answer", answer, "--source", "Chatty", "--out", out)
    assert "Go on with round 2" in result.stderr
    assert out.read_text().startswith("contest,title,district,cost,votes,")
    primer, _notes = read_primer(out)
    assert (len(primer.examples), primer.source, primer.last_cycle) == (160, "Chatty", 2024)
    plain, primed = (
        pd.read_csv(io.StringIO(run_command("forecast", "--history", past, "--projects", new, *more).stdout))
        for more in ((), ("--primer", out))
    )
    assert len(primed) == len(plain) and not primed["predicted_votes"].equals(plain["predicted_votes"])


def test_a_primer_follows_its_city_and_stays_out_of_the_cycles_that_it_saw():
    (saved,) = save_campaigns([ToSave(replace(TOWN[0], city="Brook"))])
    prompt = PrimerPrompt.of("Brook", load_city("Brook").campaigns)
    save_pasted(saved.city_id, prompt, lines(3), "Chatty")
    assert len(save_pasted(saved.city_id, prompt, lines(3, 2), "Chatty ")[0].examples) == 5
    assert (len(primers_for(saved.city_id, prompt.history)), primers_for(saved.city_id, [])) == (1, ())

    saved = edit_campaign(saved, replace(saved.campaign, cycle=2030), {})
    delete_campaign(saved)
    assert saved_primers(saved.city_id) == []
    undo.undo(undo.last_change())
    rename_city(saved.city_id, "Brindlemouth")
    assert [one.last_cycle for one in saved_primers("brindlemouth")] == [2030]
    assert primers_for("brindlemouth", TOWN) == ()


def test_a_primer_that_hurts_is_switched_off_but_never_by_the_cycle_being_forecast(town):
    known = pd.concat([past.projects for past in town[:2]]).assign(contest="")
    alike = pd.concat([known.assign(title=known["title"] + ending) for ending in (" again", " anew", " now")])
    for source, votes in (("right", alike["votes"]), ("wrong", 1e5 / alike["votes"])):
        save_primer("brindlemouth", Primer(alike.assign(votes=votes).reset_index(), source, 2024), town[:2])
    assert {one.primer.source: one.in_use for one in city_primers("brindlemouth", town)}["wrong"] is False
    assert len(primers_for("brindlemouth", town[:2])) == 2


@pytest.mark.parametrize("path", sorted((DATA / "primers").glob("*.csv")), ids=lambda path: path.stem)
def test_a_shipped_primer_says_what_its_author_saw_and_copies_no_real_title(mirror, path):
    primer, notes = read_primer(path)
    city, cycle = path.stem.rsplit("-", 1)
    assert (primer.last_cycle, notes) == (int(cycle), []) and "model-written" in primer.source
    real = {title for past in load_city(city).before(int(cycle) + 1) for title in past.projects["title"]}
    assert real.isdisjoint(primer.examples["title"])


@pytest.mark.parametrize("header", ["last_cycle", "LAST_CYCLE", "Last Cycle"])
def test_a_primer_from_a_spreadsheet_keeps_its_last_cycle(tmp_path, header):
    rows = "A pond,100,30,2024\nSome benches,200,50,2024\nMore trees,450,90,2024\nTotal,750,170,6072\n"
    (tmp_path / "primer.csv").write_text(f"Title,Cost,Votes,{header}\n{rows}")
    primer, _notes = read_primer(tmp_path / "primer.csv")
    assert (primer.last_cycle, len(primer.examples)) == (2024, 3)

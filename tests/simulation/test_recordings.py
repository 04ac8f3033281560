"""The paper's figures, recomputed from its recordings."""

import io
import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core.errors import UserError
from core.metrics import tau_b
from core.simulation import export, measures, noise, patterns, recorded
from core.simulation.ballot_forms import read_text
from core.simulation.experiments import Experiment
from core.simulation.recorded import RECORDINGS, NotRecorded, read_recording, recording
from core.simulation.setup import Setup
from core.simulation.simulate import replay, simulate
from core.simulation.studies import ZurichStudy
from core.sources.catalogue import pb_file
from core.workshop.plan import Plan


@pytest.fixture
def outcomes(mirror):
    return mirror / "ethz-coss/LLM_voting/outcome"


def published(path, column):
    table = pd.read_csv(path)
    return table.set_index(table["Id"].str[1:].astype(int))[column].sort_index().to_numpy()


@pytest.mark.parametrize(
    ("setup", "figures"),
    [
        (Setup("gpt-4", personas=False), (0.408, 0.178, 0.442)),
        (Setup("gpt-4"), (0.564, 0.300, 0.778)),
        (Setup("gpt-4", thinking=True), (0.559, 0.300, 0.789)),
        (Setup("gpt-4", personas=False, order="reversed-order"), (0.055, 0.164, 0.715)),
        (Setup("llama-2", personas=False), (-0.018, 0.135, 0.768)),
        (Setup("llama-2"), (0.125, 0.208, 0.711)),
    ],
)
def test_agreement_with_the_humans(mirror, setup, figures):
    found = measures.summarise(simulate(ZurichStudy(), setup))
    assert (found.kendall_tau, found.jaccard_similarity, found.diversity) == pytest.approx(figures, abs=0.0005)
    assert found.human_diversity == pytest.approx(0.823, abs=0.0005)


def test_humans_agree_with_themselves_when_resampled(mirror):
    humans = measures.as_humans(simulate(ZurichStudy(), Setup()))
    assert noise.taus(noise.resampled_totals(humans, 0), humans.totals).mean() == pytest.approx(0.85, abs=0.02)


@pytest.mark.parametrize(
    ("name", "table", "tau"),
    [
        ("gpt_temp/temp1/votes", "gpt_temp/temp1/outcome", 0.391),
        ("gpt_persona/temp1/gpt_votes", "gpt_persona/temp1/gpt_outcome", 0.543),
        ("llama_persona/temp1/llama2_votes", "llama_persona/temp1/llama2_outcomes", 0.116),
    ],
)
def test_the_papers_own_tau_follows_from_its_tie_breaks(outcomes, name, table, tau):
    def ranked(totals, file):
        assert totals.tolist() == published(file, "Votes").tolist()
        return totals - published(file, "Rank") / 100

    run = replay(outcomes / f"{name}.json")
    humans = ranked(measures.human_totals(run), outcomes / "lab_vote/outcome_lab_kapp.csv")
    assert tau_b(ranked(run.totals, outcomes / f"{table}.csv"), humans) == pytest.approx(tau, abs=0.0005)


def test_borda_and_cumulative_points_match_the_published_totals(outcomes):
    ranked = simulate(ZurichStudy(), Setup("gpt-4", method="ranked", personas=False))
    assert ranked.totals.tolist() == published(outcomes / "gpt_vote/outcome_rank.csv", "Votes").tolist()
    pabulib = [row["score"] for row in pb_file("Switzerland_Zurich_S5R").rows]
    assert ranked.humans.totals == pytest.approx(pabulib, abs=4)  # It gives a lone pick 1 point, not 5.
    points = simulate(ZurichStudy(), Setup("llama-2", method="cumulative", personas=False))
    cast = [sum(dict(zip(one.choices, one.points, strict=True)).get(at, 0) for one in points.votes) for at in range(24)]
    assert cast == published(outcomes / "llama_vote/outcome_llama70bq8_cumu_1.csv", "Votes").tolist()
    assert points.scores.sum(axis=1) == pytest.approx(10)
    assert measures.summarise(points).faults["over"] == 157


def test_every_recording_is_reachable_from_the_controls(mirror):
    setups = [replace(setup, seed=seed) for setup in RECORDINGS.values() for seed in (0, 1)]
    assert len({simulate(ZurichStudy(), setup).origin for setup in setups}) == 27


@pytest.mark.parametrize("change", [{"temperature": 0.3}, {"order": "shuffled"}, {"k": 3}, {"count": 181}])
def test_what_was_never_recorded_says_so(mirror, change):
    with pytest.raises(NotRecorded):
        simulate(ZurichStudy(), Setup("gpt-4", personas=False, **change))


def test_a_renamed_recording_is_recognised_from_its_prompts(outcomes, tmp_path):
    for name, setup in RECORDINGS.items():
        (tmp_path / "run.json").write_bytes((outcomes / f"{name}.json").read_bytes())
        copy = read_recording(tmp_path / "run.json")
        assert replace(copy.setup, voters=setup.voters, temperature=setup.temperature) == setup, name
        assert copy.votes[0].temperature in (None, setup.temperature)


def test_the_parser_agrees_with_the_recorded_ballots(outcomes):
    agreed = {"approval": [], "k-approval": [], "cumulative": [], "ranked": []}
    for name, setup in RECORDINGS.items():
        for record in json.loads((outcomes / f"{name}.json").read_bytes()):
            read = read_text(record.get("response") or record.get("vote_response", ""), setup.method)
            if setup.method == "cumulative":
                same = read == {int(shown): points for shown, points in record["votes"].items() if points}
            elif setup.method == "ranked":
                same = list(read)[:5] == [int(shown) for shown in record["votes"]]
            else:
                same = {25 - shown if setup.order == "reversed-ids" else shown for shown in read} == set(
                    record["votes"]
                )
            agreed[setup.method].append(same)
    shares = {method: np.mean(same) for method, same in agreed.items()}
    assert min(shares["approval"], shares["k-approval"], shares["ranked"]) >= 0.99
    assert shares["cumulative"] >= 0.9


def test_position_correlation_is_the_papers(mirror):
    humans = measures.as_humans(simulate(ZurichStudy(), Setup()))
    # Table 1 has 0.100 and p = 0.642, with tied projects put in some order.
    assert patterns.position_correlation(humans) == pytest.approx((0.1, 0.642), abs=0.05)
    assert patterns.self_interest(humans).mean().tolist() == pytest.approx([0.45, 0.5], abs=0.06)


def test_experiments_tell_effects_from_chance(mirror):
    def conclusion(kind, voters):
        return Experiment(kind, Plan(ZurichStudy(), Setup(voters, temperature=0.3), kind).carry_out().runs).conclusion()

    assert "are swayed" in conclusion("order", "gpt-4")
    assert "no sign" in conclusion("order", "choice-model")
    assert "0.41 to 0.56, which is more than chance" in conclusion("personas", "gpt-4")
    assert "temperature 1.0 (τ 0.41)" in conclusion("temperature", "gpt-4")
    assert "The voting method changes" in conclusion("methods", "llama-2")


@pytest.mark.parametrize("content", ["", "{}", "[1, 2]", '[{"agent_id": 0}, {"agent_id": 1, "votes": "x"}]'])
def test_a_file_that_is_no_recording(tmp_path, content):
    (tmp_path / "run.json").write_text(content)
    with pytest.raises(UserError, match="not a recorded run"):
        recorded.read_recording(tmp_path / "run.json")


def test_a_recording_keeps_prompts_and_answers(mirror):
    vote = recording("gpt_vote/votes_reversed_id").votes[0]
    assert "#24" in vote.prompt
    assert {24 - shown for shown in read_text(vote.answer, "k-approval")} == set(vote.choices)


def test_the_csv_adds_up_to_the_totals_despite_invalid_ballots(mirror):
    run = simulate(ZurichStudy(), Setup("llama-2", method="cumulative", personas=False))
    counted = pd.read_csv(io.BytesIO(export.ballots_csv(run)))["counted"].dropna()
    assert sum(float(score) for cell in counted for score in cell.split(",")) == pytest.approx(1800, abs=0.01)
    assert run.totals.sum() == pytest.approx(1800)

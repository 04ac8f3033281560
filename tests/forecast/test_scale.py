from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.ranges import LEAST, MOST, measured
from core.campaign import Contest, campaign_from_rows, joined
from core.errors import UserError
from core.forecast.cost import Cost
from core.forecast.picks import picks_then_and_now
from core.forecast.run import forecast
from core.sources.cities import load_city


def contest(cycle, name, votes, projects=40, district="", key=None, **details):
    key = key or f"{name} {cycle}"
    rows = [
        {"contest": key, "project_id": str(at), "title": f"Idea {at} of {key}", "cost": 1000, "votes": votes}
        | {"district": district}
        for at in range(projects)
    ]
    return campaign_from_rows("", cycle, rows, contests={key: Contest(key, name, **details)})


def mean_votes(made):
    return made.table().groupby("contest")["predicted_votes"].mean()


def coming(history, **details):
    return forecast(Cost(), history, contest(2025, "", None, **details))


@pytest.mark.parametrize(("limit", "picks"), [(15, 10), (5, 4.7), (3, 2.9), (1, 1)])
def test_votes_follow_the_pick_limit(limit, picks):
    history = [contest(2024, "", 160, 65, voters=1040, max_choices=15)]
    same, changed = coming(history, projects=65, max_choices=15), coming(history, projects=65, max_choices=limit)
    assert changed.votes.sum() / same.votes.sum() == pytest.approx(picks / 10, rel=0.06)
    assert same.expecting(history, max_choices=limit).votes == pytest.approx(changed.votes)
    assert (changed.deviations.level > same.deviations.level) == (limit != 15)


def test_the_limit_counts_without_the_number_of_voters_and_so_do_points():
    history = [contest(2024, "", 160, 65, max_choices=15)]
    assert coming(history, projects=65, max_choices=5).votes.sum() < 0.5 * coming(history, projects=65).votes.sum()
    history = [contest(2024, "", 100, voters=400, vote_type="cumulative", max_points=10)]
    halved = coming(history, vote_type="cumulative", max_points=5)
    assert halved.votes == pytest.approx(coming(history).votes / 2)


@pytest.mark.parametrize("stated", [{"max_choices": 3}, {"vote_type": "cumulative"}, {"vote_type": "ordinal"}])
def test_a_ballot_that_only_one_cycle_states_is_taken_to_be_unchanged(stated):
    plain = coming([contest(2024, "", 100)]).votes
    assert coming([contest(2024, "", 100, **stated)]).votes == pytest.approx(plain)
    assert coming([contest(2024, "", 100)], **stated).votes == pytest.approx(plain)


ballots = st.builds(
    Contest,
    st.just("c"),
    vote_type=st.sampled_from(["approval", "choose-1", "cumulative", "ordinal"]),
    max_choices=st.sampled_from([None, 1, 3, 15]),
    voters=st.sampled_from([None, 1, 100, 10_000]),
)


@given(ballots, ballots, st.integers(1, 500), st.integers(1, 500), st.sampled_from([1, 300, 1e6]))
def test_picks_are_positive_and_stay_where_nothing_changes(old, new, listed, projects, votes):
    assert all(0 < picks < np.inf for picks in picks_then_and_now(old, votes, listed, new, projects))
    then, now = picks_then_and_now(old, votes, listed, old, listed)
    assert now == pytest.approx(then)


def test_stated_voters_set_the_scale_and_narrow_the_range():
    history = [contest(2024, "", 100, voters=2000)]
    made = coming(history)
    doubled = made.expecting(history, voters=4000)
    assert doubled.votes == pytest.approx(2 * made.votes)
    assert doubled.deviations.level < made.deviations.level
    first = coming([]).expecting([], voters=400, vote_type="choose-1")
    assert 300 < first.votes.sum() <= 400
    with pytest.raises(UserError, match="number of voters"):
        coming([contest(2024, "", 100)]).expecting([contest(2024, "", 100)], voters=4000)


def test_the_turnout_is_the_citys_also_where_one_district_is_forecast():
    history = [joined([contest(2024, "North", 100, voters=2000), contest(2024, "South", 10, voters=200)])]
    made = forecast(Cost(), history, contest(2025, "South", None))
    assert made.expecting(history, voters=4000).votes == pytest.approx(2 * made.votes)


@pytest.mark.parametrize(
    ("then", "now"),
    [
        (("North", "South"), ("North", "South district")),
        (("North", "South"), ("North district", "South district")),
        (("North district", "South district"), ("Northern ward", "South ward")),
        (("North", "Southfields"), ("North", "Soutfields")),
        (("Ward 1", "Ward 2"), ("District 1", "District 2")),
        (("North", "South"), ("North", "Riverside")),
    ],
)
def test_a_renamed_contest_keeps_its_scale(then, now):
    history = [joined([contest(2024, then[0], 3900), contest(2024, then[1], 40)])]
    made = forecast(Cost(), history, joined([contest(2025, name, None) for name in now]))
    assert 30 < mean_votes(made)[f"{now[1]} 2025"] < 45
    assert 3000 < mean_votes(made)[f"{now[0]} 2025"] < 4200
    assert now[1] in " ".join(made.notes)


def test_a_contest_is_also_known_by_its_file_or_its_projects_district():
    history = [joined([contest(2024, "North", 3900, district="Hill"), contest(2024, "South", 40, district="Vale")])]
    for new in (contest(2025, "", None, key="South 2025"), contest(2025, "Zone B", None, district="Vale")):
        assert 30 < forecast(Cost(), history, new).votes.mean() < 45


def test_an_unknown_contest_is_named_and_gets_a_wide_range():
    history = [joined([contest(2024, "North", 3900), contest(2024, "South", 40)])]
    made = forecast(Cost(), history, contest(2025, "Harbour", None))
    assert "No earlier contest was recognised for: Harbour" in made.notes[0]
    assert made.table()["low"].max() < 40 and made.table()["high"].min() > 3900


@pytest.mark.parametrize(("city", "cycle"), [("Poznań", 2024), ("Toulouse", 2022), ("Wrocław", 2017)])
def test_the_ranges_hold_after_a_city_changed_its_contests(mirror, encoder, city, cycle):
    loaded = load_city(city)
    assert LEAST <= measured(loaded.before(cycle), loaded.campaign(cycle))["coverage"] <= MOST


def test_the_campaigns_own_turnout_plays_no_part():
    history, new = [contest(2024, "", 100, voters=2000)], contest(2025, "", 5)
    fitted, told = Cost().fit(history), new.with_contests([replace(new.contest, voters=9)])
    assert fitted.scale.levels(told) == fitted.scale.levels(new.blind())

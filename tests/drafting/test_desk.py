import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.campaign import Campaign, Contest
from core.drafting import advice
from core.drafting.desk import Desk
from core.drafting.draft import Draft
from core.drafting.opinions import DRAFT_MODELS, ask_opinion, combined, rewrite
from core.drafting.standings import Standings
from core.drafting.summary import summary
from core.errors import UserError
from core.jobs import Progress
from core.rules import GREEDY_RULES, greedy
from core.sources.cities import load_city

CONTEST = "Brindlemouth_2025"
TREES = Draft("Street trees along Quillon Road", "Plant twenty limes for shade.", cost=40_000)


@pytest.fixture
def desk(town):
    return Desk(town)


@given(
    st.lists(st.integers(1, 60), min_size=1, max_size=12),
    st.integers(0, 13),
    st.integers(1, 100),
    st.sampled_from(GREEDY_RULES),
)
def test_the_funding_line_agrees_with_running_the_rule(costs, above, cost, rule):
    votes = np.arange(len(costs), 0, -1.0)
    rows = pd.DataFrame({"contest": "c", "project_id": list(map(str, votes)), "cost": costs, "votes": votes})
    standings = Standings(Campaign("", 1, rows, {"c": Contest("c", budget=100, rule=rule, threshold=2)}))
    expected = greedy(np.append(votes, above + 0.5), np.append(costs, cost), 100, rule, 2)[-1]
    assert standings.place(above + 0.5, cost, "").funded == expected


@pytest.mark.parametrize(
    ("change", "field"),
    [({"title": " ?! "}, "title"), ({"title": "a" * 301}, "title"), ({"description": "a" * 5001}, "description")]
    + [({"cost": cost}, "cost") for cost in (None, 0, -1, 1e9, float("nan"))],
)
def test_a_faulty_field_is_named(town, change, field):
    assert TREES.problems(town[2]) == {}
    assert list(replace(TREES, **change).problems(town[2])) == [field]


def test_the_reasons_add_up_to_the_forecast(desk):
    version = desk.assess(TREES, CONTEST)
    *steps, (_label, total) = advice.reason_steps(version)
    assert sum(votes for _label, votes in steps) == total == round(version.placing.votes)
    assert version.low < version.placing.votes < version.high


def test_a_higher_price_never_helps(desk):
    first = desk.assess(TREES, CONTEST)
    dearer = desk.assess(replace(TREES, cost=400_000), CONTEST, [first])
    assert dearer.placing.votes == first.placing.votes and dearer.chance <= first.chance
    assert desk.chance_by_cost(first)["chance"].is_monotonic_decreasing


@pytest.mark.parametrize(
    "padding", [" playground park safe school cycle garden community", " trees trees trees", " playground park"]
)
def test_padding_is_no_improvement(desk, padding):
    first = desk.assess(TREES, CONTEST)
    padded = desk.assess(replace(TREES, title=TREES.title + padding), CONTEST, [first])
    assert padded.placing.votes <= first.placing.votes


def test_nonsense_is_turned_away_and_real_proposals_are_not(mirror, encoder):
    *history, last = load_city("Toulouse").history
    desk, contest = Desk(history), "France_Toulouse_2022"
    for title in (
        "asdf qwer zxcv",
        "sdlkfj sdlfkjsd",
        "aaaaaaaa",
        "Lorem ipsum dolor sit amet",
        "Quark plasma physics",
        "123 456",
    ):
        assert desk.assess(Draft(title, cost=1000), contest).placing is None, title
    real = [
        desk.assess(Draft(title, cost=20_000), contest) for title in [*last.projects["title"], "Trees", "A skatepark"]
    ]
    assert sum(version.placing is None for version in real) <= 2
    assert sum(any("popular words" in note for note in version.notes) for version in real) <= 2


def test_a_resubmission_is_noticed(desk, town):
    past = town[2].projects.iloc[0]
    version = desk.assess(Draft(past["title"], past["description"], cost=past["cost"]), CONTEST)
    assert version.similar.iloc[0][["title", "verdict"]].tolist() == [past["title"], "duplicate"]
    assert "duplicate" not in desk.assess(TREES, CONTEST).similar["verdict"].tolist()


@pytest.mark.parametrize("model", DRAFT_MODELS)
def test_an_llm_places_the_draft_and_nothing_of_it_is_stored(desk, scripted, home, model):
    def stored():
        return {path: path.read_bytes() for path in home.rglob("*") if path.is_file() and "models" not in path.parts}

    desk.assess(TREES, CONTEST)
    before, llm = stored(), scripted(private=True)
    version = desk.assess(replace(TREES, title="Trees in Secret Lane", description="Ask me@example.org."), CONTEST)
    opinion = ask_opinion(desk, version, model, llm, False, Progress())
    assert 1 < opinion.placing.rank <= opinion.placing.of == 55 and opinion.reasoning
    assert "Secret Lane" in llm.model.requests[0].question and "example.org" not in llm.model.requests[0].question
    assert combined(desk, version, [opinion]) is None  # It has no track record.
    assert stored() == before


def test_a_rewrite_may_not_invent_facts(desk, scripted):
    def rewritten(description):
        llm = scripted(
            lambda request: json.dumps({"title": "Shade for Quillon Road", "description": description}), private=True
        )
        return rewrite(desk, desk.assess(TREES, CONTEST), llm, Progress())

    assert rewritten("Twenty limes would shade the street.").placing
    with pytest.raises(UserError, match="300, Ashby"):
        rewritten("Limes for the 300 pupils of Ashby.")


def test_the_summary_keeps_markup_as_text(desk):
    page = summary(
        desk, desk.assess(replace(TREES, title="Trees <script>x</script>"), CONTEST), "No <b>roofs</b>"
    ).decode()
    assert "<script>" not in page and "&lt;script&gt;" in page and "No &lt;b&gt;roofs" in page
    assert "invented" in page and "right order" in page

from dataclasses import replace

import pytest

from core.drafting import advice
from core.drafting.checklist import checklist
from core.drafting.desk import PADDED, Desk
from core.drafting.draft import EXAMPLES, Draft, read_cost
from core.drafting.result import result_of
from core.drafting.summary import file_name, summary
from core.errors import UserError
from core.i18n import language, number
from core.sources.cities import load_city
from core.workspace.publication import publication, publish

CONTEST = "Brindlemouth_2025"
TREES = Draft("Street trees along Quillon Road", "Plant twenty limes for shade.", cost=40_000)


@pytest.fixture
def desk(town):
    return Desk(town)


def contest_named(campaign, name):
    return next(key for key, contest in campaign.contests.items() if contest.name == name)


@pytest.mark.parametrize(
    ("change", "field"),
    [({"title": " ?! "}, "title"), ({"title": "a" * 301}, "title"), ({"description": "a" * 5001}, "description")]
    + [({"cost": cost}, "cost") for cost in (0, -1, 1e9, float("nan"))],
)
def test_a_faulty_field_is_named(town, change, field):
    assert TREES.problems(town[2]) == replace(TREES, cost=None).problems(town[2]) == {}
    assert list(replace(TREES, **change).problems(town[2])) == [field]


@pytest.mark.parametrize("typed", ["50.000", "50,000", "50 000 €", "50k", "50000,00", "50'000", "0,05 mln"])
def test_a_cost_is_read_as_people_write_it(typed):
    assert read_cost(typed, "EUR") == 50_000


@pytest.mark.parametrize("typed", ["a lot", "-5", "10-20k", "1.500k", "50 000 zł"])
def test_an_unclear_cost_is_refused(typed):
    with pytest.raises(UserError):
        read_cost(typed, "EUR")


@pytest.mark.parametrize("code", ["en", "fr", "pl"])
def test_a_cost_put_back_into_the_form_reads_the_same(code):
    language.set(code)
    assert [read_cost(number(cost), "EUR") for cost in (950, 1_234, 1_250_500)] == [950, 1_234, 1_250_500]
    assert read_cost(" ", "EUR") is None


def test_the_reasons_add_up_to_the_forecast(desk):
    version = desk.assess(TREES, CONTEST)
    *steps, total = advice.reason_steps(version)
    assert sum(step.votes for step in steps) == total.votes == round(version.placing.votes)
    assert all(0 <= step.start <= step.start + step.length <= 1 + 1e-9 for step in steps)
    assert version.low < version.placing.votes < version.high
    assert "category" not in version.reasons
    assert "category" in desk.assess(replace(TREES, category="Parks and greenery"), CONTEST).reasons


def test_the_price_changes_only_the_chance(desk, town):
    unpriced, cheap, dear = (desk.assess(replace(TREES, cost=cost), CONTEST) for cost in (None, 2_000, 900_000))
    assert unpriced.placing.votes == cheap.placing.votes == dear.placing.votes
    assert unpriced.estimate.cost == cheap.estimate.cost == dear.estimate.cost == unpriced.cost
    assert cheap.chance >= unpriced.chance > dear.chance
    assert desk.chance_by_cost(unpriced)["chance"].is_monotonic_decreasing
    assert Desk(town).assess(dear.draft, CONTEST).chance == dear.chance  # Whatever was asked before.


def test_an_unlikely_price_is_questioned(desk):
    def question(cost):
        return advice.price_question(desk, desk.assess(replace(TREES, cost=cost), CONTEST))

    assert question(None) == question(desk.assess(TREES, CONTEST).estimate.cost) == ""
    assert "far less" in question(50)
    assert "never put a project above" in question(desk.highest_past_cost + 1)


@pytest.mark.parametrize("padding", [" playground park school cycle garden community", " trees trees trees"])
def test_padding_is_left_out(desk, padding):
    padded = desk.assess(replace(TREES, title=TREES.title + padding), CONTEST)
    assert padded.notes == [PADDED]
    longer = desk.assess(replace(TREES, title=TREES.title + padding * 2), CONTEST)
    assert longer.placing.votes == padded.placing.votes


@pytest.mark.parametrize("separator", [", ", " ; ", "\n", "\n- "])
def test_a_list_of_things_to_install_is_not_padding(desk, separator):
    things = separator.join(["benches", "trees", "playground", "garden", "lighting", "cycle stands"])
    assert desk.assess(replace(TREES, description=f"Install: {things}."), CONTEST).notes == []


def test_nonsense_is_turned_away_and_real_proposals_are_not(mirror, encoder):
    *history, last = load_city("Toulouse").history
    desk, contest = Desk(history), "France_Toulouse_2022"
    nonsense = [
        "asdf qwer zxcv",
        "sdlkfj sdlfkjsd",
        "aaaaaaaa",
        "Lorem ipsum dolor sit amet",
        "Quark plasma physics",
        "123 456",
    ]
    assert [title for title in nonsense if desk.assess(Draft(title), contest).placing] == []
    real = [desk.assess(Draft(title), contest) for title in [*last.projects["title"], "Trees", "A skatepark"]]
    assert sum(version.placing is None for version in real) <= 2
    assert sum(PADDED in version.notes for version in real) <= 2


def test_the_examples_get_a_forecast_in_a_city_with_few_projects(mirror, encoder):
    history = load_city("Assen").history
    desk, (contest,) = Desk(history), history[-1].contests
    assert all(desk.assess(example.draft_for(history[-1]), contest).placing for example in EXAMPLES)


def test_similar_projects_start_in_the_drafts_own_district(mirror, encoder):
    last = load_city("Warszawa").history[-1]
    draft = Draft("Nowe drzewa i krzewy przy ulicach", district="Mokotów")
    similar = Desk([last]).assess(draft, contest_named(last, "Mokotów")).similar
    assert similar["district"].tolist()[:2] == ["Mokotów", "Mokotów"]


def test_a_visitor_is_shown_no_precedent_from_an_unpublished_contest(mirror, encoder):
    city = load_city("Wrocław")
    hidden = city.history[-1].only(contest_named(city.history[-1], "local")).projects
    publish(publication(), city.id, [], [""], "", "")
    history = load_city("Wrocław", visitor=True).history[-1:]
    version = Desk(history).assess(Draft(hidden["title"].iloc[0]), contest_named(history[-1], ""))
    shown = {*version.similar["title"], *version.estimate.precedents["title"]}
    assert shown and shown.isdisjoint(hidden["title"])


def test_a_resubmission_is_noticed(desk, town):
    past = town[2].projects.iloc[0]
    version = desk.assess(Draft(past["title"], past["description"], cost=past["cost"]), CONTEST)
    assert version.similar.iloc[0][["title", "duplicate"]].tolist() == [past["title"], True]
    assert not desk.assess(TREES, CONTEST).similar["duplicate"].any()


def test_the_summary_keeps_markup_as_text_and_prints_the_ticks(desk):
    version = desk.assess(replace(TREES, title="Trees <script>x</script>"), CONTEST)
    first = checklist(version, "")[0]
    page = summary(desk, result_of(desk, version), "No <b>roofs</b>", {first.key}).decode()
    assert "<script>" not in page and "&lt;script&gt;" in page and "☐ No &lt;b&gt;roofs" in page
    assert f"☑ {first.question}" in page and page.count("☑") == 1
    assert "invented" in page and "right order" in page and "worked out" not in page
    assert file_name(version.draft, 2) == "trees-script-x-script-v2.html"


def test_the_summary_says_where_winners_are_worked_out(town):
    desk = Desk([past.with_projects(past.projects.drop(columns="selected")) for past in town])
    assert "funded (worked out)" in summary(desk, result_of(desk, desk.assess(TREES, CONTEST))).decode()

from dataclasses import replace

import numpy as np
import pytest

from core.errors import UserError
from core.evaluate.scores import score
from core.forecast.learned.prior import prior_for
from core.forecast.registry import create
from core.forecast.run import forecast
from core.sources.cities import load_city
from core.sources.described_campaigns import described_campaign
from core.text import encoder as text_encoder
from core.text.boilerplate import own_words

pytestmark = pytest.mark.usefixtures("encoder")


def tau(model, history, target):
    return score([forecast(create(model), history, target)], target).summary["tau"].iloc[0]


@pytest.mark.parametrize(
    ("city", "earlier", "cycle", "papers_best"), [("Toulouse", 2022, 2024, 0.332), ("Wrocław", 2016, 2017, 0.436)]
)
def test_it_beats_the_paper(mirror, city, earlier, cycle, papers_best):
    assert tau("learned", [described_campaign(city, earlier)], described_campaign(city, cycle)) > papers_best


def test_it_beats_cost_and_covers_in_a_city_of_many_contests(mirror):
    city = load_city("katowice")
    forecasts = [forecast(create(name), city.before(2023), city.campaign(2023)) for name in ("learned", "cost")]
    learned, cost = score(forecasts, city.campaign(2023)).summary.to_dict("records")
    assert learned["tau"] > cost["tau"] + 0.1
    assert learned["brier"] < cost["brier"]
    assert 0.7 < learned["coverage"] < 0.9


def test_the_prior_has_never_seen_the_city_even_when_files_do_not_name_it(mirror, town):
    for city, cycle in (("Toulouse", 2022), ("Wrocław", 2017)):
        campaign = described_campaign(city, cycle)
        assert prior_for([campaign]).left_out == prior_for([replace(campaign, city="")]).left_out == city
    assert prior_for(town).left_out == ""


def test_it_learns_a_city_where_cheap_projects_win(town):
    contrary = [
        one.with_projects(one.projects.assign(votes=(1e5 / one.projects["cost"] ** 0.5).round())) for one in town
    ]
    assert tau("learned", contrary[:2], contrary[2]) > 0.5


def test_projects_without_costs_are_ranked(town):
    early = town[2].with_projects(town[2].projects.assign(cost=np.nan))
    assert len(set(forecast(create("learned"), town[:2], early).votes)) == len(early.projects)


def test_each_project_is_given_its_reasons(town):
    assert (forecast(create("learned"), town[:2], town[2]).predictions["reasoning"] != "").all()


def test_the_citys_opinion_is_cut_from_descriptions(town):
    own = town[0].projects["description"].tolist()
    published = [
        f"The idea as submitted: {text} Our technical opinion: feasible, case {at}." for at, text in enumerate(own)
    ]
    assert [text.strip(": ") for text in own_words(published)] == own
    assert own_words(own) == own


def test_without_the_encoder_it_says_so_and_goes_by_spelling(town, home, monkeypatch):
    (home / "models").unlink()
    monkeypatch.setattr(text_encoder, "_remembered", {})

    def offline(*arguments, **options):
        raise UserError("No connection.")

    monkeypatch.setattr(text_encoder, "download_model", offline)
    made = forecast(create("learned"), town[:2], town[2])
    assert np.isfinite(made.votes).all()
    assert "spelling alone" in made.notes[0]


def test_an_invented_history_does_not_bring_in_a_prior_that_has_seen_the_target(mirror, town):
    target = replace(described_campaign("Toulouse", 2024), city="")
    invented = replace(town[0].with_projects(town[0].projects.head(3)), city="", cycle=0)
    another_city = described_campaign("Wrocław", 2016)
    for history in ([invented], [replace(invented, city="Kraków")], [another_city]):
        model = create("learned")
        forecast(model, history, target)
        assert model.prior.left_out == "Toulouse"


def test_one_borrowed_title_does_not_make_a_city_another(mirror, town):
    titles = [described_campaign("Toulouse", 2022).projects["title"].max(), *town[0].projects["title"][1:]]
    assert prior_for([town[0].with_projects(town[0].projects.assign(title=titles))]).left_out == ""


def test_a_comma_inside_a_name_does_not_make_two_categories_or_districts(town):
    def votes(name):
        def renamed(one):
            rows = one.projects
            first = {column: town[0].projects[column].min() for column in ("category", "district")}
            return one.with_projects(rows.assign(**{key: rows[key].replace(old, name) for key, old in first.items()}))

        return forecast(create("learned"), [renamed(past) for past in town[:2]], renamed(town[2])).votes

    assert votes("Sport, loisirs et jeunesse") == pytest.approx(votes("Sport loisirs et jeunesse"), rel=1e-4)

import pytest

from core.public_cities import DEMO_CITY
from core.sources.demo import demo_campaigns


def test_three_finished_cycles_marked_as_invented():
    found = [(campaign.city, campaign.cycle, campaign.invented, campaign.finished) for campaign in demo_campaigns()]
    assert found == [(DEMO_CITY, cycle, True, True) for cycle in (2023, 2024, 2025)]


@pytest.mark.parametrize("campaign", demo_campaigns(), ids=lambda campaign: str(campaign.cycle))
class TestEachCycle:
    def test_projects_are_complete_and_varied(self, campaign):
        projects = campaign.projects
        assert projects["title"].nunique() == projects["description"].nunique() == len(projects) >= 52
        assert (projects[["title", "description", "category", "district"]] != "").all(axis=None)
        assert projects["category"].nunique() == projects["district"].nunique() == 6

    def test_votes_fit_the_turnout(self, campaign):
        (contest,) = campaign.contests.values()
        votes = campaign.projects["votes"]
        assert votes.between(1, contest.voters).all()
        assert contest.voters <= votes.sum() <= contest.voters * contest.max_choices

    def test_the_winners_use_up_the_budget(self, campaign):
        (contest,) = campaign.contests.values()
        cost, won = campaign.projects["cost"], campaign.projects["selected"] == 1
        assert 0 <= contest.budget - cost[won].sum() < cost[~won].min()
        assert won[campaign.projects["votes"].idxmax()]

    def test_ids_do_not_give_the_result_away(self, campaign):
        projects = campaign.projects
        assert abs(projects["project_id"].astype(int).corr(projects["votes"], method="spearman")) < 0.3

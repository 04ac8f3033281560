from dataclasses import replace

import pytest

from core.errors import UserError
from core.shortlist.scenario import change_scenario, excluding, merging, saved_scenario
from core.sources.demo import demo_campaigns
from core.workspace.campaigns import ToSave, delete_campaign, edit_campaign, save_campaigns
from core.workspace.records import SCENARIOS, Merge, Scenario


@pytest.fixture
def saved():
    return save_campaigns([ToSave(replace(demo_campaigns()[2], city="Valmont", id=""))])[0]


def test_a_scenario_is_kept_until_cleared_and_two_tabs_do_not_undo_each_other(saved):
    campaign = saved.campaign
    (contest,), (first, second, third, fourth) = campaign.contests, campaign.stable_ids[:4]
    change_scenario(campaign, lambda kept: replace(kept, budgets={contest: 5000}))
    change_scenario(campaign, lambda kept: excluding(kept, [first]))
    change_scenario(campaign, lambda kept: merging(kept, Merge((second, third))))
    change_scenario(campaign, lambda kept: merging(kept, Merge((third, fourth), add_costs=True)))
    whole = Scenario({contest: 5000}, excluded=(first,), merges=(Merge((second, third, fourth), True),))
    assert saved_scenario(campaign) == whole
    with pytest.raises(UserError, match="both excluded and merged"):
        change_scenario(campaign, lambda kept: merging(kept, Merge((first, second))))
    assert saved_scenario(edit_campaign(saved, replace(campaign, city="Newtown", cycle=2030), {}).campaign) == whole
    change_scenario(campaign, lambda _kept: Scenario())
    assert SCENARIOS.all() == []


def test_a_scenario_forgets_projects_that_are_gone_and_goes_with_its_campaign(saved):
    campaign = saved.campaign
    first, second, third, fourth = campaign.stable_ids[:4]
    change_scenario(campaign, lambda _kept: Scenario(excluded=(first, fourth), merges=(Merge((second, third)),)))
    (fewer,) = save_campaigns([ToSave(campaign.with_projects(campaign.projects[2:]), replaces=saved)])
    assert saved_scenario(fewer.campaign) == Scenario(excluded=(fourth,))
    delete_campaign(fewer)
    assert SCENARIOS.all() == []
    with pytest.raises(UserError, match="no longer saved"):
        change_scenario(campaign, lambda kept: replace(kept, voters=10))

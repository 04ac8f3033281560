"""An organizer's scenario: changing it, keeping it, and the funding terms that follow from it."""

import math
from collections.abc import Callable, Collection
from dataclasses import replace

from ..campaign import Campaign, Contest
from ..errors import UserError
from ..i18n import _
from ..rules import RULES
from ..sources.reading import VOTE_TYPES
from ..workspace.forecasts import keep
from ..workspace.records import SCENARIOS, Merge, SavedScenario, Scenario
from ..workspace.store import locked


def saved_scenario(campaign: Campaign) -> Scenario:
    """The one that is kept with a saved or public campaign, without what the campaign no longer has."""
    saved = SCENARIOS.all(campaign.id) if campaign.id else []
    if not saved:
        return Scenario()
    scenario, contest_of = saved[0].scenario, _contests_by_project(campaign)
    merges = [replace(merge, projects=tuple(filter(contest_of.get, merge.projects))) for merge in scenario.merges]
    return replace(
        scenario,
        budgets={key: amount for key, amount in scenario.budgets.items() if key in campaign.contests},
        district_budgets=scenario.district_budgets if len(campaign.contests) == 1 else None,
        excluded=tuple(filter(contest_of.get, scenario.excluded)),
        merges=tuple(merge for merge in merges if _mergeable(merge, contest_of)),
    )


def change_scenario(campaign: Campaign, change: Callable[[Scenario], Scenario]) -> None:
    """Change the scenario as it is saved now, so that what another tab has changed stays."""
    with locked():
        changed = SavedScenario(campaign.id, checked(change(saved_scenario(campaign)), campaign))
        if changed.scenario == Scenario():
            SCENARIOS.delete(changed.key)
        else:
            keep(SCENARIOS, changed)


def excluding(scenario: Scenario, added: Collection[str], removed: Collection[str] = ()) -> Scenario:
    kept = [project for project in scenario.excluded if project not in removed]
    return replace(scenario, excluded=tuple(dict.fromkeys([*kept, *added])))


def merging(scenario: Scenario, merge: Merge) -> Scenario:
    """A merge that shares a project with earlier ones takes them in."""
    apart = [other for other in scenario.merges if set(other.projects).isdisjoint(merge.projects)]
    taken_in = [project for other in scenario.merges if other not in apart for project in other.projects]
    whole = replace(merge, projects=tuple(dict.fromkeys([*taken_in, *merge.projects])))
    return replace(scenario, merges=(*apart, whole))


def unmerging(scenario: Scenario, merge: Merge) -> Scenario:
    return replace(scenario, merges=tuple(other for other in scenario.merges if other != merge))


def checked(scenario: Scenario, campaign: Campaign) -> Scenario:
    """The scenario, or an error that says why it cannot apply to this campaign."""
    contest_of = _contests_by_project(campaign)
    merged = [project for merge in scenario.merges for project in merge.projects]
    amounts = [*scenario.budgets.values(), *(scenario.district_budgets or {}).values(), scenario.threshold or 0]
    if unknown := {*scenario.excluded, *merged} - set(contest_of) or set(scenario.budgets) - set(campaign.contests):
        raise UserError(_("This campaign has no project or contest “{name}”.", name=min(unknown)))
    if not all(_mergeable(merge, contest_of) for merge in scenario.merges) or len(set(merged)) < len(merged):
        raise UserError(_("Choose two or more projects of one contest to merge."))
    if not set(scenario.excluded).isdisjoint(merged):
        raise UserError(_("A project cannot be both excluded and merged. Undo the one before you do the other."))
    if set(scenario.excluded) == set(contest_of):
        raise UserError(_("At least one project must stay on the ballot."))
    if not all(0 <= amount < math.inf for amount in amounts):
        raise UserError(_("A budget or a minimum of votes must be zero or more."))
    if scenario.rule is not None and scenario.rule not in RULES:
        raise UserError(
            _("There is no rule “{name}”. Choose from: {names}.", name=scenario.rule, names=", ".join(RULES))
        )
    if any(count is not None and count < 1 for count in (scenario.voters, scenario.max_choices)):
        raise UserError(_("The voters and the limit on picks must be one or more."))
    if scenario.vote_type is not None and scenario.vote_type not in VOTE_TYPES:
        message = _("There is no kind of ballot “{name}”. Choose from: {names}.")
        raise UserError(message.format(name=scenario.vote_type, names=", ".join(VOTE_TYPES)))
    if scenario.district_budgets and len(campaign.contests) > 1:
        raise UserError(_("District budgets need a campaign of one contest."))
    return scenario


def with_terms(campaign: Campaign, scenario: Scenario) -> Campaign:
    """The campaign with the scenario's budgets and rule."""

    def changed(contest: Contest) -> Contest:
        if contest.id in scenario.budgets:
            contest = contest.with_budget(scenario.budgets[contest.id])
        if scenario.district_budgets is not None:
            contest = replace(contest, budget=contest.total_budget).with_district_budgets(scenario.district_budgets)
        return replace(
            contest,
            rule=scenario.rule or contest.rule,
            threshold=contest.threshold if scenario.threshold is None else scenario.threshold,
            common_pot=contest.common_pot if scenario.common_pot is None else scenario.common_pot,
        )

    return campaign.with_contests(map(changed, campaign.contests.values()))


def without_terms(scenario: Scenario) -> Scenario:
    """What is left of the scenario once `with_terms` has applied it."""
    return replace(scenario, budgets={}, rule=None, threshold=None, district_budgets=None, common_pot=None)


def _contests_by_project(campaign: Campaign) -> dict[str, str]:
    return dict(zip(campaign.stable_ids, campaign.projects["contest"], strict=True))


def _mergeable(merge: Merge, contest_of: dict[str, str]) -> bool:
    return len(merge.projects) > 1 and len({contest_of[project] for project in merge.projects}) == 1

"""An organizer's scenario: changing it, keeping it, and the funding terms that follow from it."""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace

from ..campaign import Campaign, Contest
from ..errors import UserError
from ..i18n import _, money
from ..rules import RULES
from ..rules.quotas import own_districts
from ..sources.reading import VOTE_TYPES
from ..text.names import each_name
from ..workspace.forecasts import keep
from ..workspace.records import SCENARIOS, Merge, SavedScenario, Scenario
from ..workspace.store import locked
from .proposals import under_own_names


def saved_scenario(campaign: Campaign) -> Scenario:
    """The one that is kept with a saved or public campaign, without what the campaign no longer has."""
    saved = SCENARIOS.all(campaign.id) if campaign.id else []
    if not saved:
        return Scenario()
    scenario, contest_of = saved[0].scenario, _contests_by_project(campaign)
    merges = [replace(merge, projects=tuple(filter(contest_of.get, merge.projects))) for merge in scenario.merges]
    shown = under_own_names(campaign).projects
    categories, has_districts = set(each_name(shown["category"])), (own_districts(shown) != "").any()
    return replace(
        scenario,
        top_per_district=scenario.top_per_district if has_districts else None,
        least_per_district=scenario.least_per_district if has_districts else None,
        category_caps=_among(scenario.category_caps, categories),
        category_reserves=_among(scenario.category_reserves, categories),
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
    amounts += [*scenario.category_caps.values(), *scenario.category_reserves.values()]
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
    per_district = scenario.top_per_district or 0, scenario.least_per_district or 0
    if min(per_district) < 0:
        raise UserError(_("The number of winners in a district must be zero or more."))
    if any(per_district) and (own_districts(campaign.projects) == "").all():
        raise UserError(_("Winners in each district need projects with a district, and these have none."))
    return scenario


def with_terms(campaign: Campaign, scenario: Scenario) -> Campaign:
    """The campaign with the scenario's budgets and rule."""
    districts = own_districts(campaign.projects).to_numpy()

    def changed(contest: Contest) -> Contest:
        local = set(districts[campaign.rows_by_contest[contest.id]]) - {""}
        if contest.id in scenario.budgets:
            contest = contest.with_budget(scenario.budgets[contest.id])
        if (amounts := scenario.district_budgets) is not None:
            amounts = amounts if len(campaign.contests) == 1 else _among(amounts, local)
            # Without a stated budget, it follows the envelopes' sum.
            contest = replace(contest, budget=contest.budget if amounts else contest.total_budget)
            contest = contest.with_district_budgets(amounts)
        top, least = scenario.top_per_district or 0, scenario.least_per_district or 0
        return replace(
            contest,
            rule=scenario.rule or contest.rule,
            threshold=contest.threshold if scenario.threshold is None else scenario.threshold,
            common_pot=contest.common_pot if scenario.common_pot is None else scenario.common_pot,
            top_per_district=top if local else 0,
            least_per_district=least if local else 0,
            category_caps=tuple(sorted(scenario.category_caps.items())),
            category_reserves=tuple(sorted(scenario.category_reserves.items())),
        )

    return campaign.with_contests(map(changed, campaign.contests.values()))


def overcommitted(campaign: Campaign) -> list[str]:
    """A sentence for each contest whose envelopes, or whose reserves, come to more than its budget."""
    sentences = []
    for contest in campaign.contests.values():
        for parts, message in (
            (
                contest.envelopes,
                _("The separate budgets add up to {total}, which is more than the budget of {budget}."),
            ),
            (
                dict(contest.category_reserves),
                _("The reserves add up to {total}, which is more than the budget of {budget}."),
            ),
        ):
            if (budget := contest.total_budget) is not None and (total := sum(parts.values())) > budget + 1:
                sentences.append(
                    message.format(total=money(total, campaign.currency), budget=money(budget, campaign.currency))
                )
    return sentences


def _among(amounts: Mapping[str, float], names: Collection[str]) -> dict[str, float]:
    return {name: amount for name, amount in amounts.items() if name in names}


def _contests_by_project(campaign: Campaign) -> dict[str, str]:
    return dict(zip(campaign.stable_ids, campaign.projects["contest"], strict=True))


def _mergeable(merge: Merge, contest_of: dict[str, str]) -> bool:
    return len(merge.projects) > 1 and len({contest_of[project] for project in merge.projects}) == 1

"""The proposals to forecast, and the names under which they are shown."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from ..campaign import Campaign, Contest, History, joined
from ..errors import UserError
from ..forecast.run import check_size
from ..forecast.scale import Scale
from ..i18n import _, money
from ..text.words import fold
from ..workspace.cities import find_campaign

_MOST_TITLE = 90


def latest_proposals(brought: Sequence[Campaign]) -> tuple[Campaign, list[str]]:
    """The newest cycle of what was read from files, and a note if there were others."""
    latest = [campaign for campaign in brought if campaign.cycle == brought[-1].cycle]
    if len({campaign.city for campaign in latest} - {""}) > 1:
        raise UserError(_("The proposals are of several cities. Give one city's."))
    note = _("The proposals are of several cycles. Only the latest, {cycle}, is forecast.", cycle=latest[0].cycle)
    campaign = joined(latest)
    check_size(campaign)
    return campaign, [note] if len(latest) < len(brought) else []


def in_city(campaign: Campaign, history: History) -> Campaign:
    """Proposals with what they leave unsaid taken from their city's last cycle: name, language, currency and rule."""
    if not history:
        return campaign
    last, scale = history[-1], Scale(history)

    def with_last_rule(contest: Contest) -> Contest:
        result = scale.previous_contest(campaign, contest)
        if contest.rule != "unknown" or contest.envelopes or not result:
            return contest
        (before,) = result.contests.values()
        contest = replace(contest, rule=before.rule, threshold=before.threshold)
        districts = set(campaign.only(contest.id).projects["district"]) - {""}
        if not (before.district_budgets and districts and districts <= set(before.envelopes)):
            return contest
        before = before if contest.budget is None else before.with_budget(contest.budget)
        return replace(contest, budget=before.budget).with_district_budgets(before.envelopes, before.common_pot)

    return replace(
        campaign.with_contests(map(with_last_rule, campaign.contests.values())),
        # An equal year may be that of a file's export. Under the city's name, it would rule out the last cycle.
        city=campaign.city or (last.city if last.cycle != campaign.cycle else ""),
        language=campaign.language or last.language,
        currency=campaign.currency or last.currency,
    )


def under_own_names(campaign: Campaign) -> Campaign:
    """A saved campaign is forecast under the earlier names that its own were matched to, but not shown under them."""
    saved = find_campaign(campaign.id) if campaign.id else None
    if not saved or not any(saved.renamings.values()):
        return campaign
    own, rows = saved.campaign.projects.set_index("stable_id"), campaign.projects
    names = {kind: rows["stable_id"].map(own[kind]).fillna(rows[kind]) for kind in ("category", "district")}

    def envelopes(contest: Contest, field: str, kind: str) -> tuple[tuple[str, float], ...]:
        stated, now = getattr(saved.campaign.contests[contest.id], field), getattr(contest, field)
        if [amount for _name, amount in stated] == [amount for _name, amount in now]:
            return tuple(stated)
        own_name = dict(zip(rows[kind], names[kind], strict=True))
        return tuple((own_name.get(name, name), amount) for name, amount in now)

    contests = [
        replace(
            contest,
            name=saved.campaign.contests[contest.id].name,
            district_budgets=envelopes(contest, "district_budgets", "district"),
            category_budgets=envelopes(contest, "category_budgets", "category"),
        )
        for contest in campaign.contests.values()
        if contest.id in saved.campaign.contests
    ]
    return campaign.with_projects(rows.assign(**names)).with_contests(contests)


def project_names(campaign: Campaign) -> dict[str, str]:
    """By stable id and in alphabetical order. Projects of one title are told apart by place, cost and then id."""
    rows = campaign.projects
    places = rows["district"].mask(rows["district"] == "", rows["contest"].map(lambda key: campaign.contests[key].name))
    costs = rows["cost"].map(lambda cost: money(cost, campaign.currency) if pd.notna(cost) else "")
    ids = rows["project_id"].map(lambda key: _("id {id}", id=key))
    names = rows["title"].str[:_MOST_TITLE]
    for detail in (places, costs, ids):
        names = names.mask(names.duplicated(keep=False) & (detail != ""), names + " · " + detail)
    return dict(sorted(zip(campaign.stable_ids, names, strict=True), key=lambda pair: fold(pair[1])))

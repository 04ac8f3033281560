"""A shortlist in sentences, which the page, the report, the workbook and the command all show."""

from datetime import date

from ..drafting.advice import ADVICE_ONLY
from ..drafting.labels import contest_names
from ..forecast.run import rule_notes
from ..i18n import _, money, ngettext
from ..rules import describe_rule
from ..rules.funding import has_chances
from ..sources.reading import VOTE_TYPES
from .proposals import project_names
from .scenario import overcommitted
from .shortlist import Shortlist


def about(shortlist: Shortlist) -> list[str]:
    """The model, its history, its measured accuracy and its limits."""
    sentences = [_("Forecast by {model} on {date}.", model=shortlist.forecast.label, date=date.today())]
    if is_invented(shortlist):
        sentences.append(_("This town and its results are invented."))
    sentences += [_history_sentence(shortlist), shortlist.accuracy]
    if shortlist.leading.counted:
        sentences.append(
            _("Four in five results are expected within their range. Campaigning by proposers cannot be foreseen.")
        )
    return [*sentences, *notes(shortlist), _(ADVICE_ONLY)]


def notes(shortlist: Shortlist) -> list[str]:
    """What is particular to this forecast."""
    found = [*shortlist.forecast.notes, *(shortlist.beside.notes if shortlist.beside else [])]
    if estimated := int(shortlist.table["cost_estimated"].sum()):
        found.append(
            ngettext(
                "{count} project has no cost yet. Its cost is estimated from similar past projects.",
                "{count} projects have no cost yet. Their costs are estimated from similar past projects.",
                estimated,
            )
        )
    found += [*rule_notes(shortlist.forecast.campaign), *overcommitted(shortlist.forecast.campaign)]
    return list(dict.fromkeys(found))


def assumptions(shortlist: Shortlist) -> list[str]:
    """The funding terms and the turnout."""
    campaign, scenario = shortlist.forecast.campaign, shortlist.scenario
    with_budget = [contest for contest in campaign.contests.values() if contest.total_budget is not None]
    sentences = []
    if with_budget:
        total = sum(contest.total_budget or 0 for contest in with_budget)
        sentences.append(_("Budget: {amount}.", amount=money(total, campaign.currency)))
    rules = {
        describe_rule(contest, campaign.currency) for contest in campaign.contests.values() if contest.picks_winners
    }
    sentences += [_("The rule differs between contests.")] if len(rules) > 1 else rules
    if not shortlist.leading.counted:
        return sentences
    if scenario.voters:
        sentences.append(ngettext("{count} voter is expected.", "{count} voters are expected.", scenario.voters))
    cumulative = all(contest.vote_type == "cumulative" for contest in campaign.contests.values())
    in_points = scenario.vote_type == "cumulative" if scenario.vote_type else cumulative
    if scenario.max_choices and in_points:
        sentences.append(ngettext("A voter has {count} point.", "A voter has {count} points.", scenario.max_choices))
    elif scenario.max_choices:
        sentences.append(
            ngettext(
                "A voter may choose {count} project.", "A voter may choose {count} projects.", scenario.max_choices
            )
        )
    if scenario.vote_type:
        sentences.append(f"{_(VOTE_TYPES[scenario.vote_type])}.")
    return sentences


def edits(shortlist: Shortlist) -> list[str]:
    """The exclusions and merges, and what they change."""
    scenario = shortlist.scenario
    if not scenario.excluded and not scenario.merges:
        return []
    names, sentences = project_names(shortlist.proposals), []
    if scenario.excluded:
        sentences.append(_("Excluded: {titles}.", titles="; ".join(names[key] for key in scenario.excluded)))
    for merge in scenario.merges:
        titles = " + ".join(names[key] for key in merge.projects)
        if merge.add_costs:
            sentences.append(_("Merged, at the sum of their costs: {titles}.", titles=titles))
        else:
            sentences.append(_("Merged, at the highest of their costs: {titles}.", titles=titles))
    gained, lost = shortlist.changes
    if gained:
        sentences.append(_("Newly funded: {titles}.", titles="; ".join(gained)))
    if lost:
        sentences.append(_("No longer funded: {titles}.", titles="; ".join(lost)))
    if not gained and not lost and shortlist.table["expected_winner"].any():
        sentences.append(_("The expected winners stay the same."))
    return sentences


def budgets(shortlist: Shortlist) -> list[tuple[str, str, float | None, str]]:
    """Rows of contest, district or category, amount and rule: each contest's own, then those of its envelopes."""
    campaign = shortlist.forecast.campaign
    rows: list[tuple[str, str, float | None, str]] = []
    for key, name in contest_names(campaign).items():
        contest = campaign.contests[key]
        rule = describe_rule(contest, campaign.currency) if contest.picks_winners else ""
        rows.append((name, "", contest.total_budget, rule))
        rows += [(name, part, amount, "") for part, amount in contest.envelopes.items()]
    return rows


def why_no_winners(shortlist: Shortlist) -> str:
    contests = shortlist.forecast.campaign.contests.values()
    if not any(map(has_chances, contests)):
        return " ".join(rule_notes(shortlist.forecast.campaign))
    if not any(contest.picks_winners for contest in contests):
        return _("Enter a budget, under “Budget, rule and turnout”, to see who would be funded.")
    if shortlist.table["funded_probability"].isna().all():
        return _("The proposals have no costs, and no past costs to estimate them from. Add costs to see the winners.")
    return _("At its forecast votes, no project is funded under this budget and rule.")


def is_invented(shortlist: Shortlist) -> bool:
    return any(campaign.invented for campaign in [shortlist.proposals, *shortlist.history])


def _history_sentence(shortlist: Shortlist) -> str:
    history = shortlist.history
    if not history:
        return _("History: none for this city. Other cities' results rank the projects.")
    count = sum(len(past.projects) for past in history)
    if not all(past.cycle for past in history):
        return ngettext("History: {count} project.", "History: {count} projects.", count)
    return ngettext(
        "History: {count} project, from {cycles}.",
        "History: {count} projects, from {cycles}.",
        count,
        cycles=", ".join(str(past.cycle) for past in history),
    )

"""Sending the admitted ideas on, as the cycle's campaign that Shortlist forecasts."""

from dataclasses import dataclass, replace

import pandas as pd

from ..campaign import Campaign, Contest
from ..errors import UserError
from ..i18n import _, ngettext
from ..public_cities import DEMO_CITY, catalogue
from ..sources.demo import demo_campaigns
from ..text.words import fold
from ..workspace.campaigns import ToSave, save_campaigns
from ..workspace.cities import saved_campaigns
from ..workspace.identity import new_id
from ..workspace.records import SavedCampaign
from ..workspace.store import locked
from .ideas import Intake
from .saved import current, update

_SENT = ["title", "description", "category", "district", "cost", "latitude", "longitude"]


@dataclass(frozen=True, eq=False)
class Sending:
    """What the shortlist would become. Projects that did not come from the intake stay on it."""

    campaign: Campaign
    replaces: SavedCampaign | None
    ideas: dict[str, tuple[str, str]]  # For each admitted idea, its project's contest and number.
    added: int
    removed: int

    def describe(self) -> str:
        sentences = [ngettext("{count} project is added.", "{count} projects are added.", self.added)]
        if self.removed:
            sentences.append(
                ngettext(
                    "{count} is removed, since its idea is no longer admitted.",
                    "{count} are removed, since their ideas are no longer admitted.",
                    self.removed,
                )
            )
        return " ".join(sentences)


def sending(intake: Intake) -> Sending:
    """Raises UserError if no idea is admitted, or the cycle's vote is over."""
    saved, ideas = intake.saved, intake.ideas
    old = next((one for one in saved_campaigns(saved.city_id) if one.cycle == saved.cycle), None)
    public = [past.cycle for past in demo_campaigns()] if saved.city == DEMO_CITY else catalogue().get(saved.city, {})
    if old.campaign.decided if old else saved.cycle in public:
        raise UserError(_("This cycle already has its results, so its ballot stays as it is."))
    admitted = ideas[ideas["status"] == "admitted"]
    if admitted.empty:
        raise UserError(_("Admit an idea first. Only admitted ideas go on to Shortlist."))
    projects = {row["stable_id"]: row for row in old.campaign.projects.to_dict("records")} if old else {}
    contests = dict(old.campaign.contests) if old else {}
    links = _links(intake, projects)
    removed = {links[key] for key in links.keys() - set(admitted["id"].tolist())}
    rows = {key: row for key, row in projects.items() if key not in removed}
    numbers = {(row["contest"], row["project_id"]) for row in rows.values()}
    places = {}
    for idea in admitted.to_dict("records"):
        stated = {name: idea[name] for name in _SENT if idea[name] != "" and not pd.isna(idea[name])}
        if idea["id"] in links:
            row = rows[links[idea["id"]]]
            # What was corrected on the shortlist, such as an official cost, outranks the author's words.
            row |= {name: value for name, value in stated.items() if row[name] == "" or pd.isna(row[name])}
        else:
            contest = _contest_for(idea, contests)
            number = idea["id"] if (contest, idea["project_id"]) in numbers else idea["project_id"]
            row = rows[idea["id"]] = stated | {"contest": contest, "project_id": number}
            numbers.add((contest, number))
        places[idea["id"]] = row["contest"], row["project_id"]
    table = pd.DataFrame(list(rows.values()))
    if old:
        campaign = replace(old.campaign, projects=table, contests=contests)
    else:
        campaign = Campaign(saved.city, saved.cycle, table, contests, saved.currency, invented=saved.invented)
    return Sending(campaign, old, places, len(places.keys() - links.keys()), len(removed))


def send_to_shortlist(intake: Intake) -> None:
    with locked():
        plan = sending(current(intake))
        (saved,) = save_campaigns(
            [ToSave(plan.campaign, plan.replaces.renamings if plan.replaces else {}, plan.replaces)]
        )
        stable_ids = {(row["contest"], row["project_id"]): str(row["stable_id"]) for row in saved.projects}
        sent = {key: stable_ids[place] for key, place in plan.ideas.items()}
        update(intake, lambda now: replace(now.saved, sent=sent))


def _links(intake: Intake, projects: dict[str, dict]) -> dict[str, str]:
    """By idea, its project: the one that it was sent as, or else one that has an admitted idea's title."""
    links = {key: project for key, project in intake.saved.sent.items() if project in projects}
    linked = set(links.values())
    by_title = {fold(row["title"]): key for key, row in projects.items() if key not in linked}
    admitted = intake.ideas[intake.ideas["status"] == "admitted"]
    for key, title in zip(admitted["id"], admitted["title"], strict=True):
        if key not in links and fold(title) in by_title:
            links[key] = by_title.pop(fold(title))
    return links


def _contest_for(idea: dict, contests: dict[str, Contest]) -> str:
    """The contest that the idea names, or else its district's, or else the city-wide one. It is added if need be."""
    by_name = {fold(contest.name): key for key, contest in contests.items()}
    for name in [idea["contest"]] if idea["contest"] else [idea["district"], ""]:
        if fold(name) in by_name:
            return by_name[fold(name)]
    if len(contests) == 1 and not idea["contest"]:
        return next(iter(contests))
    contest = Contest(new_id(), idea["contest"])
    contests[contest.id] = contest
    return contest.id

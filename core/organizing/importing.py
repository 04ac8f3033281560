"""From the campaigns in an organizer's files to saved ones."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from ..campaign import Campaign, History
from ..errors import UserError
from ..i18n import _
from ..sources.merging import merge, name_in_file
from ..sources.reading import Reading
from ..sources.uploads import Upload
from ..text.names import recurring_name
from ..text.words import fold
from ..workspace.campaigns import ToSave, save_campaigns
from ..workspace.cities import find_city, saved_campaigns
from ..workspace.identity import is_public
from ..workspace.records import Renamings, SavedCampaign
from .combining import combined, with_own_contest_ids
from .difference import Difference, hidden_cycles, of_saving
from .matching import NEW_CONTEST, likely_targets


@dataclass(frozen=True, eq=False)
class Import:
    """One cycle on its way in. `keep_others` and `chosen` are the organizer's answers where the cycle exists."""

    brought: Campaign
    history: History = ()
    saved: SavedCampaign | None = None
    public: Campaign | None = None
    keep_others: bool = True
    chosen: dict[str, str] = field(default_factory=dict)  # For contests of the file, the one that each goes into.

    @property
    def existing(self) -> Campaign | None:
        return self.saved.campaign if self.saved else self.public

    @cached_property
    def targets(self) -> dict[str, str | None]:
        """None where the organizer has yet to say."""
        if not self.existing:
            return {}
        likely = likely_targets(self.existing, self.brought)
        if not self.keep_others:
            only = min(self.existing.contests) if len(self.existing.contests) == len(likely) == 1 else NEW_CONTEST
            likely = {key: only if target is None else target for key, target in likely.items()}
        return likely | self.chosen

    @cached_property
    def campaign(self) -> Campaign:
        """As it would be saved. Raises UserError while a target is open."""
        targets = {key: target for key, target in self.targets.items() if target is not None}
        if len(targets) < len(self.targets):
            raise UserError(_("None of these projects is saved yet. Say which contest they belong to."))
        if self.existing:
            brought = self._named(beside_others=self.keep_others)
            campaign = combined(self.existing, brought, targets, keep_others=self.keep_others)
        else:
            campaign = with_own_contest_ids(self._named(beside_others=False))
        currency = campaign.currency or next((past.currency for past in reversed(self.history)), "")
        return replace(campaign, currency=currency)

    @property
    def difference(self) -> Difference:
        if self.existing:
            return of_saving(self.existing, self.campaign)
        # The public cycle may be one that could not be downloaded.
        return Difference([], hidden_cycles(find_city(self.brought.city), [self.brought.cycle]))

    def to_save(self, campaign: Campaign | None = None, renamings: Renamings | None = None) -> ToSave:
        """`campaign` is this one's, with the budgets and rule that the organizer has entered."""
        kept = self.saved.renamings if self.saved else {}
        return ToSave(campaign or self.campaign, kept if renamings is None else renamings, self.saved)

    def _named(self, *, beside_others: bool) -> Campaign:
        """A nameless list takes its file's name, if an earlier contest had that or it must be told from others."""
        earlier = {recurring_name(contest) for past in self.history for contest in past.contests.values()} - {""}
        contests = dict(self.brought.contests)
        for key, contest in self.brought.contests.items():
            named = replace(contest, name=contest.name or name_in_file(contest))
            if (beside_others and len(contests) == 1) or recurring_name(named) in earlier:
                contests[key] = named
        return replace(self.brought, contests=contests)


def stated_city(brought: Sequence[Campaign]) -> str:
    """The city that the files name, or ""."""
    cities = {fold(campaign.city): campaign.city for campaign in brought if campaign.city}
    if len(cities) > 1:
        message = _("These files are from several cities: {cities}. Bring one at a time.")
        raise UserError(message.format(cities=", ".join(cities.values())))
    return next(iter(cities.values()), "")


def imports(brought: Sequence[Campaign], city: str, cycles: Sequence[int], known: Sequence[Campaign]) -> list[Import]:
    """What saving would do for each year, oldest first. `known` are the campaigns that the city has so far."""
    by_cycle = defaultdict(list)
    for campaign, cycle in zip(brought, cycles, strict=True):
        by_cycle[cycle].append(replace(campaign, city=city, cycle=cycle))
    city_id = find_city(city)
    saved = {one.cycle: one for one in saved_campaigns(city_id)} if city_id else {}
    public = {one.cycle: one for one in known if is_public(one.id)}
    so_far, found = {one.cycle: one for one in known}, []
    for cycle in sorted(by_cycle):
        campaign = _as_one(by_cycle[cycle])
        history = [so_far[year] for year in sorted(so_far) if year < cycle]
        found.append(Import(campaign, history, saved.get(cycle), public.get(cycle)))
        so_far.setdefault(cycle, campaign)
    return found


def exported_renamings(uploads: Sequence[Upload], cycle: int) -> Renamings:
    """Those that an export of this cycle brings back."""
    readings = [outcome for upload in uploads if isinstance(outcome := upload.outcome(None), Reading)]
    return next((one.renamings for one in readings if one.renamings and one.campaigns[0].cycle == cycle), {})


def save_imports(batch: Sequence[ToSave], uploads: Sequence[Upload] = ()) -> list[SavedCampaign]:
    """Save the cycles, and only then remember the answers that were given about their files."""
    saved = save_campaigns(batch)
    for upload in uploads:
        upload.remember()
    return saved


def _as_one(parts: Sequence[Campaign]) -> Campaign:
    """Results and proposals of one year are one campaign only if they are the same projects."""
    first, *others = merge([Reading(min(part.contests), [part]) for part in parts], results_apart=True)[0]
    if not others:
        return first
    proposals, results = sorted([first, *others], key=lambda campaign: campaign.decided)
    targets = {key: target for key, target in likely_targets(proposals, results).items() if target}
    whole = combined(proposals, results, targets, keep_others=True) if len(targets) == len(results.contests) else None
    if whole is None or 2 * (whole.projects["stable_id"] == "").sum() > len(results.projects):
        message = _("The results and the proposals are different projects, but both are given {cycle}. Correct a year.")
        raise UserError(message.format(cycle=results.cycle))
    return whole.with_projects(whole.projects.assign(stable_id=""))

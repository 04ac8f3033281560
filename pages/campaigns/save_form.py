"""Naming and saving the campaigns that were brought."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from core.campaign import Campaign
from core.i18n import _
from core.organizing.importing import Import, exported_renamings, imports, save_imports, stated_city
from core.organizing.matching import NEW_CONTEST, OWN_CONTESTS
from core.sources.merging import name_in_file
from core.workspace.campaigns import ToSave
from core.workspace.records import SavedCampaign
from pages.campaigns import details
from pages.campaigns.actions import confirmed
from pages.shared.layout import lasting
from pages.shared.text import escape
from pages.shared.upload import describe, uploads_of


def save_form(brought: Sequence[Campaign], key: str) -> list[SavedCampaign]:
    """What the organizer has just saved, if anything."""
    city = details.city_field(stated_city(brought), key)
    cycles = []
    for campaign in brought:
        label = _("Year of “{name}”", name=escape(describe(campaign))) if len(brought) > 1 else _("Year of the vote")
        cycles.append(details.year_field(label, campaign, f"{key}-{campaign.checksum}"))
    if not city or None in cycles:
        st.info(_("Name the city and the year to go on."))
        return []

    batch, agreed = [], True
    for incoming in imports(brought, city, [cycle or 0 for cycle in cycles], details.campaigns_of(city)):
        own_key = f"{key}-{incoming.brought.cycle}"
        with st.container(border=True):
            st.markdown(f"**{escape(describe(incoming.brought))}**")
            incoming = _with_answers(incoming, own_key)
            batch.append(_completed(incoming, key, own_key))
            difference = incoming.difference
            if difference.changes:
                st.info(escape(" ".join(difference.changes)), icon=":material/difference:")
            # An agreement holds for the version that was on screen, not for one saved since in another tab.
            agreed &= confirmed(difference.losses, f"{own_key}-{city}-{incoming.saved and incoming.saved.revision}")
    if st.button(_("Save"), type="primary", disabled=not agreed, key=f"{key}-save") and agreed:
        return save_imports(batch, uploads_of(key))
    return []


def _with_answers(incoming: Import, key: str) -> Import:
    if not (existing := incoming.existing):
        return incoming
    ways = {True: _("Add to it, and update its projects"), False: _("Replace it with this")}
    question = _("{city} {cycle} is already here.", city=escape(existing.city), cycle=existing.cycle)
    keep_others = st.radio(question, list(ways), format_func=ways.__getitem__, horizontal=True, **lasting(f"{key}-way"))
    incoming = replace(incoming, keep_others=keep_others)

    labels = {NEW_CONTEST: _("A contest of its own")} | {key: one.label for key, one in existing.contests.items()}
    if len(existing.contests) > 1:
        labels[OWN_CONTESTS] = _("Each project's saved contest")
    chosen = {}
    with st.expander(_("Where the projects go"), expanded=None in incoming.targets.values()):
        for contest, target in zip(incoming.brought.contests.values(), incoming.targets.values(), strict=True):
            answer = st.selectbox(
                _("“{name}” goes into", name=escape(contest.name or name_in_file(contest) or contest.label)),
                list(labels),
                None if target is None else list(labels).index(target),
                labels.__getitem__,
                placeholder=_("Choose"),
                **lasting(f"{key}-{existing.id}-{contest.id}-{target}"),
            )
            if answer not in (None, target):
                chosen[contest.id] = str(answer)
    return replace(incoming, chosen=chosen) if chosen else incoming


def _completed(incoming: Import, key: str, own_key: str) -> ToSave:
    campaign = details.with_details(incoming.campaign, own_key)
    before = incoming.to_save().renamings or exported_renamings(uploads_of(key), campaign.cycle)
    renamings = details.confirmed_renamings(campaign, incoming.history, before, own_key)
    if campaign.decided and campaign.projects["cost"].isna().all():
        st.info(
            _(
                "These results have no costs, so drafts get no cost estimate. If the file has them, choose their "
                "column under “Correct the columns”."
            )
        )
    if not campaign.decided and not any(past.decided for past in incoming.history):
        st.info(
            _(
                "This city has no earlier results here, so its forecast will rest on other cities alone: "
                "a rough order, which knows nothing of local tastes. Add last year's results to improve it."
            )
        )
    return incoming.to_save(campaign, renamings)

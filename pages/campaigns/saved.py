"""Looking after the campaigns that are saved."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Any

import streamlit as st

from core.i18n import _
from core.organizing import difference
from core.sources.workbooks import export
from core.text.words import fold
from core.workspace import undo
from core.workspace.campaigns import MAX_CITY_LENGTH, delete_campaign, edit_campaign, rename_city
from core.workspace.cities import saved_campaigns
from core.workspace.identity import new_id
from core.workspace.publication import publication
from core.workspace.records import KINDS, PUBLICATION, SavedCampaign
from pages.campaigns import details
from pages.campaigns.actions import confirmed, finish
from pages.shared.cities import CITY
from pages.shared.frame import fragment
from pages.shared.text import bullets, escape
from pages.shared.upload import describe, totals


def damaged_files() -> None:
    for kind in KINDS:
        for key, message in kind.damaged().items():
            st.error(escape(message), icon=":material/broken_image:")
            hint = _("The file is renamed to end in .damaged, and Ballotcast goes on without it.")
            st.button(_("Set it aside"), f"aside-{kind.name(key)}", hint, kind.set_aside, (key,))


def undo_bar() -> None:
    if not (last := undo.last_change()):
        return
    names = ", ".join(f"{saved.city} {saved.cycle}" for saved in last.before)
    deleted = last.action == "delete"
    # A click counts only for the change that was on screen.
    key = f"undo-{last.action}-{last.before[0].revision}"
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.write(escape(_("Deleted: {names}.", names=names) if deleted else _("Changed: {names}.", names=names)))
        if st.button(_("Undo"), key=key, icon=":material/undo:"):
            undo.undo(last)
            finish(_("Restored: {names}.", names=names))
        if st.button(_("Erase the earlier version"), key=f"{key}-erase", type="tertiary"):
            undo.forget(last)
            finish(_("Erased."))


def campaign_list() -> None:
    campaigns = saved_campaigns()
    if not campaigns:
        st.caption(_("Nothing is saved yet. What you save here can be chosen on the other pages."))
        return
    st.page_link("pages/shortlist/page.py", label=_("Forecast a shortlist"), icon=":material/checklist:")
    published = {} if PUBLICATION.damaged() else publication().campaigns
    for city_id, group in groupby(campaigns, key=lambda saved: saved.city_id):
        own = list(group)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.subheader(escape(own[0].city), anchor=False, width="content")
            if st.button(_("Rename"), key=f"rename-{city_id}", icon=":material/edit:", type="tertiary"):
                _open(own[0].city, _rename, own[0])
        for saved in own:
            _card(saved, published=saved.id in published)


def _card(saved: SavedCampaign, *, published: bool) -> None:
    title = describe(saved.campaign)
    with st.container(border=True, key=f"saved-{saved.id}"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{escape(title)}**", width="content")
            if published:
                st.badge(_("Published"), icon=":material/public:", color="green")
            if saved.invented:
                st.badge(_("Invented data"), icon=":material/science:", color="orange")
        totals(saved.campaign)
        with st.container(horizontal=True):
            if st.button(_("Edit"), key=f"edit-{saved.id}", icon=":material/edit:"):
                _open(title, _edit, saved)
            content = partial(export, saved.campaign, saved.renamings)
            name = f"{fold(saved.city).replace(' ', '-')}-{saved.cycle}.xlsx"
            st.download_button(_("Export"), content, name, key=f"export-{saved.id}", icon=":material/download:")
            if st.button(_("Delete"), key=f"delete-{saved.id}", icon=":material/delete:"):
                _open(title, _delete, saved)


def _open(title: str, dialog: Callable[[SavedCampaign, str], Any], opened: SavedCampaign) -> None:
    """Each opening has widgets of its own, so what was typed and then abandoned never comes back."""
    st.dialog(escape(title), width="medium")(fragment(dialog))(opened, new_id())


def _edit(opened: SavedCampaign, key: str) -> None:
    city = details.city_field(opened.city, key)
    cycle = details.year_field(_("Year of the vote"), opened.campaign, key) or 0
    edited = replace(details.with_details(opened.campaign, key), city=city, cycle=cycle)
    history = [past for past in details.campaigns_of(city) if past.cycle < cycle and past.id != opened.id]
    renamings = details.confirmed_renamings(edited, history, opened.renamings, key)
    agreed = confirmed(difference.of_editing(opened, city, cycle), key)
    if st.button(_("Save changes"), type="primary", disabled=not agreed) and agreed:
        saved = edit_campaign(opened, edited, renamings)
        finish(_("Saved: {names}.", names=f"{saved.city} {saved.cycle}"))


def _rename(opened: SavedCampaign, key: str) -> None:
    name = st.text_input(_("The city's name"), opened.city, MAX_CITY_LENGTH, key)
    st.caption(_("All its cycles are renamed, and keep their forecasts and their publication."))
    losses = difference.of_renaming(opened.city_id, name)
    agreed = confirmed(losses, key)
    if st.button(_("Save the name"), type="primary", disabled=not agreed) and agreed:
        city_id = rename_city(opened.city_id, name)
        if st.session_state.get(CITY) == opened.city_id:
            st.session_state[CITY] = city_id
        finish(_("Saved: {names}.", names=name))


def _delete(opened: SavedCampaign, key: str) -> None:
    st.write(_("Delete this campaign? You can undo that until you next replace or delete one."))
    bullets(difference.of_deleting(opened))
    st.caption(_("An export keeps its projects, results, budgets and rule, but not its forecasts."))
    if st.button(_("Delete the campaign"), type="primary"):
        delete_campaign(opened)
        st.rerun()

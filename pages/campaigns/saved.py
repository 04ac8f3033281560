"""Saving the campaigns that were brought, and looking after those that are saved."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import streamlit as st
from core.sources.matching import in_place_of

from core.campaign import Campaign
from core.comparison.saved import move_forecasts
from core.errors import UserError
from core.i18n import _
from core.sources import stored
from core.sources.cities import city_names
from core.sources.merging import named
from core.sources.renaming import renamed
from core.sources.workbooks import export
from core.text.words import fold
from pages.shared.campaign_form import confirmed_renamings, with_budgets_and_rule
from pages.shared.cities import open_city
from pages.shared.frame import fragment
from pages.shared.text import escape
from pages.shared.upload import describe, totals

OUTCOME = "campaigns-outcome"  # What the last action did, shown once after the page has run again.


def save_form(brought: Sequence[Campaign], key: str) -> bool:
    """Whether the organizer has just saved the campaigns."""
    stated = list(dict.fromkeys(campaign.city for campaign in brought if campaign.city))
    if len({fold(city) for city in stated}) > 1:
        raise UserError(
            _("These files are from several cities: {cities}. Bring one at a time.", cities=", ".join(stated))
        )
    city = _city(stated[0] if stated else None, key)
    cycles = [
        _year(
            _("Year of the vote") if len(brought) == 1 else _("Year of “{name}”", name=escape(describe(each))),
            each,
            key,
        )
        for each in brought
    ]
    if not city or None in cycles:
        st.info(_("Name the city and the year to go on."))
        return False
    earlier = {campaign.cycle: campaign for campaign in _campaigns_of(city)}
    ready, replaced = [], []
    for campaign in named(brought, city, [cycle or 0 for cycle in cycles]):
        old = stored.find(city, campaign.cycle)
        if campaign.cycle in earlier:
            replaced.append(f"{city} {campaign.cycle}")
        if old:
            campaign = in_place_of(old.campaign(), campaign)
        history = [earlier[cycle] for cycle in sorted(earlier) if cycle < campaign.cycle]
        if history and not campaign.currency:
            campaign = replace(campaign, currency=history[-1].currency)
        own_key = f"{key}-{city}-{campaign.cycle}"
        with st.container(border=True):
            st.markdown(f"**{escape(describe(campaign))}**")
            campaign = with_budgets_and_rule(campaign, own_key)
            renamings = confirmed_renamings(campaign, history, old.renamings if old else {}, own_key)
            if not campaign.finished and not any(each.finished for each in history):
                st.info(
                    _(
                        "This city has no earlier results here, so its forecast will rest on other cities alone: "
                        "a rough order, which knows nothing of local tastes. Add last year's results to improve it."
                    )
                )
        ready.append((campaign, renamings))
        earlier[campaign.cycle] = renamed(campaign, renamings)
    label = _("Replace what is already there for {names}", names=escape(", ".join(replaced)))
    allowed = not replaced or st.checkbox(label, key=f"{key}-replace-{replaced}")
    if not (st.button(_("Save"), type="primary", disabled=not allowed, key=f"{key}-save") and allowed):
        return False
    for campaign, renamings in ready:
        stored.save(campaign, renamings)
    st.session_state["city"] = city  # The other pages open on it.
    st.session_state[OUTCOME] = _("Saved: {names}.", names=", ".join(f"{city} {each.cycle}" for each, _names in ready))
    return True


def saved_campaigns() -> None:
    items, problems = stored.stored_items()
    for problem in problems:
        st.error(escape(problem))
    if not items:
        st.caption(_("Nothing is saved yet. What you save here can be chosen on the other pages."))
    else:
        st.page_link("pages/shortlist/page.py", label=_("Forecast a shortlist"), icon=":material/checklist:")
    for item in items:
        campaign, key = item.campaign(), f"saved-{item.city}-{item.cycle}"
        with st.container(border=True, key=key):
            st.markdown(f"**{escape(describe(campaign))}**")
            if item.invented:
                st.caption(_("Invented data."))
            totals(campaign)
            with st.container(horizontal=True):
                if st.button(_("Edit"), key=f"{key}-edit", icon=":material/edit:"):
                    st.dialog(escape(describe(campaign)))(fragment(_edit))(item)
                name = f"{fold(item.city).replace(' ', '-')}-{item.cycle}.xlsx"
                content = partial(export, campaign)
                st.download_button(_("Export"), content, name, key=f"{key}-export", icon=":material/download:")
                if st.button(_("Delete"), key=f"{key}-delete", icon=":material/delete:"):
                    st.dialog(escape(describe(campaign)))(fragment(_delete))(item)


def _city(now: str | None, key: str) -> str | None:
    names = city_names()
    now = next((name for name in names if now and fold(name) == fold(now)), now)
    options = names if now is None or now in names else [now, *names]
    chosen = st.selectbox(
        _("City"),
        options,
        None if now is None else options.index(now),
        accept_new_options=True,
        key=f"{key}-city-{now}",
        placeholder=_("Type a new name, or choose a city to extend"),
    )
    return chosen and next((name for name in names if fold(name) == fold(chosen)), chosen.strip())


def _year(label: str, campaign: Campaign, key: str) -> int | None:
    year = campaign.cycle if stored.FIRST_YEAR <= campaign.cycle <= stored.LAST_YEAR else None
    key = f"{key}-year-{campaign.cycle}-{hash(tuple(campaign.projects['title']))}-{min(campaign.contests)}"
    return st.number_input(label, stored.FIRST_YEAR, stored.LAST_YEAR, year, key=key)


def _campaigns_of(city: str) -> list[Campaign]:
    """What the city has so far. Saving must also work while its public data cannot be had."""
    try:
        return open_city(city).campaigns if city in city_names() else []
    except UserError:
        return []


def _edit(item: stored.StoredCampaign) -> None:
    key, campaign = f"edit-{item.city}-{item.cycle}", item.campaign()
    city, cycle = _city(item.city, key) or "", _year(_("Year of the vote"), campaign, key) or 0
    campaign = with_budgets_and_rule(campaign, key)
    history = [
        each for each in _campaigns_of(city) if each.cycle < cycle and (each.cycle != item.cycle or city != item.city)
    ]
    renamings = confirmed_renamings(campaign, history, item.renamings, key)

    def change() -> None:
        stored.rename(item.city, item.cycle, city, cycle)
        move_forecasts(item.city, item.cycle, city, cycle)
        stored.save(replace(campaign, city=city, cycle=cycle), renamings)

    _act(_("Save changes"), change, _("Saved: {names}.", names=f"{city} {cycle}"))


def _delete(item: stored.StoredCampaign) -> None:
    st.write(_("Delete this campaign? This cannot be undone. Export it first to keep a copy."))
    done = _("Deleted: {name}.", name=f"{item.city} {item.cycle}")
    _act(_("Delete for good"), partial(stored.delete, item.city, item.cycle), done)


def _act(label: str, action: Callable[[], None], done: str) -> None:
    if st.button(label, type="primary"):
        action()
        st.session_state[OUTCOME] = done
        st.rerun()

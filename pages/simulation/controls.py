"""The simulation's set-up."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from typing import Any

import streamlit as st

from core.campaign import Campaign
from core.drafting.labels import named
from core.drafting.versions import Version
from core.i18n import _
from core.llm.runner import Llm
from core.simulation.ballot_paper import categories_of, districts_of, has_draft
from core.simulation.personas import IMPORTANCE
from core.simulation.setup import (
    METHODS,
    MOST_LIVE_VOTERS,
    MOST_VOTERS,
    ORDERS,
    PERSONA_SOURCES,
    RECORDED,
    VOTERS,
    Mix,
    Setup,
)
from core.simulation.studies import CityStudy, Study, ZurichStudy
from pages.shared import llm
from pages.shared.access import is_organizer
from pages.shared.cities import open_city, pick_city, pick_contest
from pages.shared.layout import lasting
from pages.shared.text import escape

FIRST_LIVE_VOTERS = 40
FIRST_CITY_VOTERS = 2000  # On a city's long list, fewer leave most projects with a handful of votes.
MOST_SLIDERS = 40


def pick_study() -> Study:
    drafts = st.session_state.get("drafts", [])
    sources = {"zurich": _("Zurich's experiment"), "city": _("A city's contest")}
    if drafts:
        sources["draft"] = _("My draft on last cycle's list")
    source = _pick(st.radio, _("Projects"), sources, "source", horizontal=True)
    if source == "zurich":
        return ZurichStudy()
    if source == "draft":
        return _with_draft(drafts)
    left, middle, right = st.columns(3)
    city = pick_city(left, "simulation_city")
    cycles = {campaign.cycle: str(campaign.cycle) for campaign in reversed(city.campaigns)}
    campaign = city.campaign(_pick(middle.selectbox, _("Cycle"), cycles, f"cycle_{city.name}"))
    return CityStudy(campaign, pick_contest(campaign, "simulation_contest", right), city.campaigns)


def pick_setup(study: Study) -> Setup:
    left, middle, right = st.columns(3)
    offered = {name: _(VOTERS[name]) for name in _on_offer(study)}
    voters = _pick(left.selectbox, _("Voters"), offered, f"voters_{len(offered)}")
    recorded = voters in RECORDED
    temperature = middle.slider(
        _("Temperature"),
        *(0.0, 2.0, 1.0, 0.5 if recorded else 0.1),
        format="%.1f",
        help=_("How much chance goes into each voter's answer. At 0, voters who are asked alike answer alike."),
        **_kept("temperature_recorded" if recorded else "temperature"),
    )
    order = _pick(right.selectbox, _("List"), {name: _(label) for name, label in ORDERS.items()}, "order")
    left, middle, right = st.columns(3, vertical_alignment="bottom")
    methods = {name: _(label, k="k") for name, label in METHODS.items()} | {"k-approval": _("A fixed number of picks")}
    method = _pick(left.selectbox, _("Voting method"), methods, "method", index=list(methods).index(Setup.method))
    # Most recordings are without personas, so there the other controls work from the start.
    personas = middle.toggle(_("Personas"), not recorded, **_kept(f"personas_{recorded}"))
    by_llm = recorded or voters == "live"
    thinking = right.toggle(_("Chain of thought"), disabled=not by_llm, **_kept("thinking"))
    setup = Setup(voters, method=method, temperature=round(temperature, 1), order=order, personas=personas)
    with st.expander(_("More settings"), type="compact"):
        return _details(study, replace(setup, thinking=thinking and by_llm))


def pick_llm(study: Study) -> Llm | None:
    chosen = llm.require("simulation", private=has_draft(study.paper))
    if chosen and chosen.private:
        # A draft's answers are only in this object's memory, so resuming needs the same one.
        return st.session_state.setdefault(f"simulation_private_{id(chosen.model)}", chosen)
    return chosen


def _on_offer(study: Study) -> list[str]:
    names = [*RECORDED, "choice-model", "blend"] if "survey" in study.persona_sources else ["choice-model"]
    return [*names, "live"] if is_organizer() else names


def _with_draft(versions: Sequence[Version]) -> Study:
    titles = {at: f"{at + 1}. {version.draft.title}" for at, version in reversed(list(enumerate(versions)))}
    version = versions[_pick(st.selectbox, _("Draft"), titles, "draft")]
    history = open_city(version.city).history
    return CityStudy(history[-1], version.contest, history, asdict(version.draft))


def _details(study: Study, setup: Setup) -> Setup:
    live, recorded, projects = setup.voters == "live", setup.voters in RECORDED, len(study.paper.projects)
    left, middle, right = st.columns(3)
    most, first = (MOST_LIVE_VOTERS, FIRST_LIVE_VOTERS) if live else (MOST_VOTERS, Setup.count)
    if recorded:
        most = Setup.count
    elif not live and isinstance(study, CityStudy):
        first = FIRST_CITY_VOTERS
    count = left.number_input(_("Number of voters"), 2, most, first, **_kept(f"count_{most}_{first}"))
    fixed = setup.method in ("k-approval", "ranked")
    label = _("Projects to pick or rank")
    usual = min(Setup.k, projects // 2)  # Where voters pick nearly all, the result has no order.
    k = middle.number_input(label, 1, projects, usual, disabled=not fixed, **_kept(f"k_{projects}"))
    hint = _(
        "Another seed draws other voters. Where the paper recorded the same settings twice, it switches between them."
    )
    seed = right.number_input(_("Seed"), 0, 1_000_000, help=hint, **_kept("seed"))
    free_text = live and st.toggle(
        _("Free text"),
        help=_("Voters answer in their own words, which are read as in the paper. Invalid ballots are counted."),
        **_kept("free_text"),
    )
    setup = replace(setup, count=count, k=k, seed=seed, free_text=free_text)
    if recorded or setup.voters == "blend":
        return setup
    sources = {name: _(PERSONA_SOURCES[name]) for name in study.persona_sources}
    source = _pick(st.radio, _("Personas come from"), sources, f"persona_{'_'.join(sources)}", horizontal=True)
    return replace(setup, persona_source=source, mix=_mix(study.paper) if source == "mix" else Mix())


def _mix(paper: Campaign) -> Mix:
    st.caption(_("These personas are invented. Set how common each district and interest is, and what matters most."))
    districts, interests, priorities = st.columns(3, gap="medium")

    def weights(where: Any, heading: str, column: str, names: list[str]) -> dict[str, float]:
        if not 1 < len(names) <= MOST_SLIDERS:
            return {}
        where.markdown(f"**{escape(heading)}**")
        return {
            name: where.slider(escape(label), 0, 10, 5, **_kept(f"mix_{paper.contest.id}_{column}_{name}"))
            for name, label in named(column, names).items()
        }

    def priority(label: str, name: str) -> float:
        levels = [_(level) for level in IMPORTANCE]
        usual = getattr(Mix, name)
        return priorities.select_slider(label, range(len(levels)), usual, levels.__getitem__, **_kept(name))

    priorities.markdown(f"**{escape(_('Priorities'))}**")
    return Mix(
        weights(districts, _("Districts"), "district", districts_of(paper)),
        weights(interests, _("Interests"), "category", categories_of(paper)),
        priority(_("District"), "district_priority"),
        priority(_("Topic"), "category_priority"),
        priority(_("Cost"), "cost_priority"),
    )


def _pick(widget: Callable[..., Any], label: str, options: dict[Any, str], key: str, **more: Any) -> Any:
    return widget(label, list(options), format_func=options.__getitem__, **_kept(key), **more)


def _kept(key: str) -> dict[str, Any]:
    return lasting(f"simulation_{key}")

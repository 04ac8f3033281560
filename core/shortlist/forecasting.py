"""From proposals and a history to a shortlist."""

from dataclasses import replace

import numpy as np

from ..campaign import Campaign, History
from ..comparison.priming import with_city_primers
from ..comparison.saved import history_digest, kept_forecasts
from ..errors import UserError
from ..evaluate.accuracy import list_accuracy
from ..evaluate.track_record import describe_test, with_measured_deviations
from ..evaluate.verdicts import order_accuracy
from ..forecast.base import Options
from ..forecast.cost_estimate import with_estimated_costs
from ..forecast.own_results import before
from ..forecast.pasted import CopyPastePrompt
from ..forecast.registry import create
from ..forecast.run import Forecast, forecast
from ..i18n import _
from ..llm.runner import Estimate, Llm
from ..workspace.forecasts import track_record
from ..workspace.records import Scenario
from .proposals import under_own_names
from .review import Review, review_proposals
from .scenario import checked, saved_scenario
from .shortlist import Shortlist


def forecast_shortlist(
    history: History,
    campaign: Campaign,
    model: str = "learned",
    *,
    scenario: Scenario | None = None,
    options: Options | None = None,
    primer: bool = True,
    answer: str = "",
    assistant: str = "chat assistant",
    blend: bool = True,
    review: bool = True,
) -> Shortlist:
    """Forecast a campaign's proposals, and who would be funded. Nothing is saved before `Shortlist.save`.

    Args:
        history: The city's finished campaigns, oldest first. Any that are not earlier than `campaign` are left out.
        campaign: The proposals. Its results, if it has any, are hidden.
        model: The forecaster's name. One that asks an LLM needs `options.llm`.
        scenario: Budgets, rule, turnout, exclusions and merges. By default, the one saved with the campaign.
        options: The LLM, the language of its prompts, primers and progress.
        primer: Let `learned` use the primers of a saved or public city, unless `options` has some.
        answer: A chat assistant's reply to the whole-list prompt, which then takes the place of `model`.
        assistant: Who gave `answer`, under the name of its backtest.
        blend: Let `learned` lead, with an LLM's forecast blended in as far as its saved backtest earned.
            Otherwise the LLM's own votes lead.
        review: Look for duplicates, precedents, and texts that address a language model.

    Raises:
        UserError: The scenario does not fit the campaign, or the model cannot run, or all its answers failed.
    """
    options = options or Options()
    scenario = checked(saved_scenario(campaign) if scenario is None else scenario, campaign)
    history, notes = before(campaign, history)
    llm = None
    if answer:
        llm, follow_up = CopyPastePrompt(history, campaign).read(answer, assistant)
        if follow_up:
            notes.append(_("Ask the assistant this, and add its reply to the first: {question}", question=follow_up))
    elif create(model).uses_llm:
        llm = ask_llm(history, campaign, model, options)
    if llm and not blend:
        record = track_record(history, llm.model, llm.source)
        leading, accuracy = with_measured_deviations(llm, record), f"{llm.label}: {describe_test(record)}"
    else:
        name = "learned" if llm else model
        if primer and name == "learned":
            options = with_city_primers(options, history, campaign)
        forecaster = create(name, options)
        leading = forecast(forecaster, history, campaign)
        if leading.counted:
            accuracy = list_accuracy(forecaster, campaign)
        else:
            accuracy = order_accuracy(forecaster, forecaster.hindcast())
    blind = campaign.blind()
    priced = with_estimated_costs(blind, history)
    shortlist = Shortlist(
        under_own_names(priced),
        frozenset(blind.stable_ids[blind.projects["cost"].isna() & priced.projects["cost"].notna()]),
        history,
        replace(leading, notes=[*notes, *leading.notes]),
        accuracy,
        review_proposals(history, campaign, options.progress) if review else Review(),
        campaign.decided,
        scenario=scenario,
    )
    return shortlist.with_llm(llm) if llm and blend else shortlist


def ask_llm(history: History, campaign: Campaign, model: str, options: Options) -> Forecast:
    made = forecast(create(model, options), history, campaign)
    if np.isnan(made.votes).all():
        raise UserError(_("Every answer failed. {cause}", cause=made.predictions["error"].mode()[0]))
    return made


def estimate_asking(history: History, campaign: Campaign, model: str, llm: Llm, options: Options) -> Estimate:
    """What `ask_llm` would take."""
    forecaster = create(model, replace(options, llm=llm)).fit(before(campaign, history)[0])
    return llm.estimate(forecaster.requests(campaign.blind()))


def saved_answer(history: History, campaign: Campaign) -> Forecast | None:
    """The newest answer to the whole-list prompt that is kept with this campaign."""
    for kept in reversed(kept_forecasts(campaign)):
        if kept.newest.model == "whole-list" and not kept.newest.english and (made := kept.of(campaign)):
            notes = []
            if kept.newest.history not in ("", history_digest(history)):
                notes.append(_("The past results have changed since the assistant answered. Ask it again."))
            if np.isnan(made.votes).any():
                notes.append(_("The assistant's answer lacks some of these projects."))
            return replace(made, source=kept.newest.source, notes=notes)
    return None

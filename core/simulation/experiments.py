"""One-click experiments: a few runs that differ in one setting, and what they show in plain words."""

import math
from dataclasses import dataclass, replace

import pandas as pd

from ..i18n import N_, _, number, percent
from . import noise
from .measures import agreement, human_totals
from .run import Run
from .setup import METHODS, ORDERS, RECORDED, TEMPERATURES, Setup

EXPERIMENTS = {
    "order": N_("List order"),
    "temperature": N_("Temperature"),
    "personas": N_("Personas"),
    "methods": N_("Voting methods"),
}
FEWEST_BALLOTS = 5


@dataclass(frozen=True)
class Experiment:
    """The runs of `variants(kind, setup)`, in that order."""

    kind: str
    runs: list[Run]

    @property
    def labels(self) -> list[str]:
        return [_label(self.kind, run) for run in self.runs]

    def conclusion(self) -> str:
        if any(len(run.counted) < FEWEST_BALLOTS for run in self.runs):
            return _("Too few voters cast a ballot to conclude anything.")
        conclude = {"order": _order, "temperature": _temperature, "personas": _personas, "methods": _methods}
        return " ".join(conclude[self.kind](self.runs))


def variants(kind: str, setup: Setup) -> list[Setup]:
    recorded = setup.voters in RECORDED
    if recorded:  # The paper varied each setting from this one starting point.
        setup = Setup(setup.voters, setup.count, personas=False, seed=setup.seed)
    if kind == "temperature":
        return [replace(setup, temperature=temperature) for temperature in TEMPERATURES]
    if kind == "personas":
        return [replace(setup, personas=told) for told in (False, True)]
    if kind == "methods":
        return [replace(setup, method=method) for method in METHODS]
    lists = [replace(setup, order=order) for order in ORDERS]
    # A second shuffle shows how much two shuffled votes still differ.
    return lists[:-1] if recorded else [*lists, replace(lists[-1], shuffle=1)]


def votes_moved(runs: list[Run]) -> pd.Series:
    """Of a list-order experiment: the share of the votes that each reversal moved, and the most that chance would."""
    shifts = {run.setup.order_label: noise.shift(runs[0], run) for run in runs[1:3]}
    chance = max(shift.by_chance for shift in shifts.values())
    return pd.Series({name: shift.moved for name, shift in shifts.items()} | {_("Chance, at most"): chance})


def shuffling_removes(fixed: noise.Shift, shuffled: noise.Shift) -> float:
    """The share of an order effect that is gone, counting only what chance would not have moved anyway."""
    return max(1 - shuffled.excess / fixed.excess, 0)


def _label(kind: str, run: Run) -> str:
    if kind == "temperature":
        return _("temperature {value}", value=number(run.setup.temperature, 1))
    if kind == "personas":
        return _("with personas") if run.setup.personas else _("without personas")
    return run.setup.method_label if kind == "methods" else run.setup.order_label


def _order(runs: list[Run]) -> list[str]:
    by_order, by_ids, chance = votes_moved(runs)
    message = _(
        "Reversing the list moved {order} of the votes and reversing the ids moved {ids}, "
        "where chance alone could move up to {chance}."
    )
    said = [message.format(order=percent(by_order), ids=percent(by_ids), chance=percent(chance))]
    if max(by_order, by_ids) <= chance:
        return [*said, _("There is no sign that the list's order sways these voters.")]
    said.append(_("These voters are swayed by how the list is presented."))
    order_tau, ids_tau = (agreement(runs[0].totals, run.totals) for run in runs[1:3])
    if order_tau is not None and ids_tau is not None:
        message = _(
            "The ranking agrees with the original one at τ {order} for the reversed list, and {ids} for the ids."
        )
        said.append(message.format(order=number(order_tau, 2), ids=number(ids_tau, 2)))
    if len(runs) > 3:
        shuffled = noise.shift(runs[3], runs[4])
        larger = max((noise.shift(runs[0], run) for run in runs[1:3]), key=lambda shift: shift.excess)
        message = _(
            "Two votes with the list shuffled for each voter differed by {moved}: after allowing for chance, "
            "shuffling removed {share} of the larger effect on the result."
        )
        said.append(message.format(moved=percent(shuffled.moved), share=percent(shuffling_removes(larger, shuffled))))
    return said


def _temperature(runs: list[Run]) -> list[str]:
    if any(run.temperature is None for run in runs):
        return [_("The model did not accept every temperature, so these runs say nothing about it.")]
    said = [_("The temperature was raised from 0 to 2."), _diversity_change(runs[0], runs[-1])]
    humans = human_totals(runs[0])
    taus = {run: tau for run in runs if (tau := agreement(run.totals, humans)) is not None}
    if len(taus) > 1:
        best, *others = sorted(taus, key=taus.__getitem__, reverse=True)
        clear = all(noise.agrees_better(best, other, humans) for other in others)
        message = (
            _("The result came closest to the real one at temperature {value} (τ {tau}), by more than chance.")
            if clear
            else _(
                "The result came closest to the real one at temperature {value} (τ {tau}), but its lead may be chance."
            )
        )
        said.append(message.format(value=number(best.setup.temperature, 1), tau=number(taus[best], 2)))
    return said


def _personas(runs: list[Run]) -> list[str]:
    without, told = runs
    said = [_("The voters were given personas."), _diversity_change(without, told)]
    humans = human_totals(told)
    before, after = (agreement(run.totals, humans) for run in runs)
    if before is None or after is None:
        return said
    if number(before, 2) == number(after, 2):
        message = _("Agreement with the real result (τ) stayed at {after}.")
    elif noise.agrees_better(told, without, humans) or noise.agrees_better(without, told, humans):
        message = _("Agreement with the real result (τ) went from {before} to {after}, which is more than chance.")
    else:
        message = _("Agreement with the real result (τ) went from {before} to {after}, which may be chance.")
    return [*said, message.format(before=number(before, 2), after=number(after, 2))]


def _methods(runs: list[Run]) -> list[str]:
    ordered = [run for run in runs if run.totals.min() < run.totals.max()]
    level = _("Under “{method}” every project has the same total, so it is left out.")
    said = [level.format(method=run.setup.method_label) for run in runs if run not in ordered]
    if len(ordered) < 2:
        return said
    found, floor = noise.mean_agreement(ordered)
    if math.isnan(floor):
        return [*said, _("Too few voters cast a ballot to conclude anything.")]
    message = _(
        "The methods' results agree with each other at τ {found} on average. "
        "If the method made no difference, that would be at least {floor}."
    )
    said.append(message.format(found=number(found, 2), floor=number(floor, 2)))
    if round(found, 2) < round(floor, 2):
        return [*said, _("The voting method changes what these voters choose.")]
    return [*said, _("There is no sign that the voting method changes what these voters choose.")]


def _diversity_change(first: Run, last: Run) -> str:
    before, after = (number(noise.diversity(run)[0], 2) for run in (first, last))
    if before == after:
        message = _("The diversity of the ballots stayed at {after}.")
    elif noise.diversity_differs(first, last):
        message = _("The diversity of the ballots went from {before} to {after}, which is more than chance.")
    else:
        message = _("The diversity of the ballots went from {before} to {after}, which may be chance.")
    return message.format(before=before, after=after)

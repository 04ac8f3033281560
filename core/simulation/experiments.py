"""One-click experiments: a few runs that differ in one setting, and what they show in plain words."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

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
        names = [_label(self.kind, run) for run in self.runs]
        return [_("Shuffled again") if name in names[:at] else name for at, name in enumerate(names)]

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
    return lists[:-1] if recorded else [*lists, replace(lists[-1], seed=setup.seed + 1)]


def shuffling_removes(fixed: noise.Shift, shuffled: noise.Shift) -> float:
    """The share of an order effect that is gone, counting only what chance would not have moved anyway."""
    return max(1 - shuffled.excess / fixed.excess, 0)


def _label(kind: str, run: Run) -> str:
    if kind == "temperature":
        return _("temperature {value}", value=number(run.setup.temperature, 1))
    if kind == "personas":
        return _("with personas") if run.setup.personas else _("without personas")
    return run.setup.method_label if kind == "methods" else _(ORDERS[run.setup.order])


def _order(runs: list[Run]) -> list[str]:
    order, ids = noise.shift(runs[0], runs[1]), noise.shift(runs[0], runs[2])
    said = [
        _(
            "Reversing the list moved {order} of the votes and reversing the ids moved {ids}, "
            "where chance alone could move up to {chance}.",
            order=percent(order.moved),
            ids=percent(ids.moved),
            chance=percent(max(order.by_chance, ids.by_chance)),
        )
    ]
    if not (order.real or ids.real):
        return [*said, _("There is no sign that the list's order sways these voters.")]
    said.append(_("These voters are swayed by how the list is presented."))
    if len(runs) > 3:
        shuffled, larger = noise.shift(runs[3], runs[4]), max(order, ids, key=lambda shift: shift.excess)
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
    if np.isfinite(humans).any():
        best, *others = sorted(runs, key=lambda run: -(agreement(run.totals, humans) or 0))
        clear = all(noise.agrees_better(best, other, humans) for other in others)
        message = (
            _("The result came closest to the real one at temperature {value} (τ {tau}), by more than chance.")
            if clear
            else _(
                "The result came closest to the real one at temperature {value} (τ {tau}), but its lead may be chance."
            )
        )
        said.append(message.format(value=number(best.setup.temperature, 1), tau=_tau(best)))
    return said


def _personas(runs: list[Run]) -> list[str]:
    without, told = runs
    said = [_("The voters were given personas."), _diversity_change(without, told)]
    humans = human_totals(told)
    if np.isfinite(humans).any():
        clear = noise.agrees_better(told, without, humans) or noise.agrees_better(without, told, humans)
        message = (
            _("Agreement with the real result (τ) went from {before} to {after}, which is more than chance.")
            if clear
            else _("Agreement with the real result (τ) went from {before} to {after}, which may be chance.")
        )
        said.append(message.format(before=_tau(without), after=_tau(told)))
    return said


def _methods(runs: list[Run]) -> list[str]:
    found = float(np.mean([agreement(one.totals, other.totals) or 0 for one, other in combinations(runs, 2)]))
    repeats = np.mean([noise.taus(noise.resampled_totals(run, 1), noise.resampled_totals(run, 2)) for run in runs], 0)
    floor = float(np.quantile(repeats, 0.05))
    message = _(
        "The four methods' results agree with each other at τ {found} on average, "
        "where repeating one method would give at least {floor}."
    )
    verdict = (
        _("The voting method changes what these voters choose.")
        if found < floor
        else _("There is no sign that the voting method changes what these voters choose.")
    )
    return [message.format(found=number(found, 2), floor=number(floor, 2)), verdict]


def _diversity_change(before: Run, after: Run) -> str:
    message = (
        _("The diversity of the ballots went from {before} to {after}, which is more than chance.")
        if noise.diversity_differs(before, after)
        else _("The diversity of the ballots went from {before} to {after}, which may be chance.")
    )
    return message.format(before=number(noise.diversity(before)[0], 2), after=number(noise.diversity(after)[0], 2))


def _tau(run: Run) -> str:
    return number(agreement(run.totals, human_totals(run)) or 0, 2)

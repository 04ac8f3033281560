"""The sentence on measured accuracy that stands beside every forecast."""

import numpy as np

from .. import metrics
from ..forecast.base import Forecaster
from ..i18n import _, percent
from .published import benchmark, pairs_right
from .scores import FEWEST_PROJECTS


def tested_tau(fitted: Forecaster) -> float | None:
    """The τ of a forecaster on the last cycle of its own history, from the cycles before it, where there are any."""
    if len(fitted.history) < 2 or (votes := fitted.hindcast()) is None:
        return None
    contests = fitted.history[-1].projects.assign(ours=votes).groupby("contest")
    scored = [
        (metrics.tau(rows["ours"], rows["votes"]), len(rows)) for _key, rows in contests if len(rows) >= FEWEST_PROJECTS
    ]
    return (
        float(np.average([tau for tau, _size in scored], weights=[size for _tau, size in scored])) if scored else None
    )


def accuracy_of(fitted: Forecaster, tau: float | None, *, drafts: bool = False) -> str:
    """From this city's τ if there is one, else from the benchmark, where `drafts` means on estimated costs.

    Invented data measures nothing.
    """
    last = fitted.history[-1] if fitted.history else None
    if last and not last.invented and tau is not None:
        message = _(
            "Tested on {cycle} from the cycles before it, this method put {right} of pairs of projects in "
            "the right order; guessing gets half."
        )
        return message.format(cycle=last.cycle or _("the last cycle"), right=percent(pairs_right(tau)))
    measured = benchmark()["tau"]["mean"]
    name = "drafts" if drafts else fitted.name
    if fitted.name == "learned" and not last:
        name = "other cities only"
    if name not in measured:
        return _("The accuracy of {model} has not been measured.", model=fitted.name)
    right = percent(pairs_right(measured[name]))
    if not last:
        return _(
            "This is rough: on eight cities, with no history, {right} of pairs of projects came out in the "
            "right order; guessing gets half.",
            right=right,
        )
    return _(
        "Tested on eight real cities, this method put {right} of pairs of projects in the right order; "
        "guessing gets half.",
        right=right,
    )

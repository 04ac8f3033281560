"""The sentence on measured accuracy that stands beside every forecast."""

from ..campaign import Campaign
from ..forecast.base import Forecaster
from ..forecast.learned.checks import draft_tau, mean_tau
from ..forecast.learned.model import Learned
from ..i18n import _, percent
from .published import benchmark, pairs_right


def tested_tau(fitted: Forecaster) -> float | None:
    """The τ of a forecaster on the last cycle of its own history, from the cycles before it, where there are any."""
    if len(fitted.history) < 2 or (votes := fitted.hindcast()) is None:
        return None
    return mean_tau(fitted.history[-1].projects, votes)


def list_accuracy(fitted: Forecaster, campaign: Campaign) -> str:
    """A list that is mostly unpriced is forecast as drafts are, and no better."""
    if isinstance(fitted, Learned) and campaign.projects["cost"].isna().mean() > 0.5:
        return accuracy_of(fitted, draft_tau(fitted), drafts=True)
    return accuracy_of(fitted, tested_tau(fitted))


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

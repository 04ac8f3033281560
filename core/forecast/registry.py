"""Every forecaster. One that is listed here appears on every page and command."""

from ..campaign import History
from ..errors import UserError
from ..i18n import _
from .base import Forecaster, Options
from .cost import Cost
from .knn import Knn
from .learned.model import Learned
from .prompts.ic import InContext
from .prompts.nc import NoContext
from .prompts.rag import Rag, RagStepBack
from .prompts.whole_list import WholeList
from .pvm import Pvm

_ALL: list[type[Forecaster]] = [Learned, Cost, Pvm, Knn, NoContext, Rag, RagStepBack, InContext, WholeList]
FORECASTERS = {forecaster.name: forecaster for forecaster in _ALL}
WITHOUT_LLM = [name for name, forecaster in FORECASTERS.items() if not forecaster.uses_llm]


def usable(history: History) -> list[str]:
    """A prompt shows past vote counts, so winners and losers alone are no history for an LLM."""
    counted = any(past.finished for past in history)
    return [
        name for name, one in FORECASTERS.items() if not one.needs_history or (counted if one.uses_llm else history)
    ]


def create(name: str, options: Options | None = None) -> Forecaster:
    """A forecaster, for `forecast`.

    Args:
        name: "learned", "cost", "pvm", "knn", "nc", "rag", "rag-sb", "ic" or "whole-list".
        options: The LLM that the last five need, primers and the rest.
    """
    if name not in FORECASTERS:
        raise UserError(_("There is no model “{name}”. Choose from: {names}.", name=name, names=", ".join(FORECASTERS)))
    return FORECASTERS[name](options)

"""Choosing a language model, and opening it."""

from dataclasses import dataclass, field, replace
from functools import lru_cache

from ..errors import UserError
from ..i18n import _
from ..settings import settings
from .chat import ChatModel
from .embedded import EmbeddedModel
from .endpoint import EndpointModel, list_models
from .providers import DEFAULT_MODEL
from .weights import LOCAL_MODELS, LOCAL_PREFIX, is_downloaded

__all__ = [
    "DEFAULT_MODEL",
    "LOCAL_MODELS",
    "LOCAL_PREFIX",
    "LlmChoice",
    "configured_choice",
    "is_downloaded",
    "list_models",
    "open_model",
]


@dataclass(frozen=True)
class LlmChoice:
    """Which language model to open.

    Attributes:
        name: Its name at the endpoint, or `local:<Hugging Face id or folder>`.
        base_url: The endpoint. Without it, OpenAI's.
        api_key: It is sent to that endpoint alone.
        prices: Per million tokens, in and out, in place of the settings'.
    """

    name: str
    base_url: str = ""
    api_key: str = field(default="", repr=False)
    prices: tuple[float, float] | None = None


def configured_choice() -> LlmChoice | None:
    given = settings()
    key = given.openai_api_key.get_secret_value()
    if given.llm.startswith(LOCAL_PREFIX):
        return LlmChoice(given.llm)
    if given.llm or key or given.openai_base_url:
        return LlmChoice(given.llm or DEFAULT_MODEL, given.openai_base_url, key)
    return None


def open_model(choice: LlmChoice) -> ChatModel:
    """The model, for `Llm`. Nothing is loaded or sent until it is used.

    Args:
        choice: The same choice gives the same object.
    """
    if not choice.name.removeprefix(LOCAL_PREFIX).strip():
        raise UserError(_("Give the name of a language model."))
    given = settings()
    return _open(replace(choice, prices=None), given.llm_context, given.llm_concurrency, given.llm_timeout)


@lru_cache(maxsize=16)
def _open(choice: LlmChoice, context: int | None, concurrency: int, timeout: float) -> ChatModel:
    if choice.name.startswith(LOCAL_PREFIX):
        return EmbeddedModel(choice.name, context)
    return EndpointModel(choice.name, choice.base_url, choice.api_key, context, concurrency, timeout)

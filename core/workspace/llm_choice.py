"""The language model that the organizer has chosen for the app."""

from dataclasses import replace

from ..errors import UserError
from ..i18n import _
from ..jobs import Progress
from ..llm.chat import Request
from ..llm.forms import Form, WholeNumber
from ..llm.models import LOCAL_PREFIX, LlmChoice, configured_choice, open_model
from ..llm.providers import full_address
from ..llm.runner import Llm
from ..settings import settings
from .records import LLM, ChosenLlm

_keys: dict[str, str] = {}  # By endpoint. Typed keys are never written to the disk.


class _Sum(Form):
    total: WholeNumber


_TEST_CALL = Request("", "What is 2 + 3? Answer in JSON with `total`.", _Sum, max_tokens=100)


def chosen_llm() -> ChosenLlm | None:
    return next(iter(LLM.all()), None)


def current_llm() -> LlmChoice | None:
    """The model chosen on a page, or else the environment's. Raises UserError where its key has been forgotten."""
    chosen = chosen_llm()
    if not chosen:
        return configured_choice()
    if chosen.name.startswith(LOCAL_PREFIX):
        return LlmChoice(chosen.name)
    key = key_for(chosen.base_url)
    if chosen.needs_key and not key:
        message = _("The key for {model} was kept only until Ballotcast stopped. Please enter it again.")
        raise UserError(message.format(model=chosen.name))
    return LlmChoice(chosen.name, chosen.base_url, key, chosen.prices)


def key_for(base_url: str) -> str:
    """A key goes only to the endpoint that it was entered for."""
    given, address = settings(), full_address(base_url)
    configured = given.openai_api_key.get_secret_value() if full_address(given.openai_base_url) == address else ""
    return _keys.get(address) or configured


def connect_llm(choice: LlmChoice, progress: Progress | None = None) -> None:
    """Make one real call, and only then save the choice. Without a key, the one known for its endpoint is used."""
    embedded = choice.name.startswith(LOCAL_PREFIX)
    tried = choice if embedded else replace(choice, api_key=choice.api_key or key_for(choice.base_url))
    (answer,) = Llm(open_model(tried), private=True).ask([_TEST_CALL], progress)
    # Any text shows that the connection works. How good the model is, the quick check tells.
    if not answer.text.strip():
        raise UserError(answer.error)
    LLM.save(ChosenLlm(choice.name, choice.base_url, bool(tried.api_key), choice.prices))
    if choice.api_key:
        _keys[full_address(choice.base_url)] = choice.api_key


def disconnect_llm() -> None:
    """Forget the chosen model and every typed key. The environment's model, if there is one, takes over."""
    _keys.clear()
    if chosen := chosen_llm():
        LLM.delete(chosen.key)

"""The language model that the organizer has chosen for the app."""

from ..errors import UserError
from ..i18n import _
from ..llm.models import LOCAL_PREFIX, LlmChoice, configured_choice
from ..settings import settings
from ..text.web import is_web_address
from .records import LLM, ChosenLlm

_keys: dict[str, str] = {}  # By endpoint. Typed keys are never written to the disk.


def chosen_llm() -> ChosenLlm | None:
    return next(iter(LLM.all()), None)


def current_llm() -> LlmChoice | None:
    """The model chosen on a page, or else the environment's."""
    chosen = chosen_llm()
    if not chosen:
        return configured_choice()
    if chosen.name.startswith(LOCAL_PREFIX):
        return LlmChoice(chosen.name)
    return LlmChoice(chosen.name, chosen.base_url, key_for(chosen.base_url))


def key_for(base_url: str) -> str:
    """A key goes only to the endpoint that it was entered for."""
    given = settings()
    configured = given.openai_base_url.rstrip("/") == base_url.rstrip("/")
    return _keys.get(base_url) or (given.openai_api_key.get_secret_value() if configured else "")


def choose_llm(choice: LlmChoice) -> None:
    """An empty name goes back to the environment's model."""
    if choice.base_url and not is_web_address(choice.base_url):
        raise UserError(_("The endpoint must start with https:// or http://, and hold no user name or password."))
    if choice.api_key:
        _keys[choice.base_url] = choice.api_key
    chosen = ChosenLlm(choice.name, choice.base_url)
    if choice.name:
        LLM.save(chosen)
    else:
        LLM.delete(chosen.key)

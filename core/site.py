"""What the organizer has chosen for this installation: what visitors see, and the language model."""

from dataclasses import dataclass, field, replace
from urllib.parse import urlsplit

from .errors import UserError
from .i18n import _
from .llm.models import LOCAL_PREFIX, LlmChoice, configured_choice
from .settings import settings
from .sources.workspace import Shelf

MOST_RULE_CHARACTERS = 5000


@dataclass(frozen=True)
class Site:
    city: str = ""  # The one city that visitors see. Without it, they see the public ones.
    contests: list[str] = field(default_factory=list)  # Their lineages. Without any, all.
    published_cycles: list[int] = field(default_factory=list)  # Of the organizer's own campaigns in that city.
    rules: str = ""  # Local conditions for a proposal, one a line.
    form_url: str = ""
    llm: str = ""
    llm_base_url: str = ""


_SHELF = Shelf("settings", Site)
_keys: dict[str, str] = {}  # By endpoint. Typed keys are never written to the disk.


def site() -> Site:
    return _SHELF.load("site") or Site()


def save_site(chosen: Site) -> None:
    if chosen.form_url and not _is_web_address(chosen.form_url):
        raise UserError(_("The link to the submission form must start with https:// or http://."))
    if len(chosen.rules) > MOST_RULE_CHARACTERS:
        raise UserError(_("Keep the local rules under {count} characters.", count=MOST_RULE_CHARACTERS))
    _SHELF.save("site", chosen)


def current_llm() -> LlmChoice | None:
    """The model chosen on a page, or else the environment's."""
    chosen = site()
    if not chosen.llm:
        return configured_choice()
    if chosen.llm.startswith(LOCAL_PREFIX):
        return LlmChoice(chosen.llm)
    return LlmChoice(chosen.llm, chosen.llm_base_url, key_for(chosen.llm_base_url))


def key_for(base_url: str) -> str:
    """A key goes only to the endpoint that it was entered for."""
    given = settings()
    configured = given.openai_base_url.rstrip("/") == base_url.rstrip("/")
    return _keys.get(base_url) or (given.openai_api_key.get_secret_value() if configured else "")


def choose_llm(choice: LlmChoice) -> None:
    """An empty name goes back to the environment's model."""
    if choice.base_url and not _is_web_address(choice.base_url):
        raise UserError(_("The endpoint must start with https:// or http://, and hold no user name or password."))
    if choice.api_key:
        _keys[choice.base_url] = choice.api_key
    save_site(replace(site(), llm=choice.name, llm_base_url=choice.base_url))


def _is_web_address(text: str) -> bool:
    try:
        url = urlsplit(text)
    except ValueError:
        return False
    return url.scheme in ("http", "https") and bool(url.hostname) and "@" not in url.netloc

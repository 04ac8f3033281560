"""The OpenAI SDK's client, held to one endpoint and one key, and its errors in plain words."""

from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from ..errors import UserError
from ..i18n import _

if TYPE_CHECKING:
    import openai

OPENAI_URL = "https://api.openai.com/v1"
CONNECT_SECONDS = 5
_HEADERS = {"host", "accept", "accept-encoding", "connection", "content-length", "content-type", "user-agent"}


def checked_host(base_url: str, api_key: str) -> str:
    """The endpoint's host, once the address and the key look usable."""
    try:
        parts = urlsplit(base_url or OPENAI_URL)
        usable = parts.scheme in ("http", "https") and parts.port != 0 and "@" not in parts.netloc
    except ValueError:
        usable = False
    if not usable or not parts.hostname or not base_url.isprintable():
        raise UserError(_("The endpoint (OPENAI_BASE_URL) must be an address like http://localhost:11434/v1."))
    if not base_url and not api_key:
        raise UserError(_("OpenAI needs an API key (OPENAI_API_KEY). For another server, give its address."))
    if not (api_key.isascii() and api_key.isprintable()):
        raise UserError(_("The API key has characters that no key has. Paste it again."))
    return parts.hostname


def connect(base_url: str, api_key: str, timeout: float) -> "openai.OpenAI":
    import openai

    def own_headers_only(request: Any) -> None:
        # The SDK adds headers from OPENAI_* variables, which were not set for this endpoint.
        for name in set(request.headers) - _HEADERS:
            del request.headers[name]
        if api_key.strip():
            request.headers["authorization"] = f"Bearer {api_key.strip()}"

    return openai.OpenAI(
        base_url=base_url or OPENAI_URL,
        api_key="set-per-request",
        timeout=openai.Timeout(timeout, connect=CONNECT_SECONDS),
        http_client=openai.DefaultHttpxClient(follow_redirects=False, event_hooks={"request": [own_headers_only]}),
    )


def list_models(base_url: str, api_key: str) -> list[str]:
    """The names of the models that an endpoint offers."""
    import openai

    checked_host(base_url, api_key)
    with connect(base_url, api_key, timeout=15) as client:
        try:
            return sorted(model.id for model in client.with_options(max_retries=0).models.list().data or [])
        except openai.APIError as error:
            raise UserError(describe(error, api_key)) from error
        except (AttributeError, TypeError, ValueError) as error:
            raise UserError(not_an_endpoint()) from error


def not_an_endpoint() -> str:
    return _("The server's reply is not that of an OpenAI-compatible endpoint. The address usually ends in /v1.")


def affects_every_call(error: "openai.APIError") -> bool:
    import openai

    if isinstance(error, openai.APIStatusError):
        return error.status_code in (401, 402, 403, 404, 405) or error.status_code < 400 or _out_of_credit(error)
    return not isinstance(error, openai.APITimeoutError)


def describe(error: "openai.APIError", api_key: str) -> str:
    import openai

    if isinstance(error, openai.APITimeoutError):
        return _("The model did not answer in time. Try again, or raise BALLOTCAST_LLM_TIMEOUT.")
    if not isinstance(error, openai.APIStatusError):
        return _("Cannot reach the model's server. Check that it is running and that its address is right.")
    status = error.status_code
    if status in (401, 403):
        return _("The model's server refused the API key. Check the key, and that it may use this model.")
    if status in (404, 405) or status < 400:
        return _("The server has no such model or address. Check the model's name; the address usually ends in /v1.")
    if status == 402 or _out_of_credit(error):
        return _("The account behind the API key has run out of credit.")
    if status == 429:
        return _("The model's server is limiting requests (429). Wait a little, or lower BALLOTCAST_LLM_CONCURRENCY.")
    if status >= 500:
        return _("The model's server failed (error {status}). Try again later.", status=status)
    said = str(error.body.get("message", error.body) if isinstance(error.body, dict) else error.body)
    return _("The model's server rejected the request: {cause}", cause=said.replace(api_key or "\0", "…")[:300])


def _out_of_credit(error: "openai.APIError") -> bool:
    return error.code == "insufficient_quota"

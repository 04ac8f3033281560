"""Why a call to an endpoint failed, in plain words, and whether every other call would fail too."""

import json
import re
from typing import Any

from ..errors import UserError
from ..i18n import _
from .forms import valid_unicode

_TOO_LONG = re.compile(r"context[ _](length|size|window)|maximum model length|prompt is too long", re.IGNORECASE)
_STATED_LIMIT = re.compile(r'(?:n_ctx":|context length is|maximum model length of|limit of|tokens >) (\d+)')
# OpenAI's codes, and Anthropic's sentences, which come with status 400.
_NO_CREDIT = re.compile(
    r"insufficient_quota|credit_balance_exhausted|_spend_limit_exceeded|credit balance is too low|API usage limits"
)
_MODERATED = re.compile(r"flagged|moderation|content_filter|content_policy", re.IGNORECASE)
_BAD_KEY = re.compile(r"API key not valid|pass a valid API key")  # Gemini's, with status 400.


class CallFailed(UserError):
    def __init__(self, message: str, *, affects_all: bool = False, complaint: str = "") -> None:
        super().__init__(message)
        self.affects_all = affects_all
        self.complaint = complaint  # What the server said, where it rejected the request as it was written.

    @property
    def too_long(self) -> bool:
        return bool(_TOO_LONG.search(self.complaint))

    @property
    def stated_limit(self) -> int | None:
        found = _STATED_LIMIT.search(self.complaint)
        return int(found[1]) if found else None


def from_status(status: int, body: Any, api_key: str) -> CallFailed:
    text = json.dumps(body)
    if status == 402 or _NO_CREDIT.search(text):
        message = _("The account behind the API key has run out of credit, or has reached its spending limit.")
        return CallFailed(message, affects_all=True)
    if status in (400, 403) and _MODERATED.search(text):
        return CallFailed(_("The provider's moderation refused this prompt."))
    if status in (401, 403) or _BAD_KEY.search(text):
        message = _("The model's server refused the API key. Check the key, and that it may use this model.")
        return CallFailed(message, affects_all=True)
    if status in (404, 405) or status < 400:
        message = _("The server has no such model or address. Check the model's name; the address usually ends in /v1.")
        return CallFailed(message, affects_all=True)
    if status == 408:
        return timed_out()
    if status == 429:
        return CallFailed(
            _("The model's server is limiting requests (429). Wait a little, or lower BALLOTCAST_LLM_CONCURRENCY.")
        )
    if status >= 500 and not _TOO_LONG.search(text):
        return CallFailed(_("The model's server failed (error {status}). Try again later.", status=status))
    cause = _message(body).replace(api_key, "…") if api_key else _message(body)
    return CallFailed(_("The model's server rejected the request: {cause}", cause=cause[:300]), complaint=text)


def timed_out() -> CallFailed:
    return CallFailed(_("The model did not answer in time. Try again, or raise BALLOTCAST_LLM_TIMEOUT."))


def unreachable() -> CallFailed:
    message = _("Cannot reach the model's server. Check that it is running and that its address is right.")
    return CallFailed(message, affects_all=True)


def broken_off() -> CallFailed:
    return CallFailed(_("The server's reply broke off before its end."))


def not_an_endpoint() -> CallFailed:
    message = _("The server's reply is not that of an OpenAI-compatible endpoint. The address usually ends in /v1.")
    return CallFailed(message, affects_all=True)


def _message(body: Any) -> str:
    if isinstance(body, list) and body:  # Gemini wraps its errors in a list.
        return _message(body[0])
    if isinstance(body, dict) and (inner := body.get("error") or body.get("message")):
        return _message(inner)
    return valid_unicode(str(body))

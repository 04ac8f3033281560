"""Who is an organizer. See docs/deployment.md."""

import hmac
import math
import threading
import time
from collections import deque
from collections.abc import Mapping
from urllib.parse import urlsplit

from .errors import UserError
from .i18n import _
from .settings import settings

_LOOPBACK_NAMES = {"localhost", "127.0.0.1", "::1"}
_PROXY_HEADERS = ("x-forwarded-", "forwarded", "x-real-ip", "via", "cf-", "x-original-", "true-client-ip")
_FREE_GUESSES = 2
_MEMORY_SECONDS = 900
# Of all addresses together, so that many addresses buy no more guesses.
_MOST_GUESSES_A_MINUTE = 30

_lock = threading.Lock()
_wrong_guesses: deque[tuple[float, str]] = deque()


def is_own_computer(address: str | None, headers: Mapping[str, str], port: int) -> bool:
    """Whether a browser on this machine came straight to the app. `address` is None for loopback.

    A proxy on this machine also connects from loopback, so any sign of one counts against. Once the app is
    set up for hosting, nobody is trusted for where they seem to be.
    """
    given = settings()
    if address or given.hosted or given.organizer_password.get_secret_value() or given.organizer_emails:
        return False
    sent = {name.lower(): value for name, value in headers.items()}
    if any(name.startswith(_PROXY_HEADERS) for name in sent):
        return False
    urls = [prefix + sent[name] for name, prefix in (("host", "//"), ("origin", "")) if name in sent]
    try:
        return all(url.hostname in _LOOPBACK_NAMES and (url.port or 80) == port for url in map(urlsplit, urls))
    except ValueError:
        return False


def is_listed(user: Mapping[str, object]) -> bool:
    """Whether an OIDC identity is an organizer's. An address that its provider has not verified is not."""
    listed = settings().organizer_emails.casefold().replace(",", " ").split()
    verified = user.get("email_verified") in (True, "true") or user.get("xms_edov") is True  # The last is Microsoft's.
    return bool(user.get("is_logged_in")) and verified and str(user.get("email")).casefold() in listed


def check_password(guess: str, visitor: str) -> None:
    """Raise UserError unless this is the password. Each wrong guess doubles the wait before the next is looked at."""
    password, now = settings().organizer_password.get_secret_value(), time.monotonic()
    with _lock:
        while _wrong_guesses and _wrong_guesses[0][0] < now - _MEMORY_SECONDS:
            _wrong_guesses.popleft()
        own = [when for when, who in _wrong_guesses if who == visitor]
        wait = own[-1] + 2 ** (len(own) - _FREE_GUESSES + 1) - now if len(own) >= _FREE_GUESSES else 0
        if len(_wrong_guesses) >= _MOST_GUESSES_A_MINUTE:
            wait = max(wait, _wrong_guesses[-_MOST_GUESSES_A_MINUTE][0] + 60 - now)
        if wait > 0:
            raise UserError(_("Too many wrong passwords. Try again in {seconds} s.", seconds=math.ceil(wait)))
        if not (password and hmac.compare_digest(guess.encode(), password.encode())):
            _wrong_guesses.append((now, visitor))
            raise UserError(_("That is not the organizers' password."))

"""Who is an organizer. See docs/deployment.md.

An organizer's browser holds a token. It gets one by signing in, or from a second port that listens on loopback alone.
Nothing rests on a request's address or headers, which a proxy can hide and a client can invent.
"""

import hmac
import math
import secrets
import sys
import threading
import time
from collections import deque
from collections.abc import Mapping
from functools import cache as once
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from .disk import cache
from .errors import UserError
from .i18n import _
from .settings import settings

SIGN_IN_DAYS = 14
_LOOPBACK_NAMES = {"localhost", "127.0.0.1", "::1", "0.0.0.0"}
_CODE_LETTERS = "ABCDEFGHJKMNPQRSTVWXYZ23456789"  # None that looks like another.
_FREE_GUESSES = 2
_MEMORY_SECONDS = 900
# Of all visitors together, so that many addresses or browsers buy no more guesses.
_MOST_GUESSES_A_MINUTE = 30

_local_token = secrets.token_urlsafe()
_code = "-".join("".join(secrets.choice(_CODE_LETTERS) for _letter in range(4)) for _group in range(3))
_lock = threading.Lock()
_wrong_guesses: deque[tuple[float, str]] = deque()


def is_organizer(token: str, user: Mapping[str, object]) -> bool:
    """Whether a browser that holds this token, and has this OIDC identity, is an organizer's."""
    return is_local(token) or is_signed_in(token) or is_listed(user)


def is_local(token: str) -> bool:
    return trusts_own_computer() and hmac.compare_digest(token.encode(), _local_token.encode())


def is_signed_in(token: str) -> bool:
    return bool(token) and cache("sign-ins").get(_sign_in_key(token)) is not None


def is_listed(user: Mapping[str, object]) -> bool:
    """Whether an OIDC identity is an organizer's. An address that its provider has not verified is not."""
    listed = settings().organizer_emails.casefold().replace(",", " ").split()
    verified = user.get("email_verified") in (True, "true") or user.get("xms_edov") is True  # The last is Microsoft's.
    return bool(user.get("is_logged_in")) and verified and str(user.get("email")).casefold() in listed


def uses_code() -> bool:
    """Whether organizers sign in with the terminal's code, as they do until a password or accounts are set."""
    return not (settings().organizer_password.get_secret_value() or settings().organizer_emails)


def trusts_own_computer() -> bool:
    return uses_code() and not settings().hosted


@once
def print_code() -> None:
    print(f"\n  Organizers' code, to sign in from another device: {_code}\n", file=sys.stderr, flush=True)


def sign_in(guess: str, visitor: str) -> str:
    """A new token, if the guess is the password or the code. Each wrong guess doubles that visitor's wait."""
    if uses_code():
        right = hmac.compare_digest(_bare_code(guess), _bare_code(_code))
        refusal = _("That is not the code. Each start of Ballotcast prints a new one.")
    else:
        password = settings().organizer_password.get_secret_value()
        right = bool(password) and hmac.compare_digest(guess.encode(), password.encode())
        refusal = _("That is not the organizers' password.")
    with _lock:
        if (wait := _seconds_to_wait(visitor)) > 0:
            raise UserError(_("Too many wrong tries. Try again in {seconds} s.", seconds=math.ceil(wait)))
        if not right:
            _wrong_guesses.append((time.monotonic(), visitor))
            raise UserError(refusal)
    token = secrets.token_urlsafe()
    cache("sign-ins").set(_sign_in_key(token), b"", expire=SIGN_IN_DAYS * 24 * 3600)
    return token


def sign_out(token: str) -> None:
    cache("sign-ins").delete(_sign_in_key(token))


def local_token_url(page_url: str, app_port: int) -> str:
    """Where the browser at `page_url` can ask for the local token, or "" if it would be refused."""
    if not (trusts_own_computer() and _is_loopback(page_url, app_port)):
        return ""
    return f"http://127.0.0.1:{_local_token_port(app_port)}/"


@once
def _local_token_port(app_port: int) -> int:
    """Start the second server. A proxy or tunnel before the app does not forward its port."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            # Only the app's own page may ask: any other site that the organizer has open can reach this port too.
            origin, host = self.headers.get("Origin", ""), self.headers.get("Host", "")
            if not (_is_loopback(origin, app_port) and _is_loopback(f"//{host}", server.server_port)):
                self.send_error(HTTPStatus.FORBIDDEN)
                return
            self.send_response(HTTPStatus.OK)
            self.send_header("Access-Control-Allow-Origin", origin)
            self.send_header("Cache-Control", "no-store")
            self.end_headers()
            self.wfile.write(_local_token.encode())

        def log_message(self, *details: object) -> None:
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server.server_port


def _is_loopback(url: str, port: int) -> bool:
    try:
        parts = urlsplit(url)
        default_port = 443 if parts.scheme == "https" else 80
        return parts.hostname in _LOOPBACK_NAMES and (parts.port or default_port) == port
    except ValueError:
        return False


def _sign_in_key(token: str) -> str:
    """The disk holds no token, and a change of password or accounts ends every sign-in."""
    credentials = repr((settings().organizer_password.get_secret_value(), settings().organizer_emails))
    return hmac.new(token.encode(), credentials.encode(), "sha256").hexdigest()


def _bare_code(code: str) -> bytes:
    return "".join(filter(str.isalnum, code)).upper().encode()


def _seconds_to_wait(visitor: str) -> float:
    now = time.monotonic()
    while _wrong_guesses and _wrong_guesses[0][0] < now - _MEMORY_SECONDS:
        _wrong_guesses.popleft()
    own = [when for when, who in _wrong_guesses if who == visitor]
    wait = 0.0
    if len(own) >= _FREE_GUESSES:
        wait = own[-1] + 2 ** (len(own) - _FREE_GUESSES + 1) - now
    if len(_wrong_guesses) >= _MOST_GUESSES_A_MINUTE:
        wait = max(wait, _wrong_guesses[-_MOST_GUESSES_A_MINUTE][0] + 60 - now)
    return wait

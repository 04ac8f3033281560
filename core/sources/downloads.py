"""Public data, fetched a file at a time from a fixed commit or from BALLOTCAST_MIRROR."""

import csv
import math
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from http import HTTPStatus
from pathlib import Path
from typing import IO, cast
from urllib.parse import quote

import requests
import urllib3

from ..disk import write_whole
from ..errors import UserError
from ..i18n import _, ngettext
from ..settings import settings
from .shapes import check_forecasting_paper, check_voting_paper

HOST = "https://raw.githubusercontent.com"
CONNECT_AND_READ_SECONDS = (3, 30)
_FIRST_PAUSE_SECONDS = 60  # What GitHub asks for when it names no time. It doubles with each refusal in a row.
_LONGEST_PAUSE_SECONDS = 3600

_lock = threading.Lock()
_pauses: dict[
    str, tuple[float, int]
] = {}  # For each source, until when it asked us to wait, and its refusals in a row.


class Missing(UserError):
    """The source answered, and does not have this file."""


class Unreachable(UserError):
    """The file cannot be had just now. Another try may work."""


class BadReply(Unreachable):
    """What came for this file was not the file. Other files may still come."""


class RateLimited(Unreachable):
    """The source takes no request before the Unix time `until`."""

    def __init__(self, until: float) -> None:
        self.until = until
        message = ngettext(
            "{source} limits downloads, and asks to wait {count} minute. What has come so far is kept.",
            "{source} limits downloads, and asks to wait {count} minutes. What has come so far is kept.",
            max(math.ceil((until - time.time()) / 60), 1),
            source=source(),
        )
        super().__init__(message)


@dataclass(frozen=True)
class Repository:
    name: str
    commit: str
    check: Callable[[str, bytes], None] | None = None  # Raises ValueError unless the content fits the path.

    def fetch(self, path: str, keep: Callable[[IO[bytes]], bytes] | None = None, variant: str = "") -> Path:
        """The local copy of a file, downloaded if it is absent or damaged.

        `keep` reads as much of the download as it needs and returns what may be stored, so that personal
        details never reach the disk. `variant` tells apart the copies that different `keep`s make.
        """
        copy = self.local(path, variant)
        if not self.has(path, variant):
            with self._open(path) as stream:
                try:
                    content = keep(stream) if keep else stream.read()
                    if self.check:
                        self.check(path, content)
                except (UserError, ValueError, csv.Error) as error:
                    raise _bad_reply(path) from error
            write_whole(copy, content)
        return copy

    def has(self, path: str, variant: str = "") -> bool:
        copy = self.local(path, variant)
        return copy.exists() and (not self.check or _fits(self.check, path, copy, copy.stat().st_mtime_ns))

    def local(self, path: str, variant: str = "") -> Path:
        return settings().folder("downloads") / self.name / self.commit[:12] / variant / path

    @contextmanager
    def _open(self, path: str) -> Iterator[IO[bytes]]:
        missing = Missing(_("{source} does not have {file}.", source=source(), file=f"{self.name}/{path}"))
        if not is_remote():
            file = Path(source()).expanduser() / self.name / path
            if not file.is_file():
                raise missing
            with file.open("rb") as stream:
                yield stream
            return
        if (until := _pauses.get(source(), (0, 0))[0]) > time.time():
            raise RateLimited(until)
        base = f"{source()}/{self.name}" if settings().mirror else f"{HOST}/{self.name}/{self.commit}"
        try:
            with requests.get(f"{base}/{quote(path)}", stream=True, timeout=CONNECT_AND_READ_SECONDS) as response:
                _note_rate_limit(response)
                if response.status_code == HTTPStatus.NOT_FOUND:
                    raise missing
                if not response.ok:
                    message = _("{source} answered the request for {file} with error {status}.")
                    raise BadReply(message.format(source=source(), file=path, status=response.status_code))
                response.raw.decode_content, response.raw.auto_close = True, False
                yield cast(IO[bytes], response.raw)
        except (urllib3.exceptions.ProtocolError, urllib3.exceptions.DecodeError) as error:
            raise _bad_reply(path) from error
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            message = _("Cannot download from {source}. Connect to the internet, or set BALLOTCAST_MIRROR.")
            raise Unreachable(message.format(source=source())) from error


def source() -> str:
    return settings().mirror.rstrip("/") or HOST


def is_remote() -> bool:
    return "://" in source()


def _bad_reply(path: str) -> BadReply:
    message = _("{file} came from {source} cut short, or as something else. It was not kept.")
    return BadReply(message.format(file=path, source=source()))


@lru_cache(maxsize=128)
def _fits(check: Callable[[str, bytes], None], path: str, copy: Path, changed_at: int) -> bool:
    try:
        check(path, copy.read_bytes())
    except (ValueError, csv.Error):
        return False
    return True


def _note_rate_limit(response: requests.Response) -> None:
    """Raise RateLimited for a reply that asks to wait, and hold back every request until then."""
    now, stated = time.time(), _stated_end_of_pause(response.headers)
    limited = response.status_code == HTTPStatus.TOO_MANY_REQUESTS or (not response.ok and stated is not None)
    with _lock:
        until, refusals = _pauses.get(source(), (0.0, 0))
        if limited and until <= now:  # Not for requests that were already under way when the pause began.
            pause = min(_FIRST_PAUSE_SECONDS * 2**refusals, _LONGEST_PAUSE_SECONDS)
            until, refusals = now + pause if stated is None else max(stated, now + 1), refusals + 1
        elif until <= now:
            refusals = 0
        _pauses[source()] = until, refusals
    if limited:
        raise RateLimited(until)


def _stated_end_of_pause(headers: Mapping[str, str]) -> float | None:
    with suppress(KeyError, urllib3.exceptions.InvalidHeader):
        return time.time() + urllib3.Retry().parse_retry_after(headers["Retry-After"])
    if headers.get("X-RateLimit-Remaining") == "0" and headers.get("X-RateLimit-Reset", "").isdecimal():
        return float(headers["X-RateLimit-Reset"])
    return None


PABULIB = Repository("pabulib/pabulib_files", "88cfaba3e7692a90f3311cbcf8f08aa63fc3fbff")
FORECASTING_PAPER = Repository(
    "juano-/toulouse-pb-ia", "d8a236b16a020ad1a59de4963944126a6e5bb7c4", check_forecasting_paper
)
VOTING_PAPER = Repository("ethz-coss/LLM_voting", "1c84f600b3ea10b86ab9c0c3308681844d60ebe5", check_voting_paper)

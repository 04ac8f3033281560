"""Public data, fetched a file at a time from a fixed commit or from BALLOTCAST_MIRROR."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, cast
from urllib.parse import quote

import requests
import urllib3

from ..disk import write_whole
from ..errors import UserError
from ..i18n import _
from ..settings import settings

HOST = "https://raw.githubusercontent.com"
CONNECT_AND_READ_SECONDS = (3, 30)


class Missing(UserError):
    """The source answered, and does not have this file."""


class Unreachable(UserError):
    """The source did not answer, or broke off."""


@dataclass(frozen=True)
class Repository:
    name: str
    commit: str

    def fetch(self, path: str, keep: Callable[[IO[bytes]], bytes] | None = None, variant: str = "") -> Path:
        """The local copy of a file, downloaded if need be.

        `keep` reads as much of the download as it needs and returns what may be stored, so that personal
        details never reach the disk. `variant` tells apart the copies that different `keep`s make.
        """
        copy = self.local(path, variant)
        if not copy.exists():
            with self._open(path) as stream:
                content = keep(stream) if keep else stream.read()
            copy.parent.mkdir(parents=True, exist_ok=True)
            write_whole(copy, content)
        return copy

    def local(self, path: str, variant: str = "") -> Path:
        return _downloads() / self.name / self.commit[:12] / variant / path

    @contextmanager
    def _open(self, path: str) -> Iterator[IO[bytes]]:
        mirror = settings().mirror.rstrip("/")
        missing = Missing(_("{source} does not have {file}.", source=mirror or HOST, file=f"{self.name}/{path}"))
        if mirror and "://" not in mirror:
            source = Path(mirror).expanduser() / self.name / path
            if not source.is_file():
                raise missing
            with source.open("rb") as stream:
                yield stream
            return
        base = f"{mirror}/{self.name}" if mirror else f"{HOST}/{self.name}/{self.commit}"
        try:
            with requests.get(f"{base}/{quote(path)}", stream=True, timeout=CONNECT_AND_READ_SECONDS) as response:
                if response.status_code == 404:
                    raise missing
                response.raise_for_status()
                response.raw.decode_content, response.raw.auto_close = True, False
                yield cast(IO[bytes], response.raw)
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            message = _("Cannot download from {source}. Connect to the internet, or set BALLOTCAST_MIRROR.")
            raise Unreachable(message.format(source=mirror or HOST)) from error


def _downloads() -> Path:
    return settings().folder("downloads")


PABULIB = Repository("pabulib/pabulib_files", "88cfaba3e7692a90f3311cbcf8f08aa63fc3fbff")
FORECASTING_PAPER = Repository("juano-/toulouse-pb-ia", "d8a236b16a020ad1a59de4963944126a6e5bb7c4")
VOTING_PAPER = Repository("ethz-coss/LLM_voting", "1c84f600b3ea10b86ab9c0c3308681844d60ebe5")

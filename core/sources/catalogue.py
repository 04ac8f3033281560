"""The public cities: Pabulib's files, with the forecasting paper's descriptions merged in."""

import math
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ..campaign import Campaign
from ..errors import UserError
from ..i18n import _
from ..jobs import Progress
from ..public_cities import catalogue
from . import described_campaigns
from .downloads import FORECASTING_PAPER, PABULIB, BadReply, Missing, RateLimited, Unreachable, is_remote, source
from .pb import PbFile, campaign_from_pb, read_pb, write_pb

_PARALLEL_DOWNLOADS = 8
_LONGEST_PAUSE_SECONDS = 30  # For which a command or a script is kept waiting.
_MOST_PAUSES_IN_VAIN = 5

Fetch = Callable[[], object]


@dataclass(frozen=True)
class Download:
    """How far a city's download has come."""

    lacking: int  # Files that are not here.
    problem: Unreachable | None = None  # Why, where another try may bring more.

    @property
    def cause(self) -> str:
        """A sentence on why files are lacking."""
        if isinstance(self.problem, RateLimited):
            return str(RateLimited(self.problem.until))  # With the time that is left now.
        return str(self.problem or _("The files are not at {source}. Check BALLOTCAST_MIRROR.", source=source()))


def pb_file(stem: str, *, ballots: bool = False) -> PbFile:
    """One of Pabulib's files. What is stored of it holds nothing about voters or proposers but ballots."""
    copy = _fetch(stem, ballots)
    try:
        file = _read(copy, ballots)
    except UserError:  # Damaged since it was stored.
        copy.unlink(missing_ok=True)
        file = _read(_fetch(stem, ballots), ballots)
    if ballots and not file.ballots:
        copy.unlink(missing_ok=True)  # The reply may have been cut where the ballots start.
        raise Missing(_("The data of this contest has no ballots."))
    return file


def public_campaigns(city: str, progress: Progress) -> tuple[list[Campaign], dict[int, int]]:
    """`downloaded_campaigns`, after getting what can be had."""
    download_city(city, progress)
    return downloaded_campaigns(city)


def downloaded_campaigns(city: str) -> tuple[list[Campaign], dict[int, int]]:
    """A city's campaigns as far as they are downloaded, and for each incomplete cycle how many contests it lacks."""
    present = _present_stems()
    campaigns, missing = [], {}
    for cycle, stems in sorted(catalogue()[city].items()):
        files = []
        for stem in filter(present.__contains__, stems):
            with suppress(Missing, Unreachable):
                files.append(pb_file(stem))
        campaign = described_campaigns.merged_into(campaign_from_pb(files) if files else None, city, cycle)
        if campaign:
            campaigns.append(campaign)
        if absent := len(stems) - (len(campaign.contests) if campaign else 0):
            missing[cycle] = absent
    return campaigns, missing


def download_city(city: str, progress: Progress, longest_pause: float = _LONGEST_PAUSE_SECONDS) -> Download:
    """Get the files that are not here yet, the newest cycle first.

    A pause that the source asks for is waited out, unless it lasts more than `longest_pause` seconds. Once there is
    a cycle to show, and at each pause, `progress.partial` is the Download so far.
    """
    lacking, in_vain = math.inf, 0
    while True:
        download = _download_round(city, progress)
        in_vain = 0 if download.lacking < lacking else in_vain + 1
        lacking, problem = download.lacking, download.problem
        if not isinstance(problem, RateLimited) or in_vain >= _MOST_PAUSES_IN_VAIN:
            return download
        if problem.until - time.time() > longest_pause:
            return download
        progress.partial = download
        while time.time() < problem.until:
            progress.cancelled.wait(problem.until - time.time())
            progress.advance(0)


def _download_round(city: str, progress: Progress) -> Download:
    cycles = _absent_files(city)
    total, problem = sum(map(len, cycles)), None
    progress.start(_("Downloading {city}", city=city), total)
    lacking, something_to_show = total, False
    for fetches in cycles:
        if fetches and something_to_show and is_remote():
            # Each new state costs the pages a new fit of the model, so cycles are not announced one by one.
            progress.partial = Download(progress.partial.lacking if progress.partial else lacking)
        fetched, failure = _fetch_all(fetches, progress)
        lacking, problem = lacking - fetched, failure or problem
        something_to_show = something_to_show or fetched > 0 or not fetches
        if failure and not isinstance(failure, BadReply):
            break  # Work with what is here, rather than wait for each file to fail.
    return Download(lacking, problem)


def _absent_files(city: str) -> list[list[Fetch]]:
    """For each cycle from the newest, what to fetch: the paper's files, then the contests, the city-wide one first."""
    present, cycles, planned = _present_stems(), [], set()
    for cycle, stems in sorted(catalogue()[city].items(), reverse=True):
        tables = [path for path in described_campaigns.paths(city, cycle) if path not in planned]
        planned.update(tables)
        fetches: list[Fetch] = [
            partial(described_campaigns.table, path) for path in tables if not FORECASTING_PAPER.has(path)
        ]
        cycles.append(fetches + [partial(_fetch, stem) for stem in sorted(stems, key=len) if stem not in present])
    return cycles


def _fetch_all(fetches: Sequence[Fetch], progress: Progress) -> tuple[int, Unreachable | None]:
    """How many files came, and the worst failure."""
    fetched = 0
    failure: Unreachable | None = None
    pool = ThreadPoolExecutor(_PARALLEL_DOWNLOADS)
    try:
        for future in [pool.submit(copy_context().run, fetch) for fetch in fetches]:
            if future.cancelled():
                continue
            try:
                future.result()
                fetched += 1
            except Missing:
                pass
            except BadReply as error:
                failure = failure or error
            except Unreachable as error:
                failure = error
                pool.shutdown(wait=False, cancel_futures=True)
            progress.advance()
    finally:
        pool.shutdown(cancel_futures=True)
    return fetched, failure


def _present_stems() -> set[str]:
    return {path.stem for path in PABULIB.local("pb_files", "projects").glob("*.pb")}


def _fetch(stem: str, ballots: bool = False) -> Path:
    return PABULIB.fetch(
        f"pb_files/{stem}.pb",
        lambda stream: write_pb(read_pb(stream, f"{stem}.pb", ballots=ballots)),
        "ballots" if ballots else "projects",
    )


def _read(copy: Path, ballots: bool) -> PbFile:
    with copy.open("rb") as stream:
        return read_pb(stream, copy.name, ballots=ballots)

"""The public cities: Pabulib's files, with the forecasting paper's descriptions merged in."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ..campaign import Campaign
from ..i18n import _
from ..jobs import Progress
from ..public_cities import catalogue
from . import described_campaigns
from .downloads import PABULIB, Missing, Unreachable
from .pb import PbFile, campaign_from_pb, read_pb, write_pb

_PARALLEL_DOWNLOADS = 8


def pb_file(stem: str, *, ballots: bool = False) -> PbFile:
    """One of Pabulib's files. What is stored of it holds nothing about voters or proposers but ballots."""
    with _fetch(stem, ballots).open("rb") as stream:
        return read_pb(stream, f"{stem}.pb", ballots=ballots)


def public_campaigns(city: str, progress: Progress) -> tuple[list[Campaign], dict[int, int]]:
    """A city's campaigns, and for each incomplete cycle the number of contests that could not be had."""
    cycles = catalogue()[city]
    present = _download([stem for stems in cycles.values() for stem in stems], city, progress)
    campaigns, missing = [], {}
    for cycle, stems in sorted(cycles.items()):
        files = [pb_file(stem) for stem in stems if stem in present]
        campaign = described_campaigns.merged_into(campaign_from_pb(files) if files else None, city, cycle)
        if campaign:
            campaigns.append(campaign)
        if absent := len(stems) - (len(campaign.contests) if campaign else 0):
            missing[cycle] = absent
    return campaigns, missing


def _fetch(stem: str, ballots: bool = False) -> Path:
    return PABULIB.fetch(
        f"pb_files/{stem}.pb",
        lambda stream: write_pb(read_pb(stream, f"{stem}.pb", ballots=ballots)),
        "ballots" if ballots else "projects",
    )


def _download(stems: list[str], city: str, progress: Progress) -> set[str]:
    """Get what is not here yet, and return what is here afterwards."""
    present = {path.stem for path in PABULIB.local("pb_files", "projects").glob("*.pb")}
    wanted = [stem for stem in stems if stem not in present]
    progress.start(_("Downloading {city}", city=city), len(wanted))
    pool = ThreadPoolExecutor(_PARALLEL_DOWNLOADS)
    try:
        for stem, download in [(stem, pool.submit(_fetch, stem)) for stem in wanted]:
            try:
                download.result()
                present.add(stem)
            except Missing:
                pass
            except Unreachable:
                break  # Offline: work with what is here, rather than wait for each file to time out.
            progress.advance()
    finally:
        pool.shutdown(cancel_futures=True)
    return present

"""The public data for the tests, where BALLOTCAST_MIRROR names no folder.

It comes as one archive a repository, since GitHub limits requests for single files. The tests' expected values were
taken on a part of Pabulib, so only that part is kept.
"""

import shutil
import tarfile
from fnmatch import fnmatch
from pathlib import PurePosixPath

import requests
from filelock import FileLock

from core.sources.downloads import CONNECT_AND_READ_SECONDS, FORECASTING_PAPER, PABULIB, VOTING_PAPER

HOST = "https://github.com"
KEPT = {
    FORECASTING_PAPER: ["data/*.csv", "output/predictions/*.csv"],
    VOTING_PAPER: ["data/*.csv", "outcome/*.json", "outcome/*.csv"],
    PABULIB: ["pb_files/*.pb"],
}
LEFT_OUT = [
    "Hungary_*",
    "Poland_*_2026*",
    *(f"Poland_{city}_2025*" for city in ("Czestochowa", "Gdynia", "Katowice", "Krakow", "Lodz", "Wroclaw")),
    "Poland_Warszawa_202?",
    "Poland_Krakow_2023",
    "Poland_Wroclaw_2016",
]
WITH_BALLOTS = [
    "France_Toulouse_*",
    "Netherlands_Amsterdam_166",
    "Netherlands_Amsterdam_252",
    "Netherlands_Assen_2024",
    "Poland_Katowice_202[34]_Koszutka",
    "Poland_Krakow_202[34]_Bronowice",
    "Poland_Swiecie_2023",
    "Poland_Warszawa_202[45]_Wola",
    "Poland_Wieliczka_2023_Green_Budget",
    "Poland_Wroclaw_201[78]",
    "Switzerland_Zurich_*",
    "US_Stanford_Dataset_PB_Cambridge_2019_vote_approvals",
]


def download_mirror(folder):
    """Lay the data out in the folder, as BALLOTCAST_MIRROR expects it. A repository is there whole or not at all."""
    with FileLock(folder / ".lock"):
        for repository in KEPT:
            target, unfinished = folder / repository.name, folder / "unfinished"
            if not target.exists():
                shutil.rmtree(unfinished, ignore_errors=True)
                _unpack(repository, unfinished)
                target.parent.mkdir(exist_ok=True)
                unfinished.rename(target)
    return folder


def _unpack(repository, folder):
    url = f"{HOST}/{repository.name}/archive/{repository.commit}.tar.gz"
    with requests.get(url, stream=True, timeout=CONNECT_AND_READ_SECONDS) as response:
        response.raise_for_status()
        with tarfile.open(fileobj=response.raw, mode="r|gz") as archive:
            for member in archive:
                path = PurePosixPath(member.name.partition("/")[2])
                wanted = _matches(str(path), KEPT[repository]) and not _matches(path.stem, LEFT_OUT)
                if not (member.isfile() and wanted) or ".." in path.parts:
                    continue
                content = archive.extractfile(member).read()
                if repository == PABULIB and not _matches(path.stem, WITH_BALLOTS):
                    content = _without_ballots(content)
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                (folder / path).write_bytes(content)


def _without_ballots(content):
    projects, title, votes = content.partition(b"\nVOTES")
    return projects + title + b"".join(votes.splitlines(keepends=True)[:2])


def _matches(name, patterns):
    return any(fnmatch(name, pattern) for pattern in patterns)

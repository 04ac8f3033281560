"""Rules against the official winners, and speed beside pabutools: `python -m benchmarks.rules`.

Needs BALLOTCAST_MIRROR to be a folder, and PABUTOOLS_PYTHON.
"""

import sys
import timeit
from collections.abc import Callable
from pathlib import Path

from core.rules import GREEDY_RULES, outcome
from core.settings import settings
from core.sources.downloads import PABULIB
from core.sources.pb import PbFile, campaign_from_pb, read_pb

from . import pabutools_oracle

EQUAL_SHARES_CITIES = ["Poland_Wieliczka_2023_Green_Budget", "Poland_Swiecie_2023", "Netherlands_Assen_2024"]
REPEATS = 3


def pb_folder() -> Path:
    return Path(settings().mirror) / PABULIB.name / "pb_files"


def read(stem: str, ballots: bool = False) -> PbFile:
    with (pb_folder() / f"{stem}.pb").open("rb") as stream:
        return read_pb(stream, f"{stem}.pb", ballots=ballots)


def winners(file: PbFile, rule: str | None = None) -> set[str]:
    return set(outcome(campaign_from_pb([file]), file.contest.id, rule, file.ballots))


def rule_of(file: PbFile) -> str:
    return campaign_from_pb([file]).contests[file.stem].rule


def is_official(file: PbFile) -> bool:
    # A `selected` above 1 was funded outside the rule, except that 2 marks the project that was topped up.
    by_the_rule = (1, 2) if rule_of(file) == "greedy-top-up" else (1,)
    return winners(file) == {row["project_id"] for row in file.rows if row["selected"] in by_the_rule}


def greedy_agreement() -> dict[str, bool]:
    """For each contest with a greedy rule and official winners, whether the rule reproduces them."""
    files = (read(path.stem) for path in sorted(pb_folder().glob("*.pb")))
    return {
        file.contest.id: is_official(file)
        for file in files
        if "selected" in file.rows[0] and rule_of(file) in GREEDY_RULES
    }


def _best_seconds(work: Callable[[], object]) -> float:
    return min(timeit.repeat(work, setup="gc.enable()", number=1, repeat=REPEATS))


def main() -> None:
    if not pb_folder().is_dir():
        sys.exit("needs the public data: set BALLOTCAST_MIRROR to a folder that holds it")
    greedy = greedy_agreement()
    shares = [is_official(read(stem, ballots=True)) for stem in EQUAL_SHARES_CITIES]
    print("| rule | contests | official winners reproduced |\n|---|---|---|")
    print(f"| greedy rules | {len(greedy):,} | {sum(greedy.values()):,} |")
    print(f"| Equal Shares | {len(shares)} | {sum(shares)} |\n")
    if not pabutools_oracle.PYTHON:
        sys.exit(pabutools_oracle.UNAVAILABLE)

    wroclaw, toulouse = "Poland_Wroclaw_2017", read("France_Toulouse_2024", ballots=True)
    reads = pabutools_oracle.ask("read", [pb_folder() / f"{wroclaw}.pb"] * REPEATS)
    counts = pabutools_oracle.ask("equalshares", [pb_folder() / toulouse.name] * REPEATS)
    reading, counting = min(run["read_seconds"] for run in reads), min(run["rule_seconds"] for run in counts)
    print(f"| task (best of {REPEATS}) | Ballotcast | pabutools | times faster |\n|---|---|---|---|")
    for task, ours, theirs in (
        ("read Wrocław 2017 with ballots", _best_seconds(lambda: read(wroclaw, ballots=True)), reading),
        ("read it without ballots (pabutools always reads them)", _best_seconds(lambda: read(wroclaw)), reading),
        ("Equal Shares on Toulouse 2024", _best_seconds(lambda: winners(toulouse, "equalshares")), counting),
    ):
        print(f"| {task} | {ours * 1000:,.1f} ms | {theirs * 1000:,.0f} ms | {theirs / ours:,.1f} |")
    print("\nSame winners on Toulouse 2024:", winners(toulouse, "equalshares") == set(counts[0]["winners"]))


if __name__ == "__main__":
    main()

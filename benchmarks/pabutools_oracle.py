"""Asks pabutools, which is GPL and so lives in an environment of its own: PABUTOOLS_PYTHON is its interpreter."""

import json
import os
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

PYTHON = os.environ.get("PABUTOOLS_PYTHON", "")
UNAVAILABLE = "needs pabutools: set PABUTOOLS_PYTHON to the Python of an environment that has it"


def ask(rule: str, files: Sequence[Path]) -> list[dict[str, Any]]:
    """For each .pb file, its `winners` under "equalshares", "equalshares/add1" or "read" (none), and timings."""
    command = [PYTHON, "-P", __file__, rule, *map(str, files)]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def _answer(rule: str, file: str) -> dict[str, Any]:
    from pabutools.election import Cost_Sat, parse_pabulib
    from pabutools.rules import exhaustion_by_budget_increase, method_of_equal_shares
    from pabutools.tiebreaking import TieBreakingRule

    start = time.perf_counter()
    instance, profile = parse_pabulib(file)
    read = time.perf_counter()
    votes = Counter(project for ballot in profile for project in ballot)
    ties = TieBreakingRule(
        lambda _all, _votes, project: (project.cost, -votes[project], len(project.name), project.name)
    )
    options = {"sat_class": Cost_Sat, "tie_breaking": ties}
    winners = []
    if rule == "equalshares":
        winners = method_of_equal_shares(instance, profile, **options)
    elif rule == "equalshares/add1":
        # Its `voter_budget_increment` stops at the first full outcome, which the cities' add1 does not.
        winners = exhaustion_by_budget_increase(
            instance, profile, method_of_equal_shares, options, exhaustive_stop=False, budget_step=len(profile)
        )
    return {
        "winners": sorted(project.name for project in winners),
        "read_seconds": read - start,
        "rule_seconds": time.perf_counter() - read,
    }


if __name__ == "__main__":
    print(json.dumps([_answer(sys.argv[1], file) for file in sys.argv[2:]]))

"""The ids by which records refer to cities and campaigns. They are safe in file names, and never shown."""

import hashlib
import json
import secrets
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from ..campaign import Campaign
from ..public_cities import DEMO_CITY, catalogue
from ..text.words import fold


def new_id() -> str:
    return secrets.token_hex(8)


def digest(*parts: object) -> str:
    """Stands for users' text wherever that would become part of a path."""
    return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()[:16]


@cache
def public_cities() -> dict[str, str]:
    """By id, the name of each public city and of the demo town."""
    return {_from_name(name): name for name in [*catalogue(), DEMO_CITY]}


def public_city_id(name: str) -> str | None:
    return _from_name(name) if _from_name(name) in public_cities() else None


def public_campaign_id(city_id: str, cycle: int) -> str:
    return f"{city_id}-{cycle}"


def is_public(campaign_id: str) -> bool:
    return "-" in campaign_id  # Random ids have digits and letters only.


def campaign_id(campaign: Campaign) -> str:
    """A file that states a public city and a year stands for that campaign. Any other file has no id."""
    city_id = public_city_id(campaign.city)
    return campaign.id or (public_campaign_id(city_id, campaign.cycle) if city_id and campaign.cycle else "")


def result_digests(projects: Iterable[Mapping[str, Any]]) -> list[str]:
    """One for each contest of a saved campaign. It changes with the contest's projects or their votes."""
    contests = defaultdict(list)
    for project in projects:
        if project.get("votes", -1) >= 0:
            contests[project["contest"]].append((project["stable_id"], float(project["votes"])))
    return sorted(digest(sorted(results)) for results in contests.values())


def _from_name(name: str) -> str:
    return fold(name).replace(" ", "-")

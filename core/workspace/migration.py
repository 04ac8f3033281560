"""From format 1, in which a record was known by its city's typed name and its year, to format 2."""

import hashlib
import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ..campaign import Contest
from ..text.names import recurring_name
from ..text.words import fold
from .identity import digest, public_campaign_id, public_city_id, result_digests

FIRST_YEAR, LAST_YEAR = 1980, 2099
_OLD_FILE = re.compile(r"[0-9a-f]{20}\.json")  # No file of format 2 is named so.
_IN_ENGLISH = ", English"  # How a forecast's source marked a run on translations.

Data = dict[str, Any]
Upgraded = Iterator[tuple[str, Data]]


def from_format_1(root: Path) -> dict[str, Data | None]:
    """The files to write and to remove. A damaged one stays, and is upgraded once it has been restored."""
    changes: dict[str, Data | None] = {}
    for folder, upgrade in _UPGRADES.items():
        for path in (root / folder).iterdir() if (root / folder).is_dir() else ():
            if not _OLD_FILE.fullmatch(path.name):
                continue
            try:
                document = json.loads(path.read_bytes())
                if document["format"] == 1:
                    changes |= dict(upgrade(root, document["name"], document["data"])) | {f"{folder}/{path.stem}": None}
            except (OSError, ValueError, LookupError, TypeError, AttributeError):
                continue
    return changes


def old_keys(city: str) -> set[str]:
    """The keys that this city's campaigns had in format 1."""
    return {_old_key(city, cycle) for cycle in range(FIRST_YEAR, LAST_YEAR + 1)}


def _old_key(city: str, cycle: int) -> str:
    return hashlib.sha256(f"{fold(city)} {cycle}".encode()).hexdigest()[:20]


def _city_id(city: str) -> str:
    return public_city_id(city) or digest(fold(city))


def _campaign_id(root: Path, city: str, cycle: int) -> str:
    """The organizer's own campaign took the place of the public one."""
    key, public = _old_key(city, cycle), public_city_id(city)
    own = any((root / "campaigns").glob(f"*{key}.json"))
    return public_campaign_id(public, cycle) if public and not own else key


def _own_campaign(root: Path, city: str, cycle: int) -> Data:
    """Empty where there is none that opens."""
    for path in (root / "campaigns").glob(f"*{_old_key(city, cycle)}.json"):
        try:
            data = json.loads(path.read_bytes())["data"]
            return data | {"projects": _with_stable_ids(data["projects"])}
        except (OSError, ValueError, LookupError, TypeError):
            continue
    return {}


def _with_stable_ids(projects: list[Data]) -> list[Data]:
    return [{"stable_id": f"{row.get('contest', '')}/{row.get('project_id', '')}"} | row for row in projects]


def _campaign(root: Path, name: str, data: Data) -> Upgraded:
    key, city_id = _old_key(data["city"], data["cycle"]), _city_id(data["city"])
    added = {"id": key, "city_id": city_id, "revision": key, "projects": _with_stable_ids(data["projects"])}
    yield f"campaigns/{city_id}.{key}", data | added


def _owner(root: Path, data: Data) -> str:
    return _campaign_id(root, data["city"], data["cycle"])


def _deviations(data: Data) -> list[float]:
    return [data["errors"]["own"], data["errors"]["level"]]


def _forecast(root: Path, name: str, data: Data) -> Upgraded:
    record = {field: data.get(field) for field in ("model", "made", "seconds", "tokens")} | {
        "campaign_id": _owner(root, data),
        "id": digest(name),
        "source": data["source"].removesuffix(_IN_ENGLISH),
        "english": data["source"].endswith(_IN_ENGLISH),
        "deviations": _deviations(data),
        "rows": [[f"{contest}/{project}", votes, reasoning] for contest, project, votes, reasoning in data["rows"]],
        "before_vote": None,
    }
    yield f"forecasts/{record['campaign_id']}.{record['id']}", record


def _track_record(root: Path, name: str, data: Data) -> Upgraded:
    projects = _own_campaign(root, data["city"], data["cycle"]).get("projects", [])
    record = {field: data[field] for field in ("cycle", "model", "source", "projects", "tau", "cost_tau", "weight")}
    record |= {"campaign_id": _owner(root, data), "deviations": _deviations(data), "results": result_digests(projects)}
    yield f"track-records/{record['campaign_id']}.{digest(data['model'], data['source'], False, [])}", record


def _run(root: Path, name: str, data: Data) -> Upgraded:
    asked = {field: data[field] for field in ("contests", "models", "llm", "english", "shuffles")}
    yield f"unfinished-runs/{_owner(root, data)}.{digest(*asked.values())}", asked | {"campaign_id": _owner(root, data)}


def _simulation(root: Path, name: str, data: Data) -> Upgraded:
    owner = _owner(root, data["election"])
    yield f"simulations/{owner}.{name}", {"campaign_id": owner, "name": name, "run": data}


def _column_choices(root: Path, name: str, data: Data) -> Upgraded:
    headers = sorted(name.split("\n"))
    yield f"mappings/{digest(headers)}", {"headers": headers, "columns": data["columns"]}


def _settings(root: Path, name: str, data: Data) -> Upgraded:
    city, names = data["city"], data["contests"]
    campaigns: dict[str, list[str] | None] = {}
    for cycle in data["published_cycles"]:
        own = _own_campaign(root, city, cycle)
        earlier = own.get("renamings", {}).get("contest", {})
        contests = [Contest(one["id"], earlier.get(one["name"], one["name"])) for one in own.get("contests", [])]
        shown = [contest.id for contest in contests if recurring_name(contest) in names]
        campaigns[_old_key(city, cycle)] = shown if names else None
    publication = {"city_id": city and _city_id(city), "campaigns": campaigns}
    yield "settings/publication", publication | {field: data[field] for field in ("contests", "rules", "form_url")}
    if data["llm"]:
        yield "language-model/chosen", {"name": data["llm"], "base_url": data["llm_base_url"]}


_UPGRADES: dict[str, Callable[[Path, str, Data], Upgraded]] = {
    "campaigns": _campaign,
    "forecasts": _forecast,
    "track-records": _track_record,
    "unfinished-runs": _run,
    "simulations": _simulation,
    "mappings": _column_choices,
    "settings": _settings,
}

"""Files of earlier cycles, which may hold results, ideas with their statuses, or both."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from ..campaign import Campaign
from ..sources.files import files_in, read_campaigns
from .reading import OWN_FIELDS, read_ideas


def read_history(paths: Sequence[Path], **reading: Any) -> tuple[list[Campaign], list[pd.DataFrame], list[str]]:
    """The finished campaigns, the tables of ideas, and notes. `reading` is as for `read_ideas`."""
    results: list[Path] = []
    tables: list[pd.DataFrame] = []
    notes: list[str] = []
    for path in dict.fromkeys(files_in(paths, notes)):
        if path.suffix.lower() == ".pb":
            results.append(path)
            continue
        ideas, own_notes = read_ideas([path], **reading)
        if (ideas["votes"] > 0).any() and ideas["cost"].notna().any():
            results.append(path)
            # The rest are read as a campaign. Beside votes, "rejected" with no reason is what lost.
            explained = (ideas["status"] == "rejected") & (ideas["reason"] != "")
            ideas, own_notes = ideas[ideas["votes"].isna() | explained], []
        tables.append(ideas.assign(id=f"{len(tables)}:" + ideas["id"]))
        notes += own_notes
    if not results:
        return [], tables, notes
    columns = {name: header for name, header in (reading.get("columns") or {}).items() if name not in OWN_FIELDS}
    reading["columns"] = columns
    campaigns, more_notes = read_campaigns(results, finished=True, **reading)
    return campaigns, tables, notes + more_notes

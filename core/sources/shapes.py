"""What the two papers' files must look like. A mirror's copies may differ byte for byte, so no checksum would do."""

import csv
import io
import json
from collections.abc import Sequence

_PROJECT_COLUMNS = ("project_id", "project_name", "description", "category", "cost", "district", "votes")
# By the start of a path: the number of rows, and the columns that are read.
_FORECASTING_TABLES = {
    "data/tls22": (200, _PROJECT_COLUMNS),
    "data/tls24": (183, _PROJECT_COLUMNS),
    "data/tls_": (383, ("project_id", "year", "project_name_eng", "description_eng")),
    "data/wrc16": (52, _PROJECT_COLUMNS),
    "data/wrc17": (50, _PROJECT_COLUMNS),
    "data/wrc_": (102, ("project_id", "project_name", "description", "year")),
    "output/predictions/tls": (183, ("project_id", "predicted_votes")),
    "output/predictions/wrc": (50, ("project_id", "predicted_votes")),
}
_PARTICIPANTS = 180


def check_forecasting_paper(path: str, content: bytes) -> None:
    rows, columns = next(shape for start, shape in _FORECASTING_TABLES.items() if path.startswith(start))
    _check_table(content, ";", rows, columns)


def check_voting_paper(path: str, content: bytes) -> None:
    if path.endswith(".csv"):
        _check_table(content, ",", _PARTICIPANTS, ("ID", "District", "1st Topic", "Cost Importance"))
        return
    voters = json.loads(content)
    whole = isinstance(voters, list) and len(voters) >= _PARTICIPANTS
    if not (whole and all(isinstance(voter, dict) and {"agent_id", "votes"} <= voter.keys() for voter in voters)):
        raise ValueError("not a recorded run")


def _check_table(content: bytes, separator: str, rows: int, columns: Sequence[str]) -> None:
    """A table that was cut lacks rows, or cells of its last row."""
    table = list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline=""), delimiter=separator))
    if len(table) < rows or not all(table[-1].get(column) for column in columns):
        raise ValueError("not the whole table")

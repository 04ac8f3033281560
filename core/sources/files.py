"""Organizers' files as campaigns: the one path for the pages and the command line."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from ..campaign import Campaign
from ..errors import UserError
from ..i18n import _
from .merging import Part, merge
from .pb import campaign_from_pb, read_pb


def read_campaigns(
    paths: Sequence[Path], *, finished: bool, columns: Mapping[str, str] | None = None
) -> tuple[list[Campaign], list[str]]:
    """The campaigns in these files and folders, oldest first, and notes for the user."""
    parts = []
    for path in (file for path in paths for file in (sorted(path.iterdir()) if path.is_dir() else [path])):
        if path.suffix == ".pb":
            with path.open("rb") as stream:
                campaign = campaign_from_pb([read_pb(stream, path.name)])
        else:
            rows = pd.read_csv(path, sep=None, engine="python").rename(columns={"project_name": "title"})
            campaign = Campaign("", 0, rows.assign(contest=rows.get("contest", path.stem)))
        if finished and not campaign.finished:
            raise UserError(_("{file} has no votes.", file=path.name))
        parts.append(Part(path.name, campaign))
    return merge(parts)

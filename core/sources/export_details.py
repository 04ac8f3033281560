"""An export's second sheet, with what its columns do not hold: a row for each detail, with its value as JSON."""

import json
from collections import defaultdict
from dataclasses import asdict, dataclass, replace

import pandas as pd
from pydantic import TypeAdapter

from ..campaign import Campaign, Contest
from ..errors import UserError
from ..i18n import _
from ..workspace.records import Renamings
from .reading import Reading
from .table.layout import Table
from .table.sheets import as_text

DETAILS_SHEET = "ballotcast"
# Words that the reader knows, so that it takes no other row for the header. The campaign's own rows name no contest.
_HEADERS = ["contest", "name", "content"]


@dataclass(frozen=True)
class _Details:
    city: str
    currency: str
    language: str
    invented: bool
    renamings: Renamings


def details_sheet(campaign: Campaign, renamings: Renamings) -> pd.DataFrame:
    details = _Details(campaign.city, campaign.currency, campaign.language, campaign.invented, renamings)
    rows = [("", name, value) for name, value in asdict(details).items()]
    for key, contest in campaign.contests.items():
        rows += [(key, name, value) for name, value in asdict(contest).items() if name not in ("id", "budget")]
    written = [(key, name, json.dumps(value, ensure_ascii=False)) for key, name, value in rows]
    return pd.DataFrame(written, columns=_HEADERS)


def with_details(reading: Reading, sheet: Table) -> Reading:
    """An export's projects, with what its second sheet says of them."""
    stated: dict[str, dict[str, object]] = defaultdict(dict)

    def completed(contest: Contest) -> Contest:
        return TypeAdapter(Contest).validate_python(asdict(contest) | stated[contest.id])

    try:
        for key, name, value in zip(*(map(as_text, sheet.columns[header]) for header in _HEADERS), strict=True):
            stated[key][name] = json.loads(value)
        details = TypeAdapter(_Details).validate_python(stated[""])
        campaigns = [
            replace(
                campaign,
                city=details.city,
                contests={key: completed(contest) for key, contest in campaign.contests.items()},
                currency=details.currency,
                language=details.language,
                invented=details.invented,
            )
            for campaign in reading.campaigns
        ]
    except (KeyError, ValueError) as error:
        message = _("{file}: the sheet “{sheet}” has been changed and cannot be read. Delete it, or export again.")
        raise UserError(message.format(file=reading.file, sheet=DETAILS_SHEET)) from error
    return replace(reading, campaigns=campaigns, renamings=details.renamings)

"""What an organizer has said of a table's columns and statuses, kept so that next year's export needs no choosing."""

from collections.abc import Iterable, Mapping

from ..errors import UserError
from .records import COLUMN_CHOICES, ColumnChoices


def recall_columns(headers: Iterable[str]) -> dict[str, str]:
    """The choices with which a table of the same headers was last saved."""
    try:
        saved = COLUMN_CHOICES.get(ColumnChoices(list(headers), {}).key)
    except UserError:
        return {}  # The page then asks again, and the answers replace the damaged file.
    # "No column" was true of that file. The next one may have filled the column in.
    return {field: header for field, header in saved.columns.items() if header} if saved else {}


def remember_columns(headers: Iterable[str], columns: Mapping[str, str]) -> None:
    choices = ColumnChoices(sorted(headers), dict(columns))
    if columns:
        COLUMN_CHOICES.save(choices)
    else:
        COLUMN_CHOICES.delete(choices.key)

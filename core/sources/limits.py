"""How large a file may be. A year of Warsaw has about 2,000 projects and 100,000 ballots."""

from ..errors import UserError
from ..i18n import _, number

MEGABYTE = 1_000_000
MAX_BYTES = 50 * MEGABYTE
MAX_UNPACKED_BYTES = 150 * MEGABYTE
MAX_ROWS = 100_000
MAX_CELLS = 5_000_000
MAX_TEXT = 50_000  # Characters in a cell.
MAX_NUMBER = 1e15  # Sums of anything larger stop being exact.


def check_bytes(file: str, size: int) -> None:
    message = _("{file} is larger than the limit of {limit} MB. Split it, or remove the columns that are not needed.")
    _check(size / MEGABYTE, MAX_BYTES // MEGABYTE, message, file)


def check_unpacked(file: str, size: int) -> None:
    message = _("{file} unpacks to more than the limit of {limit} MB. Save the sheet of projects alone, as CSV.")
    _check(size / MEGABYTE, MAX_UNPACKED_BYTES // MEGABYTE, message, file)


def check_rows(file: str, rows: int) -> None:
    _check(rows, MAX_ROWS, _("{file} has more than the limit of {limit} rows. Split it by year."), file)


def check_cells(file: str, cells: int) -> None:
    message = _("{file} spans more than the limit of {limit} cells. Delete the rows and columns that are not needed.")
    _check(cells, MAX_CELLS, message, file)


def too_long(file: str, row: int) -> UserError:
    message = _("{file}, row {row}: a cell is longer than the limit of {limit} characters. Shorten it.")
    return UserError(message.format(file=file, row=row, limit=number(MAX_TEXT)))


def _check(found: float, limit: int, message: str, file: str) -> None:
    if found > limit:
        raise UserError(message.format(file=file, limit=number(limit)))

"""`ballotcast read`."""

from pathlib import Path

import click

from ..sources.files import as_table, read_campaigns
from ..spreadsheets import to_csv
from .shared import EXISTING, NEW_FILE, column_option, emit, tell

decimal_option = click.option(
    "--decimal",
    type=click.Choice([".", ","]),
    help="The decimal mark, where a number like 1.250 can be read both ways.",
)
sheet_option = click.option("--sheet", metavar="NAME", help="The sheet of a workbook to read, or '*' for all.")


@click.command("read")
@click.argument("file", type=EXISTING)
@column_option
@decimal_option
@sheet_option
@click.option("--history", is_flag=True, help="Read it as past results: projects need votes and a cost.")
@click.option("--out", type=NEW_FILE, help="Write to this file.")
def command(
    file: Path, columns: dict[str, str], decimal: str | None, sheet: str | None, history: bool, out: Path | None
) -> None:
    """Print FILE as it is understood, as UTF-8 CSV.

    FILE is a CSV, TSV, XLSX, XLS, ODS or .pb file, or a folder of them. Rows that are left out are listed on
    standard error.
    """
    campaigns, notes = read_campaigns([file], finished=history, columns=columns, decimal=decimal, sheet=sheet)
    tell(notes)
    emit(to_csv(as_table(campaigns)), out)

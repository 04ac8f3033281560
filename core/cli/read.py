"""`ballotcast read`."""

from pathlib import Path
from typing import Any

import click

from ..sources.files import as_table, read_campaigns
from ..spreadsheets import to_csv
from .shared import EXISTING, NEW_FILE, emit, table_options, tell


@click.command("read")
@click.argument("file", type=EXISTING)
@table_options
@click.option("--history", is_flag=True, help="Read it as past results: projects need votes and a cost.")
@click.option("--out", type=NEW_FILE, help="Write to this file.")
def command(file: Path, history: bool, out: Path | None, **reading: Any) -> None:
    """Print FILE as it is understood, as UTF-8 CSV.

    FILE is a CSV, TSV, XLSX, XLS, ODS or .pb file, or a folder of them. Rows that are left out are listed on
    standard error.
    """
    campaigns, notes = read_campaigns([file], finished=history, **reading)
    tell(notes)
    emit(to_csv(as_table(campaigns)), out)

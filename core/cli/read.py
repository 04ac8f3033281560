"""`ballotcast read`."""

from pathlib import Path
from typing import Any

import click

from ..sources.files import as_table, read_campaigns
from ..spreadsheets import to_csv, to_xlsx
from .shared import EXISTING, NEW_FILE, emit, table_options, tell


@click.command("read")
@click.argument("files", type=EXISTING, nargs=-1, required=True, metavar="FILE...")
@table_options
@click.option("--history", is_flag=True, help="Read it as past results: projects need votes, or to have won or lost.")
@click.option("--out", type=NEW_FILE, help="Write to this file: CSV, or a workbook if it ends in .xlsx.")
def command(files: tuple[Path, ...], history: bool, out: Path | None, **reading: Any) -> None:
    """Print FILE as it is understood, as UTF-8 CSV.

    FILE is a CSV, TSV, XLSX, XLS, ODS, JSON or .pb file, or a folder of them. Standard error says which column fed
    each field, which went unused, which statuses were kept and which rows were left out.
    """
    campaigns, notes = read_campaigns(files, finished=history, account=True, **reading)
    tell(notes)
    table = as_table(campaigns)
    emit(to_xlsx({"projects": table}) if out and out.suffix.lower() == ".xlsx" else to_csv(table), out)

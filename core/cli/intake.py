"""`ballotcast intake`."""

from pathlib import Path
from typing import Any

import click

from ..intake.export import findings_table, precedes
from ..intake.history import read_history
from ..intake.reading import read_ideas
from ..intake.saved import check_cap
from ..spreadsheets import to_csv, to_xlsx
from .shared import EXISTING, NEW_FILE, emit, table_options, tell, terminal_progress


@click.command("intake")
@click.option("--projects", type=EXISTING, required=True, help="The submitted ideas: a file, or a folder of files.")
@click.option(
    "--history", type=EXISTING, multiple=True, help="Earlier results, or earlier ideas with statuses. Repeatable."
)
@click.option("--cap", type=float, help="The most that one project may cost.")
@table_options
@click.option("--out", type=NEW_FILE, help="Write to this file: CSV, or a workbook if it ends in .xlsx.")
def command(projects: Path, history: tuple[Path, ...], cap: float | None, out: Path | None, **reading: Any) -> None:
    """For each submitted idea: its duplicates, its precedents and an estimate of its cost.

    Each cycle in the file is examined apart, and sees only the cycles before it. Nothing is saved.
    """
    check_cap(cap)
    ideas, notes = read_ideas([projects], **reading)
    campaigns, earlier, more_notes = read_history(history, **reading)
    tell(notes + more_notes)
    given = {*(past.cycle for past in campaigns), *(cycle for table in earlier for cycle in table["cycle"].unique())}
    if late := sorted(cycle for cycle in given if not precedes(cycle, ideas["cycle"].max())):
        tell([f"The history of {', '.join(map(str, late))} is left out, since it is not earlier than the ideas."])
    table = findings_table(ideas, campaigns, earlier, cap, terminal_progress())
    if table["estimated_cost"].isna().any():
        tell(["Costs cannot be estimated without earlier ones. Give --history, with a cost for each project."])
    emit(to_xlsx({"Ideas": table}) if out and out.suffix.lower() == ".xlsx" else to_csv(table), out)

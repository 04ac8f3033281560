"""A primer as a table, for the command line and for those that ship with Ballotcast."""

from pathlib import Path

import pandas as pd

from ..errors import UserError
from ..forecast.primer import PRIMER_COLUMNS, Primer
from ..i18n import _
from ..sources.opening import open_path
from ..sources.reading import Choices
from ..sources.table.layout import Table
from ..sources.table.sheets import as_text
from ..text.words import words
from .rows import checked


def as_table(primer: Primer) -> pd.DataFrame:
    """With its source and the last cycle that its author saw, so that a backtest can still keep it out."""
    last_cycle = "" if primer.last_cycle is None else str(primer.last_cycle)
    return primer.examples[PRIMER_COLUMNS].assign(source=primer.source, last_cycle=last_cycle)


def read_primer(path: Path) -> tuple[Primer, list[str]]:
    """A primer from a table, and notes for the user.

    Args:
        path: A table with the columns contest, title, district, cost and votes, in any format that Ballotcast reads.
            `contest` holds the contest's name. The columns source and last_cycle are optional.

    Raises:
        UserError: The file cannot be read, or has no examples with different votes.
    """
    file = open_path(path)
    cycle_headers = [header for table in file.tables for header in _headers(table, "last cycle")]
    reading = file.read(Choices(answers={f"column {header}": "ignore" for header in cycle_headers}), finished=False)
    left_out = {remark.row for remark in reading.remarks if remark.left_out}
    tables = [
        one.projects.assign(contest=one.projects["contest"].map({key: c.name for key, c in one.contests.items()}))
        for one in reading.campaigns
    ]
    examples = checked(pd.concat(tables))
    if examples.rows["votes"].nunique() < 2:
        raise UserError(_("{file} is not a primer: it needs titles with their expected votes.", file=path.name))

    def stated(name: str) -> list[str]:
        cells = (
            as_text(cell).strip()
            for table in file.tables
            for header in _headers(table, name)
            for row, cell in zip(table.rows, table.columns[header], strict=True)
            if row not in left_out
        )
        return sorted(set(cells) - {""})

    cycles = stated("last cycle")
    if not all(cycle.isdecimal() for cycle in cycles):
        raise UserError(_("{file}: last_cycle must be a year, or 0.", file=path.name))
    primer = Primer(examples.rows, ", ".join(stated("source")) or path.name, max(map(int, cycles), default=None))
    return primer, examples.notes


def _headers(table: Table, name: str) -> list[str]:
    return [header for header in table.columns if words(header.replace("_", " ")) == name.split()]

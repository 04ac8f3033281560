"""Options and output that the commands share. Results go to standard output, all else to standard error."""

from collections.abc import Iterable
from pathlib import Path

import click

from ..errors import UserError
from ..jobs import Progress

EXISTING = click.Path(exists=True, path_type=Path)
NEW_FILE = click.Path(dir_okay=False, path_type=Path)


def _mapping(ctx: click.Context, option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    if not all("=" in pair for pair in pairs):
        raise click.BadParameter("write it as FIELD=HEADER, for example cost=Amount")
    return {field.strip(): header for field, _equals, header in (pair.partition("=") for pair in pairs)}


column_option = click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="FIELD=HEADER",
    callback=_mapping,
    help="Say which column of a table holds a field. Repeatable.",
)


def tell(notes: Iterable[str]) -> None:
    for note in notes:
        click.echo(note, err=True)


def emit(content: bytes, out: Path | None = None) -> None:
    if out:
        try:
            out.write_bytes(content)
        except OSError as error:
            raise UserError(f"Cannot write {out}: {error.strerror}.") from error
    else:
        click.echo(content, nl=False)


def terminal_progress() -> Progress:
    """Progress as a line for each tenth of a step, which also reads well in a log."""
    shown: set[tuple[str, int]] = set()

    def show(progress: Progress) -> None:
        tenth = (progress.label, int(progress.share * 10))
        if progress.total > 1 and tenth not in shown:
            shown.add(tenth)
            tell([f"{progress.label}: {progress.done}/{progress.total}"])

    return Progress(show)

"""Options and output that the commands share. Results go to standard output, all else to standard error."""

import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import chardet
import click

from ..errors import UserError
from ..jobs import Progress

_MOST_ANSWER_BYTES = 5_000_000
_PATHS = "ballotcast.paths"


class _CheckedPath(click.Path):
    """Refuses, before any work is done, a file to write that the command also reads."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        path = super().convert(value, param, ctx)
        if ctx:
            inputs, outputs = ctx.meta.setdefault(_PATHS, ([], []))
            (inputs if self.exists else outputs).append(path)
            for out in outputs:
                _refuse_overwriting(out, inputs)
        return path


def _refuse_overwriting(out: Path, inputs: Iterable[Path]) -> None:
    files = (file for path in inputs for file in (path.iterdir() if path.is_dir() else [path]))
    if out.is_file() and any(file.exists() and out.samefile(file) for file in files):
        raise UserError(f"--out {out} would overwrite a file that this command reads. Give it another name.")


EXISTING = _CheckedPath(exists=True, path_type=Path)
EXISTING_FILE = _CheckedPath(exists=True, dir_okay=False, path_type=Path)
NEW_FILE = _CheckedPath(dir_okay=False, path_type=Path)
READING_OPTIONS = ("columns", "decimal", "sheet", "assume")  # What `table_options` gives a command.


def _mapping(ctx: click.Context, option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    if not all("=" in pair for pair in pairs):
        raise click.BadParameter("write it as FIELD=HEADER, for example cost=Amount")
    return {field.strip(): header for field, _equals, header in (pair.partition("=") for pair in pairs)}


def _answers(ctx: click.Context, option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    if not all("=" in pair for pair in pairs):
        raise click.BadParameter('write it as SUBJECT=ANSWER, for example "status Parked=out"')
    return {subject.strip(): answer.strip() for subject, _equals, answer in (pair.rpartition("=") for pair in pairs)}


_column_option = click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="[FILE:]FIELD=HEADER",
    callback=_mapping,
    help="Say which column of a table holds a field. Repeatable.",
)


_decimal_option = click.option(
    "--decimal",
    type=click.Choice([".", ","]),
    help="The decimal mark, where a number like 1.250 can be read both ways.",
)
_sheet_option = click.option("--sheet", metavar="NAME", help="The sheet of a workbook to read, or '*' for all.")
_assume_option = click.option(
    "--assume",
    multiple=True,
    metavar="[FILE:]SUBJECT=ANSWER",
    callback=_answers,
    help="Answer a question about a table, as the question says. Repeatable.",
)


def table_options(command: Callable[..., None]) -> Callable[..., None]:
    """`READING_OPTIONS`, as `read_campaigns` takes them."""
    return _column_option(_decimal_option(_sheet_option(_assume_option(command))))


def _text_of(ctx: click.Context, option: click.Parameter, file: Path | None) -> str:
    if file is None:
        return ""
    with file.open("rb") as stream:
        content = stream.read(_MOST_ANSWER_BYTES)
    # A space, so that an empty file still counts as given and gets its message.
    return (
        content.decode(
            chardet.detect(content, encoding_era=chardet.EncodingEra.MODERN_WEB)["encoding"] or "utf-8",
            errors="replace",
        )
        or " "
    )


def answer_options(command: Callable[..., None]) -> Callable[..., None]:
    answer = click.option(
        "--answer", type=EXISTING_FILE, callback=_text_of, help="A chat assistant's reply to the prompt."
    )
    source = click.option("--source", default="chat assistant", help="Which assistant gave --answer.")
    return answer(source(command))


def tell(notes: Iterable[str]) -> None:
    for note in filter(None, notes):
        click.echo(note, err=True)


def emit(content: bytes, out: Path | None = None) -> None:
    if out:
        if ctx := click.get_current_context(silent=True):
            given = [value for name, value in ctx.params.items() if name != "out"]
            values = [each for value in given for each in (value if isinstance(value, tuple) else [value])]
            _refuse_overwriting(out, [each for each in values if isinstance(each, Path)])
        try:
            out.write_bytes(content)
        except OSError as error:
            raise UserError(f"Cannot write {out}: {error.strerror}.") from error
    else:
        click.echo(content, nl=False)


def terminal_progress() -> Progress:
    """Progress as a line every few seconds, which also reads well in a log."""
    due = time.monotonic() + 1

    def show(progress: Progress) -> None:
        nonlocal due
        if progress.total > 1 and time.monotonic() > due:
            due = time.monotonic() + 3
            tell([f"{progress.label}: {progress.done}/{progress.total}"])

    return Progress(show)

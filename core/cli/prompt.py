"""`ballotcast prompt`."""

from pathlib import Path
from typing import Any

import click

from ..forecast.pasted import CopyPastePrompt
from .inputs import english_option, file_options, read_files
from .shared import NEW_FILE, emit, tell


@click.command("prompt")
@file_options
@english_option
@click.option("--out", type=NEW_FILE, help="Write to this file.")
def command(english: bool, out: Path | None, **files: Any) -> None:
    """Write the whole-list prompt, to paste into any chat assistant.

    Save the assistant's reply in a file, and give that to `ballotcast forecast --answer` with the same files.
    """
    exchange = CopyPastePrompt(*read_files(**files), english=english)
    tell(exchange.notes)
    emit(exchange.prompt().encode(), out)

"""`ballotcast prompt`."""

from pathlib import Path
from typing import Any

import click

from ..forecast.pasted import CopyPastePrompt
from ..shortlist.scenario import with_terms
from .inputs import english_option, proposal_options, read_proposals
from .shared import NEW_FILE, emit, tell


@click.command("prompt")
@proposal_options
@english_option
@click.option("--out", type=NEW_FILE, help="Write to this file.")
def command(english: bool, out: Path | None, **data: Any) -> None:
    """Write the whole-list prompt, to paste into any chat assistant.

    Save the assistant's reply in a file, and give that to `ballotcast forecast --answer` with the same data.
    """
    proposals = read_proposals(**data)
    prompt = CopyPastePrompt(proposals.history, with_terms(proposals.campaign, proposals.scenario), english=english)
    tell(prompt.notes)
    emit(prompt.prompt().encode(), out)

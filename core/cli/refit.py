"""`ballotcast refit`."""

from pathlib import Path

import click

from ..errors import UserError
from ..forecast.learned import prior
from ..forecast.learned.refit import refit, training_data
from .shared import NEW_FILE, emit, tell, terminal_progress


@click.command("refit")
@click.option("--out", type=NEW_FILE, default="prior.npz", show_default=True, help="Where to write it.")
@click.option("--whole-catalogue", is_flag=True, help="Fit on every public contest, not only the installed prior's.")
def command(out: Path, whole_catalogue: bool) -> None:
    """Fit the cross-city prior again, into a new file."""
    if out.exists() and out.samefile(prior.FILE):
        raise UserError(f"{out} is the installed prior. Give another file as --out.")
    progress = terminal_progress()
    emit(refit(training_data(progress, whole_catalogue=whole_catalogue), progress), out)
    tell([f"Wrote {out}. To use it, copy it over {prior.FILE}."])

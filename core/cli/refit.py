"""`ballotcast refit`."""

from pathlib import Path

import click

from ..forecast.learned import prior
from ..forecast.learned.refit import refit
from ..public_cities import catalogue
from ..sources.catalogue import public_campaigns
from .shared import NEW_FILE, emit, tell, terminal_progress


@click.command("refit")
@click.option("--out", type=NEW_FILE, default=prior.FILE, help="Where to write it. By default, over the shipped one.")
def command(out: Path) -> None:
    """Fit the cross-city prior again on the public cities."""
    progress = terminal_progress()
    cities = {city: [past.shuffled() for past in public_campaigns(city, progress)[0]] for city in catalogue()}
    emit(refit({city: history for city, history in cities.items() if history}, progress), out)
    tell([f"Wrote {out}."])

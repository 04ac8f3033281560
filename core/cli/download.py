"""`ballotcast download`."""

import click

from ..evaluate.recordings import recordings
from ..forecast.base import Options
from ..forecast.registry import create
from ..jobs import Progress
from ..settings import settings
from ..simulation import zurich
from ..simulation.recorded import RECORDINGS, recording
from ..simulation.setup import METHODS
from ..sources.cities import load_city
from ..text import encoder
from ..text.words import fold
from .shared import tell, terminal_progress


@click.command("download")
@click.argument("city")
def command(city: str) -> None:
    """Get CITY's data and the text encoder, for use without the internet.

    Zurich gets the voting paper's survey and recorded runs, for the Simulation page.
    """
    progress = terminal_progress()
    if fold(city) == "zurich":
        return _download_zurich(progress)
    loaded = load_city(city, progress)
    tell([loaded.gaps(), f"Getting the text encoder ({encoder.DOWNLOAD_MB} MB, once)."])
    encoder.load()
    for campaign in loaded.campaigns:
        encoder.encode(campaign.projects["title"].tolist(), progress=progress)
        recordings(campaign)
        recordings(campaign, english=True)
    create("learned", Options(progress=progress)).fit(loaded.history)  # This reads the descriptions too.
    cycles = ", ".join(str(campaign.cycle) for campaign in loaded.campaigns)
    return tell([f"{loaded.name} ({cycles}) is ready in {settings().home}."])


def _download_zurich(progress: Progress) -> None:
    for method in METHODS:
        zurich.humans(method)
    progress.start("Downloading the recorded runs", len(RECORDINGS))
    for name in RECORDINGS:
        recording(name)
        progress.advance()
    tell([f"Zurich is ready in {settings().home}."])

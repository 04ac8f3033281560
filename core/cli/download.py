"""`ballotcast download`."""

import click

from ..errors import UserError
from ..evaluate.recordings import recorded_contests, recordings
from ..forecast.base import Options
from ..forecast.registry import create
from ..jobs import Progress
from ..primers.saved import primers_for
from ..settings import settings
from ..simulation import zurich
from ..simulation.recorded import RECORDINGS, recording
from ..simulation.setup import METHODS
from ..sources.cities import load_city
from ..sources.downloads import source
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
    if loaded.download_problem and loaded.gaps():
        raise UserError(f"{loaded.gaps()} Run this command again to get the rest.")
    encoder.load(progress)
    for campaign in loaded.campaigns:
        encoder.encode(campaign.projects["title"].tolist(), progress=progress)
    options = Options(progress=progress, primers=primers_for(loaded.id, loaded.history))
    create("learned", options).fit(loaded.history)  # This reads the descriptions and the primers too.
    gaps = [loaded.gaps()]
    for campaign in filter(recorded_contests, loaded.campaigns):
        if not (recordings(campaign) and recordings(campaign, english=True)):
            gaps.append(f"The recorded forecasts for {campaign.cycle} are missing.")
    if any(gaps):
        return tell([*gaps, f"{source()} does not have these. The rest of {loaded.name} is in {settings().home}."])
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

"""Each city's fitted model, shared by all visitors and prepared in the background."""

from typing import TYPE_CHECKING

from core.jobs import Job, Progress
from core.sources.cities import City
from core.workspace.records import PRIMERS
from pages.shared.jobs import start_job

if TYPE_CHECKING:
    from core.drafting.desk import Desk


def desk_job(city: City) -> "Job[Desk]":
    def prepare(progress: Progress) -> "Desk":
        from core.drafting.desk import Desk
        from core.primers.saved import primers_for

        return Desk(city.history, progress, primers_for(city.id, city.history))

    return start_job(("desk", city.id, PRIMERS.stamp(), *(past.fingerprint for past in city.history)), prepare, kept=6)

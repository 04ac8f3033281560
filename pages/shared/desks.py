"""Each city's fitted model, shared by all visitors and prepared in the background."""

from typing import TYPE_CHECKING

from core.jobs import Job, Progress
from core.sources.cities import City
from core.workspace.records import PRIMERS
from pages.shared.jobs import forget_job, start_job

if TYPE_CHECKING:
    from core.drafting.desk import Desk

_KEPT = 6
_RETRY_ENCODER_SECONDS = 600  # A desk that was fitted offline compares by spelling alone until it is fitted again.


def desk_job(city: City) -> "Job[Desk]":
    def prepare(progress: Progress) -> "Desk":
        from core.drafting.desk import Desk
        from core.primers.saved import primers_for

        return Desk(city.history, progress, primers_for(city.id, city.history))

    key = "desk", city.id, PRIMERS.stamp(), *(past.fingerprint for past in city.history)
    job = start_job(key, prepare, kept=_KEPT)
    if job.result and not job.result.has_encoder and job.age > _RETRY_ENCODER_SECONDS:
        forget_job(key)
        job = start_job(key, prepare, kept=_KEPT)
    return job

"""Finished simulations, into the workspace and out of it."""

from pydantic import TypeAdapter

from ..errors import UserError
from ..i18n import _
from ..simulation.run import Run
from ..workspace.forecasts import keep
from ..workspace.records import SIMULATIONS, SavedSimulation


def save_run(run: Run, campaign_id: str) -> None:
    if run.election.has_draft:
        raise UserError(_("A run with a draft is never stored."))
    keep(SIMULATIONS, SavedSimulation(campaign_id, run.name, TypeAdapter(Run).dump_python(run, mode="json")))


def saved_runs() -> dict[str, Run]:
    return {saved.key: TypeAdapter(Run).validate_python(saved.run) for saved in SIMULATIONS.all()}

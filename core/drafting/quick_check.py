"""Whether an LLM forecasts drafts better than the instant forecast, tried on a sample of the last cycle."""

from dataclasses import replace

import pandas as pd

from ..campaign import KEY, Campaign, History
from ..errors import UserError
from ..evaluate import exposure
from ..evaluate.published import pairs_right
from ..evaluate.scores import FEWEST_PROJECTS as FEWEST_IN_CONTEST
from ..evaluate.track_record import FEWEST_PROJECTS, measure_record
from ..forecast.base import Options, predictions
from ..forecast.cost import Cost
from ..forecast.learned.model import Learned
from ..forecast.own_results import before
from ..forecast.prompts.ic import InContext
from ..forecast.prompts.per_project import PerProject
from ..forecast.prompts.rag import Rag
from ..forecast.run import Forecast, forecast
from ..i18n import _, number, percent
from ..jobs import Progress
from ..llm.runner import Estimate, Llm
from ..workspace.forecasts import keep_track_record, track_record
from ..workspace.records import TrackRecord

PROMPTS: dict[str, type[PerProject]] = {"ic": InContext, "rag": Rag}
SAMPLE = 40
_LUCKY_TAU = 0.2  # A random order of 40 projects gets this far about once in 30 tries.


def sample_of(history: History) -> Campaign:
    """About 40 of the last cycle's projects, from its largest contests, drawn without regard to their votes."""
    if len(history) < 2:
        raise UserError(_("A quick check needs two finished cycles: one to show the model, and one to test it on."))
    last = history[-1]
    rows = last.shuffled().projects.dropna(subset="votes")
    parts: list[pd.DataFrame] = []
    for key, size in rows["contest"].value_counts().items():
        wanted = SAMPLE - sum(map(len, parts))
        if wanted > 0 and size >= FEWEST_IN_CONTEST:
            parts.append(rows[rows["contest"] == key].head(max(wanted, FEWEST_IN_CONTEST)))
    if sum(map(len, parts)) < FEWEST_PROJECTS:
        message = _("A quick check needs at least {least} projects in the last cycle, in contests of ten or more.")
        raise UserError(message.format(least=FEWEST_PROJECTS))
    return last.with_projects(pd.concat(parts))


def estimate_check(history: History, llm: Llm) -> Estimate:
    sample = sample_of(history)
    earlier, _notes = before(sample, history[:-1])
    requests = exposure.vote_requests(sample)
    for prompt in PROMPTS.values():
        requests += prompt(Options(llm=llm, draft=True)).fit(earlier).requests(sample.blind())
    return llm.estimate(requests)


def run_check(instant: Learned, llm: Llm, progress: Progress) -> list[TrackRecord]:
    """Measure both prompts against the fitted instant forecast, and keep their track records.

    Raises UserError if too many of a prompt's answers failed. The other prompt's record is kept all the same.
    """
    sample, earlier = sample_of(instant.history), instant.history[:-1]
    rival, cost = _hindcast(instant), forecast(Cost(), earlier, sample)
    recalls = bool(exposure.recalls_votes(sample, llm, progress))
    records, failures = [], []
    for prompt in PROMPTS.values():
        answered = forecast(prompt(Options(llm=llm, draft=True, progress=progress)), earlier, sample)
        errors = answered.predictions.loc[answered.predictions["votes"].isna(), "error"]
        if len(sample.projects) - len(errors) < FEWEST_PROJECTS:
            message = _("{method} was not measured, because {failed} of its {total} answers failed. {cause}")
            values = {"failed": len(errors), "total": len(sample.projects), "cause": errors.mode()[0]}
            failures.append(message.format(method=prompt.name.upper(), **values))
            continue
        records.append(replace(measure_record(answered, rival, cost, sample), drafts=True, recalls=recalls))
        keep_track_record(records[-1], sample)
    if failures:
        raise UserError(" ".join(failures))
    return records


def check_records(history: History, source: str) -> list[TrackRecord]:
    """What quick checks have shown of this LLM."""
    records = (track_record(history, model, source, drafts=True) for model in PROMPTS)
    return [record for record in records if record]


def wins(record: TrackRecord) -> bool:
    better = record.tau > max(record.learned_tau or 0, _LUCKY_TAU)
    return better and record.projects >= FEWEST_PROJECTS and not record.recalls


def describe_check(record: TrackRecord) -> str:
    if record.recalls:
        return _("This model knows past results by heart, so its accuracy cannot be measured and it does not lead.")
    return _(
        "On {count} past projects, it put {right} of pairs in the right order, and the instant forecast {instant}.",
        count=number(record.projects),
        right=percent(pairs_right(record.tau)),
        instant=percent(pairs_right(record.learned_tau or 0)),
    )


def _hindcast(instant: Learned) -> Forecast:
    """The last cycle as the instant forecast of drafts would have had it, from the cycles before."""
    last = instant.history[-1]
    blind = last.blind()
    votes = last.projects[KEY].assign(votes=instant.draft_hindcast())
    in_blind_order = blind.projects[KEY].merge(votes, how="left")["votes"]
    return Forecast(instant.name, blind, predictions(in_blind_order), instant.draft_deviations)

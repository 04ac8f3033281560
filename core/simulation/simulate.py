"""Running a simulation: `simulate(ZurichStudy(), Setup(voters="choice-model"))`."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from ..errors import UserError
from ..i18n import _
from ..jobs import Progress
from ..llm.runner import Estimate, Llm
from . import zurich
from .ballot_paper import has_draft
from .choice import ChoiceVoters
from .live import LiveVoters
from .personas import Persona, from_mix
from .recorded import read_recording, recording_for
from .run import Run, Vote
from .setup import RECORDED, Setup
from .studies import Study, ZurichStudy
from .voters import Voters


def simulate(study: Study, setup: Setup, llm: Llm | None = None, progress: Progress | None = None) -> Run:
    """Let simulated voters vote on one contest. Nothing is saved.

    Args:
        study: The contest: `ZurichStudy()`, or `CityStudy(campaign, contest_id, history)`.
        setup: Who votes and how, such as `Setup("choice-model", count=500, method="ranked")`.
        llm: The model that plays the voters of `Setup("live")`. Other voters need none.
        progress: Told how far the vote is, and can cancel it. While live voters vote, its `partial` is the run so far.

    Returns:
        Every voter's ballot, with the real result where it is known. `summarise` gives its measures.

    Raises:
        UserError: The set-up is impossible for this contest or these voters, or its data cannot be had.
    """
    setup, personas = _prepared(study, setup)
    return _run(study, setup, personas, _voters(study, setup, llm), progress or Progress())


def estimate(study: Study, setups: Sequence[Setup], llm: Llm) -> Estimate:
    """What live voters would need for all these runs."""
    prepared = (_prepared(study, setup) for setup in setups)
    requests = (LiveVoters(llm).requests(study.paper, personas, setup) for setup, personas in prepared)
    return llm.estimate(list(chain.from_iterable(requests)))


def replay(path: Path) -> Run:
    """A file in the format of the paper's recorded runs."""
    study, recording = ZurichStudy(), read_recording(path)
    setup = replace(recording.setup, persona_source="survey")
    return _run(study, setup, _survey_if_any(study, setup), recording, Progress())


def _prepared(study: Study, setup: Setup) -> tuple[Setup, list[Persona]]:
    """The set-up without what these voters ignore, so that a run never claims a setting that had no effect."""
    setup.check(len(study.paper.projects))
    if setup.voters in RECORDED:
        setup = replace(setup, persona_source="survey", free_text=True)
        return setup, _survey_if_any(study, setup)
    if setup.voters != "live":
        setup = replace(setup, thinking=False, free_text=False)
    sources = study.persona_sources
    setup = replace(setup, persona_source=setup.persona_source or sources[0])
    if setup.persona_source not in sources:
        message = _("Personas from “{source}” are not available here. Choose from: {known}.")
        raise UserError(message.format(source=setup.persona_source, known=", ".join(sources)))
    if setup.persona_source == "mix":
        return setup, from_mix(study.paper, setup.mix, setup.count, setup.seed)
    return setup, study.real_personas(setup)


def _survey_if_any(study: Study, setup: Setup) -> list[Persona]:
    return study.real_personas(setup) if "survey" in study.persona_sources else []


def _voters(study: Study, setup: Setup, llm: Llm | None) -> Voters:
    if setup.voters in RECORDED:
        if not zurich.is_zurich(study.paper):
            raise UserError(_("The recordings are of Zurich's projects only."))
        return recording_for(setup)
    if setup.voters != "live":
        return ChoiceVoters(with_gpt=setup.voters == "blend")
    if llm is None:
        raise UserError(_("Live voters need a language model: set BALLOTCAST_LLM, or choose other voters."))
    # Whoever calls, a draft never reaches the cache.
    return LiveVoters(Llm(llm.model, private=True) if has_draft(study.paper) and not llm.private else llm)


def _run(study: Study, setup: Setup, personas: list[Persona], voters: Voters, progress: Progress) -> Run:
    empty = Run(study.paper, setup, personas, [], study.humans(setup), voters.origin)
    votes: list[Vote] = []

    def so_far() -> Run:
        return replace(empty, votes=sorted(votes, key=lambda vote: vote.voter))

    def cast(vote: Vote) -> None:
        votes.append(vote)
        if setup.voters == "live":
            progress.partial = so_far()

    voters.vote(empty.paper, personas, setup, progress, cast)
    return so_far()

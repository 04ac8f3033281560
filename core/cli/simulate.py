"""`ballotcast simulate`: runs or replays a simulation."""

import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import click

from ..errors import UserError
from ..llm.models import configured_choice, open_model
from ..llm.runner import Llm
from ..simulation import export, measures, patterns
from ..simulation.ballot_paper import ids_of
from ..simulation.experiments import EXPERIMENTS, Experiment
from ..simulation.run import FAULTS, Run
from ..simulation.setup import METHODS, ORDERS, PERSONA_SOURCES, VOTERS, Mix, Setup
from ..simulation.simulate import replay
from ..simulation.studies import CityStudy, Study, ZurichStudy
from ..workshop.plan import Plan
from .shared import EXISTING, NEW_FILE, READING_OPTIONS, emit, table_options, tell, terminal_progress

_SIMULATED = "Simulated voters show a model's biases. They are no substitute for residents."
_MEASURES = {
    "kendall_tau": "Kendall's tau with the real result",
    "jaccard_similarity": "Jaccard similarity to the same person's ballot",
    "diversity": "Diversity",
    "human_diversity": "Diversity of the real ballots",
}


@click.command("simulate", context_settings={"show_default": True})
@click.option("--voters", type=click.Choice(list(VOTERS)), default=Setup.voters, help="`live` uses BALLOTCAST_LLM.")
@click.option("--replay", "recorded", type=EXISTING, help="A recorded run, in the voting paper's JSON format.")
@click.option("--city", help="A city of the catalogue, or a saved one, in place of Zurich.")
@click.option("--projects", type=EXISTING, help="A .pb file or a table, in place of Zurich.")
@click.option("--cycle", type=int, help="The year; by default the last.")
@click.option("--contest", help="A contest's id or name; by default the largest.")
@table_options
@click.option("--count", type=int, default=Setup.count, help="The number of voters.")
@click.option("--method", type=click.Choice(list(METHODS)), default=Setup.method)
@click.option("--k", "-k", type=int, default=Setup.k, help="Projects on a k-approval or ranked ballot.")
@click.option("--temperature", type=float, default=Setup.temperature, help="From 0 to 2.")
@click.option("--order", type=click.Choice(list(ORDERS)), default=Setup.order, help="How the list is shown.")
@click.option("--personas/--no-personas", default=Setup.personas)
@click.option("--persona-source", type=click.Choice(list(PERSONA_SOURCES)), help="By default the survey, or the mix.")
@click.option("--district", "districts", type=(str, float), multiple=True, help="A district's weight in the mix.")
@click.option("--interest", "interests", type=(str, float), multiple=True, help="A category's weight in the mix.")
@click.option("--priorities", type=float, nargs=3, help="How much district, topic and cost matter in the mix: 0 to 4.")
@click.option("--chain-of-thought", "thinking", is_flag=True, help="Voters reflect before they see the list.")
@click.option("--free-text", is_flag=True, help="Parse free answers as the paper did, and count invalid ballots.")
@click.option("--seed", type=int, default=Setup.seed)
@click.option("--experiment", "kind", type=click.Choice(list(EXPERIMENTS)), help="Vary one setting.")
@click.option("--estimate", "only_estimate", is_flag=True, help="Print the tokens that live voters need, and stop.")
@click.option("--out", type=NEW_FILE, help="Write the ballots, as .csv or .pb.")
@click.option("--save", is_flag=True, help="Keep the run with its campaign, for the page's Compare view.")
@click.option("--json", "as_json", is_flag=True)
def command(
    recorded: Path | None,
    kind: str | None,
    only_estimate: bool,
    out: Path | None,
    save: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Simulate a vote, by default 5-approval on Zurich's 24 projects."""
    if out and (kind or out.suffix not in (".csv", ".pb")):
        raise UserError("--out takes a .csv or .pb file, for a single run.")
    if recorded:
        _refuse_settings_beside_replay()
        return _finish(replay(recorded), out, as_json)
    reading = {name: options.pop(name) for name in READING_OPTIONS}
    study = _study(reading, *(options.pop(name) for name in ("city", "projects", "cycle", "contest")))
    plan, llm = Plan(study, _setup(**options), kind or ""), None
    if plan.setup.voters == "live" and (choice := configured_choice()):
        llm = Llm(open_model(choice))
        need = plan.estimate(llm)
        if only_estimate:
            return click.echo(json.dumps(asdict(need)) if as_json else need.describe())
        tell(filter(None, [llm.model.caution, need.describe()]))
    elif only_estimate:
        raise UserError("--estimate needs --voters live, and a model in BALLOTCAST_LLM.")
    runs = plan.carry_out(llm, terminal_progress(), save=save).runs
    if all(run.errors.total() == len(run.votes) for run in runs):
        raise UserError(f"No voter answered. {runs[0].errors.most_common(1)[0][0]}")
    if kind:
        done = Experiment(kind, runs)
        report = {"conclusion": done.conclusion(), "runs": [_report(run) for run in done.runs]}
        click.echo(json.dumps(report) if as_json else "\n\n".join([*map(_overview, done.runs), done.conclusion()]))
    else:
        _finish(runs[0], out, as_json)
    if llm:
        tell(["Calls made: {calls}. Tokens: {input_tokens} in, {output_tokens} out.".format_map(vars(llm.usage))])


def _refuse_settings_beside_replay() -> None:
    context = click.get_current_context()
    for option in context.command.params:
        given = context.get_parameter_source(option.name or "") is click.core.ParameterSource.COMMANDLINE
        if given and option.name not in ("recorded", "out", "as_json"):
            raise UserError(f"{option.opts[0]} cannot change a recording. Leave it out, or leave out --replay.")


def _study(
    reading: dict[str, Any], city: str | None, path: Path | None, cycle: int | None, contest: str | None
) -> Study:
    if city and path:
        raise UserError("Give --city or --projects, not both.")
    if path:
        from ..sources.files import read_campaigns

        campaigns, notes = read_campaigns([path], finished=False, **reading)
        tell(notes)
    elif city and city.casefold() not in ("zurich", "zürich"):
        from ..sources.cities import load_city

        loaded = load_city(city, terminal_progress())
        tell([loaded.gaps()])
        campaigns = loaded.campaigns
    elif cycle or contest:
        raise UserError("--cycle and --contest need --city or --projects.")
    else:
        return ZurichStudy()
    by_cycle = {campaign.cycle: campaign for campaign in campaigns}
    if cycle and cycle not in by_cycle:
        raise UserError(f"--cycle must be one of: {', '.join(map(str, by_cycle))}.")
    campaign = by_cycle[cycle or max(by_cycle)]
    by_size = campaign.projects["contest"].value_counts().index
    fitting = [key for key in by_size if contest in (None, key, campaign.contests[key].name)]
    if not fitting:
        raise UserError(f"--contest must be one of: {', '.join(campaign.contests)}.")
    return CityStudy(campaign, fitting[0], campaigns)


def _setup(
    districts: tuple, interests: tuple, priorities: tuple | None, persona_source: str | None, **rest: Any
) -> Setup:
    mix = Mix(dict(districts), dict(interests), *(priorities or ()))
    return replace(Setup(**rest), mix=mix, persona_source=persona_source or ("mix" if mix != Mix() else ""))


def _finish(run: Run, out: Path | None, as_json: bool) -> None:
    if out:
        emit(export.ballots_pb(run) if out.suffix == ".pb" else export.ballots_csv(run), out)
    tell([_SIMULATED, *(f"Failed: {error}" for error in run.errors)])
    if run.humans is None:
        tell(["The real result is not available, so there is nothing to compare with."])
    if as_json:
        return click.echo(json.dumps(_report(run)))
    table = patterns.results(run).sort_values("rank")[["project_id", "votes", "human_votes", "title"]]
    funded = [f"Funded under {rule}: {', '.join(ids)}" for rule, ids in measures.winners(run).items()]
    listing = table.to_string(index=False, na_rep="", float_format="{:.0f}".format, max_colwidth=70)
    click.echo("\n".join([_overview(run), *funded, "", listing]))


def _overview(run: Run) -> str:
    summary = measures.summarise(run)
    lines = [f"{name}: {value:.3f}" for key, name in _MEASURES.items() if (value := getattr(summary, key)) is not None]
    faults = "".join(f"; {FAULTS[fault].lower()}: {count}" for fault, count in summary.faults.items())
    return "\n".join([run.label, *lines, f"Failed calls: {summary.failed}; invalid ballots: {summary.invalid}{faults}"])


def _report(run: Run) -> dict[str, Any]:
    ids = ids_of(run.paper)
    return asdict(measures.summarise(run)) | {
        "simulated": True,
        "contest": run.paper.contest.id,
        "invented_contest": run.paper.invented,
        "origin": run.origin,
        "setup": asdict(run.setup) | {"temperature": run.temperature},
        "totals": dict(zip(ids, run.totals.tolist(), strict=True)),
        "human_totals": dict(zip(ids, run.humans.totals, strict=True)) if run.humans else None,
        "winners": measures.winners(run),
    }

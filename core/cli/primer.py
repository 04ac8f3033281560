"""`ballotcast primer`."""

from pathlib import Path
from typing import Any

import click

from ..errors import UserError
from ..llm.models import configured_choice, open_model
from ..llm.runner import Llm
from ..primers.prompt import PrimerPrompt
from ..primers.saved import save_primer
from ..primers.table import as_table
from ..primers.writing import pasted_primer, write_primer
from ..sources.cities import load_city
from ..sources.files import read_campaigns
from ..spreadsheets import to_csv, to_xlsx
from .inputs import tell_estimate, tell_usage
from .shared import EXISTING, NEW_FILE, answer_options, emit, table_options, tell, terminal_progress


@click.command("primer")
@click.argument("city", required=False)
@click.option("--history", type=EXISTING, multiple=True, help="Past results, in place of CITY's. Repeatable.")
@click.option("--projects", type=EXISTING, help="With no history: proposals, for their contests' and districts' names.")
@table_options
@click.option("--until", type=click.IntRange(0), help="Show the author no results after this year. 0 shows none.")
@click.option("--prompt", "only_prompt", is_flag=True, help="Only print the prompt, to paste into a chat assistant.")
@answer_options
@click.option("--save", is_flag=True, help="Also keep it with CITY, for the app.")
@click.option("--out", type=NEW_FILE, help="Write to this file: CSV, or a workbook if it ends in .xlsx.")
def command(
    city: str | None,
    history: tuple[Path, ...],
    projects: Path | None,
    until: int | None,
    only_prompt: bool,
    answer: str,
    source: str,
    save: bool,
    out: Path | None,
    **reading: Any,
) -> None:
    """Have a strong LLM write invented proposals for a city, which `learned` then also learns from.

    The author is BALLOTCAST_LLM, or a chat assistant: paste --prompt into it, and give its replies as --answer.
    With files, CITY only names the city for the author. `forecast` and `backtest` take the result as --primer.
    """
    if history or projects:
        if save:
            raise UserError("--save needs a saved or public CITY. Leave out --history and --projects.")
        city_id, prompt = "", _from_files(city, history, projects, until, reading)
    elif city:
        loaded = load_city(city, terminal_progress())
        tell([loaded.gaps()])
        city_id, prompt = loaded.id, PrimerPrompt.of(loaded.name, loaded.campaigns, until)
    else:
        raise UserError("Give a CITY, or its past results as --history.")
    if only_prompt:
        return emit(prompt.text.encode(), out)

    if answer:
        primer, notes = pasted_primer(prompt, answer, source)
    elif choice := configured_choice():
        llm = Llm(open_model(choice))
        tell([llm.model.caution])
        tell_estimate(llm, llm.estimate(prompt.requests()))
        primer, notes = write_primer(prompt, llm, terminal_progress())
        tell_usage(llm)
    else:
        raise UserError("A primer needs an author. Set BALLOTCAST_LLM, or use --prompt and --answer.")
    tell([*notes, f"The primer has {len(primer.examples)} invented examples."])
    if answer and (follow_up := prompt.follow_up(len(primer.examples))):
        tell([f"For more, ask the assistant this, and add its reply to the file: {follow_up}"])
    if save:
        save_primer(city_id, primer, prompt.history)
    table = as_table(primer)
    return emit(to_xlsx({"primer": table}) if out and out.suffix.lower() == ".xlsx" else to_csv(table), out)


def _from_files(
    city: str | None, history: tuple[Path, ...], projects: Path | None, until: int | None, reading: dict[str, Any]
) -> PrimerPrompt:
    campaigns, notes = read_campaigns(history, finished=True, **reading)
    if projects:
        proposals, more_notes = read_campaigns([projects], finished=False, **reading)
        campaigns, notes = [*campaigns, proposals[-1].blind()], notes + more_notes
    name = city or next((campaign.city for campaign in campaigns if campaign.city), "")
    tell([*notes, "" if name else "The files name no city. Give its name as CITY, so that the author knows the place."])
    return PrimerPrompt.of(name, campaigns, until)

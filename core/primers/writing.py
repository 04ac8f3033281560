"""Having a primer written, through an endpoint or by pasting from a chat assistant."""

from collections import Counter

from ..errors import UserError
from ..forecast.primer import Primer
from ..i18n import _, ngettext
from ..jobs import Progress
from ..llm.runner import Llm
from .prompt import PrimerPrompt
from .rows import read_answers

MOST_SOURCE_CHARACTERS = 60


def write_primer(prompt: PrimerPrompt, llm: Llm, progress: Progress | None = None) -> tuple[Primer, list[str]]:
    """Ask a model for a primer. Finished rounds are cached, so asking again resumes. Nothing is saved.

    Args:
        prompt: The city, and the results that the model is shown.
        llm: The author. `llm.estimate(prompt.requests())` gives the price beforehand.
        progress: Told how many rounds are done.

    Returns:
        The primer, and notes on what was left out.
    """
    answers = llm.ask(prompt.requests(), progress)
    failures = Counter(answer.error for answer in answers if answer.error)
    notes = [
        ngettext("{count} round failed: {cause}", "{count} rounds failed: {cause}", count, cause=cause)
        for cause, count in failures.items()
    ]
    if failures.total() == len(answers):
        raise UserError(" ".join(notes))
    examples = read_answers(prompt, [answer.text for answer in answers if not answer.error])
    return Primer(examples.rows, llm.model.name, prompt.last_cycle), notes + examples.notes


def pasted_primer(
    prompt: PrimerPrompt, answer: str, assistant: str, earlier: Primer | None = None
) -> tuple[Primer, list[str]]:
    """The primer in a chat assistant's answer to `prompt.text`, added to its `earlier` answers, and notes."""
    if not 0 < len(assistant.strip()) <= MOST_SOURCE_CHARACTERS:
        raise UserError(_("Name the assistant that answered, in a few words, so that its primer is labelled."))
    examples = read_answers(prompt, [answer], earlier and earlier.examples)
    return Primer(examples.rows, assistant.strip(), prompt.last_cycle), examples.notes

"""A chat assistant's replies to the whole-list prompt: the first, and those to the questions on what it left out."""

from dataclasses import dataclass

from ..errors import UserError
from ..forecast.pasted import CopyPastePrompt
from ..forecast.run import Forecast


@dataclass(frozen=True, eq=False)
class Replies:
    texts: list[str]
    assistant: str
    forecast: Forecast
    follow_up: str  # What to ask next, or "" once every project has a forecast.


def read_reply(prompt: CopyPastePrompt, text: str, assistant: str, earlier: Replies | None = None) -> Replies:
    """A reply that is not whole in itself continues the same assistant's unfinished one."""
    assistant = assistant.strip()
    if not (earlier and earlier.follow_up and earlier.assistant == assistant):
        return Replies([text], assistant, *prompt.read(text, assistant))
    try:
        alone = read_reply(prompt, text, assistant)
        if not alone.follow_up:
            return alone
    except UserError:
        pass  # One line is no forecast, but may be the one that was missing.
    texts = [*earlier.texts, text]
    return Replies(texts, assistant, *prompt.read(texts, assistant))

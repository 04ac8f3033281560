"""A primer's examples, from a model's answers or from a table: checked, and without repeats."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from ..campaign import History
from ..errors import UserError
from ..forecast.primer import PRIMER_COLUMNS
from ..i18n import _, ngettext, number
from ..sources.cells import plain_text
from ..text.words import fold
from .prompt import PrimerPrompt

MOST_EXAMPLES = 5000
MOST_CHARACTERS = 2_000_000
_LONGEST_TITLE = 300
# Assistants number their lines, set them as a table or pad the separators.
_LINE = re.compile(r"\W*(?:\d+[.)]\s*)?(C\d+)\s*[;|\t]([^;|\t]*)[;|\t]([^;|\t]*)[;|\t]([^;|\t]*)[;|\t](.*)", re.I)
_WHOLE = re.compile(r"\d{1,12}|\d{1,3}([ ,.\u00a0\u202f]\d{3}){1,3}")


@dataclass(frozen=True, eq=False)
class Examples:
    rows: pd.DataFrame  # PRIMER_COLUMNS.
    faulty: int = 0
    repeated: int = 0

    @property
    def notes(self) -> list[str]:
        notes = []
        if self.faulty:
            notes.append(
                ngettext(
                    "{count} line was left out, since its contest, district, numbers or title could not be used.",
                    "{count} lines were left out, since their contest, district, numbers or title could not be used.",
                    self.faulty,
                )
            )
        if self.repeated:
            notes.append(
                ngettext(
                    "{count} example was left out, since it repeats another or a real project.",
                    "{count} examples were left out, since they repeat others or real projects.",
                    self.repeated,
                )
            )
        return notes


def read_answers(prompt: PrimerPrompt, answers: Sequence[str], earlier: pd.DataFrame | None = None) -> Examples:
    """The `earlier` examples, and those in these answers. Chatter around the lines is passed over."""
    if sum(map(len, answers)) > MOST_CHARACTERS:
        raise UserError(_("The answer is longer than {count} characters.", count=number(MOST_CHARACTERS)))
    if any(prompt.question(0)[:60] in answer for answer in answers):
        raise UserError(_("This repeats the prompt. Paste the assistant's reply instead."))
    lines = [found for answer in answers for line in answer.splitlines() if (found := _LINE.match(line[:2000]))]
    rows = [row for found in lines if (row := _example(prompt, *(cell.strip() for cell in found.groups())))]
    if len({row[-1] for row in rows}) < 2:
        message = _("The answer has no examples with different votes. Paste the whole reply, with lines like {line}")
        raise UserError(message.format(line="C1;D1;40000;135;…"))
    table = pd.concat([earlier, pd.DataFrame(rows, columns=PRIMER_COLUMNS)], ignore_index=True)
    usable = checked(table, prompt.history)
    return Examples(usable.rows, usable.faulty + len(lines) - len(rows), usable.repeated)


def checked(table: pd.DataFrame, history: History = ()) -> Examples:
    """Without personal details, rows that lack a title or votes, and titles that a contest has already had."""
    if len(table) > MOST_EXAMPLES:
        raise UserError(_("A primer may have at most {count} examples.", count=number(MOST_EXAMPLES)))
    rows = table[PRIMER_COLUMNS].reset_index(drop=True).astype({"cost": float, "votes": float})
    rows["title"] = plain_text(rows["title"].tolist())
    titles = rows["title"].map(fold)
    usable = rows["votes"].notna() & titles.str.len().between(1, _LONGEST_TITLE)
    real = {fold(title) for past in history for title in past.projects["title"]}
    repeats = usable & (rows.assign(title=titles).duplicated(["contest", "district", "title"]) | titles.isin(real))
    return Examples(rows[usable & ~repeats].reset_index(drop=True), int((~usable).sum()), int(repeats.sum()))


def _example(prompt: PrimerPrompt, code: str, district: str, cost: str, votes: str, title: str) -> tuple | None:
    contest, district = prompt.contests.get(code.upper()), district.strip('"')
    place = prompt.districts.get(district.upper(), district)
    known_place = not place or place in prompt.districts.values()
    if not (contest and known_place and _WHOLE.fullmatch(votes) and (not cost or _WHOLE.fullmatch(cost))):
        return None
    title = title.strip(" |")
    if title.startswith('"') and title.endswith('"') and title.count('"') == 2:
        title = title[1:-1]
    return contest.name, title, place, _whole(cost) or None, _whole(votes)


def _whole(text: str) -> int:
    return int(re.sub(r"\D", "", text) or 0)

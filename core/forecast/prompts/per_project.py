"""The paper's way: one call for each project. Subclasses differ in what they say of the past."""

import json
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from ...campaign import Campaign, Contest
from ...errors import UserError
from ...i18n import N_, _, number
from ...llm.chat import Request, object_schema
from ...text.boilerplate import own_words
from ..base import predictions
from .base import DATA_ONLY, Prompted, as_json, json_lines, text_up_to, whole_number

_MOST_DESCRIPTION = 1500
_REASONING_CHARACTERS = 600
_TOKENS_PER_TEXT = 400
# Turnout has been seen to double or treble between cycles, but not to grow tenfold.
_MOST_GROWTH = 10
_MOST_VOTES_ANYWHERE = 1_000_000

_TASK = N_("You forecast a participatory budget, in which residents vote on projects. The vote: {facts}")
_ASK = N_(
    "Forecast this project, one of {count} on the ballot [title, description, category, district, cost]:\n{project}\n"
    "Answer in JSON. First reason briefly in `reasoning`. Then give `votes`, an 80% interval from `low` to `high`, "
    "and `rank`, where 1 has the most votes."
)


class PerProject(Prompted):
    text_fields: ClassVar[tuple[str, ...]] = ("reasoning",)

    def shared_past(self, campaign: Campaign, contest: Contest, room: int) -> str:
        """What every project of the contest is told of the past, in at most `room` tokens."""
        return ""

    def own_past(self, campaign: Campaign, row: int, room: int) -> str:
        """What this project alone is told of the past."""
        return ""

    def predict(self, campaign: Campaign) -> pd.DataFrame:
        answers = self.refitting(lambda: self.llm.ask(self.requests(campaign), self.options.progress, self._check))
        read: list[dict[str, Any]] = [{} if answer.error else json.loads(answer.text) for answer in answers]
        return predictions(
            [fields.get("votes", np.nan) for fields in read],
            [" ".join(str(fields.get(name, "")) for name in self.text_fields).strip() for fields in read],
            [answer.error for answer in answers],
        )

    def requests(self, campaign: Campaign) -> list[Request]:
        projects = campaign.projects
        descriptions = [text[:_MOST_DESCRIPTION] for text in own_words(projects["description"].tolist())]
        shown = json_lines(projects.assign(text=descriptions), ["title", "text", "category", "district", "cost"])
        answer_tokens = _TOKENS_PER_TEXT * len(self.text_fields) + 50
        requests = {}
        for key, rows in projects.groupby("contest").indices.items():
            contest = campaign.contests[key]
            count = len(self.last_result(campaign, contest).projects) + 1 if self.options.draft else len(rows)
            task = f"{self.say(campaign, _TASK, facts=self.contest_facts(campaign, contest))}\n"
            task += self.say(campaign, DATA_ONLY)
            asks = {row: self.say(campaign, _ASK, count=count, project=shown[row]) for row in rows}
            longest = max(asks.values(), key=self.llm.model.count_tokens)
            stable = (
                f"{task}\n{self.shared_past(campaign, contest, self.room(task, longest, answer_tokens=answer_tokens))}"
            )
            if (room := self.room(stable, longest, answer_tokens=answer_tokens - 16)) < 0:
                raise self.no_room()
            for row, ask in asks.items():
                question = f"{self.own_past(campaign, row, room)}\n{ask}".strip()
                requests[row] = Request(stable.strip(), question, self._schema(count), max_tokens=answer_tokens)
        return [requests[row] for row in range(len(projects))]

    def _most_votes(self) -> int:
        if not self.history:
            return _MOST_VOTES_ANYWHERE
        past = self.history[-1]
        voters = max(contest.voters or 0 for contest in past.contests.values())
        return int(_MOST_GROWTH * max(voters or past.projects["votes"].sum(), past.projects["votes"].max()))

    def _schema(self, count: int) -> dict[str, Any]:
        votes = whole_number(0, self._most_votes())
        texts = dict.fromkeys(self.text_fields, text_up_to(_REASONING_CHARACTERS))
        return object_schema(**texts, votes=votes, low=votes, high=votes, rank=whole_number(1, count))

    def _check(self, request: Request, text: str) -> None:
        """A schema promises shape, not sense, and not every server enforces its bounds."""
        fields = json.loads(text)
        votes = fields.get("votes") if isinstance(fields, dict) else None
        if isinstance(votes, bool) or not isinstance(votes, int | float):
            raise UserError(_("The model's answer has no number of votes."))
        if not 0 <= votes <= self._most_votes():
            message = _("The model answered {votes} votes, which is impossible: at most {most} can be expected.")
            raise UserError(message.format(votes=as_json(votes)[:24], most=number(self._most_votes())))

"""The paper's way: one call for each project. Subclasses differ in what they say of the past."""

from typing import ClassVar

import numpy as np
import pandas as pd

from ...campaign import Campaign, Contest
from ...i18n import N_, language, languages
from ...llm.chat import Answer, Request
from ...text.boilerplate import own_words
from ..base import predictions
from .base import DATA_ONLY, Prompted, json_lines
from .project_answers import project_form

_MOST_DESCRIPTION = 1500
_TOKENS_PER_TEXT = 400
_MOST_GROWTH = 3  # Turnout has been seen to double or treble between cycles.
_MOST_VOTES_ANYWHERE = 1_000_000

_TASK = N_("You forecast a participatory budget, in which residents vote on projects. The vote: {facts}")
_ASK = N_(
    "Forecast this project, one of {count} on the ballot [title, description, category, district, cost]:\n{project}\n"
    "Answer in JSON. First reason briefly in `reasoning`. Then give `votes`, an 80% interval from `low` to `high`, "
    "and `rank`, where 1 has the most votes."
)
_ASK_DRAFT = N_(
    "Forecast this project, one of {count} on the ballot [title, description, category, district]:\n{project}\n"
    "Answer in JSON. First reason briefly in `reasoning`, in this language: {language}. Then give `votes`, "
    "an 80% interval from `low` to `high`, and `rank`, where 1 has the most votes."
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
        answers = self.answers(campaign)
        return predictions(
            [np.nan if answer.error else answer.value.votes for answer in answers],
            ["" if answer.error else answer.value.explanation for answer in answers],
            [answer.error for answer in answers],
        )

    def answers(self, campaign: Campaign) -> list[Answer]:
        """One for each project. Its `value` is a ProjectAnswer."""
        return self.with_shorter_retries(lambda: self.llm.ask(self.requests(campaign), self.options.progress))

    def requests(self, campaign: Campaign) -> list[Request]:
        lines = self._lines(campaign.projects)
        answer_tokens = _TOKENS_PER_TEXT * len(self.text_fields) + 50
        requests = {}
        for key, rows in campaign.projects.groupby("contest").indices.items():
            contest = campaign.contests[key]
            count = len(self.last_result(campaign, contest).projects) + 1 if self.options.draft else len(rows)
            form = project_form(self.text_fields, self._most_votes(campaign, contest), count)
            task = f"{self.say(campaign, _TASK, facts=self.contest_facts(campaign, contest))}\n"
            task += self.say(campaign, DATA_ONLY)
            asks = {row: self._ask(campaign, lines[row], count) for row in rows}
            longest = max(asks.values(), key=self.count_tokens)
            past = self.shared_past(campaign, contest, self.room(task, longest, answer_tokens=answer_tokens))
            stable = f"{task}\n{past}".strip()
            room = self.room(stable, longest, answer_tokens=answer_tokens - 16)
            if room < 0:
                raise self.no_room()
            for row, ask in asks.items():
                question = f"{self.own_past(campaign, row, room)}\n{ask}".strip()
                requests[row] = Request(stable, question, form, max_tokens=answer_tokens)
        return [requests[row] for row in range(len(lines))]

    def _lines(self, projects: pd.DataFrame) -> list[str]:
        descriptions = [text[:_MOST_DESCRIPTION] for text in own_words(projects["description"].tolist())]
        columns = ["title", "description", "category", "district"]
        # A draft's price is a guess, and must not buy votes.
        if not self.options.draft:
            columns.append("cost")
        return json_lines(projects.assign(description=descriptions), columns)

    def _ask(self, campaign: Campaign, line: str, count: int) -> str:
        if self.options.draft:
            return self.say(campaign, _ASK_DRAFT, count=count, project=line, language=languages()[language.get()])
        return self.say(campaign, _ASK, count=count, project=line)

    def _most_votes(self, campaign: Campaign, contest: Contest) -> int:
        """A draft joins the last vote as it was. A new cycle may bring more voters."""
        if not self.history:
            return _MOST_VOTES_ANYWHERE
        if self.options.draft:
            return _most_possible(self.last_result(campaign, contest))
        return _MOST_GROWTH * _most_possible(self.history[-1])


def _most_possible(result: Campaign) -> int:
    """A vote from every voter. Where voters give points, or their number is unknown, all that were cast."""
    limits = []
    for key, votes in result.projects.groupby("contest")["votes"]:
        contest = result.contests[str(key)]
        one_each = contest.vote_type in ("approval", "choose-1")
        limits.append(max(contest.voters, votes.max()) if contest.voters and one_each else votes.sum())
    return int(max(limits))

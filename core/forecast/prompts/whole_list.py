"""An LLM reads a contest's whole list at once. The order is the model's; the scale of votes is the history's."""

import math
import zlib
from collections.abc import Sequence
from itertools import islice
from string import ascii_uppercase

import numpy as np
import pandas as pd
from scipy.special import ndtri

from ...campaign import Campaign, Contest
from ...errors import UserError
from ...i18n import N_, _
from ...llm.chat import Request
from ...text.boilerplate import own_words
from ..base import predictions
from .base import DATA_ONLY, Prompted, json_lines, with_ranks
from .list_answers import ListAnswer, joined_scores, read_answer
from .list_forms import MOST_PROPERTIES, list_form

_MOST_IN_PART = 250
_FEWEST_IN_PART = 6
_OVERLAP = 0.3
_TOKENS_PER_ANSWER = 30  # Small models spell digits one by one, and pad JSON with spaces.
_DESCRIPTION_CHARACTERS = 280
_PAST_SHARE_OF_ROOM = 0.4
_PAST_CYCLES = 2
_REASKS = 2
_ANCHORS = 5
# An order that is partly wrong should spread the votes less than the true order does.
_CAUTION = 0.75

_TASK = N_(
    "You forecast a participatory budget, in which residents vote on projects. Estimate the votes of every new "
    "project; what counts is their order. Think about who would turn out for each: how many people know and use "
    "the place, whether a school, club or campaign will rally its members, how clear and appealing the title is on "
    "a long ballot, and whether similar rivals split its voters. Use the past results for the tastes of the city "
    "and of each district, and for projects that return. Give different projects different numbers."
)
_PAST = N_("Results in {year}, most votes first [title, category, district, cost, votes]:")
_NEW = N_("The vote: {facts}\nIts projects, in random order [id, title, category, district, cost, description]:")
_AS_JSON = N_("Answer with one JSON object that gives each id its votes.")
_AS_JSON_LIST = N_("Answer in JSON, with a list `forecasts` that has `id` and `votes` for every project.")
_AS_CSV = N_("Answer with CSV under the header id,votes: one line for each of the {count} ids, each exactly once.")


class WholeList(Prompted):
    name = "whole-list"
    summary = N_("An LLM reads the past results and the whole new list at once.")
    needs_history = False

    def predict(self, campaign: Campaign) -> pd.DataFrame:
        return self.with_shorter_retries(lambda: self._ask(campaign))

    def requests(self, campaign: Campaign) -> list[Request]:
        listed = self._listed(campaign)
        return [
            request
            for shuffle in range(self.options.shuffles)
            for key, rows in listed.sample(frac=1, random_state=shuffle).groupby("contest")
            if len(rows) > 1
            for request in self._parts(campaign, campaign.contests[str(key)], rows, shuffle)
        ]

    def prompt(self, campaign: Campaign) -> str:
        """Everything in one text, to be pasted into a chat assistant."""
        parts = [self._task(campaign)]
        for key, rows in self._listed(campaign).groupby("contest"):
            contest = campaign.contests[str(key)]
            past = ["\n".join([heading, *lines]) for heading, lines in self._past(campaign, contest, _PAST_CYCLES)]
            parts += [*past, "\n".join([self._heading(campaign, contest), *rows["line"]])]
        return "\n\n".join([*parts, self.say(campaign, _AS_CSV, count=len(campaign.projects))]) + "\n"

    def from_answers(self, campaign: Campaign, replies: Sequence[str]) -> pd.DataFrame:
        """`predict`, from what an assistant answered to `prompt` and then to each `follow_up`."""
        ids = neutral_ids(campaign)
        answer, *later = (read_answer(reply, set(ids)) for reply in replies)
        for addition in later:
            # Places in a short follow-up say nothing about places in the whole list.
            if answer.counted and addition.counted:
                answer.scores |= addition.scores
                answer.invented += addition.invented
        if len(answer.scores) < min(2, len(ids)):
            message = _("The answer has no forecast for this prompt's ids ({first} to {last}). Paste the whole reply.")
            raise UserError(message.format(first=ids[0], last=ids[-1]))
        return self._predictions(campaign, [answer], "")

    def follow_up(self, campaign: Campaign, predicted: pd.DataFrame) -> str:
        """What to ask the assistant about the ids that it left out or repeated, or ""."""
        missing = np.array(neutral_ids(campaign))[predicted["votes"].isna()]
        ask = N_("These ids are missing or were given twice. Give each one line of id,votes on the same scale: {ids}")
        return self.say(campaign, ask, ids=", ".join(missing)) if len(missing) else ""

    def _ask(self, campaign: Campaign) -> pd.DataFrame:
        listed, requests = self._listed(campaign), self.requests(campaign)
        answers: list[ListAnswer] = []
        failure = ""
        for attempt in range(1, _REASKS + 2):
            for reply in self.llm.ask(requests, self.options.progress):
                if reply.error:
                    failure = reply.error
                else:
                    answers.append(reply.value)
            done = listed["id"].isin({key for answer in answers for key in answer.scores})
            # A few projects that have a score go along, to tie the new answers to the same scale.
            again = pd.concat([listed[~done], listed[done].groupby("contest").head(_ANCHORS)])
            requests = [
                request
                for key, rows in again[again["contest"].isin(listed.loc[~done, "contest"])].groupby("contest")
                if len(rows) > 1
                for request in self._parts(campaign, campaign.contests[str(key)], rows, -attempt)
            ]
            if not requests:
                break
        return self._predictions(campaign, answers, failure)

    def _predictions(self, campaign: Campaign, answers: Sequence[ListAnswer], failure: str) -> pd.DataFrame:
        if invented := sorted({key for answer in answers for key in answer.invented}):
            self.note(_("Ids that are not on the list were ignored: {ids}.", ids=", ".join(invented[:20])))
        scores = pd.Series(neutral_ids(campaign)).map(joined_scores(answers)).astype(float)
        by_contest = scores.groupby(campaign.projects["contest"])
        share = (by_contest.rank() - 0.5) / by_contest.transform("count")
        share = share.mask(by_contest.transform("size") == 1, 0.5)
        votes = self.scale.votes(campaign, _CAUTION * ndtri(share.fillna(0.5).to_numpy()))
        missing = failure or _("The model left this project out, or gave it twice.")
        return predictions(np.where(share.isna(), np.nan, votes), "", np.where(share.isna(), missing, ""))

    def _parts(self, campaign: Campaign, contest: Contest, rows: pd.DataFrame, sample: int) -> list[Request]:
        """The list in as few overlapping parts as the context allows."""
        task, heading = self._task(campaign), self._heading(campaign, contest)
        room, count = self.room(task, heading, self.say(campaign, _AS_JSON_LIST), answer_tokens=100), self.count_tokens
        sizes = rows["line"].map(count) + _TOKENS_PER_ANSWER + 1
        if sizes.nlargest(_MOST_IN_PART).sum() > room * (1 - _PAST_SHARE_OF_ROOM):
            if (rows["line"] != rows["short_line"]).any():
                self.note(_("To fit the model's context, the prompt leaves out the descriptions."))
            rows = rows.assign(line=rows["short_line"])
            sizes = rows["line"].map(count) + _TOKENS_PER_ANSWER + 1
        most = min(int((np.sort(sizes)[::-1].cumsum() <= room * (1 - _PAST_SHARE_OF_ROOM)).sum()), _MOST_IN_PART)
        if most < min(_FEWEST_IN_PART, len(rows)):
            raise self.no_room()
        stable = "\n".join([task, *self._fitted_past(campaign, contest, room - int(sizes.nlargest(most).sum()))])
        steps = math.ceil((len(rows) - most) / (most * (1 - _OVERLAP)))
        if steps:
            self.note(_("A long list was split into overlapping parts, which were joined on one scale."))
        parts = [rows.iloc[start : start + most] for start in np.linspace(0, len(rows) - most, steps + 1).astype(int)]
        ask = self.say(campaign, _AS_JSON if most <= MOST_PROPERTIES else _AS_JSON_LIST)
        return [
            Request(
                stable,
                "\n".join([heading, *part["line"], ask]),
                list_form(part["id"].tolist()),
                max_tokens=_TOKENS_PER_ANSWER * len(part) + 100,
                sample=sample % 2**16,
            )
            for part in parts
        ]

    def _task(self, campaign: Campaign) -> str:
        return f"{self.say(campaign, _TASK)}\n{self.say(campaign, DATA_ONLY)}"

    def _heading(self, campaign: Campaign, contest: Contest) -> str:
        return self.say(campaign, _NEW, facts=self.contest_facts(campaign, contest))

    def _past(self, campaign: Campaign, contest: Contest, cycles: int) -> list[tuple[str, list[str]]]:
        results = self.scale.previous_contests(campaign, contest)
        # A new contest is shown the leaders and some of the rest of the last cycle.
        shown = list(islice(results, cycles)) or self.history[-1:]
        sections = []
        for past in reversed(shown):
            rows = with_ranks(past.projects).sort_values("rank", kind="stable")
            lines = json_lines(rows, ["title", "category", "district", "cost", "votes"])
            step = math.ceil(len(lines) / _MOST_IN_PART) if len(past.contests) > 1 else 1
            sections.append((self.say(campaign, _PAST, year=past.cycle or "?"), lines[::step]))
        return sections

    def _fitted_past(self, campaign: Campaign, contest: Contest, room: int) -> list[str]:
        count = self.count_tokens
        sections = self._past(campaign, contest, _PAST_CYCLES)
        whole = [line for heading, lines in sections for line in (heading, *lines)]
        if sum(count(line) + 1 for line in whole) <= room or not sections:
            return whole
        heading, lines = sections[-1]
        return [heading, *self.within(lines, room - count(heading) - 1)]

    def _listed(self, campaign: Campaign) -> pd.DataFrame:
        texts = [
            " ".join(text.split())[:_DESCRIPTION_CHARACTERS]
            for text in own_words(campaign.projects["description"].tolist())
        ]
        rows = campaign.projects.assign(id=neutral_ids(campaign), text=texts)
        columns = ["id", "title", "category", "district", "cost"]
        short = json_lines(rows, columns)
        return rows.assign(short_line=short, line=json_lines(rows, [*columns, "text"]) if any(texts) else short)


def neutral_ids(campaign: Campaign) -> list[str]:
    """Ids in the campaign's blind order. Their letters follow from the list, so an answer to another is noticed."""
    mark = zlib.crc32("\n".join(campaign.projects["title"].tolist()).encode())
    letters = ascii_uppercase[mark % 26] + ascii_uppercase[mark // 26 % 26]
    return [f"{letters}{number:03}" for number in range(1, len(campaign.projects) + 1)]

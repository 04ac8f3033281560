"""The paper's retrieval-augmented prompt, plain and with a step back."""

import numpy as np
import pandas as pd

from ...campaign import Campaign, Contest
from ...i18n import N_, _
from ...text.search import Index
from .base import json_lines, with_ranks
from .per_project import PerProject

_LEADERS, _SIMILAR, _IN_DISTRICT = 15, 8, 4
_COLUMNS = ["title", "district", "cost", "votes", "rank"]

_SUMMARY = N_(
    "In the last vote, {count} projects got {total} votes in all. The fewest, the lower quartile, the median, "
    "the upper quartile and the most were {quartiles}. Past projects are given as [title, district, cost, votes, rank]."
)
_TURNOUT = N_("Voters in the last vote: {voters}.")
_STEP_BACK = N_(
    "Before you judge a project, step back: in `drivers`, state what decides results in this city in general. "
    "Then apply that in `reasoning`."
)
_RIVALS = N_("Projects in its district: {then} last time, {now} now.")

Sections = dict[str, list[str]]


class Rag(PerProject):
    name = "rag"
    summary = N_("An LLM sees one project, a summary of the last cycle and the most similar past projects.")

    def _fit(self) -> None:
        self.past = with_ranks(self.history[-1].projects)
        self.index = Index(self.past)

    def shared_past(self, campaign: Campaign, contest: Contest, room: int) -> str:
        result = self.last_result(campaign, contest)
        past = with_ranks(result.projects)
        quartiles = ", ".join(f"{votes:.0f}" for votes in past["votes"].quantile([0, 0.25, 0.5, 0.75, 1]))
        opening = [self.say(campaign, _SUMMARY, count=len(past), total=round(past["votes"].sum()), quartiles=quartiles)]
        if voters := max(earlier.voters or 0 for earlier in result.contests.values()):
            opening.append(self.say(campaign, _TURNOUT, voters=voters))
        if "drivers" in self.text_fields:
            opening.append(self.say(campaign, _STEP_BACK))
        districts = past[past["district"] != ""].groupby("district")["votes"].agg(["size", "mean"]).reset_index()
        sections = {
            N_("Its leaders:"): json_lines(past.nlargest(_LEADERS, "votes"), _COLUMNS),
            N_("Its districts [district, projects, mean votes]:"): json_lines(districts, districts.columns),
        }
        return self._fitted_text(campaign, " ".join(opening), sections, room // 2)

    def own_past(self, campaign: Campaign, row: int, room: int) -> str:
        project = campaign.projects.iloc[row]
        likeness = self.index.likeness([project["title"]], private=self.options.draft)[0]
        similar = self.past.iloc[np.argsort(-likeness, kind="stable")]
        sections = {N_("The most similar past projects:"): json_lines(similar.head(_SIMILAR), _COLUMNS)}
        rivals = ""
        if project["district"]:
            local: pd.DataFrame = similar[similar["district"] == project["district"]]
            now = len(local) + 1 if self.options.draft else (campaign.projects["district"] == project["district"]).sum()
            rivals = self.say(campaign, _RIVALS, then=len(local), now=now)
            sections[N_("The leaders in its district:")] = json_lines(local.nlargest(_IN_DISTRICT, "votes"), _COLUMNS)
            sections[N_("The most similar in its district:")] = json_lines(local.head(_IN_DISTRICT), _COLUMNS)
        return self._fitted_text(campaign, rivals, sections, room)

    def _fitted_text(self, campaign: Campaign, opening: str, sections: Sections, room: int) -> str:
        """The sections, losing the ends of the longest until they fit."""
        while True:
            parts = ["\n".join([self.say(campaign, title), *lines]) for title, lines in sections.items() if lines]
            text = "\n".join([opening, *parts]).strip()
            if self.count_tokens(text) <= room:
                return text
            if not parts:
                raise self.no_room()
            max(sections.values(), key=len).pop()
            self.note(_("To fit the model's context, the prompt shows fewer leaders, districts and similar projects."))


class RagStepBack(Rag):
    name = "rag-sb"
    summary = N_("As rag, but the LLM first states what drives results in this city.")
    text_fields = ("drivers", "reasoning")

"""The paper's in-context prompt."""

from ...campaign import Campaign, Contest
from ...i18n import N_
from .base import json_lines
from .per_project import PerProject

_HEADING = N_("The results of the last vote, in no order [title, category, district, cost, votes]:")


class InContext(PerProject):
    name = "ic"
    summary = N_("An LLM sees one project and every result of the last cycle.")

    def shared_past(self, campaign: Campaign, contest: Contest, room: int) -> str:
        heading = self.say(campaign, _HEADING)
        past = self.last_result(campaign, contest).projects
        lines = json_lines(past, ["title", "category", "district", "cost", "votes"])
        return "\n".join([heading, *self.within(lines, room - self.count_tokens(heading))])

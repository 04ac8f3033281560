from dataclasses import replace
from datetime import date

import pandas as pd
import pytest

from core.campaign import Campaign
from core.organizing.importing import imports, save_imports
from core.workspace.forecasts import keep_forecast
from core.workspace.identity import new_id
from core.workspace.records import FORECASTS, SavedForecast


class Organizer:
    """The steps that the workspace's tests share."""

    @staticmethod
    def file(titles=("Pond", "Park"), contests=(), **columns):
        """A campaign as the reader gives it: numbered from 1, in one nameless contest unless the columns say more."""
        numbers = [str(number) for number in range(1, len(titles) + 1)]
        rows = {"contest": "list", "project_id": numbers, "title": list(titles), "cost": 10.0} | columns
        return Campaign("", 0, pd.DataFrame(rows), {contest.id: contest for contest in contests})

    @staticmethod
    def plan(file, city="Łąki", cycle=2025, known=(), **answers):
        (incoming,) = imports([file], city, [cycle], known)
        return replace(incoming, **answers)

    def save(self, file, city="Łąki", cycle=2025, renamings=None, **answers):
        return save_imports([self.plan(file, city, cycle, **answers).to_save(renamings=renamings)])[0]

    @staticmethod
    def forecast(campaign, source="an assistant"):
        """Its reasoning is each project's title, which shows what a row was made for."""
        rows = list(zip(campaign.stable_ids, [1.0] * len(campaign.projects), campaign.projects["title"], strict=True))
        keep_forecast(SavedForecast(campaign.id, new_id(), "whole-list", source, date.today(), (1, 1), rows, True))

    @staticmethod
    def forecast_titles(campaign):
        """For each project that a saved forecast is about: its title now, and its title then."""
        titles = dict(zip(campaign.stable_ids, campaign.projects["title"], strict=True))
        rows = [row for saved in FORECASTS.all(campaign.id) for row in saved.rows]
        return sorted((titles[key], then) for key, _votes, then in rows if key in titles)


@pytest.fixture
def organizer():
    return Organizer()

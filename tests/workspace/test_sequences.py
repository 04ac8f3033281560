"""Any sequence of an organizer's actions, some from stale tabs, beside a plain model of what should be so."""

import shutil
from contextlib import suppress
from dataclasses import replace

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from core.campaign import Contest
from core.errors import UserError
from core.sources.cities import city_names, load_city
from core.text.names import recurring_name
from core.workspace import undo
from core.workspace.campaigns import delete_campaign, edit_campaign, rename_city
from core.workspace.cities import find_campaign, saved_campaigns
from core.workspace.publication import publication, publish
from core.workspace.records import CAMPAIGNS, FORECASTS

CITIES = st.sampled_from(["Alder", "ALDÉR", "Birch", "Brindlemouth"])
CYCLES = st.sampled_from([2025, 2026])
CONTESTS = st.sampled_from(["North", "South"])
# No two are alike, so a title stands for one project. Files number them afresh.
TITLES = st.lists(st.sampled_from(["aaa", "bbb", "ccc", "ddd", "eee", "fff"]), min_size=1, max_size=4, unique=True)
ANY = st.integers(0, 50)


def test_records_stay_with_their_projects_and_visitors_see_only_what_was_published(organizer, home):
    class Organizing(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            shutil.rmtree(home / "workspace", ignore_errors=True)
            self.copies = []  # Every version that a tab may still hold.
            self.published = {}  # By campaign id: the ids of the contests that were agreed to, or None for all.
            self.before_last_change = None

        def copy(self, at):
            return self.copies[-1 - at % min(len(self.copies), 4)]

        def contents(self):
            return {
                saved.id: (saved.projects, organizer.forecast_titles(saved.campaign)) for saved in saved_campaigns()
            }

        @rule(city=CITIES, cycle=CYCLES, name=CONTESTS, titles=TITLES, voted=st.booleans(), keep=st.booleans())
        def save(self, city, cycle, name, titles, voted, keep):
            before = self.contents()
            columns = {"description": [f"About {title}" if not voted else "" for title in titles]}
            file = organizer.file(titles, [Contest("list", name)], votes=5 if voted else None, **columns)
            saved = organizer.save(file, city, cycle, keep_others=keep)
            self.copies.append(saved)
            if saved.id in before:
                self.before_last_change = {saved.id: before[saved.id]}
                if keep:
                    assert organizer.forecast_titles(saved.campaign) == before[saved.id][1]
                    assert len(saved.projects) >= len(before[saved.id][0])

        @precondition(lambda self: self.copies)
        @rule(at=ANY)
        def forecast(self, at):
            with suppress(UserError):
                organizer.forecast(self.copy(at).campaign, f"assistant {len(FORECASTS.all())}")

        @precondition(lambda self: self.copies)
        @rule(at=ANY, city=st.none() | CITIES, cycle=CYCLES, budget=st.sampled_from([None, 10, 20]), name=CONTESTS)
        def edit(self, at, city, cycle, budget, name):
            opened, before = self.copy(at), self.contents()
            contests = {one.id: replace(one, budget=budget, name=name) for one in opened.contests}
            edited = replace(opened.campaign, city=city or opened.city, cycle=cycle, contests=contests)
            with suppress(UserError):
                self.copies.append(edit_campaign(opened, edited, {}))
            assert self.contents() == before

        @precondition(lambda self: self.copies)
        @rule(at=ANY, name=CITIES)
        def rename(self, at, name):
            before = self.contents()
            with suppress(UserError):
                rename_city(self.copy(at).city_id, name)
            assert self.contents() == before

        @precondition(lambda self: self.copies)
        @rule(at=ANY, whole=st.booleans(), withdraw=st.booleans())
        def publish(self, at, whole, withdraw):
            saved = find_campaign(self.copy(at).id)
            if withdraw or not saved:
                publish(publication(), "", [], [], "", "")
                self.published = {}
            elif saved.campaign.finished:
                name = recurring_name(saved.contests[0])
                publish(publication(), saved.city_id, [saved.id], [] if whole else [name], "", "")
                chosen = {one.id for one in saved.contests if recurring_name(one) == name}
                self.published = {saved.id: None if whole else chosen}
                assert saved.id in [past.id for past in load_city(saved.city, visitor=True).campaigns]

        @precondition(lambda self: self.copies)
        @rule(at=ANY)
        def delete(self, at):
            opened, before = self.copy(at), self.contents()
            with suppress(UserError):
                delete_campaign(opened)
                assert before[opened.id][0] == opened.projects  # Only what was on screen is ever deleted.
                self.before_last_change = {opened.id: before.pop(opened.id)}
            assert self.contents() == before

        @precondition(lambda self: undo.last_change())
        @rule()
        def undo(self):
            undo.undo(undo.last_change())
            for key, (projects, forecasts) in self.before_last_change.items():
                assert self.contents()[key][0] == projects and set(self.contents()[key][1]) >= set(forecasts)
                self.copies.append(find_campaign(key))

        @invariant()
        def every_record_is_with_its_own_projects(self):
            campaigns = saved_campaigns()
            assert not CAMPAIGNS.damaged() and len({(one.city_id, one.cycle) for one in campaigns}) == len(campaigns)
            assert {saved.campaign_id for saved in FORECASTS.all()} <= {saved.id for saved in campaigns}
            for saved in campaigns:
                assert all(now == then for now, then in organizer.forecast_titles(saved.campaign))
                assert all(row.get("description", row["title"]).endswith(row["title"]) for row in saved.projects)

        @invariant()
        def visitors_see_only_what_was_published(self):
            own = {saved.id for saved in saved_campaigns()}
            for name in {"Alder", "ALDÉR", "Birch", "Brindlemouth"} & set(city_names(visitor=True).values()):
                if name == "Brindlemouth" and not any(saved.city == name for saved in saved_campaigns()):
                    continue
                for past in load_city(name, visitor=True).campaigns:
                    if past.id in own:
                        assert past.finished and set(past.contests) <= (self.published[past.id] or set(past.contests))

    run_state_machine_as_test(Organizing, settings=settings(max_examples=25, stateful_step_count=25))

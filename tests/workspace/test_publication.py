from dataclasses import replace

import pytest

from core.campaign import Contest
from core.errors import UserError
from core.organizing import difference
from core.sources.cities import city_names, load_city
from core.workspace import undo
from core.workspace.campaigns import delete_campaign, edit_campaign, rename_city
from core.workspace.publication import publication, publish, published_contests
from core.workspace.records import CAMPAIGNS, PUBLICATION


@pytest.fixture
def saved(organizer):
    organizer.save(organizer.file(votes=[1, 2]), "Secretville")
    contests = [Contest("n", "North"), Contest("s", "South")]
    return organizer.save(organizer.file(contests=contests, contest=["n", "s"], votes=[1, 2]))


def show(saved, *contests):
    return publish(publication(), saved.city_id, [saved.id], contests, "", "")


def seen():
    (name,) = city_names(visitor=True).values()
    return name, sorted(title for past in load_city(name, visitor=True).campaigns for title in past.projects["title"])


def test_publication_follows_a_renamed_city_and_contest(saved):
    show(saved, "north")
    assert seen() == ("Łąki", ["Pond"])
    swapped = {"North": Contest("North", "South"), "South": Contest("South", "North")}
    edit_campaign(saved, replace(saved.campaign, cycle=2026, contests=swapped), {})
    rename_city(saved.city_id, "Meadows")
    assert seen() == ("Meadows", ["Pond"])
    assert published_contests(publication()) == ["south"]


def test_a_contest_added_later_is_not_published_with_the_chosen_ones(saved, organizer):
    show(saved, "north")
    organizer.save(organizer.file(["Pier"], [Contest("list", "East")], votes=[4]))
    assert seen() == ("Łąki", ["Pond"])


def test_after_a_deletion_visitors_get_the_public_cities_and_no_other_name(saved):
    show(saved)
    assert "public cities instead" in difference.of_deleting(saved)[-1]
    delete_campaign(saved)
    assert "Toulouse" in city_names(visitor=True).values()
    for name in ("Łąki", "Secretville"):
        with pytest.raises(UserError, match="There is no city") as refusal:
            load_city(name, visitor=True)
        assert "Secretville" not in str(refusal.value).partition("Choose")[2]
    undo.undo(undo.last_change())
    assert seen() == ("Łąki", ["Park", "Pond"])


def test_an_undo_does_not_publish_what_was_never_published(saved, organizer):
    show(organizer.save(organizer.file(["Pier"], votes=[4]), keep_others=False))
    undo.undo(undo.last_change())
    assert "Łąki" not in city_names(visitor=True).values()


def test_an_own_city_needs_a_cycle_and_a_link_must_be_a_web_address(saved):
    with pytest.raises(UserError, match="Choose a finished cycle"):
        publish(publication(), saved.city_id, [], [], "", "")
    for link in ("javascript:alert(1)", "example.org", "http://127.0.0.1:80x"):
        with pytest.raises(UserError, match="https://"):
            publish(publication(), "", [], [], "", link)


def test_settings_from_a_stale_tab_do_not_publish_again(saved):
    opened = show(saved)
    publish(opened, "", [], [], "", "")
    with pytest.raises(UserError, match="another tab"):
        publish(opened, saved.city_id, [saved.id], [], "A new rule", "")
    assert publication().city_id == ""


def test_only_the_chosen_contests_of_a_public_city_are_shown(mirror):
    publish(publication(), "katowice", [], ["ligotapanewniki"], "", "")
    assert {len(past.contests) for past in load_city("Katowice", visitor=True).campaigns} == {1}


@pytest.mark.parametrize("damaged", ["campaign", "settings"])
def test_damage_shows_a_visitor_no_more_and_no_path(saved, home, damaged):
    show(saved, "north")
    (CAMPAIGNS.path(saved.key) if damaged == "campaign" else PUBLICATION.path("publication")).write_text("{")
    with pytest.raises(UserError, match="cannot be opened just now") as refusal:
        seen()
    assert str(home) not in str(refusal.value)

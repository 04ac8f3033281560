import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.duplicates import judged_pairs
from core.sources.demo import demo_campaigns
from core.text import duplicates
from core.text.duplicates import LARGEST_GROUP, find_duplicates
from core.text.likeness import LIKELY, Collection, DraftSearch

pytestmark = pytest.mark.usefixtures("any_encoder")

STOCK = "The technical department has examined this idea. It is feasible, subject to a survey of buried pipes."
TOWN = demo_campaigns()[0].projects[["title", "description", "district"]].assign(contest="")


def frame(*rows):
    table = pd.DataFrame([{"title": row} if isinstance(row, str) else row for row in rows])
    texts = ["title", "description", "district", "contest"]
    return table.assign(**{name: table[name].fillna("") if name in table else "" for name in texts})


def in_town(*rows):
    return pd.concat([frame(*rows), TOWN], ignore_index=True)


def groups(ideas, **options):
    return [group.rows for group in find_duplicates(ideas, **options)]


@pytest.mark.parametrize("listed", [frame, in_town])
@pytest.mark.parametrize(
    ("first", "second", "likely"),
    [
        ("Skating rink in Fallow Park", "SKATING RINK IN FALLOW PARK!", True),
        ("Skating rink in Fallow Park", "A new skating rink for Fallow Park", True),
        ("Tężnia solankowa w Parku Żurawim", "Budowa tezni solankowej w parku Zurawim", True),
        ({"title": "Tango lessons", "district": "East"}, "Tango lessons", True),
        ("Widen the footway on Oak Street", "Widen the footway on Elm Street", False),
        ("Boisko przy Szkole Podstawowej nr 501", "Boisko przy Szkole Podstawowej nr 502", False),
        ("planter des arbres rue des mésanges", "planter des arbres rue des tonneliers", False),
        ({"title": "Tango lessons", "district": "East"}, {"title": "Tango lessons", "district": "West"}, False),
        ({"title": "Tango lessons", "contest": "a"}, {"title": "Tango lessons", "contest": "b"}, False),
        ("Toilets in Fallow Park", "Concerts in Fallow Park", False),
        ({"title": "Tango lessons", "description": STOCK}, {"title": "Owl boxes", "description": STOCK}, False),
    ],
)
def test_likely_pairs(listed, first, second, likely):
    ideas = listed(first, second)
    assert ((0, 1) in groups(ideas, least=LIKELY)) == likely
    assert (Collection(ideas[1:]).likeness_to(ideas[:1])[0] >= LIKELY) == likely


def test_descriptions_match_ideas_whose_titles_differ():
    ideas = in_town(
        {"title": "Somewhere to cool off", "description": "A splash fountain for children on Tanpit Square."},
        {"title": "Water play", "description": "Children would love a fountain to splash in on Tanpit Square."},
    )
    assert (0, 1) in groups(ideas)


def test_a_mere_title_finds_an_idea_with_a_long_description():
    search = DraftSearch(in_town({"title": "Archery range in Fallow Park", "description": " ".join(TOWN["title"])}))
    assert search.likeness_to(frame("An archery range for Fallow Park"))[0] >= LIKELY


def test_coordinates_tell_which_of_two_is_the_same_place():
    spots = [{"title": "Boules court", "latitude": latitude, "longitude": 3.0} for latitude in (50.0005, 50.05)]
    draft = frame({"title": "Boules court", "latitude": 50.0, "longitude": 3.0})
    near, far = Collection(frame(*spots)).likeness_to(draft)
    assert near > 1.3 * far


def test_the_maps_default_pin_is_no_evidence():
    assert find_duplicates(TOWN.assign(latitude=50.0, longitude=3.0)) == find_duplicates(TOWN)


def test_a_text_under_every_idea_makes_no_duplicates():
    assert set(groups(TOWN.assign(description=TOWN["description"] + " " + STOCK))) <= set(groups(TOWN))


def test_a_vague_title_does_not_chain_two_places():
    ideas = in_town("Archery range in Fallow Park", "Archery range", "Archery range in Tansy Park")
    assert not any({0, 2} <= set(rows) for rows in groups(ideas, least=LIKELY))


def test_many_copies_come_in_groups_short_enough_to_read():
    sizes = [len(rows) for rows in groups(frame(*["Outdoor gym in Fallow Park"] * 60))]
    assert sum(sizes) == 60 and max(sizes) <= LARGEST_GROUP and len(sizes) <= 4


def test_weak_leads_mark_at_most_a_third():
    things, streets = ["Boules court", "Drinking fountain", "Bicycle racks"], ["Oak", "Elm", "Yew", "Ash", "Fir", "Bay"]
    ideas = frame(*[f"{thing} on {street} Street" for thing in things for street in streets])
    assert 0 < sum(map(len, groups(ideas))) <= len(ideas) / 3


@pytest.mark.parametrize("districts", [True, False])
def test_a_list_that_is_split_keeps_its_copies_together(monkeypatch, districts):
    monkeypatch.setattr(duplicates, "_LARGEST_PART", 40)
    twice = pd.concat([TOWN, TOWN], ignore_index=True)
    found = groups(twice if districts else twice.assign(district=""), least=0.95)
    assert len({(row, row + len(TOWN)) for row in range(len(TOWN))} - set(found)) <= 3


def test_the_demo_town_shows_a_duplicate():
    projects = demo_campaigns()[-1].projects
    assert projects["title"].iloc[list(groups(projects, least=LIKELY)[0])].str.contains("oilet").all()


def test_untitled_ideas_and_empty_lists_have_no_groups():
    assert groups(frame("", "", "?")) == groups(TOWN.head(0)) == groups(TOWN.head(1)) == []


@given(st.lists(st.text(max_size=12) | st.sampled_from(["Oak trees", "Oak trees 2", "I"]), min_size=1, max_size=9))
def test_any_titles_give_well_formed_groups(titles):
    found = find_duplicates(frame(*titles))
    members = [row for group in found for row in group.rows]
    assert len(members) == len(set(members))
    assert all(len(group.rows) > 1 and 0 < group.similarity <= 1 for group in found)
    assert np.all(np.diff([group.similarity for group in found]) <= 0)


def test_accuracy_on_real_pairs_does_not_slip(mirror):
    pairs = judged_pairs("tuning", LIKELY)
    found, true = pairs["grouped"], pairs["label"] == "duplicate"
    assert (found & true).sum() / found.sum() >= 0.75
    assert (found & true).sum() / true.sum() >= 0.6

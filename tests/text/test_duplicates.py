import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.duplicates import judged_pairs
from core.campaign import Campaign
from core.sources.demo import demo_campaigns
from core.text import encoder
from core.text.duplicates import compare, find_overlaps

STOCK = "The technical department has examined this idea. It is feasible, subject to a survey of buried pipes."
TOWN = demo_campaigns()[0].projects.assign(contest="")


def frame(*rows):
    table = pd.DataFrame([{"title": row} if isinstance(row, str) else row for row in rows])
    return Campaign("", 0, table.assign(project_id=range(len(table)))).projects


def zeros(projects):
    return np.zeros((len(projects), encoder.WIDTH), np.float32)


@pytest.fixture(scope="module")
def vectors(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BALLOTCAST_HOME", str(tmp_path_factory.mktemp("encoder")))
        if not encoder.available():
            pytest.skip("needs the text encoder, which could not be downloaded")
        model = encoder.load()
    return lambda projects: model(projects["title"].tolist()).astype(np.float32)


@pytest.fixture(params=["encoder", "spelling alone"])
def embed(request):
    return request.getfixturevalue("vectors") if request.param == "encoder" else zeros


def groups(projects, embed):
    return [(group.kind, group.rows) for group in find_overlaps(projects, embed(projects))]


@pytest.mark.parametrize("among_others", [False, True])
@pytest.mark.parametrize(
    ("first", "second", "kind"),
    [
        ("Skating rink in Fallow Park", "SKATING RINK IN FALLOW PARK!", "duplicate"),
        ("Skating rink in Fallow Park", "A new skating rink for Fallow Park", "duplicate"),
        ("Tężnia solankowa w Parku Żurawim", "Budowa tezni solankowej w parku Zurawim", "duplicate"),
        ("Widen the footway on Oak Street", "Widen the footway on Elm Street", "related"),
        ("Oak Street trampolines", "Elm Street trampolines", "related"),
        ("Boisko przy Szkole Podstawowej nr 501", "Boisko przy Szkole Podstawowej nr 502", "related"),
        ("planter des arbres rue des mésanges", "planter des arbres rue des tonneliers", "related"),
        ({"title": "Tango lessons", "district": "East"}, {"title": "Tango lessons", "district": "West"}, "related"),
        ({"title": "Tango lessons", "contest": "a"}, {"title": "Tango lessons", "contest": "b"}, "related"),
        ({"title": "Tango lessons", "district": "East"}, "Tango lessons", "duplicate"),
        (
            {"title": "Tango lessons", "description": "Every week in the hall on Oak Street."},
            {"title": "Tango lessons", "description": "Every week in the hall on Elm Street."},
            "related",
        ),
        ("Toilets in Fallow Park", "Concerts in Fallow Park", ""),
        ({"title": "Tango lessons", "description": STOCK}, {"title": "Owl boxes", "description": STOCK}, ""),
    ],
)
def test_pairs(embed, among_others, first, second, kind):
    projects = pd.concat([frame(first, second), TOWN.head(len(TOWN) * among_others)], ignore_index=True)
    embedded = embed(projects)
    assert compare(projects, embedded, 0, [1]) == compare(projects, embedded, 1, [0]) == [kind]
    together = [group.kind for group in find_overlaps(projects, embedded) if {0, 1} <= set(group.rows)]
    assert together == ([kind] if kind else [])


def test_boilerplate_changes_nothing(embed):
    assert groups(TOWN.assign(description=TOWN["description"] + " " + STOCK), embed) == groups(TOWN, embed)


def test_a_vague_title_does_not_chain_two_places(embed):
    projects = frame("Outdoor gym in Fallow Park", "Outdoor gym", "Outdoor gym in Tansy Park")
    duplicates = [rows for kind, rows in groups(projects, embed) if kind == "duplicate"]
    assert duplicates in ([(0, 1)], [(1, 2)])


def test_copies_form_one_group_that_comes_first_and_is_not_repeated(embed):
    projects = frame("Outdoor gym in Tansy Park", *["Outdoor gym in Fallow Park"] * 12)
    assert groups(projects, embed) == [("duplicate", tuple(range(1, 13))), ("related", (0, 1))]


def test_a_draft_is_compared_with_past_projects_and_never_itself(embed):
    projects = pd.concat([TOWN, frame("Resurface the old towpath")], ignore_index=True)
    past = [TOWN["title"].tolist().index(title) for title in ("Resurface the towpath", "Kingfisher hide")]
    assert compare(projects, embed(projects), len(TOWN), [*past, len(TOWN)]) == ["duplicate", "", ""]


def test_the_demo_town_shows_a_duplicate(vectors):
    projects = demo_campaigns()[-1].projects
    kind, rows = groups(projects, vectors)[0]
    assert kind == "duplicate"
    assert projects["title"].iloc[list(rows)].str.contains("oilet").all()


def test_untitled_projects_do_not_match():
    assert groups(frame("", "", "?"), zeros) == []


@given(st.lists(st.text(max_size=12) | st.sampled_from(["Oak trees", "Oak trees 2", "I"]), min_size=1, max_size=9))
def test_any_titles_give_well_formed_groups(titles):
    projects = frame(*titles)
    found = find_overlaps(projects, zeros(projects))
    members = [(group.kind, row) for group in found for row in group.rows]
    assert len(members) == len(set(members))
    assert all(len(group.rows) > 1 and 0 <= group.similarity <= 1 for group in found)


def test_accuracy_on_real_pairs_does_not_slip(mirror):
    pairs = judged_pairs("tuning", with_encoder=False)
    found, true = pairs["grouped"], pairs["label"] == "duplicate"
    assert (found & true).sum() / found.sum() >= 0.88
    assert (found & true).sum() / true.sum() >= 0.55

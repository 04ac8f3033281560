import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.simulation.ballot_forms import judge, layout, read_text
from core.simulation.measures import distances
from core.simulation.setup import METHODS, Setup

IDS = {shown: shown - 1 for shown in range(1, 25)}


@pytest.mark.parametrize(
    "text",
    [
        "#4 - 7 points #12 - 3 points\nI like #4 most, and gave #12 its 3 points for that.",
        "Here are my 10 points:\n#4 - A pond (7 points)\n#12 - Shade: a roof for the yard (3 points)",
        "1. #4 - A pond (Nord, 5000 CHF) - 7 points\n2. #12 - Car-free 3 days - 3 points",
        "#4: 7\n#12: 3\n#9: 0",
        "#4,7 #12,3",
        "#4 A pond: 7, #12 Shade: 3.",
        "7 points to #4 and 3 points for project #12",
    ],
)
def test_cumulative_forms(text):
    assert read_text(text, "cumulative") == {4: 7, 12: 3}


@pytest.mark.parametrize("text", ["#9,#2,#14\n1. #9 A pond - good\n2. #2 Shade", "1. #9 - A (5000)\n2. #2 - B\n3. #14"])
def test_ranked_forms(text):
    assert list(read_text(text, "ranked")) == [9, 2, 14]


@pytest.mark.parametrize(
    ("text", "method", "choices", "faults"),
    [
        ("#1 #2 #3 #4 #5", "k-approval", (0, 1, 2, 3, 4), ()),
        ("#1 #2 #3 #4 #5 #6", "k-approval", (0, 1, 2, 3, 4, 5), ("too-many",)),
        ("#2 #2 #99", "ranked", (1,), ("unknown", "too-few")),
        ("I would rather not.", "approval", (), ("empty",)),
        ("#1: 4 #2: 8", "cumulative", (1, 0), ("over",)),
        ("#1: 4", "cumulative", (0,), ("under",)),
    ],
)
def test_invalid_ballots_are_named_and_kept(text, method, choices, faults):
    found = judge(read_text(text, method), IDS, Setup(method=method))
    assert (found[0], found[2]) == (choices, faults)


@given(st.lists(st.sampled_from([*"#:-(. \n0159٣", "points", " to "])).map("".join), st.sampled_from(list(METHODS)))
def test_any_text_gives_distinct_known_projects(text, method):
    choices, points, _faults = judge(read_text(text, method), IDS, Setup(method=method))
    assert len(set(choices)) == len(choices) and set(choices) <= set(IDS.values())
    assert all(given > 0 for given in points)


@given(st.dictionaries(st.integers(1, 24), st.integers(1, 10)), st.sampled_from(["#{}: {}\n", "#{} - A ({} points) "]))
def test_points_are_read_back(points, form):
    assert read_text("".join(form.format(*pair) for pair in points.items()), "cumulative") == points


def test_list_layouts():
    def first(order):
        return [side[0].tolist() for side in layout(Setup(order=order), 3)]

    assert first("original") == [[0, 1, 2], [1, 2, 3]]
    assert first("reversed-order") == [[2, 1, 0], [3, 2, 1]]
    assert first("reversed-ids") == [[0, 1, 2], [3, 2, 1]]
    shuffled = layout(Setup(order="shuffled"), 24)[0]
    assert len(np.unique(shuffled, axis=0)) == 180
    assert (layout(Setup(order="shuffled", count=5), 24)[0] == shuffled[:5]).all()


@given(st.lists(st.sets(st.integers(0, 11), min_size=1, max_size=3), min_size=2, max_size=20))
def test_diversity_is_the_mean_pairwise_jaccard_distance(ballots):
    pairs = [1 - len(a & b) / len(a | b) for at, a in enumerate(ballots) for b in ballots[:at]]
    matrix = np.array([[project in ballot for project in range(12)] for ballot in ballots], np.float32)
    assert distances(matrix).mean() == pytest.approx(np.mean(pairs), abs=1e-5)

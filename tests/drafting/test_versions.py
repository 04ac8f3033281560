import json
from dataclasses import replace

import pytest

from core.drafting.desk import Desk
from core.drafting.draft import Draft
from core.drafting.versions import MOST_VERSIONS, add_version
from core.errors import UserError
from core.sources.cities import load_city
from core.workspace.forecasts import keep_track_record
from core.workspace.records import TrackRecord

CITY, CONTEST = "Brindlemouth", "Brindlemouth_2025"
TREES = Draft("Street trees along Quillon Road", "Plant twenty limes for shade.")


def reply(votes):
    return json.dumps(
        {"reasoning": "Shade is popular with families.", "low": votes // 2, "high": votes * 2, "votes": votes}
    )


def test_answers_follow_the_text_and_not_the_price(town, scripted):
    desk, llm, kept = Desk(town), scripted(lambda request: reply(300), private=True), []
    for draft in (TREES, TREES, replace(TREES, cost=900_000)):
        add_version(kept, CITY, CONTEST, draft)
        kept[-1].ask(desk, ["ic", "rag"], llm)
        assert all(job.wait(60) for job in kept[-1].asked.values())
    assert [version.number for version in kept] == [1, 2] and len(llm.model.requests) == 2
    unpriced, dear = (version.result(desk).methods["ic"].version for version in kept)
    assert unpriced.placing.votes == dear.placing.votes == 300 and unpriced.chance > dear.chance
    assert kept[-1].result(desk).headline.method == "learned"  # No quick check has been won.

    add_version(kept, CITY, CONTEST, replace(TREES, title="A playground"))
    assert list(kept[-1].result(desk).methods) == ["learned"]


@pytest.mark.parametrize(
    ("tau", "recalls", "leader"), [(0.7, False, "rag"), (0.7, True, "learned"), (0.3, False, "learned")]
)
def test_the_headline_is_the_winner_of_the_quick_check(town, scripted, tau, recalls, leader):
    history = load_city(CITY).history
    desk, kept, last = Desk(history), [], history[-1]
    figures = {"tau": tau, "cost_tau": 0.1, "learned_tau": 0.4, "weight": 0.5, "deviations": (0.5, 0.3)}
    keep_track_record(TrackRecord(last.id, 2025, "rag", "scripted", 40, **figures, recalls=recalls, drafts=True), last)
    add_version(kept, CITY, CONTEST, TREES)
    kept[0].ask(desk, ["ic", "rag"], scripted(lambda request: reply(300), private=True))
    assert all(job.wait(60) for job in kept[0].asked.values())
    result = kept[0].result(desk)
    assert result.headline is result.methods[leader]
    assert (result.headline.version.placing.votes == 300) == (leader == "rag")


def test_an_impossible_reply_leaves_the_earlier_one(town):
    desk, kept = Desk(town), []
    add_version(kept, CITY, CONTEST, TREES)
    kept[0].paste(desk, "rag", reply(200))
    with pytest.raises(UserError):
        kept[0].paste(desk, "rag", reply(60_000))
    assert kept[0].result(desk).methods["rag"].version.placing.votes == 200


def test_versions_keep_their_numbers_when_the_oldest_go():
    kept = []
    for at in range(MOST_VERSIONS + 3):
        add_version(kept, CITY, CONTEST, Draft(f"Idea {at}"))
    assert [version.number for version in kept] == list(range(4, MOST_VERSIONS + 4))

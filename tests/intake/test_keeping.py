from dataclasses import replace

import pytest

from core.errors import UserError
from core.intake import decisions
from core.intake.ballot import send_to_shortlist
from core.intake.past import past_ideas
from core.intake.saved import city_intakes, current, delete_intake, move, open_intake, set_published
from core.intake.statuses import meaning
from core.intake.uploading import likely_years
from core.organizing.difference import of_deleting
from core.sources.demo import demo_campaigns
from core.workspace.campaigns import delete_campaign, edit_campaign, rename_city
from core.workspace.cities import saved_campaigns
from core.workspace.undo import last_change, undo

IDEAS = """id,title,district,status,cost
1,Benches in Elm Park,North,,4000
2,A pool,South,,900000
3,Seats in Elm Park,North,,
4,Street trees,South,accepted,12000
"""


def statuses(intake):
    return dict(current(intake).ideas[["title", "status"]].to_numpy())


def decide(intake, number, status, reason=""):
    decisions.decide(current(intake), [f"2030:{number}"], status, reason)


def test_a_decidim_export_keeps_its_dropouts_and_loses_its_authors(read):
    ideas = read(
        "id;title/fr;body/fr;state;answer/fr;votes;url;withdrawn;author/name;latitude;longitude\n"
        "1;Un four;<p>Idée de Jeanne Morel</p>;rejected;<p>Terrain privé. jo@ville.fr</p>;12;https://v.test/1;false;"
        "Jeanne Morel;43.6;1.4\n"
        "2;Un banc;Ici;accepted;;3;javascript:alert(1);true;Paul Roux;;\n"
        "3;Un arbre;Là;evaluating;;0;;false;Paul Roux;;\n"
    ).ideas
    assert ideas["status"].tolist() == ["rejected", "withdrawn", "new"]
    assert ideas["supports"].tolist() == [12, 3, 0]
    assert ideas["url"].tolist() == ["https://v.test/1", "", ""]
    assert ideas.loc[0, ["description", "reason", "latitude"]].tolist() == ["Idée de […]", "Terrain privé. […]", 43.6]


def test_votes_before_the_ballot_are_supports_and_admit_nothing(read):
    ideas = read("id,title,district,votes,status\n1,Oaks,not specified,12,\n2,Pool,East,90,rejected\n").ideas
    assert ideas[["district", "supports", "status"]].to_numpy().tolist() == [["", 12, "new"], ["East", 90, "rejected"]]


@pytest.mark.parametrize(
    ("text", "status"),
    [
        *[("Feasible (€99)", "admitted"), ("Not feasible", "rejected"), ("not_answered", "new")],
        *[("Non retenue", "rejected"), ("Not funded", "admitted"), ("neproveditelný", "rejected")],
        *[("proveditelný ", "admitted"), ("To be approved", "new"), ("Wycofany", "withdrawn")],
    ],
)
def test_a_status_is_read_with_its_negation(text, status):
    assert meaning(text)[0] == status


def test_rounds_repeat_their_ids_and_a_shared_ballot_item_is_a_merge(read, upload):
    text = "id,round,title,status,plan\n1,1,Oaks,accepted,7\n2,1,Elms,accepted,7\n1,2,Pond,odd,\n"
    export = read(text)
    assert export.ideas["status"].tolist() == ["admitted", "merged", "new"]
    assert "“odd”" in export.notes[0]
    move(upload(text), "Elmford", 2040)
    assert likely_years(export, "elmford")[2] == 2040
    assert len(city_intakes(move(upload(text), "Oakford", 2040, with_others=True))) == 2


def test_a_newer_export_keeps_decisions_even_if_it_renumbers_the_ideas(upload):
    intake = upload(IDEAS)
    decide(intake, 2, "rejected", "Over the cap")
    decide(intake, 1, "admitted")
    decide(intake, 3, "admitted")
    newer = upload(
        "id,title,status\n1,A pool,\n2,Bird boxes,\n3,Seats in Elm Park!,withdrawn\n4,Street trees!,accepted\n"
    )
    assert statuses(newer) == {
        "A pool": "rejected",
        "Bird boxes": "new",
        "Seats in Elm Park!": "withdrawn",
        "Street trees!": "admitted",
        "Benches in Elm Park": "admitted",
    }
    assert len(newer.ideas) == 5
    assert newer.ideas.loc[0, ["reason", "cost"]].tolist() == ["Over the cap", 900000]


def test_every_step_is_undone_in_turn_and_a_stale_tab_is_refused(upload):
    intake = upload(IDEAS)
    decisions.merge(intake, ["2030:3"], "2030:1")
    decisions.merge(current(intake), ["2030:1"], "2030:4")
    assert current(intake).ideas["merged_into"].tolist() == ["2030:4", "", "2030:4", ""]
    seen = current(intake)
    decide(intake, 4, "withdrawn")
    assert statuses(intake)["Seats in Elm Park"] == "new"
    for stale in (lambda: decisions.undo(seen), lambda: decisions.decide(seen, ["2030:4"], "admitted")):
        with pytest.raises(UserError, match="Look at it again"):
            stale()
    with pytest.raises(UserError, match="Give the reason"):
        decide(intake, 2, "rejected", " ")
    for _step in range(3):
        decisions.undo(current(intake))
    assert current(intake).ideas.equals(intake.ideas)


def test_only_admitted_ideas_are_sent_and_sending_again_keeps_their_identity(upload):
    intake = upload(IDEAS)
    decide(intake, 1, "admitted")
    send_to_shortlist(intake)
    before = saved_campaigns()[0].campaign.projects.set_index("title")["stable_id"]
    decide(intake, 4, "rejected", "Already planned")
    decide(intake, 3, "admitted")
    send_to_shortlist(intake)
    after = saved_campaigns(intake.saved.city_id)[0].campaign.projects.set_index("title")["stable_id"]
    assert set(after.index) == {"Benches in Elm Park", "Seats in Elm Park"}
    assert after["Benches in Elm Park"] == before["Benches in Elm Park"]


def test_an_intake_follows_its_campaign(upload):
    intake = upload(IDEAS)
    decide(intake, 1, "admitted")
    send_to_shortlist(intake)
    city_id = rename_city(intake.saved.city_id, "Oakford")
    (saved,) = saved_campaigns()
    saved = edit_campaign(saved, replace(saved.campaign, cycle=2031), {})
    assert [(one.saved.city, one.cycle) for one in city_intakes(city_id)] == [("Oakford", 2031)]
    assert "intake" in " ".join(of_deleting(saved))
    delete_campaign(saved)
    assert city_intakes(city_id) == []
    undo(last_change())
    assert statuses(intake)["Benches in Elm Park"] == "admitted"


def test_visitors_see_an_intake_only_while_it_is_published(upload):
    intake = upload(IDEAS)
    assert city_intakes(intake.saved.city_id, visitor=True) == []
    set_published(intake, True)
    assert len(city_intakes(intake.saved.city_id, visitor=True)) == 1
    assert city_intakes(move(intake, "Oakford", 2030), visitor=True) == []


def test_the_demo_town_has_an_open_intake_and_past_rejections_and_can_be_reset():
    *earlier, intake = city_intakes("brindlemouth", visitor=True)
    assert open_intake([*earlier, intake], demo_campaigns()) is intake
    past = past_ideas(demo_campaigns(), earlier)
    assert (past["outcome"] != "rejected").sum() == sum(len(one.projects) for one in demo_campaigns())
    assert past.loc[past["outcome"] == "rejected", "reason"].str.len().min() > 20
    set_published(intake, False)
    assert open_intake(city_intakes("brindlemouth", visitor=True), demo_campaigns()) is None
    delete_intake(current(intake))
    assert current(intake).saved.published

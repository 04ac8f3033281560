from core.sources.catalogue import pb_file
from core.sources.cities import load_city


def test_the_papers_campaigns_are_merged_in_once(mirror):
    toulouse, wroclaw = load_city("toulouse"), load_city("WROCLAW")
    assert [(one.cycle, len(one.projects)) for one in toulouse.campaigns] == [(2019, 30), (2022, 200), (2024, 183)]
    assert toulouse.campaign(2024).projects["votes"].sum() == 21780
    assert {one.language for one in toulouse.campaigns} == {"fr"}
    for cycle, count in ((2016, 52), (2017, 50)):
        projects = wroclaw.campaign(cycle).only(f"Poland_Wroclaw_{cycle}").projects
        assert len(projects) == count and (projects[["description", "title_en"]] != "").all(axis=None)
    assert projects["selected"].sum() == 5
    assert "2025 (2)" in wroclaw.gaps()


def test_nothing_personal_is_stored(mirror, home):
    load_city("Toulouse")
    assert len(pb_file("Poland_Warszawa_2025_Wola", ballots=True).ballots) == 5050
    stored = "".join(path.read_text() for path in (home / "downloads").rglob("*.*") if path.is_file())
    assert not any(detail in stored for detail in (";age", ";sex", "proposer\n", ";proposer", "@habitant", ";Perrine"))

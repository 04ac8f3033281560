import pandas as pd

from core.campaign import Campaign, Contest
from core.drafting import archive
from core.drafting.labels import contest_names, for_reader, named
from core.i18n import language
from core.jobs import Progress
from pages.shared.charts import log_axis
from pages.shared.text import escape


def cycle(year, contests):
    """`contests` are the names of a contest and of its one project's district."""
    rows = [
        {"contest": f"c{at}", "project_id": "1", "title": f"{name} {year}", "district": district, "votes": 10 + at}
        for at, (name, district) in enumerate(contests)
    ]
    named_contests = {f"c{at}": Contest(f"c{at}", name, 100) for at, (name, _district) in enumerate(contests)}
    return Campaign("Town", year, pd.DataFrame(rows), named_contests, "EUR")


def test_a_contest_filter_holds_across_spellings_and_cycles_without_that_contest():
    history = [
        cycle(2018, [("Mill Lane", "Südend"), ("Quay", "North")]),
        cycle(2019, [("SUDEND", "Südend"), ("", "Südend")]),
        cycle(2020, [("Südend", "Südend"), ("North", "North")]),
    ]
    found = archive.filtered(archive.past_projects(history), {"contest": ["Südend"]}, None, None)
    assert sorted(found["title"]) == ["Mill Lane 2018", "SUDEND 2019", "Südend 2020"]
    assert "Südend" in archive.choices(archive.past_projects(history, [2018]), "contest", ["Südend"])


def test_a_search_returns_every_match_and_nothing_for_gibberish(town, encoder):
    projects = archive.past_projects(town)

    def titles(query, among=projects):
        return archive.searched(among, query, Progress())["title"].tolist()

    assert titles("sdlkfj qwrtz") == titles("?!") == []
    assert "play" in titles("somewhere for children to play")[0].lower()
    assert any("shade" in title.lower() for title in titles("de l'ombre en été"))
    assert 0 < len(titles("vélo")) < len(projects) / 4
    gardens = projects.head(73).assign(title=[f"Garden number {at}" for at in range(73)])
    assert len(titles("garden", gardens)) == 73


def test_places_lose_their_numbers_and_keep_apart():
    districts = ["1 - West", "10 - Centre", "2- Éden", "3 - Quay", "4 - Quay", "12", "2-4 Mill Lane"]
    expected = ["12", "2-4 Mill Lane", "3 - Quay", "4 - Quay", "Centre", "Éden", "West"]
    assert list(named("district", districts).values()) == expected
    names = contest_names(cycle(2020, [("Oost", ""), ("7 - Quay | small", ""), ("Oost", ""), ("", "")]))
    assert list(names.values()) == ["Whole city", "Oost 1 (€100)", "Oost 2 (€100)", "Quay, small projects"]


def test_translations_are_for_english_readers_only():
    projects = pd.DataFrame(
        {"title": ["Arbres", "Bancs"], "title_en": ["Trees", ""], "description": "", "description_en": ""}
    )
    assert for_reader(projects)[["title", "original"]].to_numpy().tolist() == [["Trees", "Arbres"], ["Bancs", ""]]
    language.set("fr")
    assert for_reader(projects)["title"].tolist() == ["Arbres", "Bancs"]


def test_a_log_axis_labels_whole_values_and_amounts_stay_on_one_line():
    assert log_axis([20_000, 500_000, float("nan"), 0], "")["ticktext"] == ["20K", "50K", "100K", "200K", "500K"]
    assert log_axis([1, 1e6], "")["ticktext"] == ["1", "10", "100", "1,000", "10K", "100K", "1M"]
    assert escape("50\u202f000\u00a0€\n or  so") == "50\u202f000\u00a0€ or so"

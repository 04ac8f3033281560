import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.sources.cells import plain_text
from core.text.personal import scrub, scrub_names

PHONES = [
    "+33 6 39 98 12 34",
    "+33 (0)6 39 98 12 34",
    "06 39 98 12 34",
    "06.39.98.12.34",
    "0639981234",
    "0048 601 234 567",
    "601 234 567",
    "601-234-567",
    "71 123 45 67",
    "(555) 010-0199",
    "555-010-0199",
    "030 1234567",
    "0171/1234567",
    "612 34 56 78",
    "333 1234567",
]
KEPT = [
    "Budget de 250 000 000 € pour 2024-2025",
    "Koszt: 612 345 678",
    "Stadion za 612 345 678 zł",
    "1 200 000 arbres, 45 000,00 €",
    "Rue Jean Jaurès, 31000 Toulouse",
    "Szkoła im. Jana Pawła II, ul. Marii Curie 12/14, 50-370 Wrocław",
    "Działki nr 123/45, 0012 123/456",
    "Du 01.06.2024 au 30.09.2024, 08 06 2024 10",
    "Lata 2019 2020 2021 2022",
    "51.1078852, 17.0385376",
    "https://example.org/idea?id=0612345678",
    "Proposé par les habitants",
    "Zgłoszony przez Radę Osiedla",
    "Contact: the town hall",
    "20 trees @150 each",
    "Bus 512 523 714",
    "Linie nr 612 634 701",
    "Plans must be submitted by Friday",
    "Proposed by Oak Park Library",
]


@pytest.mark.parametrize("detail", [*PHONES, "ann.made+pb@example.org", "@ann_made"])
def test_contact_details_go(detail):
    text = f"Pond ({detail}), or {detail}."
    assert scrub(text) == plain_text([text])[0] == "Pond ([…]), or […]."


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("Proposé par Léa Fictive-Durand pour l'école", "Proposé par […] pour l'école"),
        ("Autor projektu: Łucja Zmyślona. Staw", "Autor projektu: […]. Staw"),
        ("Submitted by Dr. Ann B. Made, 2024", "Submitted by […], 2024"),
        ("Eingereicht von Uta von Erfunden", "Eingereicht von […]"),
        ("tel. 123 45 67", "tel. […]"),
        ("Tél.06 12 34 56 78", "Tél.[…]"),
        ("tel.600700800", "tel.[…]"),
        ("Infos.0612345678/0698765432", "Infos.[…]"),
        ("600700800 / 601234567", "[…] / […]"),
        ("Proposed by Lea Example", "Proposed by […]"),
        ("Proposed by Lea Example, Max Made and Tom Sample for the park", "Proposed by […], […] and […] for the park"),
        ("Autorzy: Jan Zmyślony i Ewa Fikcyjna", "Autorzy: […] i […]"),
        ("Proposé par Léa Fictive, Toulouse", "Proposé par […], Toulouse"),
    ],
)
def test_what_the_text_calls_an_author_or_a_telephone_goes(text, left):
    assert scrub(text) == plain_text([text])[0] == left


@pytest.mark.parametrize("text", KEPT)
def test_amounts_years_and_streets_stay(text):
    assert scrub(text) == text


def test_known_names_go_unless_they_are_a_common_word():
    names = ["Ann Made", "Roses", "ann_77", "12345"]
    assert scrub_names("Roses by ANN MADE (ann_77), 12345", names) == "Roses by […] ([…]), 12345"


def test_a_body_that_applies_keeps_its_name():
    assert scrub_names("Oak Park Library", ["Oak Park Library"]) == "Oak Park Library"


@given(st.lists(st.sampled_from([*PHONES, *KEPT, "a@b.org", "Autor: Jan Nowak", "word"])).map(", ".join))
def test_the_search_of_a_whole_column_misses_nothing(text):
    assert plain_text([text])[0] == scrub(text)

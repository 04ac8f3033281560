import math

import pytest
from babel.numbers import format_currency, format_decimal
from hypothesis import given
from hypothesis import strategies as st

from core.sources.table.numbers import Ambiguous, parse_numbers

LOCALES = st.sampled_from(["en_US", "fr_FR", "pl_PL", "es_ES", "de_DE", "de_CH", "it_IT", "pt_BR", "pt_PT"])
CENTS = st.lists(st.integers(0, 10**11), min_size=1, max_size=8)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("45 000,00 €", 45000),
        ("45\u202f000", 45000),
        ("$1,200.50", 1200.5),
        ("150.000 €", 150000),
        ("1.250 €", 1250),
        ("1,2 mln", 1_200_000),
        ("1,2 mln zł", 1_200_000),
        ("2,5 Mio. €", 2_500_000),
        ("50k", 50000),
        ("12 k€ HT", 12000),
        ("300 tys. zł", 300000),
        ("R$ 50 mil", 50000),
        ("CHF 12'500.–", 12500),
        ("1.234.567", 1234567),
        ("4.5E+04", 45000),
        ("0.125", 0.125),
        ("４５０", 450),
        ("ok. 900 PLN", 900),
    ],
)
def test_amounts(text, value):
    assert parse_numbers([text]).values == [value]


@pytest.mark.parametrize(
    "text", ["", "n/a", "#REF!", "-5", "(500)", "<5", "10-20", "12 34", "1,2,3", "5 trees", ".5", "1e99", "inf", "3%"]
)
def test_anything_else_is_unknown(text):
    assert math.isnan(parse_numbers([text]).values[0])


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1.250", "3,5"], [1250, 3.5]),
        (["1.250", "3.5"], [1.25, 3.5]),
        (["1,250", "2,000,000"], [1250, 2_000_000]),
        (["1.250", "45.000"], [1250, 45000]),
        (["45 000,00 €", "$1,200.50", "150.000 €", "1,2 mln"], [45000, 1200.5, 150000, 1_200_000]),
    ],
)
def test_the_column_decides_the_decimal_mark(cells, values):
    assert parse_numbers(cells).values == values


def test_what_the_column_leaves_open_is_asked():
    with pytest.raises(Ambiguous) as doubt:
        parse_numbers(["800", "1.250"])
    assert (doubt.value.place, doubt.value.values) == (1, {".": 1.25, ",": 1250})
    assert parse_numbers(["800", "1.250"], decimal=",").values == [800, 1250]
    with pytest.raises(Ambiguous):
        parse_numbers(["1.250 mln €"])


def test_counts_and_sums_of_money_have_no_third_decimal():
    assert parse_numbers(["1.310"], counts=True).values == [1310]
    assert parse_numbers(["1.310"], header="Kosten (EUR)").values == [1310]


def test_the_header_gives_the_unit():
    numbers = parse_numbers(["45", 1.5, "2 mln"], header="Koszt (tys. zł)")
    assert (numbers.values, numbers.currency) == ([45000, 1500, 2_000_000], "PLN")


@given(CENTS, LOCALES, st.sampled_from(["EUR", "USD", "PLN", "CHF", "BRL"]))
def test_money_as_any_locale_writes_it(cents, locale, currency):
    amounts = [each / 100 for each in cents]
    assert parse_numbers([format_currency(each, currency, locale=locale) for each in amounts]).values == amounts


@given(CENTS, LOCALES)
def test_bare_numbers_are_read_rightly_or_asked_about(cents, locale):
    amounts = [each / 100 if each % 3 else each // 100 for each in cents]
    cells = [format_decimal(each, locale=locale) for each in amounts]
    try:
        assert parse_numbers(cells).values == amounts
    except Ambiguous as doubt:
        assert amounts[doubt.place] in doubt.values.values()


@given(st.lists(st.text("0123456789.,' €$kme+-²٣", max_size=12) | st.text() | st.floats()))
def test_any_cells_give_finite_amounts_or_none(cells):
    values = parse_numbers(cells, decimal=".").values
    assert len(values) == len(cells)
    assert all(math.isnan(value) or 0 <= value < math.inf for value in values)

"""Money and counts as people write them. The decimal mark is decided for a whole column."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from ...text.words import words
from ..limits import MAX_NUMBER

_POWERS = {
    word: power
    for power, names in {
        3: "k tys tysiac tysiace tysiecy tysiacach thousand thousands mille milliers mil miles mila tsd "
        "tausend teur keur",
        6: "m mln mio mill million millions millionen milion miliony milionow millon millones milione milioni milhao "
        "milhoes meur",
        9: "mld mrd bn billion milliard milliards",
    }.items()
    for word in names.split()
}
_CURRENCY_WORDS = {
    word: code
    for code, names in {
        "EUR": "eur euro euros keur teur meur",
        "PLN": "pln zl zloty zlote zlotych",
        "USD": "usd us dollar dollars",
        "CHF": "chf fr sfr franken",
        "GBP": "gbp",
        "BRL": "brl r reais",
        "CZK": "czk kc",
        "HUF": "huf ft",
        "RON": "ron lei",
        **{code: code.lower() for code in ("CAD", "AUD", "MXN", "ARS", "CLP", "COP", "SEK", "NOK", "DKK", "ISK")},
    }.items()
    for word in names.split()
}
_CURRENCY_SIGNS = {"€": "EUR", "£": "GBP", "$": "USD"}
_OTHER_WORDS = frozenset(
    words(
        "de d di ht ttc brutto netto about approx ca circa env environ ok okolo aprox vote votes voix glos glosy "
        "glosow voto votos voti stimme stimmen points pts pkt"
    )
)
_KNOWN_WORDS = _OTHER_WORDS | _POWERS.keys() | _CURRENCY_WORDS.keys()
_MAX_LENGTH = 60
# No minus sign, bracket or "<" may surround the digits: they change what the number means.
_PARTS = re.compile(
    r"(?P<before>(?:[^\W\d]\.?|[ ~€£$])*?)(?P<digits>[0-9](?:[0-9 .,'’]*[0-9])?)(?:e(?P<exponent>[+-]?[0-9]{1,2}))?"
    r"(?:[.,][-–—]{1,2})?(?P<after>(?:[^\W\d]|[ .'’€£$*])*)"
)
_NOTATIONS = {
    mark: re.compile(rf"([0-9]+|[1-9][0-9]{{0,2}}([ '’{other}])[0-9]{{3}}(?:\2[0-9]{{3}})*)(?:[{mark}]([0-9]+))?")
    for mark, other in (".,", ",.")
}


class Ambiguous(Exception):
    """The cell at `place` has two values, one for each decimal mark."""

    def __init__(self, place: int, values: dict[str, float]) -> None:
        self.place = place
        self.values = values


@dataclass(frozen=True)
class Numbers:
    values: list[float]  # NaN where the cell is blank or unreadable.
    currency: str


@dataclass(frozen=True, slots=True)
class _Amount:
    values: dict[str, float]  # By the decimal marks under which the text is a number.
    currency: str = ""
    grouped: bool = False  # If it has two values, the one with a thousands separator is surely meant.


def parse_numbers(
    cells: Sequence[str | float], *, header: str = "", counts: bool = False, decimal: str = ""
) -> Numbers:
    """The values of a column. `header` may give their unit, as in "Cost (k€)". `decimal` settles what is ambiguous."""
    power = max((_POWERS.get(word, 0) for word in words(header)), default=0)
    currency = _currency(header, [word for word in words(header) if len(word) > 2 or word == "zl"])
    whole = counts or bool(currency)
    amounts = {cell: _amount(cell, power, whole) for cell in set(cells)}
    proven = {next(iter(amount.values)) for amount in amounts.values() if len(amount.values) == 1}
    if not proven and not decimal:
        proven = {_larger(amount) for amount in amounts.values() if amount.grouped and _is_open(amount)}
    usual = decimal or (proven.pop() if len(proven) == 1 else "")
    values = {}
    for cell, amount in amounts.items():
        if not _is_open(amount):
            values[cell] = next(iter(amount.values.values()), math.nan)
        elif amount.grouped and not decimal and (amount.currency or not usual):
            values[cell] = amount.values[_larger(amount)]
        elif usual:
            values[cell] = amount.values[usual]
    for place, cell in enumerate(cells if len(values) < len(amounts) else ()):
        if cell not in values:
            raise Ambiguous(place, amounts[cell].values)
    currencies = Counter(sorted(amount.currency for amount in amounts.values() if amount.currency))
    return Numbers([values[cell] for cell in cells], max(currencies, key=currencies.__getitem__, default=currency))


def _is_open(amount: _Amount) -> bool:
    return len(amount.values) == 2 and amount.values["."] != amount.values[","]


def _larger(amount: _Amount) -> str:
    return max(amount.values, key=amount.values.__getitem__)


def _amount(cell: str | float, column_power: int, whole: bool) -> _Amount:
    if not isinstance(cell, str) or (len(cell) < 16 and cell.isascii() and cell.isdigit()):
        value = float(cell) * 10**column_power
        return _Amount({".": value, ",": value} if 0 <= value < MAX_NUMBER else {})
    text = unicodedata.normalize("NFKC", cell).strip().removeprefix("'").lower()
    parts = _PARTS.fullmatch(text) if len(text) <= _MAX_LENGTH else None
    if not parts or (unit := _unit(parts["before"], parts["after"])) is None:
        return _Amount({})
    currency, power = unit[0], (unit[1] or column_power) + int(parts["exponent"] or 0)
    values = {}
    for mark, notation in _NOTATIONS.items():
        # Nobody groups the digits before an exponent.
        if (found := notation.fullmatch(parts["digits"])) and not (found[2] and parts["exponent"]):
            integer = found[1].replace(found[2], "") if found[2] else found[1]
            if (value := float(f"{integer}.{found[3] or 0}e{power}")) < MAX_NUMBER:
                values[mark] = value
    # Neither money nor a count has three decimals, unless it is given in thousands or millions.
    return _Amount(values, currency, not power and (whole or bool(currency) or parts["digits"].endswith("000")))


@lru_cache(maxsize=256)
def _unit(before: str, after: str) -> tuple[str, int] | None:
    """The currency and the power of ten that stand around a number, or None if other words do."""
    around = words(f"{before} {after}")
    if not _KNOWN_WORDS.issuperset(around):
        return None
    return _currency(before + after, around), sum(_POWERS.get(word, 0) for word in around)


def _currency(text: str, its_words: Sequence[str]) -> str:
    named = (_CURRENCY_WORDS[word] for word in its_words if word in _CURRENCY_WORDS)
    return next(named, "") or next((code for sign, code in _CURRENCY_SIGNS.items() if sign in text), "")

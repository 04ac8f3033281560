"""Money and counts as people write them. The decimal mark is decided for a whole column."""

import math
import re
import statistics
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from ...text.words import words
from ..limits import MAX_NUMBER

_OTHER_CODES = "ARS AUD BGN CAD CLP CNY COP DKK IDR ILS INR ISK JPY KES KRW MDL MXN NOK NZD PEN RSD RUB SEK TWD UYU ZAR"
POWERS = {
    word: power
    for power, names in {
        3: "k tys tysiac tysiace tysiecy tysiacach thousand thousands mille milliers mil miles mila tsd "
        "tausend teur keur tchf kchf tis tkr ezer duizend тыс тис",
        6: "m mln mio mill million millions millionen milion miliony milionow millon millones milione milioni milhao "
        "milhoes meur mkr miljoen млн",
        9: "mld mrd bn billion milliard milliards",
    }.items()
    for word in names.split()
}
CURRENCY_WORDS = {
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
        "UAH": "uah грн",
        "TRY": "tl",
        "": "kr kroner kronor tkr mkr din kn rs руб лв",  # Several countries write these.
        **{code: code.lower() for code in _OTHER_CODES.split()},
    }.items()
    for word in names.split()
}
_CURRENCY_SIGNS = {
    "€": "EUR",
    "£": "GBP",
    "$": "USD",
    "₴": "UAH",
    "₹": "INR",
    "₩": "KRW",
    "₪": "ILS",
    "₺": "TRY",
    "₽": "RUB",
    "¥": "JPY",
    "₱": "PHP",
    "₦": "NGN",
}
_SIGNS = "".join(_CURRENCY_SIGNS)
_OTHER_WORDS = frozenset(
    words(
        "de d di ht ttc brutto netto about approx ca circa env environ ok okolo aprox vote votes voix glos glosy "
        "glosow voto votos voti stimme stimmen points pts pkt"
    )
)
_KNOWN_WORDS = _OTHER_WORDS | POWERS.keys() | CURRENCY_WORDS.keys()
_MAX_LENGTH = 60
# No minus sign, bracket or "<" may surround the digits: they change what the number means.
_PARTS = re.compile(
    rf"(?P<before>(?:[^\W\d]\.?|[ ~{_SIGNS}])*?)(?P<digits>[0-9](?:[0-9 .,'’]*[0-9])?)"
    rf"(?:e(?P<exponent>[+-]?[0-9]{{1,2}}))?(?:[.,:][-–—]{{1,2}})?(?P<after>(?:[^\W\d]|[ .'’*{_SIGNS}])*)"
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


def unit_power(text: str, *, strict: bool = False) -> int:
    """The power of ten that a header gives its column: 3 for "Cost (k€)" and "Cost (£000)".

    With `strict`, the text is prose, where "thousands of voters" and "a budget of 2 M€" give no unit.
    """
    text = re.sub(r"\b(?:19|20)\d\d\b", " ", text[:300])
    text = re.sub(
        r"(?<![\d.,])(?:(?<=[x×(])|(?<=[x×] )|(?<=\bin )|(?<=\ben ))1[ .,']?000(?![\d.,]| \d)", " thousand ", text
    )
    text = re.sub(r"(?<![\d.,])(?<!\d[ '’\u00a0\u202f])000s?\b", " thousand ", text)
    said = ["", *words(re.sub(f"[{_SIGNS}]", " eur ", re.sub(r"[(\[]", " in ", text))), ""]
    powers = [0]
    for before, word, after in zip(said, said[1:], said[2:], strict=False):
        if word in POWERS and not before.isdigit() and not (before in CURRENCY_WORDS and after.isdigit()):
            of_money = any(each in CURRENCY_WORDS for each in (before, word, after))
            introduced = before in ("in", "en", "w", "em", "v")
            # A letter alone may be any abbreviation: "m.st. Warszawy".
            if (
                of_money
                or (introduced and (len(word) > 2 or not after))
                or (not strict and (len(word) > 2 or len(said) < 5))
            ):
                powers.append(POWERS[word])
    return max(powers)


def unknown_unit(cells: Sequence[str | float]) -> str:
    """The word that follows the number in most cells, if it is not one that is known."""
    filled = [cell for cell in cells[:200] if cell != ""]
    parts = [_PARTS.fullmatch(" ".join(cell.split())) for cell in filled if isinstance(cell, str) and len(cell) < 30]
    units = Counter(each["after"].strip() for each in parts if each and _unit("", each["after"].lower()) is None)
    return next((unit for unit, count in units.most_common(1) if 2 * count > len(filled) and " " not in unit), "")


def unit_doubt(cells: Sequence[str | float], header: str) -> bool:
    """Whether small amounts stand under a currency with an unknown word before it, which may mean thousands."""
    said = words(re.sub(f"[{_SIGNS}]", " eur ", header.partition("(")[2]))
    unknown = (
        len(said) > 1
        and said[-1] in CURRENCY_WORDS
        and said[-2] not in _KNOWN_WORDS
        and said[-2].isalpha()
        and len(said[-2]) > 2
    )
    return unknown and not any(value >= 10_000 for value in parse_numbers(cells, decimal=",", power=0).values)


def looks_whole(cells: Sequence[str | float]) -> list[bool]:
    """In a column of thousands or millions, the cells that seem to give a full amount all the same."""
    amounts = {cell: _amount(cell, 0, whole=False) for cell in set(cells)}
    sizes = {cell: min(amount.values.values()) for cell, amount in amounts.items() if amount.values}
    usual = statistics.median_low(sizes.values()) if sizes else 0
    whole = {
        cell
        for cell, size in sizes.items()
        if amounts[cell].values != _amount(cell, 3, whole=False).values
        and (amounts[cell].currency or size >= max(5000, 100 * usual))
    }
    return [cell in whole for cell in cells]


def parse_numbers(
    cells: Sequence[str | float], *, header: str = "", counts: bool = False, decimal: str = "", power: int | None = None
) -> Numbers:
    """The values of a column. `header` gives their unit, unless `power` does. `decimal` settles what is ambiguous."""
    power = unit_power(header) if power is None else power
    currency = _currency(header, [word for word in words(header) if len(word) > 2 or word == "zl"])
    whole = counts or bool(currency)
    amounts = {cell: _amount(cell, power, whole) for cell in set(cells)}
    proven = {next(iter(amount.values)) for amount in amounts.values() if len(amount.values) == 1}
    if not proven and not decimal:
        proven = {_larger(amount) for amount in amounts.values() if amount.grouped and _is_open(amount)}
    usual = decimal or (proven.pop() if len(proven) == 1 else "")
    plain = (min(amount.values.values()) for amount in amounts.values() if amount.values and not _is_open(amount))
    large = not power and max(plain, default=0) >= 1000
    values = {}
    for cell, amount in amounts.items():
        if not _is_open(amount):
            values[cell] = next(iter(amount.values.values()), math.nan)
        elif amount.grouped and not decimal and (amount.currency or not usual):
            values[cell] = amount.values[_larger(amount)]
        # "45.000" beside "1200.50" was more likely typed by another hand than meant as 45.
        elif usual and (decimal or not (amount.grouped or large) or usual == _larger(amount)):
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
    around = parts["before"] + " " + parts["after"]
    of_money = bool(currency) or (len(around) > 1 and not CURRENCY_WORDS.keys().isdisjoint(words(around)))
    # Neither money nor a count has three decimals, unless it is given in thousands or millions.
    return _Amount(values, currency, not power and (whole or of_money or parts["digits"].endswith("000")))


@lru_cache(maxsize=256)
def _unit(before: str, after: str) -> tuple[str, int] | None:
    """The currency and the power of ten that stand around a number, or None if other words do."""
    around = words(f"{before} {after}")
    if not _KNOWN_WORDS.issuperset(around):
        return None
    return _currency(before + after, around), sum(POWERS.get(word, 0) for word in around)


def _currency(text: str, its_words: Sequence[str]) -> str:
    named = (CURRENCY_WORDS[word] for word in its_words if word in CURRENCY_WORDS)
    return next(named, "") or next((code for sign, code in _CURRENCY_SIGNS.items() if sign in text), "")

"""Messages and numbers in the reader's language. A language is one file: data/locales/<code>.po."""

import gettext
import io
from contextvars import ContextVar
from functools import cache

from babel import Locale, numbers
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

from .settings import DATA

# Per thread and per job, never per process: visitors with different languages share a server.
language: ContextVar[str] = ContextVar("language", default="en")


@cache
def languages() -> dict[str, str]:
    """Each language's code, and its name in that language."""
    codes = ["en", *sorted(path.stem for path in (DATA / "locales").glob("*.po"))]
    return {code: (Locale.parse(code).display_name or code).capitalize() for code in codes}


@cache
def _catalogue(code: str) -> gettext.NullTranslations:
    if code == "en" or code not in languages():
        return gettext.NullTranslations()
    compiled = io.BytesIO()
    with (DATA / "locales" / f"{code}.po").open("rb") as file:
        write_mo(compiled, read_po(file))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)


def translate(code: str, message: str, /, **values: object) -> str:
    # For an empty message, gettext answers with the catalogue's header.
    translated = _catalogue(code).gettext(message) if message else ""
    return translated.format(**values) if values else translated


def _(message: str, /, **values: object) -> str:
    """The message in the reader's language: `_("{file} is empty.", file=name)`."""
    return translate(language.get(), message, **values)


def ngettext(singular: str, plural: str, count: int, /, **values: object) -> str:
    """The form that the reader's language uses for this `{count}`: `ngettext("{count} row", "{count} rows", 3)`."""
    return _catalogue(language.get()).ngettext(singular, plural, int(count)).format(count=number(count), **values)


def N_(message: str) -> str:
    """Mark a constant for the catalogues. It goes through `_` where it is shown."""
    return message


def number(value: float, digits: int = 0) -> str:
    pattern = "#,##0." + "0" * digits if digits else "#,##0"
    if round(value, digits) == 0:
        value = 0  # Or a tiny negative number reads "-0.00".
    return numbers.format_decimal(value, pattern, locale=language.get())


def percent(share: float, digits: int = 0) -> str:
    pattern = "0." + "0" * digits + "%" if digits else None
    return numbers.format_percent(share, pattern, locale=language.get())


def money(amount: float, currency: str) -> str:
    """A whole amount, with the sign of its ISO currency where that is known."""
    if not currency:
        return number(amount)
    pattern = Locale.parse(language.get()).currency_formats["standard"].pattern.replace(".00", "")
    if numbers.get_currency_symbol(currency, language.get())[-1].isalpha():
        pattern = pattern.replace("¤#", "¤\u00a0#")
    return numbers.format_currency(amount, currency, pattern, locale=language.get(), currency_digits=False)

"""Removal of personal details from project texts. Every pattern is bounded or anchored, so the time is linear."""

import re
from collections.abc import Iterable

REMOVED = "[…]"

_EMAIL = r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+"
_HANDLE = r"(?<!\w)@\w(?:[\w.-]*\w)?"
_ADDRESS = re.compile(f"{_EMAIL}|{_HANDLE}")

_GAP = "[ \u00a0\u202f./-]"
_DIGITS = f"[0-9](?:(?:{_GAP}|[()]){{0,2}}[0-9]){{6,14}}"  # As many as a telephone number has.
_LONG_NUMBER = re.compile(rf"(?<![\w/=.,-])[+(]{{0,2}}{_DIGITS}(?![\w/]|[.,-]\d)")
_PHONE_SHAPE = re.compile(
    r"""
      \(?(?:\+[1-9].{8,}|00[1-9][^/]{8,})                   # with a country code
    | \(?0[1-9]\d{0,3}\)?[ /-]{0,2}\d[\d -]{4,}\d           # with the trunk zero of most of Europe
    | 0[1-9](?:\.\d\d){4}                                   # France
    | (?:1[ -])?(?:\(\d{3}\)\ ?|\d{3}[ .-])\d{3}[ .-]\d{4}  # North America, Italy
    | \(\d\d\)\ ?\d{4,5}[ -]\d{4}                           # Brazil
    | \(?\d\d\)?[ -]\d{3}[ -]\d\d[ -]\d\d                   # Poland, Spain
    | [6-9]\d\d(?:\ \d\d){3}                                # Spain
    | [4-9]\d\d(?:-\d{3}-\d{3}|\ ?(?!000)\d{3}\ ?(?!000)\d{3})  # mobiles in Poland, Spain and Portugal
    | 3[2-9]\d\ ?\d{7}                                      # mobiles in Italy
    """,
    re.VERBOSE,
)
_PHONE_WORD = re.compile(r"(?i)\b(?:t[eé]l(?:[eé][fpm]\w+)?|phone|call|kom|mobile?|m[oó]vil|cell\w*|handy|fax)\W*$")
_UNIT = re.compile(r"(?i)\s?(?:[€$£%]|(?:z[lł]\w*|pln|eur\w*|usd|chf|dollars?|km|m|m2|m²|kwh)\b)")
_AMOUNT_WORD = re.compile(r"(?i)(?:[€$£]|\b(?:co[uû]?st\w*|coût|koszt\w*|kwot\w*|bud[gż]et\w*|dz|działk\w+))\W*$")
_DATE = re.compile(r"\d\d?[ ./-]\d\d?[ ./-](?:19|20)\d\d\b")

# A name is removed only where the text says that it is the author's: streets and schools bear names too.
_BY = (
    "(?:proposed|submitted|suggested) by|(?:propos|d[eé]pos|port|exprim)ée? par|soumise? par"
    "|zgłoszon[yae] przez|(?:propuest|presentad)[oa] por|(?:propost|apresentad)[oa] por|(?:propost|presentat)[oa] da"
    "|(?:eingereicht|vorgeschlagen) von"
)
_ROLE = (
    "author|proposer|contact|auteure?|autrice|porteu(?:r|se)|autor(?:a|e|in|ka|zy)?|wnioskodawca|pomysłodawca"
    "|lider(?:ka)?|kontakt|contacto|contatto|contato|proponente|ansprechpartner(?:in)?"
)
_AUTHOR_WORDS = f"{_BY}|(?:{_ROLE})(?: projektu| du projet| del proyecto)?[ \u00a0]?:"
_UPPER = "A-ZÀ-ÖØ-ÞĄĆĘŁŃŚŹŻČŠŽ"
_NAME_PART = rf"[{_UPPER}](?:\.|[^\W\d]{{1,25}}(?:['’-][^\W\d]{{1,25}})?)"
_AUTHOR = re.compile(
    rf"\b((?i:{_AUTHOR_WORDS})[ :\u00a0]{{1,3}})(?:(?:Mrs?|Ms|Mme|Dr|Sra?)\.? )?"
    rf"({_NAME_PART}(?: (?:(?:de|da|di|del|van|von) )?{_NAME_PART}){{0,2}})"
)
_BODY = re.compile(r"(?i)(?:[ld]['’]|(?:the|les?|la|rad[aęy]|association|stowarzyszeni|fundacj|comit|consei)\w?\b)")

# Matches every text that `scrub` changes, and suits RE2, with which Arrow searches a whole column at once.
HINT = f"(?i)@|{_DIGITS}|{_AUTHOR_WORDS}"
_AUTHOR_HINTS = (":", " by", " par", " przez", " por", " da", " von")


def scrub(text: str) -> str:
    """The text without e-mail addresses, @handles, telephone numbers and names given as the author's."""
    if "@" in text:
        text = _ADDRESS.sub(REMOVED, text)
    text = _LONG_NUMBER.sub(_without_phone, text)
    lower = text.lower()
    return _AUTHOR.sub(_without_author, text) if any(hint in lower for hint in _AUTHOR_HINTS) else text


def scrub_names(text: str, names: Iterable[str]) -> str:
    """The text without these known names. A lone word stays: an author called Rose may well propose roses."""
    lower = text.lower()
    for name in names:
        if 4 < len(name) < 80 and name.lower() in lower and not name.isalpha() and any(map(str.isalpha, name)):
            text = re.sub(rf"(?i)(?<!\w){re.escape(name)}(?!\w)", REMOVED, text)
    return text


def _without_phone(match: re.Match[str]) -> str:
    found, before = match[0], match.string[max(match.start() - 24, 0) : match.start()]
    # The bracket of "(555 010 0199)" belongs to the sentence.
    bracket = "(" if found.startswith("(") and found.count("(") > found.count(")") else ""
    digits = " ".join(found.removeprefix(bracket).split())
    other = _UNIT.match(match.string, match.end()) or _AMOUNT_WORD.search(before) or _DATE.match(digits)
    is_phone = _PHONE_WORD.search(before) or (
        not other and sum(map(str.isdigit, digits)) >= 9 and _PHONE_SHAPE.fullmatch(digits)
    )
    return bracket + REMOVED if is_phone else found


def _without_author(match: re.Match[str]) -> str:
    return match[0] if _BODY.match(match[2]) else match[1] + REMOVED

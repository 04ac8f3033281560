"""Removal of personal details from project texts. Every pattern is bounded or anchored, so the time is linear."""

import re
from collections.abc import Iterable, Sequence

import phonenumbers

from .words import words

REMOVED = "[…]"

_EMAIL = r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+"
_HANDLE = r"(?<!\w)@(?!\d+(?:[.,]\d+)?(?:k|[ap]m|h\d*)?\b)\w(?:[\w.-]*\w)?"
_ADDRESS = re.compile(f"{_EMAIL}|{_HANDLE}")

_GAP = "[ \u00a0\u202f./-]"
_DIGITS = f"[0-9](?:(?:{_GAP}|[()]){{0,2}}[0-9]){{6,14}}"  # As many as a telephone number has.
# After a letter and a full stop it may follow "tel.", but after a digit it is part of something longer.
_LONG_NUMBER = re.compile(rf"(?<![\d/=_])(?<!\d[.,-])[+(]{{0,2}}{_DIGITS}(?:/{_DIGITS}){{0,3}}(?![\w/]|[.,-]\d)")
# Where the languages that are read are spoken. The first write a zero before a national number.
_WITH_ZERO = ("FR", "DE", "GB", "BE", "CH", "AT", "IT", "NL", "PL")
_WITHOUT_ZERO = ("PL", "ES", "PT", "IT", "US", "BR")
_NORTH_AMERICAN = re.compile(r"(?:1[ -])?(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4}")  # Known by its shape alone.
_PHONE_WORD = re.compile(
    r"(?i)\b(?:t[eé]l(?:[eé][fpm]\w+)?|phone|call|kom|mobile?|m[oó]vil|cell\w*|handy|fax|tfno|tlf)\W*$"
)
_UNIT = re.compile(r"(?i)\s?(?:[€$£%]|(?:z[lł]\w*|pln|eur\w*|usd|chf|dollars?|km|m|m2|m²|kwh)\b)")
_OTHER_WORD = re.compile(
    r"(?i)(?:[€$£]|\b(?:co[uû]?st\w*|coût|koszt\w*|kwot\w*|bud[gż]et\w*|dz|działk\w+|plots?|parcel\w*|r[eé]f|isbn"
    r"|siren|regon|nip|krs|(?:auto)?bus\w{0,3}|tram\w{0,5}|routes?|lines?|lignes?|lini[aei]\w?|l[ií]neas?)"
    r"(?:\W{1,2}(?:nr|no|n°))?)\W*$"
)
_DATE = re.compile(r"\d\d?[ ./-]\d\d?[ ./-](?:19|20)\d\d\b")

# A name is removed only where the text says that it is the author's: streets and schools bear names too.
_BY = (
    "(?:proposed|submitted|suggested|written) by|(?:propos|d[eé]pos|port|exprim)ée? par|soumise? par"
    "|zgłoszon[yae] przez|(?:propuest|presentad)[oa] por|(?:propost|apresentad)[oa] por|(?:propost|presentat)[oa] da"
    "|(?:eingereicht|vorgeschlagen) von"
)
_ROLE = (
    "authors?|proposers?|contact|auteure?s?|autrice|porteu(?:r|se)s?|autor(?:a|es?|en|i|in|ka|zy)?|wnioskodawc[ay]"
    "|pomysłodawca"
    "|lider(?:ka)?|kontakt|contacto|contatto|contato|proponente|ansprechpartner(?:in)?"
)
_AUTHOR_WORDS = f"{_BY}|(?:{_ROLE})(?: projektu| du projet| del proyecto)?[ \u00a0]?:"
_UPPER = "A-ZÀ-ÖØ-ÞĄĆĘŁŃŚŹŻČŠŽ"
_NAME_PART = rf"[{_UPPER}](?:\.|[^\W\d]{{1,25}}(?:['’-][^\W\d]{{1,25}})?)"
_NAME = rf"(?:(?:Mrs?|Ms|Mme|Dr|Sra?)\.? )?{_NAME_PART}(?: (?:(?:de|da|di|del|van|von) )?{_NAME_PART}){{0,2}}"
_AND = r"(?:,? (?:and|et|i|oraz|y|und|e|&) |[,;] )"
_AUTHOR = re.compile(rf"\b((?i:{_AUTHOR_WORDS})[ :\u00a0]{{1,3}})({_NAME}(?:{_AND}{_NAME}){{0,5}})")
_FULL_NAME = re.compile(rf"{_NAME_PART}(?: (?:(?:de|da|di|del|van|von) )?{_NAME_PART}){{1,3}}")
_BODY = re.compile(r"(?i)(?:[ld]['’]|(?:the|les?|la|rad[aęy]|stowarzyszeni\w|fundacj\w|comité|conseil)\b)")
_NO_PERSON = frozenset(
    words(
        "association club council committee library school society foundation centre center church group team friends "
        "residents collectif ecole bibliotheque mairie szkola biblioteka klub asociacion colegio escuela verein schule "
        "bibliothek associazione scuola associacao escola street avenue road rue ulica calle"
    )
)
_TIMES = frozenset(
    words(
        "monday tuesday wednesday thursday friday saturday sunday january february march april may june july august "
        "september october november december christmas easter noon midnight spring summer autumn winter"
    )
)
# Enough of the commonest given names to tell a column of people from one of titles in capitals.
_GIVEN_NAMES = frozenset(
    words(
        "adam agnieszka alain alex alice ana andrea andreas andrzej ann anna anne antonio barbara ben bob camille "
        "carlos carmen catherine chris christine claire daniel david elena elizabeth emily emma eva ewa francesca "
        "francisco francois giovanni giulia giuseppe hans helen isabel isabelle james jan jana jane javier jean "
        "jennifer jiri joanna joao john jorge jose juan julia julie karen katarzyna klaus krzysztof laura lea linda "
        "lisa louis luca lucia lucie luis magdalena malgorzata manuel marc marco marek maria marie mark marta martin "
        "mary max michael michal michel miguel mohamed monika nathalie nicolas olga pablo paolo paul pavel pawel "
        "pedro peter petr petra philippe pierre piotr richard robert sabine sam sara sarah sofia sophie stefan susan "
        "thomas tom tomas tomasz ursula william wolfgang zofia"
    )
)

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
    """The text without these known names. A lone word stays: an author called Rose may well propose roses.

    So does the name of a body, such as a library that proposes its own renovation.
    """
    lower = text.lower()
    for name in names:
        if (
            4 < len(name) < 80
            and name.lower() in lower
            and not name.isalpha()
            and any(map(str.isalpha, name))
            and not _is_body(name)
        ):
            text = re.sub(rf"(?i)(?<!\w){re.escape(name)}(?!\w)", REMOVED, text)
    return text


def are_names(texts: Sequence[str]) -> bool:
    """Whether nearly all are written as people's full names are. So are some titles."""
    return 5 * sum(bool(_FULL_NAME.fullmatch(text)) and not _is_body(text) for text in texts) > 4 * len(texts)


def are_people(texts: Sequence[str]) -> bool:
    if not are_names(texts):
        return False
    # The given name comes first, or second after a surname.
    return 3 * sum(not _GIVEN_NAMES.isdisjoint(words(text)[:2]) for text in texts) > len(texts)


def _is_body(name: str) -> bool:
    return not _NO_PERSON.isdisjoint(words(name))


def _without_phone(match: re.Match[str]) -> str:
    found, before = match[0], match.string[max(match.start() - 24, 0) : match.start()]
    # The bracket of "(555 010 0199)" belongs to the sentence.
    bracket = "(" if found.startswith("(") and found.count("(") > found.count(")") else ""
    digits = " ".join(found.removeprefix(bracket).split())
    if _PHONE_WORD.search(before):
        return bracket + REMOVED
    in_a_word = re.search(r"\w-?$", before)
    if in_a_word or _UNIT.match(match.string, match.end()) or _OTHER_WORD.search(before) or _DATE.match(digits):
        return found
    return bracket + REMOVED if any(map(_is_phone, {digits, *digits.split("/")})) else found


def _is_phone(text: str) -> bool:
    if sum(map(str.isdigit, text)) < 9 or re.search(r" 000\b|^\d+\.\d+$|^[1-9]\d{0,2}(?:\.\d{3})+$|^00.*/", text):
        return False
    if _NORTH_AMERICAN.fullmatch(text):
        return True
    dialled = text.lstrip("(").startswith(("0", "+"))
    for region in _WITH_ZERO if dialled else _WITHOUT_ZERO:
        try:
            number = phonenumbers.parse(text, region)
        except phonenumbers.NumberParseException:
            continue
        # Nothing else begins with a zero or a plus and is this long, so there the right length is enough.
        if (
            phonenumbers.is_possible_number(number)
            if dialled
            else phonenumbers.is_valid_number(number) and "/" not in text
        ):
            return True
    return False


def _without_author(match: re.Match[str]) -> str:
    parts = re.split(f"({_AND})", match[2])
    for at in range(0, len(parts), 2):
        name = parts[at]
        # After a comma, a lone word more likely begins the next thought.
        lone = " " not in name and at > 0 and parts[at - 1] in (", ", "; ")
        timely = set(words(name)) <= _TIMES
        if not (lone or timely or _BODY.match(name) or _is_body(name)):
            parts[at] = REMOVED
    return match[1] + "".join(parts)

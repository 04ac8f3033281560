"""Every message is in every catalogue, and no page shows a string that skips them."""

import ast
import re
from pathlib import Path
from string import Formatter

import pytest
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po

from core import i18n

ROOT = Path(__file__).parents[1]
SHOWN = re.compile(
    r"title|header|subheader|caption|write|markdown|text|info|warning|error|success|metric|expander|popover|spinner"
    r"|toggle|checkbox|radio|selectbox|multiselect|file_uploader|text_area|\w*(button|_input|slider)"
)


def messages():
    methods = [(pattern, "python") for pattern in ("core/**.py", "pages/**.py", "streamlit_app.py")]
    found = extract_from_dir(
        ROOT, [*methods, ("data/templates/**.html", "jinja2")], keywords={"_": None, "N_": None, "ngettext": (1, 2)}
    )
    return {message for _file, _line, message, _comments, _context in found}


def fields(message):
    return sorted(name for _text, name, _spec, _conversion in Formatter().parse(message) if name is not None)


def keeps_its_fields(text, translated):
    if isinstance(text, str):
        return fields(text) == fields(translated)
    # The form for one may do without the count.
    return all(form and {*fields(form), "count"} == {*fields(text[1]), "count"} for form in translated)


@pytest.mark.parametrize("code", [code for code in i18n.languages() if code != "en"])
def test_a_catalogue_has_every_message_and_no_other(code):
    with (ROOT / f"data/locales/{code}.po").open("rb") as file:
        catalogue = {
            message.id: message.string
            for message in read_po(file)
            if message.id and message.string and not message.fuzzy
        }
    assert set(catalogue) ^ messages() == set()
    assert [text for text, translated in catalogue.items() if not keeps_its_fields(text, translated)] == []


def test_a_count_takes_the_form_that_the_language_gives_it():
    i18n.language.set("fr")
    assert i18n.ngettext("{count} project is added.", "{count} projects are added.", 2) == "2 projets sont ajoutés."
    i18n.language.set("pl")
    forms = [i18n.ngettext("{count} project is added.", "{count} projects are added.", count) for count in (1, 2, 5)]
    assert [re.search(r"\d projekt\w*", form)[0] for form in forms] == ["1 projekt", "2 projekty", "5 projektów"]


def test_pages_show_no_untranslated_literal():
    found = []
    for path in (ROOT / "pages").rglob("*.py"):
        for call in ast.walk(ast.parse(path.read_text())):
            if isinstance(call, ast.Call) and isinstance(call.func, ast.Attribute) and SHOWN.fullmatch(call.func.attr):
                given = [*call.args[:1], *(word.value for word in call.keywords if word.arg in ("label", "help"))]
                parts = [
                    part for value in given for part in (value.values if isinstance(value, ast.JoinedStr) else [value])
                ]
                texts = [
                    re.sub(r":[\w/]+[:\[]", "", str(part.value)) for part in parts if isinstance(part, ast.Constant)
                ]
                found += [(path.name, text) for text in texts if re.search("[a-z]{3}", text)]
    assert found == []


def test_numbers_and_money_are_local():
    assert set(i18n.languages()) >= {"en", "fr", "pl"}
    assert i18n.money(12500, "EUR") == "€12,500"
    assert i18n.number(-0.001, 2) == "0.00"
    assert i18n.money(12500, "PLN") == "PLN\u00a012,500"
    i18n.language.set("pl")
    assert i18n.money(12500, "PLN").split() == ["12", "500", "zł"]
    assert i18n.number(0.5, 2) == "0,50"

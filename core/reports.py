"""Self-contained HTML documents. Every value is escaped, and a document can load and run nothing."""

from functools import cache
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from .i18n import _, language, money, ngettext, number, percent
from .settings import DATA


@cache
def _templates() -> Environment:
    templates = Environment(loader=FileSystemLoader(DATA / "templates"), autoescape=True, undefined=StrictUndefined)
    templates.globals.update(_=_, ngettext=ngettext, money=money, number=number, percent=percent)
    return templates


def render(template: str, **values: Any) -> bytes:
    return _templates().get_template(f"{template}.html").render(language=language.get(), **values).encode()

"""Removal of personal details from project texts."""

import re

_EMAIL = r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+"
_HANDLE = r"(?<!\w)@\w(?:[\w.-]*\w)?"
_PERSONAL = re.compile(f"{_EMAIL}|{_HANDLE}")
REMOVED = "[…]"


def scrub(text: str) -> str:
    return _PERSONAL.sub(REMOVED, text) if "@" in text else text

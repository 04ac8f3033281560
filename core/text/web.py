"""Addresses that a user types."""

from urllib.parse import urlsplit


def is_web_address(text: str) -> bool:
    """Whether it is a plain http or https address, with no user name or password in it."""
    try:
        url = urlsplit(text)
        usable = url.scheme in ("http", "https") and bool(url.hostname) and url.port != 0
    except ValueError:
        return False
    return usable and "@" not in url.netloc and text.isprintable()

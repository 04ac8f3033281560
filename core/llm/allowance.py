"""Caps on visitors' calls to the language model, for each visitor and for all together, by day (UTC)."""

import hmac
import secrets
import sqlite3
from contextlib import closing
from dataclasses import dataclass, field
from datetime import UTC, datetime

from ..errors import UserError
from ..i18n import _
from ..settings import settings

_TABLES = """
CREATE TABLE IF NOT EXISTS salts (day TEXT PRIMARY KEY, salt BLOB);
CREATE TABLE IF NOT EXISTS calls (day TEXT, visitor TEXT, calls INTEGER, PRIMARY KEY (day, visitor));
"""


@dataclass(frozen=True)
class Allowance:
    visitor: str = field(repr=False)  # Whatever tells visitors apart, such as an address. Only its hash is stored.

    def reserve(self, calls: int) -> None:
        """Count these calls as made, or raise UserError and count none."""
        path = settings().folder("spending") / "calls.sqlite"
        try:
            with closing(sqlite3.connect(path, timeout=30, isolation_level=None)) as database:
                # The write lock comes before the counts are read, so no two requests spend the same calls.
                database.executescript(f"PRAGMA secure_delete = ON; BEGIN IMMEDIATE; {_TABLES}")
                self._spend(database, calls)
                database.execute("COMMIT")
        except sqlite3.Error as error:
            raise UserError(_("The language model is off, because its use cannot be recorded.")) from error

    def _spend(self, database: sqlite3.Connection, calls: int) -> None:
        day, caps = _today(), settings()
        # Each day has its own salt, and once that is gone nothing links a visitor to an earlier day.
        database.execute("DELETE FROM salts WHERE day < ?", (day,))
        database.execute("DELETE FROM calls WHERE day < ?", (day,))
        database.execute("INSERT OR IGNORE INTO salts VALUES (?, ?)", (day, secrets.token_bytes(32)))
        (salt,) = database.execute("SELECT salt FROM salts WHERE day = ?", (day,)).fetchone()
        visitor = hmac.new(salt, self.visitor.encode(), "sha256").hexdigest()
        everyone, own = database.execute(
            "SELECT total(calls), total(calls * (visitor = ?)) FROM calls WHERE day = ?", (visitor, day)
        ).fetchone()
        if own + calls > caps.visitor_calls:
            raise UserError(_("You have used today's share of the language model. The instant forecast still works."))
        if everyone + calls > caps.daily_calls:
            raise UserError(_("The language model has reached its limit for today. The instant forecast still works."))
        database.execute(
            "INSERT INTO calls VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET calls = calls + excluded.calls",
            (day, visitor, calls),
        )


def _today() -> str:
    return datetime.now(UTC).date().isoformat()

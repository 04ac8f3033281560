"""A table's mapped columns as text and numbers, with each platform's habits undone."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from ...i18n import _, ngettext
from ...text.personal import scrub, scrub_names
from ...text.words import words
from .. import limits
from ..cells import one_spelling, plain_text
from ..reading import Question, Reading
from .headers import ONLINE, recognise, split_language
from .layout import YEAR, Table, as_text
from .mapping import Columns, translations
from .numbers import Ambiguous, Numbers, parse_numbers
from .rows import flags
from .sheets import Cell

_FORMATTED = re.compile(r"[0-9]{1,15}(?:\.0+)?|[0-9](?:\.[0-9]+)?E\+0[0-9]|[1-9][0-9]{0,2}(?:[,\s][0-9]{3}){1,4}")


def _unformatted(texts: list[str]) -> list[str]:
    """Whole numbers that a spreadsheet has dressed as "12.0" or "2,204", if the column holds no others."""
    dressed = {text for text in texts if text[:1].isdigit() and not text.isdigit()}
    if not dressed or not all(map(_FORMATTED.fullmatch, dressed)):
        return texts
    plain = {text: as_text(float(re.sub(r"[,\s]", "", text))) for text in dressed}
    return [plain.get(text, text) for text in texts]


@dataclass
class Values:
    table: Table
    columns: Columns
    decimal: str
    reading: Reading
    currency: str = ""

    def frame(self) -> pd.DataFrame:
        """Every field of every row, indexed by the row's number in the file."""
        cost = self._costs()
        self.currency = cost.currency
        values = {
            "project_id": self._ids(),
            "title": self._prose(self.columns.get("title"), one_line=True),
            "description": self._prose(self.columns.get("description"), one_line=False),
            "title_en": self._prose(self._english("title"), one_line=True, own_only=True),
            "description_en": self._prose(self._english("description"), one_line=False, own_only=True),
            "category": self._names("category") if "category" in self.columns else self._taxonomies(),
            **{name: self._names(name) for name in ("district", "contest", "beneficiaries")},
            "cycle": self._cycles(),
            "cost": cost.values,
            "votes": self._votes(),
            "budget": self._numbers(self.columns.get("budget")).values,
            **{name: self._numbers(self.columns.get(name), counts=True).values for name in ("voters", "max_choices")},
            "vote_type": self._names("vote_type").str.lower(),
            **{name: flags(self._cells(self.columns.get(name))) for name in ("selected", "withdrawn")},
            **{name: self._degrees(name) for name in ("latitude", "longitude")},
        }
        return pd.DataFrame(values).set_axis(self.table.rows)

    def statuses(self) -> list[pd.Series]:
        headers = [self.columns[name] for name in ("status", "feasibility") if name in self.columns]
        return [pd.Series(self._texts(header), index=self.table.rows) for header in headers]

    @property
    def language(self) -> str:
        return split_language(self.columns.get("title", ""))[1]

    def _cells(self, header: str | None) -> Sequence[Cell]:
        return self.table.columns[header] if header else ("",) * len(self.table.rows)

    def _texts(self, header: str | None, *, own_only: bool = False) -> list[str]:
        """A row that Decidim has in another language only is given in that one, unless `own_only`."""
        texts = [cell if isinstance(cell, str) else as_text(cell) for cell in self._cells(header)]
        for other in translations(self.table, header) if header and not own_only else ():
            texts = [text or as_text(cell) for text, cell in zip(texts, self._cells(other), strict=True)]
        longest = max(texts, key=len)
        if len(longest) > limits.MAX_TEXT:
            raise limits.too_long(self.table.file, self.table.rows[texts.index(longest)])
        return texts

    def _prose(self, header: str | None, *, one_line: bool, own_only: bool = False) -> pd.Series:
        if not header:
            return self._blank()
        texts = plain_text(self._texts(header, own_only=own_only), one_line=one_line)
        if not self.table.authors:
            return texts
        authors = zip(*([as_text(cell).strip() for cell in column] for column in self.table.authors), strict=True)
        # Given names and surnames may have a column each, in either order.
        names = ([" ".join(parts), " ".join(parts[::-1]), *", ".join(parts).split(", ")] for parts in authors)
        return pd.Series(list(map(scrub_names, texts.tolist(), names)), dtype="str")

    def _english(self, name: str) -> str | None:
        others = translations(self.table, self.columns.get(name, "")) if self.language != "en" else []
        return next((other for other in others if split_language(other)[1] == "en" and any(self._cells(other))), None)

    def _blank(self) -> pd.Series:
        return pd.Series(self._cells(None), dtype="str")

    def _names(self, name: str) -> pd.Series:
        if name not in self.columns:
            return self._blank()
        places, distinct = pd.factorize(pd.Series(self._texts(self.columns[name]), dtype="str"))
        return one_spelling(plain_text(_unformatted(distinct.tolist())).take(places).reset_index(drop=True))

    def _taxonomies(self) -> pd.Series:
        """Recent versions of Decidim have a column for each term, in place of a category."""
        terms = [
            self._texts(header)
            for header in self.table.columns
            if header.lower().startswith("taxonomies/") and split_language(header)[1] == (self.language or "en")
        ]
        if not terms:
            return self._blank()
        return plain_text(",".join(sorted(filter(None, row))) for row in zip(*terms, strict=True))

    def _ids(self) -> pd.Series:
        ids = _unformatted([text.strip() for text in self._texts(self.columns.get("project_id"))])
        return pd.Series([text.removeprefix("'") for text in ids], dtype="str")

    def _cycles(self) -> list[int]:
        """The first year in each cell, or else the number of the edition, or else 0."""
        texts = _unformatted(self._texts(self.columns.get("cycle")))
        found = {
            text: YEAR.search(re.sub(r"^2\.(?=0\d\d$)", "2", text)) or re.search(r"(?<![\d.,])\d{1,2}(?!\d)", text)
            for text in set(texts)
        }
        cycles = {text: int(match[0]) if match else 0 for text, match in found.items()}
        return [cycles[text] for text in texts]

    def _degrees(self, name: str) -> pd.Series | float:
        if name not in self.columns:
            return math.nan
        texts = pd.Series(self._texts(self.columns[name]), dtype="str")
        degrees = pd.to_numeric(texts.str.replace(",", "."), errors="coerce")
        return degrees.where(degrees.abs() <= 180)

    def _costs(self) -> Numbers:
        header = self.columns.get("feasibility")
        if "cost" in self.columns or not header:
            return self._numbers(self.columns.get("cost"))
        # CONSUL writes "Feasible (€99)".
        return self._numbers(header, [text.partition("(")[2].rstrip(") ") for text in self._texts(header)])

    def _votes(self) -> pd.Series:
        header, paper = self.columns.get("votes"), self.columns.get("paper_votes")
        votes = pd.Series(self._numbers(header, counts=True).values)
        if not header or not paper:
            return votes
        online = [other for other in self.table.columns if recognise(other) == ("votes", ONLINE)]
        # Go Vocal's "Votes" leave out its "Offline votes". Elsewhere, plain votes are the sum of both kinds.
        apart = not online and {"offline", "hors"} & set(words(paper)) and "total" not in words(header)
        extra = pd.Series(self._numbers(paper, counts=True).values).fillna(0)
        if (header in online or apart) and extra.any():
            message = _("{file}: the votes are the sum of “{first}” and “{second}”.")
            self.reading.notes.append(message.format(file=self.table.file, first=header, second=paper))
            return votes + extra
        return votes

    def _numbers(self, header: str | None, cells: Sequence[Cell] = (), *, counts: bool = False) -> Numbers:
        if not header:
            return Numbers([math.nan] * len(self.table.rows), "")
        cells = cells or self._cells(header)
        try:
            numbers = parse_numbers(cells, header=header, counts=counts, decimal=self.decimal)
        except Ambiguous as doubt:
            # Written without thousands separators, which are the very thing in doubt.
            options = {mark: f"{value:.15g}" for mark, value in doubt.values.items()}
            message = _(
                "{file}, row {row}: “{value}” in the column “{header}” could be {first} or {second}. Which is it?"
            )
            text = message.format(
                file=self.table.file,
                row=self.table.rows[doubt.place],
                value=cells[doubt.place],
                header=header,
                first=options["."],
                second=options[","],
            )
            raise Question(text, "decimal", options) from doubt
        unread = [
            (row, cell)
            for row, cell, value in zip(self.table.rows, cells, numbers.values, strict=True)
            if cell != "" and math.isnan(value) and any(map(str.isdigit, as_text(cell)))
        ]
        if unread:
            note = ngettext(
                "{file}, row {row}: “{value}” in the column “{header}” is not an amount, so it counts as unknown. "
                "Write a plain number there.",
                "{file}, row {row}: “{value}” in the column “{header}” is not an amount, so it counts as unknown. "
                "Write plain numbers in the {count} cells like it.",
                len(unread),
                file=self.table.file,
                row=unread[0][0],
                value=scrub(as_text(unread[0][1])[:200])[:40],
                header=header,
            )
            self.reading.notes.append(note)
        return numbers

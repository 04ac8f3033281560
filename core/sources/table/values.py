"""A table's mapped columns as text and numbers, with each platform's habits undone."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ...i18n import _, ngettext, number
from ...text.personal import scrub, scrub_names
from ...text.words import words
from .. import limits
from ..cells import listed_once, plain_text
from ..reading import Choices, Question, Reading
from .headers import FIELDS, ONLINE, recognise, says_total, split_language
from .layout import YEAR, Table
from .mapping import Columns, translations
from .numbers import Ambiguous, Numbers, looks_whole, parse_numbers, unit_doubt, unit_power, unknown_unit
from .sheets import Cell, as_text
from .statuses import flags

_FORMATTED = re.compile(r"[0-9]{1,15}(?:\.0+)?|[0-9](?:\.[0-9]+)?E\+0[0-9]|[1-9][0-9]{0,2}(?:[,\s][0-9]{3}){1,4}")
_SHORT_DATE = re.compile(r"(\d\d?)[-./]\d\d?[-./](\d\d)\b(?![-./]\d)")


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
    choices: Choices
    reading: Reading
    currency: str = ""
    used: set[str] = field(default_factory=set)  # The headers of the columns that were read.
    sources: dict[str, str] = field(default_factory=dict)  # What fed each field.

    def frame(self) -> pd.DataFrame:
        """Every field of every row, indexed by the row's number in the file."""
        self.sources = {name: self.columns[name] for name in FIELDS if name in self.columns}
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
            "first_cell": next(iter(self.table.columns.values())),  # Where a total often has its label.
            "cycle": self._cycles(),
            "cost": cost.values,
            "votes": self._votes(),
            "budget": self._money(self.columns.get("budget")).values,
            **{name: self.numbers(self.columns.get(name), counts=True).values for name in ("voters", "max_choices")},
            "vote_type": self._names("vote_type").str.lower(),
            **{
                name: flags(self._cells(self.columns.get(name)))
                for name in ("selected", "withdrawn", "amendment", "admitted")
            },
            **{name: self._degrees(name) for name in ("latitude", "longitude")},
        }
        return pd.DataFrame(values).set_axis(self.table.rows)

    def statuses(self) -> list[pd.Series]:
        headers = [self.columns[name] for name in ("status", "feasibility") if name in self.columns]
        # Without votes, words for won and lost in another language must be asked about.
        if "selected" in self.columns and "votes" not in self.columns:
            cells = list(set(self._cells(self.columns["selected"])) - {"", "?"})
            headers += [self.columns["selected"]] if any(map(math.isnan, flags(cells))) else []
        return [pd.Series(self._texts(header), index=self.table.rows, name=header, dtype="str") for header in headers]

    @property
    def language(self) -> str:
        return split_language(self.columns.get("title", ""))[1]

    def _cells(self, header: str | None) -> Sequence[Cell]:
        self.used.add(header or "")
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
        return listed_once(plain_text(_unformatted(distinct.tolist())).take(places).reset_index(drop=True))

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
        cycles |= {text: 2000 + cycles[text] for text in cycles if re.fullmatch(r"(?i)(?:FY ?|['’])\d\d", text)}
        if dates := {text: date for text in cycles if (date := _SHORT_DATE.match(text))}:
            # In "12/03/24" and "24-03-12", the year is the end that varies less.
            end = min((2, 1), key=lambda end: len({date[end] for date in dates.values()}))
            cycles |= {text: 2000 + int(date[end]) for text, date in dates.items()}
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
            return self._money(self.columns.get("cost"))
        # CONSUL writes "Feasible (€99)".
        self.sources["cost"] = header
        return self.numbers(header, [text.partition("(")[2].rstrip(") ") for text in self._texts(header)])

    def _money(self, header: str | None) -> Numbers:
        """Amounts in the unit that their header gives, or else a title row or a footnote."""
        if not header:
            return self.numbers(None)
        table, cells = self.table, self._cells(header)
        power = unit_power(header)
        last = [
            as_text(cell) for cell in next(iter(table.columns.values()))[-3:] if as_text(cell).startswith(("*", "("))
        ]
        if not power and (power := unit_power(" ".join([table.above, *last]), strict=True)):
            message = _("{file}: as a line outside the table says, “{header}” was multiplied by {factor}.")
            self.reading.notes.append(message.format(file=table.file, header=header, factor=number(10**power)))
        unit = unknown_unit(cells)
        if unit or (not power and unit_doubt(cells, header)):
            message = _(
                "{file}: in what unit are the amounts of the column “{header}”?", file=table.file, header=header
            )
            options = {"1": _("As they stand"), "1000": _("Thousands"), "1000000": _("Millions")}
            power = self.choices.ask(Question(message, f"unit {header}", options)).count("0")
            cells = [cell.strip().removesuffix(unit) if isinstance(cell, str) else cell for cell in cells]
        elif power and any(whole := looks_whole(cells)):
            message = _(
                "{file}, row {row}: “{value}” looks like a full amount, but “{header}” is to be multiplied "
                "by {factor}. Which holds for such cells?"
            )
            at = whole.index(True)
            said = {"row": table.rows[at], "value": as_text(cells[at]), "header": header, "factor": number(10**power)}
            options = {"full": _("They are full amounts"), "multiply": _("Multiply them too")}
            if self.choices.ask(Question(message.format(file=table.file, **said), f"unit {header}", options)) == "full":
                scaled = self.numbers(
                    header, ["" if own else cell for cell, own in zip(cells, whole, strict=True)], power=power
                )
                full = self.numbers(
                    header, [cell if own else "" for cell, own in zip(cells, whole, strict=True)], power=0
                )
                return Numbers(np.where(whole, full.values, scaled.values).tolist(), full.currency or scaled.currency)
        return self.numbers(header, cells, power=power)

    def _votes(self) -> pd.Series:
        header, paper = self.columns.get("votes"), self.columns.get("paper_votes")
        votes = pd.Series(self.numbers(header, counts=True).values)
        if not header or not paper:
            return votes
        online = [other for other in self.table.columns if recognise(other) == ("votes", ONLINE)]
        # Go Vocal's "Votes" leave out its "Offline votes". Elsewhere, plain votes are the sum of both kinds.
        apart = not online and {"offline", "hors"} & set(words(paper)) and not says_total(header)
        if header in online or apart:
            extra = pd.Series(self.numbers(paper, counts=True).values).fillna(0)
            self.sources["votes"] += f" + {paper}"
            if extra.any():
                message = _("{file}: the votes are the sum of “{first}” and “{second}”.")
                self.reading.notes.append(message.format(file=self.table.file, first=header, second=paper))
            return votes + extra
        return votes

    def numbers(
        self, header: str | None, cells: Sequence[Cell] = (), *, counts: bool = False, power: int | None = None
    ) -> Numbers:
        if not header:
            return Numbers([math.nan] * len(self.table.rows), "")
        cells = cells or self._cells(header)
        try:
            numbers = parse_numbers(cells, header=header, counts=counts, decimal=self.choices.decimal, power=power)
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

"""Votes that come in a file of their own, joined to their projects by id."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import pandas as pd

from ...errors import UserError
from ...i18n import _
from ...text.words import fold
from ..reading import Question, Reading
from .headers import says_total
from .values import Values


@dataclass(eq=False)
class Tally:
    """A table with ids and votes, but no costs."""

    reading: Reading
    rows: pd.DataFrame
    paper: bool
    taken: dict[int, str] = field(default_factory=dict)  # For each row that was joined, the file of its project.

    @property
    def stands_alone(self) -> bool:
        """Whether it is history by itself, if no other file has its projects."""
        return bool((self.rows["title"] != "").any())


def with_tallies(rows: pd.DataFrame, tallies: Sequence[Tally], values: Values) -> pd.DataFrame:
    reading = values.reading
    for tally in sorted(tallies, key=lambda tally: tally.paper):
        key = _key(rows, tally.rows)
        file = tally.reading.file
        left = rows[rows["project_id"] != ""].reset_index(names="row")
        pairs = left.merge(tally.rows.reset_index(names="line"), on=key, suffixes=("", "_counted"))
        if not _is_theirs(pairs, rows, tally):
            continue
        other = next(
            (tally.taken[line] for line in pairs["line"] if tally.taken.get(line, reading.file) != reading.file), ""
        )
        if other or pairs["line"].duplicated().any():
            message = _(
                "The ids in {file} fit several projects in {others}. Put the year in each file's name, "
                "or give both tables a column for the year or the contest."
            )
            raise UserError(message.format(file=file, others=", ".join(filter(None, [other, reading.file]))))
        tally.taken |= dict.fromkeys(pairs["line"], reading.file)
        # One project may have a row for each polling station.
        counted = pairs.groupby("row")["votes_counted"].sum(min_count=1).reindex(rows.index)
        answer = "add"
        included = "paper_votes" in values.columns or says_total(values.columns.get("votes", ""))
        if (rows["votes"][counted.notna()] > 0).any() and (included or not tally.paper):
            message = _("{file} has votes for projects that already have some. What should be done with them?")
            options = {"add": _("Add them"), "replace": _("Use them instead"), "ignore": _("Leave them out")}
            answer = values.choices.ask(Question(message.format(file=file), f"join {file}", options))
        if answer == "add":
            rows = rows.assign(votes=rows["votes"].add(counted, fill_value=0))
            values.sources["votes"] = " + ".join(filter(None, [values.sources.get("votes"), file]))
        elif answer == "replace":
            rows = rows.assign(votes=counted.fillna(rows["votes"]))
            values.sources["votes"] = file
        if answer != "ignore":
            reading.notes.append(_("The votes in {other} were joined to {file} by id.", other=file, file=reading.file))
    return rows


def _key(rows: pd.DataFrame, counted: pd.DataFrame) -> list[str]:
    """The id, with whatever else both tables state."""
    key = ["project_id", *(["cycle"] if rows["cycle"].any() and counted["cycle"].any() else [])]
    places = [name for name in ("contest_name", "district") if rows[name].ne("").any() and counted[name].ne("").any()]
    # A tally's district may be the voters', so it counts only where ids repeat.
    return key + [name for name in places if name == "contest_name" or rows.duplicated(key).any()]


def _is_theirs(pairs: pd.DataFrame, rows: pd.DataFrame, tally: Tally) -> bool:
    if 2 * len(pairs) <= min(len(rows), len(tally.rows)):
        return False
    if not tally.stands_alone:
        return True
    # Every city numbers its projects from 1 each year, so titles must agree too.
    same = (pairs["title"].map(fold) == pairs["title_counted"].map(fold)).mean() > 0.5
    return bool(same and (tally.paper or not (pairs["votes"] > 0).any()))

"""What reading a file takes and gives, whatever its format."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from ..campaign import KEY, Campaign
from ..errors import UserError
from ..i18n import N_, _, ngettext
from ..workspace.records import Renamings

WITHDRAWN_COST = 999_999_999  # Pabulib's mark, which tables made from its files inherit.
VOTE_TYPES = {
    "approval": N_("Voters pick projects"),
    "choose-1": N_("Voters pick one project"),
    "cumulative": N_("Voters share out points"),
    "ordinal": N_("Voters rank projects"),
}
_NAMED_ROWS = 25  # In a note, further rows are given by their number alone.


@dataclass(frozen=True)
class Choices:
    """The user's answers about a table."""

    columns: dict[str, str] = field(default_factory=dict)  # The header of a field, or "" for none.
    decimal: str = ""  # "." or ",", for numbers that can be read both ways.
    sheet: str = ""


class Question(UserError):
    """The file can be understood in several ways. `subject` is "sheet", "decimal" or a field."""

    def __init__(self, message: str, subject: str, options: Mapping[str, str]) -> None:
        super().__init__(message)
        self.subject = subject
        self.options = options  # Each answer, and how to show it.


@dataclass(frozen=True)
class Remark:
    """Why a row was left out, or what it lacks."""

    row: int
    title: str
    reason: str
    left_out: bool


@dataclass
class Reading:
    """One file as it was understood."""

    file: str
    campaigns: list[Campaign] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    renamings: Renamings = field(default_factory=dict)  # Only an export of ours has them.

    def remark(self, rows: pd.DataFrame, reason: str, *, left_out: bool = False) -> None:
        """`rows` are indexed by their number in the file."""
        self.remarks += [Remark(row, title[:80], reason, left_out) for row, title in rows["title"].items()]

    def without(self, rows: pd.DataFrame, unusable: pd.Series, reason: str) -> pd.DataFrame:
        """The one way to drop rows, so that none goes unreported."""
        if not unusable.any():
            return rows
        self.remark(rows[unusable], reason, left_out=True)
        return rows[~unusable]

    def all_notes(self) -> list[str]:
        """The notes, and the remarks as a sentence for each reason."""
        groups = defaultdict(list)
        for remark in self.remarks:
            groups[remark.left_out, remark.reason].append(remark)
        notes = list(self.notes)
        for (left_out, reason), rows in groups.items():
            values = {"file": self.file, "reason": reason, "rows": _list(rows)}
            if left_out:
                note = ngettext(
                    "{file}: {count} row is left out ({reason}): row {rows}.",
                    "{file}: {count} rows are left out ({reason}): rows {rows}.",
                    len(rows),
                    **values,
                )
            else:
                note = ngettext(
                    "{file}: {count} row is kept, but incomplete ({reason}): row {rows}.",
                    "{file}: {count} rows are kept, but incomplete ({reason}): rows {rows}.",
                    len(rows),
                    **values,
                )
            notes.append(note)
        return notes


def usable_rows(rows: pd.DataFrame, reading: Reading, finished: bool | None) -> pd.DataFrame:
    """The projects that can be used: as history if `finished`, and with None wherever a cycle has votes."""
    rows = reading.without(rows, rows["cost"] == WITHDRAWN_COST, _("withdrawn"))
    voted = rows["cycle"].isin(rows.loc[rows["votes"] > 0, "cycle"].unique())
    if finished and not voted.any():
        message = _(
            "{file} has no votes, so it cannot serve as history. Use a file with each project's vote count, "
            "for losing projects too, or say which column holds the votes."
        )
        raise UserError(message.format(file=reading.file))
    history = voted if finished is None else pd.Series(finished, index=rows.index)
    no_votes = history & (rows["votes"].isna() | ~voted)
    # On its way into the workspace, a tally may yet get its costs from the saved proposals.
    no_cost = (rows["cost"].isna() & bool(finished))[~no_votes]
    rows = reading.without(reading.without(rows, no_votes, _("no votes")), no_cost, _("no cost"))
    if rows.empty:
        message = _("{file} has no usable projects. Fill in a row for each project, below the header.")
        raise UserError(" ".join([message.format(file=reading.file), *reading.all_notes()]))
    if rows["cost"].notna().any():
        reading.remark(rows[rows["cost"].isna()], _("no cost"))
    elif not history.any():
        reading.notes.append(_("{file} has no costs. Its projects can be ranked, but not funded.", file=reading.file))
    _refuse_repeated_ids(rows, reading.file)
    return rows


def _refuse_repeated_ids(rows: pd.DataFrame, file: str) -> None:
    key = rows[["cycle", *KEY]]
    repeats = key[key.duplicated()]
    if len(repeats):
        first = key.index[(key == repeats.iloc[0]).all(axis=1)][0]
        message = _(
            "{file}, row {row}: the id {id} is repeated from row {first}. Give each project its own id, "
            "or say which column holds the contest or the cycle."
        )
        raise UserError(message.format(file=file, row=repeats.index[0], id=repeats["project_id"].iloc[0], first=first))


def _list(remarks: Sequence[Remark]) -> str:
    return ", ".join(
        f"{remark.row} “{remark.title}”" if remark.title and place < _NAMED_ROWS else str(remark.row)
        for place, remark in enumerate(remarks)
    )

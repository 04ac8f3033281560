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


class Question(UserError):
    """The file can be understood in several ways. `subject` is a field, or what `--assume` takes before its "="."""

    def __init__(self, message: str, subject: str, options: Mapping[str, str]) -> None:
        super().__init__(message)
        self.subject = subject
        self.options = options  # Each answer, and how to show it.
        self.answer = ""


@dataclass(frozen=True)
class Choices:
    """The user's answers about a file, and the questions that its last reading raised."""

    columns: dict[str, str] = field(default_factory=dict)  # The header of a field, or "" for none.
    decimal: str = ""  # "." or ",", for numbers that can be read both ways.
    sheet: str = ""
    answers: dict[str, str] = field(default_factory=dict)  # By subject. "status" answers for every unknown status.
    asked: dict[str, Question] = field(default_factory=dict, compare=False)

    @property
    def mapped(self) -> dict[str, str]:
        """`columns`, and those of which an answer says that they hold a field."""
        named = {
            answer: subject.removeprefix("column ")
            for subject, answer in self.answers.items()
            if subject.startswith("column ") and answer not in ("add", "subtract", "ignore")
        }
        return named | self.columns

    @property
    def open_questions(self) -> list[Question]:
        return [question for question in self.asked.values() if not question.answer]

    def ask(self, question: Question, usual: str = "") -> str:
        """The user's answer, or else the `usual` one. With neither, "": reading goes on, to gather every question."""
        given = {subject.casefold(): answer for subject, answer in self.answers.items()}
        answer = given.get(question.subject.casefold()) or usual or given.get(question.subject.split()[0], "")
        question.answer = answer if answer in question.options else ""
        if question.subject not in self.asked or not question.answer:
            self.asked[question.subject] = question
        return question.answer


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
    account: dict[str, list[str]] = field(default_factory=dict)  # What became of the columns and statuses.

    def tell(self, label: str, items: Sequence[str]) -> None:
        if items:
            self.account[label] = list(dict.fromkeys([*self.account.get(label, []), *items]))

    def account_lines(self) -> list[str]:
        return [_("{label}: {items}", label=label, items="; ".join(items)) for label, items in self.account.items()]

    def remark(self, rows: pd.DataFrame, reason: str, *, left_out: bool = False) -> None:
        """`rows` are indexed by their number in the file."""
        self.remarks += [Remark(row, title[:80], reason, left_out) for row, title in rows["title"].items()]

    def skip(self, numbers: Sequence[int], reason: str) -> None:
        """For rows that are left out unread."""
        self.remarks += [Remark(row, "", reason, left_out=True) for row in numbers]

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
    # Without counts, a cycle is history if it names both its winners and its losers.
    decided = ~voted & (rows.groupby("cycle")["selected"].transform("nunique") > 1)
    if finished and not (voted | decided).any():
        message = _(
            "{file} has no votes, so it cannot serve as history. Use a file with each project's vote count, or one "
            "that says which won and which lost, or say which column holds the votes."
        )
        raise UserError(message.format(file=reading.file))
    history = voted | decided if finished is None else pd.Series(finished, index=rows.index)
    if (history & decided).any():
        rows = rows.assign(votes=rows["votes"].mask(decided))
        reading.notes.append(_("{file} says which projects won, but not with how many votes.", file=reading.file))
    no_result = history & decided & rows["selected"].isna()
    no_votes = history & ~decided & (rows["votes"].isna() | ~voted)
    # On its way into the workspace, a tally may yet get its costs from the saved proposals.
    no_cost = rows["cost"].isna() & (rows.groupby("cycle")["cost"].transform("count") > 0) & bool(finished)
    reasons = {_("no votes"): no_votes, _("neither won nor lost"): no_result, _("no cost"): no_cost}
    left = pd.Series(True, index=rows.index)
    for reason, unusable in reasons.items():
        rows = reading.without(rows, unusable[left], reason)
        left &= ~unusable
    if rows.empty:
        message = _("{file} has no usable projects. Fill in a row for each project, below the header.")
        raise UserError(" ".join([message.format(file=reading.file), *reading.all_notes()]))
    if rows["cost"].notna().any():
        reading.remark(rows[rows["cost"].isna()], _("no cost"))
    elif finished is not None or not history.any():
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

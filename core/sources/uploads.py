"""A file on its way in through a page, with the answers given about it so far."""

from collections.abc import Sequence
from dataclasses import replace

from ..errors import UserError
from ..i18n import language
from ..workspace.column_choices import recall_columns, remember_columns
from .joining import read_together
from .opening import OpenFile, open_file
from .reading import Choices, Question, Reading
from .table.headers import FIELDS
from .table.layout import Table, choose_tables
from .table.mapping import candidates

_LASTING = ("column ", "status ")  # Answers that also hold for the next file with the same headers.


class Upload:
    """Pages run again at every click, so the file is opened once and read once for each set of answers."""

    def __init__(self, name: str, content: bytes) -> None:
        self.name = name
        self.choices = Choices()
        self.questions: list[Question] = []  # Those of the latest reading, answered or open.
        self._company: Sequence[Upload] = [self]
        self._outcome: tuple[object, Reading | UserError] | None = None  # With what it depends on.
        self._fault: UserError | None = None
        try:
            self.file = open_file(name, content)
        except UserError as error:
            self.file, self._fault = OpenFile(), error
        self._recall()

    @property
    def table(self) -> Table | None:
        """The sheet whose columns are mapped, once it is known."""
        try:
            return choose_tables(self.file.tables, self.choices.sheet)[0] if self.file.tables else None
        except Question:
            return None

    def columns(self) -> dict[str, str]:
        """The header now taken for each field, or "" where there is none or several might be."""
        found = candidates(self.table, self.choices.mapped) if self.table else {}
        return {name: found[name][0] if len(found.get(name, [])) == 1 else "" for name in FIELDS}

    def answer(self, subject: str, answer: str) -> None:
        """`subject` is that of a Question."""
        if subject == "sheet":
            self.choices = Choices(decimal=self.choices.decimal, sheet=answer)
            self._recall()
        elif subject == "decimal":
            self.choices = replace(self.choices, decimal=answer)
        elif subject in FIELDS:
            self.choices = replace(self.choices, columns=self.choices.columns | {subject: answer})
        elif subject.startswith("column ") and answer in FIELDS:
            self.answer(answer, subject.removeprefix("column "))
        else:
            self.choices = replace(self.choices, answers=self.choices.answers | {subject: answer})

    def outcome(self, finished: bool | None) -> Reading | UserError:
        """The file as understood beside those that were brought with it, or what stands in the way."""
        if self._fault:
            return self._fault
        company = [upload for upload in self._company if not upload._fault]
        key = (finished, language.get(), [(upload, upload.choices) for upload in company])
        if not self._outcome or self._outcome[0] != key:
            outcomes = read_together([(upload.file, upload.choices) for upload in company], finished)
            for upload, outcome in zip(company, outcomes, strict=True):
                upload._outcome, upload.questions = (key, outcome), list(upload.choices.asked.values())
            return outcomes[company.index(self)]
        return self._outcome[1]

    def remember(self) -> None:
        """Keep the answers about columns and statuses, once the file is saved."""
        if self.table and isinstance(self.outcome(None), Reading):
            lasting = {subject: said for subject, said in self.choices.answers.items() if subject.startswith(_LASTING)}
            remember_columns(self.table.columns, self.choices.columns | lasting)

    def _recall(self) -> None:
        if self.table:
            for subject, answer in recall_columns(self.table.columns).items():
                self.answer(subject, answer)


def outcomes_of(uploads: Sequence[Upload], finished: bool | None) -> list[Reading | UserError]:
    """Of files that are brought together, so that votes in one of them find their projects in another."""
    for upload in uploads:
        upload._company = uploads
    return [upload.outcome(finished) for upload in uploads]

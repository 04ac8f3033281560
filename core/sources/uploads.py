"""A file on its way in through a page, with the answers given about it so far."""

from dataclasses import replace

from ..errors import UserError
from ..i18n import language
from ..workspace.column_choices import recall_columns
from .files import OpenFile, open_file
from .reading import Choices, Question, Reading
from .table.headers import FIELDS
from .table.layout import Table, choose_tables
from .table.mapping import candidates


class Upload:
    """Pages run again at every click, so the file is opened once and read once for each set of answers."""

    def __init__(self, name: str, content: bytes) -> None:
        self.name = name
        self.choices = Choices()
        self._outcomes: dict[tuple[bool | None, str], Reading | UserError] = {}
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
        found = candidates(self.table, self.choices.columns) if self.table else {}
        return {name: found[name][0] if len(found.get(name, [])) == 1 else "" for name in FIELDS}

    def answer(self, subject: str, answer: str) -> None:
        """`subject` is that of a Question."""
        self._outcomes.clear()
        if subject == "sheet":
            self.choices = Choices(decimal=self.choices.decimal, sheet=answer)
            self._recall()
        elif subject == "decimal":
            self.choices = replace(self.choices, decimal=answer)
        else:
            self.choices = replace(self.choices, columns=self.choices.columns | {subject: answer})

    def outcome(self, finished: bool | None) -> Reading | UserError:
        """The file as understood, or what stands in the way."""
        key = (finished, language.get())
        if not self._fault and key not in self._outcomes:
            try:
                self._outcomes[key] = self.file.read(self.choices, finished=finished)
            except UserError as error:
                self._outcomes[key] = error
        return self._fault or self._outcomes[key]

    def _recall(self) -> None:
        if self.table:
            self.choices = replace(self.choices, columns=recall_columns(self.table.columns))

"""The answers about files that a command line or a Python call gives, and how to give those that are missing."""

import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path

from ..errors import UserError
from ..text.words import fold
from .opening import OpenFile
from .reading import Choices, Question
from .table.headers import FIELDS


def choices_for(path: Path, columns: Mapping[str, str], answers: Mapping[str, str]) -> Choices:
    """What is said of all files, and then of this one, whose name stands before a colon."""

    def own(given: Mapping[str, str]) -> dict[str, str]:
        found = dict(given)
        for key, value in given.items():
            folder, name, subject = key.partition(f"{path.name}:")
            if name and (not folder or Path(folder + path.name).resolve() == path.resolve()):
                found[subject] = value
        return found

    answers = own(answers)
    if answers["decimal"] not in ("", ".", ","):
        raise UserError(f"The decimal mark must be . or , and not “{answers['decimal']}”.")
    fields = {name: header for name, header in own(columns).items() if ":" not in name}
    return Choices(fields, answers["decimal"], answers["sheet"], answers)


def spare_files_without(files: Sequence[tuple[OpenFile, Choices]], columns: Mapping[str, str]) -> None:
    """A column that is named for all files need only be in one of them."""
    headers = [{fold(header) for table in file.tables for header in table.columns} for file, _choices in files]
    for (_file, choices), own in zip(files, headers, strict=True):
        for name, header in columns.items():
            if choices.columns.get(name) == header and fold(header) in set().union(*headers) - own:
                del choices.columns[name]
        for name, header in choices.mapped.items():
            if name not in choices.columns and fold(header) in set().union(*headers) - own:
                del choices.answers[f"column {header}"]


def option_for(question: Question, only: str) -> str:
    """`only` is the file's name and a colon, where there are several files."""
    if question.subject in FIELDS:
        return f"Give --column {shlex.quote(f'{only}{question.subject}=HEADER')}."
    if question.subject == "decimal" and not only:
        return "Give the decimal mark: --decimal . or --decimal ,"
    if question.subject == "sheet" and not only:
        return "Give --sheet NAME, or --sheet '*' for all."
    answers = "; ".join(f"{answer} ({label})" for answer, label in question.options.items())
    return f"Give --assume {shlex.quote(f'{only}{question.subject}=ANSWER')}, with one of: {answers}."

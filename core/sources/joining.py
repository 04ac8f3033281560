"""Files that are brought together. Votes in a file of their own go to their projects."""

from collections.abc import Sequence

from ..errors import UserError
from ..i18n import _
from .opening import OpenFile
from .reading import Choices, Reading
from .table.tallies import Tally


def read_together(files: Sequence[tuple[OpenFile, Choices]], finished: bool | None) -> list[Reading | UserError]:
    """Each file as understood, or what stands in its way."""
    outcomes: dict[int, Reading | UserError] = {}
    tallies: dict[int, Tally] = {}
    for at, (file, choices) in enumerate(files if len(files) > 1 else []):
        try:
            if found := file.tally(choices):
                tallies[at] = found
        except UserError as error:
            outcomes[at] = error

    def turn(at: int) -> tuple[bool, ...]:
        """Files with costs go first. A tally with titles that none of them took may then take others itself."""
        return (not tallies[at].stands_alone, tallies[at].paper) if at in tallies else ()

    for at in sorted(set(range(len(files))) - set(outcomes), key=turn):
        file, choices = files[at]
        tally = tallies.get(at)
        if tally and tally.taken:
            strays = ~tally.rows.index.to_series().isin(list(tally.taken))
            tally.reading.without(tally.rows, strays, _("no project has this id"))
            outcomes[at] = tally.reading
        elif tally and any(isinstance(outcome, UserError) for outcome in outcomes.values()):
            outcomes[at] = tally.reading  # Its projects may be in the file that cannot be read yet.
        elif tally and not tally.stands_alone:
            message = _("{file} has votes but no titles, and no other table has projects with its ids and year.")
            outcomes[at] = UserError(message.format(file=tally.reading.file))
        else:
            others = [other for place, other in tallies.items() if place != at and place not in outcomes]
            try:
                outcomes[at] = file.read(choices, finished=finished, tallies=others)
            except UserError as error:
                outcomes[at] = error
    return [outcomes[at] for at in range(len(files))]

"""What a sheet says by its shape: headings over rows, a value written once for a block, a project on two rows."""

import pandas as pd

from ...i18n import _
from ..cells import plain_text
from ..reading import Question
from .headers import FIELDS
from .layout import sole_year, without_year
from .sheets import as_text
from .values import Values


def with_headings(rows: pd.DataFrame, values: Values) -> pd.DataFrame:
    """A heading's year is the cycle of the rows below it. What else it names is a question."""
    table, headings = values.table, values.table.headings
    if not headings:
        return rows
    texts = plain_text(headings.values()).set_axis(list(headings))
    over = texts.reindex(rows.index, method="ffill").fillna("")
    names = over.map({text: without_year(text) for text in ["", *texts]})
    answer = "ignore"
    if names.nunique() > 1 and not any(
        (names == rows[name]).mean() > 0.5 for name in ("contest", "district", "category") if name in values.columns
    ):
        message = _("{file}: headings such as “{heading}” divide the rows. What do they name?")
        options = {name: _(FIELDS[name]) for name in ("contest", "district", "category")}
        options |= {"project": _("They are projects themselves"), "ignore": _("Nothing that matters")}
        answer = values.choices.ask(
            Question(message.format(file=table.file, heading=texts.max()[:60]), "headings", options)
        )
    if answer == "project":
        return rows
    if answer in FIELDS:
        rows = rows.assign(**{answer: rows[answer].mask(rows[answer] == "", names)})
        values.sources.setdefault(answer, _("the headings"))
    years = over.map({text: sole_year(text) for text in ["", *texts]})
    if "cycle" not in values.columns and years.any():
        rows = rows.assign(cycle=years)
        values.sources["cycle"] = _("the headings")
    return values.reading.without(rows, rows.index.to_series().isin(list(headings)), _("heading"))


def filled_down(rows: pd.DataFrame, values: Values) -> pd.DataFrame:
    """A year, contest or district that is written only on the first row of its block."""
    for name, blank in (("cycle", 0), ("contest", ""), ("district", "")):
        column = rows[name].mask(rows[name] == blank)
        written = column.notna()
        if rows.empty or written.all() or not written.iloc[0] or (column == column.shift()).any():
            continue
        # A blank district may also mean the whole city, unless the budget is written once for the block too.
        if name == "district" and not written.equals(rows["budget"].notna()):
            if (
                written.sum() < 2
                or written.mean() > 0.5
                or rows[written].duplicated(["cycle", name]).any()
                or rows["contest"].ne("").any()
            ):
                continue
            message = _("{file}: many cells of the column “{header}” are blank. What does a blank mean?")
            options = {"above": _("The same as above"), "none": _("No district")}
            asked = message.format(file=values.table.file, header=values.sources[name])
            if values.choices.ask(Question(asked, "blanks", options)) != "above":
                continue
        rows = rows.assign(**{name: column.ffill().astype(rows[name].dtype)})
        message = _("{file}: blank cells in the column “{header}” were given the value above them.")
        values.reading.notes.append(message.format(file=values.table.file, header=values.sources[name]))
    return rows


def without_second_header(rows: pd.DataFrame, values: Values) -> pd.DataFrame:
    """Words where the first row should have numbers may be the header again, in a language that is not known."""
    table = values.table
    cells = {as_text(table.columns[values.columns[name]][0]) for name in ("cost", "votes") if name in values.columns}
    at = table.rows[0]
    if len(cells) < 2 or not all(cell[:2].isalpha() for cell in cells) or at not in rows.index:
        return rows
    if rows.loc[at, ["cost", "votes"]].notna().any():
        return rows
    message = _("{file}, row {row} has words in place of numbers. What is it?", file=table.file, row=at)
    options = {"header": _("A second header: leave it out"), "project": _("A project: keep it")}
    is_header = values.choices.ask(Question(message, f"row {at}", options)) == "header"
    return values.reading.without(rows, (rows.index.to_series() == at) & is_header, _("repeats the header"))


def with_merged_rows(rows: pd.DataFrame, values: Values) -> pd.DataFrame:
    """A title that is merged over several rows is one project."""
    merged, columns = values.table.merged, values.columns
    further = rows.index.to_series().isin([at for at, headers in merged.items() if columns["title"] in headers])
    further &= (rows["project_id"] == "") | (rows["project_id"] == rows["project_id"].shift())
    if not further.any():
        return rows
    first = rows.index.to_series().mask(further).ffill()
    own = {
        name: rows[name].mask(further & rows.index.isin([at for at in merged if columns.get(name) in merged[at]]))
        for name in ("cost", "votes", "description")
    }
    if any((own[name].groupby(first).count() > 1).any() for name in ("cost", "votes")):
        message = _("{file}, row {row}: one title is merged over rows that have numbers of their own. What are they?")
        options = {"sum": _("Parts of one project: add them up"), "apart": _("Separate projects")}
        if (
            values.choices.ask(
                Question(message.format(file=values.table.file, row=further.idxmax()), "merged", options)
            )
            == "apart"
        ):
            return rows
    sums = {name: own[name].groupby(first).transform("sum", min_count=1) for name in ("cost", "votes")}
    texts = own["description"].fillna("").groupby(first).transform(lambda parts: "\n".join(filter(None, parts)))
    return values.reading.without(rows.assign(**sums, description=texts), further, _("part of the project above"))

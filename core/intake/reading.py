"""A platform's export as ideas. Unlike a campaign's reading, it keeps the rejected and withdrawn rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from ..errors import UserError
from ..i18n import N_, _, ngettext
from ..sources.files import files_in
from ..sources.opening import OpenFile, asking, open_path
from ..sources.options import choices_for, option_for
from ..sources.reading import Choices, Question, Reading
from ..sources.table.headers import FIELDS, split_language
from ..sources.table.layout import Table, choose_tables, sole_year
from ..sources.table.mapping import map_columns, missing_column
from ..sources.table.sheets import as_text
from ..sources.table.totals import without_totals
from ..sources.table.values import Values
from ..text.web import is_web_address
from ..text.words import fold
from ..workspace.identity import digest
from .ideas import ideas_table
from .statuses import meaning

# The fields that only ideas have, and their headers without accents.
OWN_FIELDS = {
    "reason": N_("Reason"),
    "supports": N_("Supports"),
    "url": N_("Link"),
    "merged_into": N_("Merged into"),
    "plan": N_("Ballot item"),
}
_COMMON_FIELDS = ("title", "description", "project_id", "district", "category", "cost", "status", "cycle")
IDEA_FIELDS = {name: FIELDS[name] for name in _COMMON_FIELDS} | OWN_FIELDS
_HEADERS = {
    "reason": "reason, rejection reason, reason for rejection, answer, official answer, official feedback, "
    "unfeasibility explanation, motif, motif du rejet, motif de rejet, motif du refus, raison, reponse, powod, "
    "powod odrzucenia, przyczyna, uzasadnienie oceny, uzasadnienie odrzucenia, motivo, respuesta, begrundung, "
    "ablehnungsgrund, grund, motivazione, duvod",
    "url": "url, link, permalink, lien, enlace, odkaz",
    "merged_into": "merged into, duplicate of, fusionne avec, fusionnee avec, polaczony z",
    "plan": "plan, plan id, ballot item",
    "cycle": "round",
    "result": "result",
}
_NO_DISTRICT = r"(?i)(?:location.)?not.specified|unspecified|unknown|none|n/a|-|non (?:précisé|renseigné)|brak"
_NAMED_STATUSES = 5


@dataclass(frozen=True, eq=False)
class Export:
    """A file's ideas, with `cycle` (0 if none is stated) and the `votes` of a table of results."""

    ideas: pd.DataFrame
    notes: list[str]
    currency: str = ""
    stated: frozenset[str] = frozenset()  # The fields that the file has a column for.

    @property
    def cycles(self) -> list[int]:
        return sorted(self.ideas["cycle"].unique().tolist())


def read_ideas(
    paths: Sequence[Path],
    columns: Mapping[str, str] | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    assume: Mapping[str, str] | None = None,
) -> tuple[pd.DataFrame, list[str]]:
    """The ideas in these files and folders, with their `cycle`, and notes for the user."""
    answers = {"decimal": decimal or "", "sheet": sheet or "", **(assume or {})}
    notes: list[str] = []
    files = dict.fromkeys(files_in(paths, notes))
    exports = [read_path(path, choices_for(path, columns or {}, answers)) for path in files]
    tables = [export.ideas for export in exports]
    if len(tables) > 1:
        tables = [_with_prefix(table, f"{place}:") for place, table in enumerate(tables)]
    return pd.concat(tables, ignore_index=True), notes + [note for export in exports for note in export.notes]


def read_path(path: Path, choices: Choices) -> Export:
    try:
        return read_export(open_path(path, choices), choices)
    except Question as question:
        raise UserError(f"{question} {option_for(question, '')}") from question


def read_export(file: OpenFile, choices: Choices) -> Export:
    """May raise a Question."""
    if not file.tables:
        reading = file.read(choices, finished=False)
        rows = pd.concat(
            one.projects.assign(cycle=one.cycle, status="admitted", plan="", merged_into="", result="")
            for one in reading.campaigns
        )
        return Export(_identified(rows), reading.all_notes(), reading.campaigns[0].currency, frozenset(rows.columns))
    reading = Reading(file.tables[0].file)
    tables = choose_tables(file.tables, choices.sheet)
    with asking(choices):
        parts = [_read_table(table, choices, reading) for table in tables]
    rows = pd.concat(part.ideas for part in parts)
    if rows.empty:
        raise UserError(_("{file} has no ideas. Export it again, with a titled row for each.", file=reading.file))
    stated = frozenset.union(*(part.stated for part in parts))
    return Export(_identified(rows), reading.all_notes(), parts[0].currency, stated)


def idea_columns(table: Table, chosen: Mapping[str, str]) -> dict[str, str]:
    """The header of each field that the table has."""
    own = {}
    for name, phrases in _HEADERS.items():
        headers = [header for header in table.columns if fold(split_language(header)[0]) in phrases.split(", ")]
        if headers:
            own[name] = max(headers, key=lambda header: sum(map(bool, table.columns[header])))
    for name in OWN_FIELDS.keys() & chosen.keys():
        found = [header for header in table.columns if fold(header) == fold(chosen[name])]
        if chosen[name] and not found:
            raise UserError(_("{file} has no column “{header}”.", file=table.file, header=chosen[name]))
        own[name] = found[0] if chosen[name] else ""
    given = {name: header for name, header in chosen.items() if name not in OWN_FIELDS}
    if table.columns.keys() >= {"cost", "estimated_cost"}:  # An export of ours.
        given = {"cost": "cost"} | given
    common = map_columns(table, given)
    if "cycle" in common or "cycle" in chosen:
        own.pop("cycle", None)
    return {name: header for name, header in (common | own).items() if header}


def _read_table(table: Table, choices: Choices, reading: Reading) -> Export:
    columns = idea_columns(table, choices.columns)
    if "title" not in columns:
        raise missing_column(table, "title")
    if not table.rows:
        return Export(pd.DataFrame(), [])
    if table.removed:
        message = _("{file}: these personal columns were not read: {headers}.")
        reading.notes.append(message.format(file=table.file, headers=", ".join(table.removed)))
    values = Values(table, columns, choices, reading)
    rows = values.frame()

    def read_as(name: str, kind: str) -> pd.Series:
        """A field of ours, cleaned like the campaigns' field of that kind."""
        like = {kind: columns[name]} if name in columns else {}
        return Values(table, like, choices, reading).frame()[kind]

    links = [as_text(cell).strip() for cell in table.columns[columns["url"]]] if "url" in columns else None
    rows = rows.assign(
        district=rows["district"].mask(rows["district"].str.fullmatch(_NO_DISTRICT), ""),
        reason=read_as("reason", "description"),
        # Before the ballot, "votes" can only be supports.
        supports=read_as("supports", "votes") if "supports" in columns else rows["votes"],
        merged_into=read_as("merged_into", "project_id"),
        plan=read_as("plan", "project_id"),
        url=[link if is_web_address(link) else "" for link in links] if links else "",
    )
    stated = values.statuses()
    rows = _with_statuses(rows, stated, reading)
    if "result" in columns:
        results = read_as("result", "title")
        rows["result"] = rows["result"].mask(results.isin(["funded", "unsupported"]), results)
    rows = without_totals(rows, choices, reading, "")
    # Their cells may have slipped, and one that is personal may stand where the title should.
    shifted = rows.index.isin(table.overflowing)
    reading.remark(rows[shifted].assign(title=""), _("more cells than the header"), left_out=True)
    rows = rows[~shifted]
    rows = reading.without(rows, rows["amendment"] == 1, _("amends another proposal"))
    rows = reading.without(rows, rows["title"] == columns["title"], _("repeats the header"))
    rows = rows.assign(title=rows["title"].mask(rows["title"] == "", rows["description"].str[:80]))
    rows = reading.without(rows, rows["title"] == "", _("no title"))
    if (rows["cycle"] > 0).any():
        rows = reading.without(rows, rows["cycle"] == 0, _("no year"))
    else:
        rows = rows.assign(cycle=sole_year(table.sheet) or sole_year(f"{table.file} {table.above}"))
    fields = {
        *columns,
        *(["status"] if stated else []),
        *(name for name in ("cost", "supports") if rows[name].notna().any()),
    }
    fields |= {"category"} if (rows["category"] != "").any() else set()
    return Export(rows, [], values.currency, frozenset(fields))


def _with_statuses(rows: pd.DataFrame, stated: Sequence[pd.Series], reading: Reading) -> pd.DataFrame:
    rows = rows.assign(status="new", result="")
    for column in stated:
        meanings = {text: meaning(text) for text in column.unique()}
        for text, found in meanings.items():
            if found and found[0] != "new":
                open_to_it = rows["status"].isin(["new", "admitted"])
                rows.loc[(column == text) & open_to_it, ["status", "result"]] = found
        if unknown := [text for text, found in meanings.items() if found is None]:
            note = ngettext(
                "{file}: {count} idea has a status that is not known ({statuses}), so it is left to decide.",
                "{file}: {count} ideas have a status that is not known ({statuses}), so they are left to decide.",
                column.isin(unknown).sum(),
                file=reading.file,
                statuses=", ".join(f"“{text[:40]}”" for text in unknown[:_NAMED_STATUSES]),
            )
            reading.notes.append(note)
    rows.loc[(rows["admitted"] == 1) & (rows["status"] == "new"), "status"] = "admitted"
    rows.loc[(rows["selected"] == 1) & (rows["votes"] > 0), ["status", "result"]] = "admitted", "funded"
    rows.loc[rows["withdrawn"] == 1, "status"] = "withdrawn"
    return rows


def _identified(rows: pd.DataFrame) -> pd.DataFrame:
    """The table of ideas, each with an id, and with its merges as such ids."""
    rows = rows.reset_index(drop=True)
    titles = pd.Series([digest(title)[:8] for title in rows["title"].tolist()], dtype="str")
    own = rows["project_id"].mask(rows["project_id"] == "", titles)
    repeats = own.groupby([rows["cycle"], own]).cumcount()
    own = own.mask(repeats > 0, own + "~" + repeats.astype("str"))
    prefix = rows["cycle"].astype("str") + ":"
    ids = prefix + own
    target = (prefix + rows["merged_into"]).where(rows["status"].isin(["new", "merged"]), "")
    target = target.where(target.isin(ids) & (target != ids), "")
    # Admitted ideas that share a ballot item are merged into the one with the most supports.
    planned = rows[(rows["plan"] != "") & (rows["status"] == "admitted")].assign(id=ids)
    if "supports" in planned:
        planned = planned.sort_values(["supports", "id"], ascending=[False, True])
    first = planned.groupby(["cycle", "plan"])["id"].transform("first")
    target.update(first[first != planned["id"]])
    ideas = rows.assign(
        id=ids,
        project_id=rows["project_id"].mask(rows["project_id"] == "", own),
        merged_into=target,
        status=rows["status"].mask(target != "", "merged"),
    )
    return ideas_table(ideas).assign(cycle=rows["cycle"], votes=rows["votes"])


def _with_prefix(ideas: pd.DataFrame, prefix: str) -> pd.DataFrame:
    targets = ideas["merged_into"]
    return ideas.assign(id=prefix + ideas["id"], merged_into=targets.mask(targets != "", prefix + targets))

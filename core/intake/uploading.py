"""Saving an export as a cycle's intake, or as a newer state of it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date
from difflib import SequenceMatcher

import pandas as pd

from ..errors import UserError
from ..i18n import _, ngettext
from ..text.words import fold
from ..workspace.campaigns import check_year, city_named
from ..workspace.identity import new_id
from ..workspace.intake_records import IDEAS, INTAKES, Decision, SavedIdeas, SavedIntake
from ..workspace.migration import FIRST_YEAR
from ..workspace.store import transaction
from .decisions import with_decisions
from .ideas import Intake, as_records, ideas_table
from .reading import Export
from .saved import city_intakes

_SIMILAR_TITLES = 0.6
_KEPT_UNLESS_STATED = ["description", "category", "district", "contest", "url", "reason"]
_KEPT_UNLESS_STATED += ["cost", "supports", "latitude", "longitude"]


@dataclass(frozen=True, eq=False)
class Update:
    """What an export makes of one cycle's ideas."""

    cycle: int
    ideas: pd.DataFrame
    added: int
    absent: int  # Saved ideas that the export lacks. They stay.
    withdrawn: list[str]  # Ideas that were decided on, and that their authors have withdrawn since.
    before: Intake | None

    def describe(self) -> str:
        sentences = [ngettext("{count} idea is added.", "{count} ideas are added.", self.added)] if self.added else []
        if self.before:
            known = len(self.ideas) - self.added - self.absent
            sentences.append(
                ngettext(
                    "{count} is saved already, and keeps your decision.",
                    "{count} are saved already, and keep your decisions.",
                    known,
                )
            )
        if self.absent:
            sentences.append(
                ngettext(
                    "{count} is not in this file, and stays.", "{count} are not in this file, and stay.", self.absent
                )
            )
        if self.withdrawn:
            sentences.append(
                ngettext(
                    "{count} that you had decided on is now withdrawn by its author.",
                    "{count} that you had decided on are now withdrawn by their authors.",
                    len(self.withdrawn),
                )
            )
        return " ".join(sentences)


def continues(export: Export, intake: Intake) -> bool:
    """Whether the export looks like a newer state of this intake."""
    return bool(intake.exported["title"].isin(export.ideas["title"]).mean() > 0.5)


def likely_years(export: Export, city: str) -> dict[int, int]:
    """For each of the export's cycles, a year to offer. Numbered rounds end this year, unless some are saved."""
    intakes = city_intakes(city_named(city)[0]) if fold(city) else []
    numbered = [intake for intake in intakes if intake.saved.edition]
    known = {intake.saved.edition: intake.cycle for intake in numbered}
    rounds = [cycle for cycle in export.cycles if 0 < cycle < FIRST_YEAR]
    offset = numbered[-1].cycle - numbered[-1].saved.edition if numbered else date.today().year - max(rounds, default=0)
    years = {cycle: known.get(cycle, cycle + offset) if cycle in rounds else cycle for cycle in export.cycles}
    if 0 in years:
        same = [intake.cycle for intake in intakes if continues(export, intake)]
        years[0] = same[-1] if same else date.today().year
    return years


def updates(export: Export, city: str, years: Mapping[int, int]) -> dict[int, Update]:
    """By the export's cycle, what saving would do."""
    if len(set(years.values())) < len(years):
        raise UserError(_("Give each round a year of its own."))
    saved = {intake.cycle: intake for intake in city_intakes(city_named(city)[0])}
    found = {}
    for cycle, ideas in export.ideas.groupby("cycle"):
        check_year(years[cycle])
        found[int(cycle)] = _update(saved.get(years[cycle]), ideas_table(ideas), years[cycle], export.stated)
    return found


def save_export(export: Export, city: str, years: Mapping[int, int]) -> str:
    """Save every cycle of the export, or none. Returns the city's id."""
    with transaction() as change:
        city_id, name = city_named(city)
        for stated, update in updates(export, city, years).items():
            saved = update.before.saved if update.before else SavedIntake(new_id(), city_id, name, update.cycle, "", "")
            if update.withdrawn:
                saved = with_decisions(saved, "withdrawn", dict.fromkeys(update.withdrawn, Decision("withdrawn")))
            edition = stated if 0 < stated < FIRST_YEAR else saved.edition
            saved = replace(saved, edition=edition, currency=export.currency or saved.currency)
            change.put(INTAKES, replace(saved, ideas_revision=new_id(), revision=new_id()))
            change.put(IDEAS, SavedIdeas(saved.id, as_records(update.ideas)))
    return city_id


def _update(before: Intake | None, brought: pd.DataFrame, cycle: int, stated: frozenset[str]) -> Update:
    if before is None:
        return Update(cycle, brought, len(brought), 0, [], None)
    old = before.exported
    matches = _matches(old, brought)
    taken = set(old["id"].tolist())
    ids = {key: matches.get(key) or (new_id() if key in taken else key) for key in brought["id"].tolist()}
    new = brought.assign(id=brought["id"].map(ids), merged_into=brought["merged_into"].map(ids).fillna(""))
    known = new["id"].isin(old["id"])
    earlier = old.set_index("id").reindex(new["id"]).reset_index()
    lacking = [name for name in _KEPT_UNLESS_STATED if name not in stated]
    lacking += [] if stated & {"status", "withdrawn", "merged_into"} else ["status", "merged_into", "result"]
    new = new.assign(**{name: new[name].mask(known, earlier[name]) for name in lacking})
    left = new.loc[(new["status"] == "withdrawn") & known & (earlier["status"] != "withdrawn"), "id"]
    decisions = before.saved.decisions
    withdrawn = [key for key in left.tolist() if key in decisions and decisions[key].status != "withdrawn"]
    absent = old[~old["id"].isin(new["id"])]
    return Update(cycle, ideas_table(pd.concat([new, absent])), int((~known).sum()), len(absent), withdrawn, before)


def _matches(old: pd.DataFrame, new: pd.DataFrame) -> dict[str, str]:
    """For the export's ideas, the ids of the saved ones. A number alone is not enough: some are row numbers."""
    matches: dict[str, str] = {}
    old, new = (rows.assign(name=[fold(title) for title in rows["title"].tolist()]) for rows in (old, new))
    tests = (
        ["project_id", "name", "description"],
        ["name", "description", "district"],
        ["project_id", "name"],
        ["project_id", "description"],
        ["name", "district"],
        ["name"],
        ["project_id"],
    )
    for keys in tests:
        left, right = (rows.drop_duplicates(keys, keep=False) for rows in (new, old))
        pairs = left.merge(right, on=keys, suffixes=("", "_old"))
        if keys == ["project_id", "description"]:
            pairs = pairs[pairs["description"] != ""]
        if keys == ["name"]:  # Two districts may each ask for "More benches".
            pairs = pairs[(pairs["district"] == "") | (pairs["district_old"] == "")]
        if keys == ["project_id"]:
            names = zip(pairs["name"].tolist(), pairs["name_old"].tolist(), strict=True)
            pairs = pairs.loc[[SequenceMatcher(None, a[:200], b[:200]).ratio() >= _SIMILAR_TITLES for a, b in names]]
        matches |= dict(zip(pairs["id"].tolist(), pairs["id_old"].tolist(), strict=True))
        old, new = old[~old["id"].isin(pairs["id_old"])], new[~new["id"].isin(pairs["id"])]
    return matches

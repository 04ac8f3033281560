"""Bringing in a platform's export, for the first time or again."""

from functools import partial

import streamlit as st

from core.errors import UserError
from core.i18n import _, language, ngettext, number
from core.intake.ideas import STATUSES, Intake
from core.intake.reading import IDEA_FIELDS, Export, idea_columns, read_export
from core.intake.saved import city_intakes
from core.intake.uploading import continues, likely_years, save_export, updates
from core.sources import limits
from core.sources.opening import OpenFile, open_file
from core.sources.reading import Choices, Question
from core.sources.table.layout import choose_tables
from core.workspace.campaigns import MAX_CITY_LENGTH
from core.workspace.migration import FIRST_YEAR, LAST_YEAR
from pages.intake.choice import CHOSEN
from pages.shared.text import captions, escape
from pages.shared.upload import answer_box

_SAVES = "intake_saves"  # In the session: a count, under which the uploader starts empty again.


def upload(shown: Intake) -> None:
    file = st.file_uploader(
        _("Submitted ideas"),
        key=f"intake_file_{st.session_state.get(_SAVES, 0)}",
        max_upload_size=limits.MAX_BYTES // limits.MEGABYTE,
    )
    if not file:
        st.caption(
            _(
                "Your platform's export as it is, with the rejected ideas. A newer one keeps your decisions. "
                "Authors' names and contact details are removed on reading."
            )
        )
        return
    key = f"intake_{file.file_id}"
    if key not in st.session_state:
        st.session_state[key] = open_file(file.name, file.getvalue()), {}
    opened, answers = st.session_state[key]
    columns = {name: header for name, header in answers.items() if name in IDEA_FIELDS}
    choices = Choices(columns, answers.get("decimal", ""), answers.get("sheet", ""), dict(answers))
    outcome = st.container()
    _correct_columns(key, opened, choices, answers)
    with outcome:
        export = _read(key, opened, choices)
        if isinstance(export, Question):
            st.warning(escape(export), icon=":material/help:")
            use = partial(answers.__setitem__, export.subject)
            answer_box(_("Your answer"), export.options, None, f"{key}_question_{export.subject}", use)
        elif isinstance(export, UserError):
            st.error(escape(export))
        else:
            captions(export.notes)
    if isinstance(export, Export):
        _save_form(key, export, shown.saved.city if continues(export, shown) else "")


def _read(key: str, opened: OpenFile, choices: Choices) -> Export | UserError:
    version = choices, language.get()
    if st.session_state.get(f"{key}_read", [None])[0] != version:
        try:
            st.session_state[f"{key}_read"] = version, read_export(opened, choices)
        except UserError as error:
            st.session_state[f"{key}_read"] = version, error
    outcome: Export | UserError = st.session_state[f"{key}_read"][1]
    return outcome


def _correct_columns(key: str, opened: OpenFile, choices: Choices, answers: dict[str, str]) -> None:
    if not opened.tables:
        return
    try:
        table = choose_tables(opened.tables, choices.sheet)[0]
        found = idea_columns(table, choices.columns)
    except UserError:
        return  # Reading asks the same question.
    headers = {"": _("No column"), **{header: header for header in table.columns}}
    with st.expander(_("Correct the columns"), type="compact"), st.container(horizontal=True):
        for name, label in IDEA_FIELDS.items():
            with st.container(width=250):
                answer_box(_(label), headers, found.get(name, ""), f"{key}_{name}", partial(answers.__setitem__, name))


def _save_form(key: str, export: Export, usual_city: str) -> None:
    counts = export.ideas["status"].value_counts()
    statuses = " · ".join(
        f"{_(label)}: {number(counts[status])}" for status, label in STATUSES.items() if status in counts
    )
    st.markdown(f"**{ngettext('{count} idea', '{count} ideas', len(export.ideas))}** · {statuses}")
    with st.container(horizontal=True):
        city = st.text_input(_("City"), usual_city, MAX_CITY_LENGTH, key=f"{key}_city", width=250)
        years = likely_years(export, city)
        for cycle in export.cycles:
            if cycle < FIRST_YEAR or len(years) == 1:
                label = _("Year of round {round}", round=cycle) if 0 < cycle < FIRST_YEAR else _("Year of the vote")
                slot = f"{key}_year_{cycle}_{years[cycle]}"
                years[cycle] = st.number_input(label, FIRST_YEAR, LAST_YEAR, years[cycle], key=slot, width=160)
    if city.strip():
        captions(f"{update.cycle}: {update.describe()}" for update in updates(export, city, years).values())
    if st.button(_("Save the ideas"), type="primary", key=f"{key}_save"):
        intakes = city_intakes(save_export(export, city, years))
        st.session_state[CHOSEN] = next(one.saved.id for one in intakes if one.cycle == max(years.values()))
        st.session_state[_SAVES] = st.session_state.get(_SAVES, 0) + 1
        del st.session_state[key], st.session_state[f"{key}_read"]
        st.rerun()


def upload_key() -> str:
    """Of the expander, which closes after each save."""
    return f"intake_upload_{st.session_state.get(_SAVES, 0)}"

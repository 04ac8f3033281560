"""Drop files, answer what they leave open, and check what was understood."""

from collections.abc import Callable, Mapping
from functools import partial

import pandas as pd
import streamlit as st

from core.campaign import Campaign
from core.errors import UserError
from core.i18n import _, language, money, ngettext, number
from core.sources import limits
from core.sources.files import filled_columns
from core.sources.merging import GENERATED_ID, merge, name_in_file
from core.sources.reading import Question, Reading
from core.sources.table.headers import FIELDS
from core.sources.table.layout import ALL_SHEETS, Table
from core.sources.uploads import Upload, outcomes_of
from core.sources.workbooks import template
from pages.shared.text import captions, escape

PREVIEW_ROWS = 500
MESSAGE_LENGTH = 600
MOST_QUESTIONS = 12  # At a time. The others follow as these are answered.


def upload_campaigns(key: str, *, finished: bool | None) -> list[Campaign]:
    """The campaigns in the dropped files, or [] while there are none, or one is at fault or has a question open.

    `finished` is True for history, False for proposals, and None for history in each cycle that has votes.
    """
    files = st.file_uploader(
        _("Results or proposals") if finished is None else _("Past results") if finished else _("Proposals"),
        accept_multiple_files=True,
        key=key,
        max_upload_size=limits.MAX_BYTES // limits.MEGABYTE,
    )
    known = st.session_state.get(f"{key}-uploads", {})
    with st.spinner(_("Reading the files")):
        uploads = {file.file_id: known.get(file.file_id) or Upload(file.name, file.getvalue()) for file in files}
        outcomes = outcomes_of(list(uploads.values()), finished)
    st.session_state[f"{key}-uploads"] = uploads
    if not uploads:
        st.caption(
            _(
                "CSV, Excel, ODS or .pb, just as Decidim, CONSUL, Go Vocal, Stanford PB or your clerk saved it. "
                "Authors' names and contact details are removed on reading."
            )
        )
        label, icon = _("No file yet? Get the template"), ":material/download:"
        st.download_button(label, template(), "ballotcast-template.xlsx", key=f"{key}-template", icon=icon)
    for (file_id, upload), outcome in zip(uploads.items(), outcomes, strict=True):
        _show_file(file_id, upload, outcome)
    # Going on without one of the files would save or forecast less than was brought.
    if any(isinstance(outcome, UserError) for outcome in outcomes):
        return []
    try:
        campaigns, notes = merge(
            [outcome for outcome in outcomes if isinstance(outcome, Reading)], results_apart=finished is None
        )
    except UserError as error:
        st.error(escape(error))
        return []
    captions(notes)
    for campaign in campaigns:
        _preview(campaign)
    return campaigns


def describe(campaign: Campaign) -> str:
    """A heading for a campaign that may not have a city or a year yet."""
    name = " ".join(str(part) for part in (campaign.city, campaign.cycle) if part) or _first_name(campaign)
    return _("Results: {name}", name=name) if campaign.decided else _("Proposals: {name}", name=name)


def uploads_of(key: str) -> list[Upload]:
    return list(st.session_state.get(f"{key}-uploads", {}).values())


def totals(campaign: Campaign) -> None:
    rows = campaign.projects
    with st.container(horizontal=True, gap="medium"):
        st.metric(_("Projects"), number(len(rows)), width="content")
        if len(campaign.contests) > 1:
            st.metric(_("Contests"), number(len(campaign.contests)), width="content")
        if rows["cost"].notna().any():
            st.metric(_("Total cost"), escape(money(rows["cost"].sum(), campaign.currency)), width="content")
        if campaign.finished:
            st.metric(_("Total votes"), number(rows["votes"].sum()), width="content")


def _first_name(campaign: Campaign) -> str:
    contest = next(iter(campaign.contests.values()))
    return contest.name or name_in_file(contest)


def _show_file(key: str, upload: Upload, outcome: Reading | UserError) -> None:
    # In a container, so that the mapping keeps its place, and stays open, as messages come and go.
    with st.container():
        _show_outcome(key, upload, outcome)
    if upload.table:
        with st.expander(_("Correct the columns of {file}", file=escape(upload.name)), icon=":material/tune:"):
            _mapping(key, upload, upload.table)
            for question in [question for question in upload.questions if question.answer][: 5 * MOST_QUESTIONS]:
                _choice(escape(question), question.options, question.answer, key, upload, question.subject)
    elif upload.choices.decimal:
        _decimal_mark(key, upload)


def _show_outcome(key: str, upload: Upload, outcome: Reading | UserError) -> None:
    if isinstance(outcome, Question):
        for question in [question for question in upload.questions if not question.answer][:MOST_QUESTIONS]:
            st.warning(escape(question), icon=":material/help:")
            _choice(_("Your answer"), question.options, None, f"{key}-question", upload, question.subject)
    elif isinstance(outcome, UserError):
        st.error(escape(str(outcome)[:MESSAGE_LENGTH]))
        st.caption(_("Mend this file, or remove it above, to go on."))
    else:
        if outcome.account:
            lines = [f"**{escape(outcome.file)}**", *map(escape, outcome.account_lines())]
            st.caption("  \n".join(lines))
        captions(outcome.notes)
        _remarks(outcome)


def _remarks(reading: Reading) -> None:
    for left_out in (True, False):
        rows = sorted((each.row, each.title, each.reason) for each in reading.remarks if each.left_out == left_out)
        if not rows:
            continue
        count, file = len(rows), escape(reading.file)
        if left_out:
            heading = ngettext(
                "{count} row of {file} is left out", "{count} rows of {file} are left out", count, file=file
            )
        else:
            heading = ngettext(
                "{count} row of {file} is kept, but incomplete",
                "{count} rows of {file} are kept, but incomplete",
                count,
                file=file,
            )
        with st.expander(heading, icon=":material/playlist_remove:" if left_out else ":material/info:"):
            st.dataframe(pd.DataFrame(rows, columns=[_("Row"), _("Title"), _("Reason")]), hide_index=True, alt=heading)


def _mapping(key: str, upload: Upload, table: Table) -> None:
    tables = upload.file.tables
    if len(tables) > 1:
        sheets = {"": _("Automatic"), **{each.sheet: each.sheet for each in tables}, ALL_SHEETS: _("All of them")}
        _choice(_("Sheet"), sheets, upload.choices.sheet, key, upload, "sheet")
    headers = {"": _("No column"), **{header: header for header in table.columns}}
    fields = list(upload.columns().items())
    for start in range(0, len(fields), 3):
        for column, (name, header) in zip(st.columns(3), fields[start : start + 3], strict=False):
            with column:
                _choice(_(FIELDS[name]), headers, header, key, upload, name)
    _decimal_mark(key, upload)


def _decimal_mark(key: str, upload: Upload) -> None:
    marks = {"": _("Automatic"), ".": _("Point (1,250.50)"), ",": _("Comma (1.250,50)")}
    _choice(_("Decimal mark"), marks, upload.choices.decimal, key, upload, "decimal")


def _choice(label: str, options: Mapping[str, str], now: str | None, key: str, upload: Upload, subject: str) -> None:
    answer_box(label, options, now, f"{key}-{subject}", partial(upload.answer, subject))


def answer_box(label: str, options: Mapping[str, str], now: str | None, key: str, use: Callable[[str], None]) -> None:
    # One answer can change the others, and a widget under a new key takes its new default.
    key = f"{key}-{now}-{language.get()}"
    st.selectbox(
        label,
        list(options),
        None if now is None else list(options).index(now),
        format_func=options.__getitem__,
        key=key,
        placeholder=_("Choose"),
        on_change=lambda: use(st.session_state[key] or ""),
    )


def _preview(campaign: Campaign) -> None:
    rows = campaign.projects.head(PREVIEW_ROWS)
    names = ["project_id", "title", "cost", "votes", "category", "district", "description"]
    if len(campaign.contests) > 1:
        names.append("contest")
        rows = rows.assign(contest=rows["contest"].map({key: one.label for key, one in campaign.contests.items()}))
    if rows["project_id"].str.startswith(GENERATED_ID).all():
        names.remove("project_id")
    shown = filled_columns(rows, names)
    config = {name: st.column_config.NumberColumn(format="localized") for name in (_("Cost"), _("Votes"))}
    with st.container(border=True):
        st.markdown(f"**{escape(describe(campaign))}**")
        totals(campaign)
        table = rows[shown].rename(columns=lambda name: _(FIELDS[name]))
        st.dataframe(table, hide_index=True, column_config=config, alt=_("The projects as understood"))
        st.caption(_("Check these totals against your own records."))

"""What the Draft page says below the forecast."""

from contextvars import copy_context
from functools import partial

import streamlit as st

from core.drafting import advice
from core.drafting.desk import Assessment, Desk
from core.drafting.labels import for_reader
from core.drafting.other_ideas import OtherIdeas
from core.drafting.result import Result
from core.drafting.summary import facts_of, file_name, summary
from core.drafting.versions import Version
from core.i18n import _, money
from core.llm.runner import Llm
from core.workspace.publication import publication
from pages.draft.charts import cost_chart
from pages.draft.checklist import show_checklist, ticked
from pages.draft.form import restore_button
from pages.draft.rewrite import suggest_rewrite
from pages.shared.layout import lazy_tabs
from pages.shared.projects import show_projects
from pages.shared.text import escape, show_template


def below(
    desk: Desk, others: OtherIdeas, version: Version, result: Result, versions: list[Version], llm: Llm | None
) -> None:
    tabs = {
        _("Why"): partial(_reasons, desk, result.instant),
        _("Cost"): partial(_costs, desk, result.headline.version),
        _("Checklist"): partial(show_checklist, others, version, result.instant, llm),
        _("Versions"): partial(_versions, desk, versions),
    }
    if llm:
        tabs[_("Rewrite")] = partial(suggest_rewrite, desk, version, llm)
    lazy_tabs("advice", tabs)


def next_steps(desk: Desk, version: Version) -> None:
    with st.container(horizontal=True):
        if version.number:
            _download(desk, version, _("Download a one-page summary"), "summary")
        if url := publication().form_url:
            st.link_button(_("Go to the real submission form"), url, type="primary", icon=":material/send:")


def _reasons(desk: Desk, version: Assessment) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        st.header(_("What moves the instant forecast"))
        if steps := advice.reason_steps(version):
            show_template("draft_reasons", steps=steps)
            st.caption(
                _("In votes. The project's size is judged from its text: the price that you type wins no votes.")
            )
        else:
            st.write(_("Not enough to go on"))
    with right:
        st.header(_("Similar past projects"))
        if version.placing:
            show_projects(version.similar, desk.history[-1].currency)
        else:
            st.write(_("No past project is like this one."))


def _costs(desk: Desk, version: Assessment) -> None:
    currency = desk.history[-1].currency
    left, right = st.columns(2, gap="large")
    with left:
        st.header(_("What such projects cost"))
        if version.placing and version.estimate:
            st.write(escape(advice.cost_sentence(version, currency)))
            precedents = for_reader(version.estimate.precedents).to_dict("records")
            rows = [(money(project["cost"], currency), project["title"], project["cycle"]) for project in precedents]
            show_template("draft_costs", precedents=rows)
            st.caption(_("An estimate from past projects, not a quote. The city prices each proposal itself."))
        else:
            st.write(_("This needs a forecast, and past projects with costs."))
    with right:
        st.header(_("The chance at other prices"))
        if advice.chance_text(version.chance) and version.cost:
            st.write(_("The same project with the same votes. A cheaper one fits into what others leave."))
            cost_chart(desk.chance_by_cost(version), version, currency)
        else:
            st.write(_("This needs a forecast and the contest's budget."))


def _versions(desk: Desk, versions: list[Version]) -> None:
    st.caption(_("Each forecast that you ask for is kept here during this visit. Nothing is stored on the server."))
    results = [version.result(desk) for version in versions]
    for at in reversed(range(len(versions))):
        version, contest = versions[at], desk.standings(versions[at].contest).result
        with st.container(border=True, gap="xsmall"):
            show_template(
                "draft_version",
                version=version,
                facts=facts_of(version.draft, contest.currency),
                methods=[(method.name, advice.figures(method.version)) for method in results[at].methods.values()],
                change=advice.change_sentence(results[at].instant, results[at - 1].instant) if at else "",
            )
            with st.container(horizontal=True, gap="xsmall"):
                label, key = _("Put it back into the form"), f"restore_{version.number}"
                restore_button(label, key, version.draft, contest)
                _download(desk, version, _("Download"), f"summary_{version.number}")


def _download(desk: Desk, version: Version, label: str, key: str) -> None:
    written = partial(
        copy_context().run, summary, desk, version.result(desk), publication().rules, ticked(), version.alike
    )
    name = file_name(version.draft, version.number)
    st.download_button(label, written, name, "text/html", key, on_click="ignore", icon=":material/download:")

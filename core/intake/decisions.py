"""The organizer's decisions, each of which can be undone. Nothing else ever rejects an idea."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..errors import UserError
from ..i18n import N_, _, number
from ..workspace.intake_records import Decision, SavedIntake, Status, Step
from .ideas import STANDING, Intake
from .saved import update

MOST_STEPS = 100
MOST_REASON = 2000
_ACTIONS = {
    "new": N_("Reopened: {title}"),
    "admitted": N_("Admitted: {title}"),
    "merged": N_("Merged: {title}"),
    "rejected": N_("Rejected: {title}"),
    "withdrawn": N_("Withdrawn: {title}"),
    "dismissed": N_("Not duplicates: {title}"),
}


def decide(intake: Intake, ideas: Sequence[str], status: Status, reason: str = "") -> None:
    """Admit, reject, withdraw or reopen the ideas with these ids."""
    if status == "merged":
        raise ValueError("Use merge.")
    if status == "rejected" and not reason.strip():
        raise UserError(_("Give the reason for the rejection. It helps the author, and later cycles."))
    if len(reason) > MOST_REASON:
        raise UserError(_("Keep the reason under {count} characters.", count=number(MOST_REASON)))

    def edit(now: Intake) -> SavedIntake:
        _check_unchanged(intake, now, ideas)
        return with_decisions(now.saved, status, dict.fromkeys(ideas, Decision(status, reason.strip())))

    update(intake, edit)


def merge(intake: Intake, ideas: Sequence[str], into: str) -> None:
    """Merge ideas into the one that stays. Those that were merged into them follow."""

    def edit(now: Intake) -> SavedIntake:
        _check_unchanged(intake, now, [*ideas, into])
        table, others = now.ideas, [key for key in ideas if key != into]
        if not others or table.at[now.positions[into], "status"] not in STANDING:
            raise UserError(_("Merge it into another idea, which is admitted or still to decide."))
        others += table.loc[table["merged_into"].isin(others), "id"].tolist()
        return with_decisions(now.saved, "merged", dict.fromkeys(others, Decision("merged", merged_into=into)))

    update(intake, edit)


def merge_by_number(intake: Intake, idea: str, project_id: str) -> None:
    """Merge an idea into the one that has this number on the platform."""
    found = intake.ideas.loc[intake.ideas["project_id"] == project_id.strip(), "id"].tolist()
    if len(found) != 1:
        raise UserError(_("No single idea has the number “{number}”.", number=project_id))
    merge(intake, [idea], found[0])


def dismiss(intake: Intake, ideas: Sequence[str]) -> None:
    """Record that these ideas are not duplicates. Their group comes back if another idea joins it."""

    def edit(now: Intake) -> SavedIntake:
        steps = [*now.saved.steps, Step("dismissed", list(ideas), {})][-MOST_STEPS:]
        return replace(now.saved, dismissed=[*now.saved.dismissed, list(ideas)], steps=steps)

    update(intake, edit)


def undo(intake: Intake) -> None:
    """Take back the last step, if it is the one that the organizer saw."""

    def edit(now: Intake) -> SavedIntake:
        saved = now.saved
        if not saved.steps or saved.steps[-1:] != intake.saved.steps[-1:]:
            raise UserError(_("Another decision was made meanwhile, so nothing was undone. Look at it again."))
        *steps, last = saved.steps
        decisions = {key: decision for key, decision in (saved.decisions | last.before).items() if decision}
        dismissed = saved.dismissed[:-1] if last.action == "dismissed" else saved.dismissed
        return replace(saved, decisions=decisions, dismissed=dismissed, steps=steps)

    update(intake, edit)


def last_step(intake: Intake) -> str:
    """What `undo` would take back, or ""."""
    if not intake.saved.steps:
        return ""
    step = intake.saved.steps[-1]
    titles = [intake.exported.at[intake.positions[key], "title"] for key in step.ideas[:1] if key in intake.positions]
    more = f" (+{number(len(step.ideas) - 1)})" if len(step.ideas) > 1 else ""
    return _(_ACTIONS[step.action], title="".join(titles)[:80] + more)


def with_decisions(saved: SavedIntake, action: Status, decisions: Mapping[str, Decision]) -> SavedIntake:
    step = Step(action, list(decisions), {key: saved.decisions.get(key) for key in decisions})
    return replace(saved, decisions={**saved.decisions, **decisions}, steps=[*saved.steps, step][-MOST_STEPS:])


def _check_unchanged(opened: Intake, now: Intake, ideas: Sequence[str]) -> None:
    for key in ideas:
        if key not in now.positions or now.saved.decisions.get(key) != opened.saved.decisions.get(key):
            raise UserError(_("A colleague or another tab has just decided on this idea. Look at it again."))

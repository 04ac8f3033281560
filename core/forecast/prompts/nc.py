"""The paper's no-context prompt."""

from ...i18n import N_
from .per_project import PerProject


class NoContext(PerProject):
    name = "nc"
    summary = N_("An LLM sees one project and nothing of past results.")
    needs_history = False

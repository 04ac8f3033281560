"""Simulated voters, with the temperature and the list under the user's hand."""

import streamlit as st

from core.i18n import N_, _
from core.workshop.plan import Plan
from pages.shared.layout import lasting
from pages.simulation import controls
from pages.simulation.compare import show_comparison
from pages.simulation.experiments import show_experiments
from pages.simulation.patterns import show_patterns
from pages.simulation.result import show_result
from pages.simulation.voters import show_voters
from pages.simulation.work import runs_of

VIEWS = {
    "result": N_("Result"),
    "patterns": N_("Patterns"),
    "voters": N_("Each voter"),
    "experiments": N_("Experiments"),
    "compare": N_("Compare"),
}

st.title(_("Simulation"))
st.write(_("Simulated voters show a model's biases. They are no substitute for residents."))

with st.container(border=True):
    study = controls.pick_study()
    setup = controls.pick_setup(study)
    llm = controls.pick_llm(study) if setup.voters == "live" else None

labels = {name: _(label) for name, label in VIEWS.items()}
view = st.pills(
    _("Show"),
    list(labels),
    format_func=labels.__getitem__,
    default="result",
    required=True,
    label_visibility="collapsed",
    **lasting("simulation_view"),
)

if setup.voters == "live" and llm is None:
    st.stop()
if view == "experiments":
    show_experiments(study, setup, llm)
    st.stop()

run = next(iter(runs_of(Plan(study, setup), llm)), None)
if view == "compare":
    show_comparison(run)
elif run:
    {"patterns": show_patterns, "voters": show_voters}.get(str(view), show_result)(run)

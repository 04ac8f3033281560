"""The language model in use: where text goes, visitors' caps, and the way to the dialog that changes it."""

import streamlit as st

from core.errors import UserError
from core.i18n import _
from core.llm.allowance import Allowance
from core.llm.models import LOCAL_PREFIX, open_model
from core.llm.runner import Llm
from core.sources.cities import City
from core.workspace.llm_choice import chosen_llm, current_llm, disconnect_llm
from pages.shared.access import is_organizer, visitor
from pages.shared.connect import abandon_test, connect_form
from pages.shared.frame import begin, errors_as_messages
from pages.shared.text import escape

_VIEW = "llm_dialog_view"  # In the session: "connect" or "check".


def current(*, private: bool = False) -> Llm | None:
    """The model in use, or None if there is none that could work. Visitors' calls count against their caps."""
    return _in_use(private)[0]


def require(key: str, *, private: bool = False) -> Llm | None:
    """As `current`, and says where text goes. An organizer can connect or change the model on the spot."""
    llm = current(private=private)
    with st.container(horizontal=True, vertical_alignment="center"):
        if llm:
            st.caption(escape(destination(llm)), width="content")
        elif not is_organizer():
            st.caption(_("The organizers have not set up a language model."))
        connect_button(key)
    _warnings()
    return llm


def connection(key: str, city: City | None = None) -> None:
    """For organizers: the model in use, with ways to change it, check it and stop using it."""
    llm, problem = _in_use()
    if llm:
        st.write(escape(destination(llm)))
    elif not problem:
        st.write(_("No language model is connected."))
    _warnings()
    with st.container(horizontal=True):
        connect_button(key, city)
        if llm and st.button(_("Quick check"), key=f"{key}_check", icon=":material/fact_check:"):
            _open_dialog("check", city)
        if chosen_llm():
            st.button(_("Stop using it"), key=f"{key}_stop", on_click=disconnect_llm)
    if llm and not chosen_llm():
        st.caption(_("It is set in the server's environment (BALLOTCAST_LLM, OPENAI_BASE_URL, OPENAI_API_KEY)."))


def connect_button(key: str, city: City | None = None) -> None:
    """Opens the dialog. Visitors get nothing. Without a `city`, the quick check asks for a city."""
    if not is_organizer():
        return
    llm, problem = _in_use()
    label = _("Change") if llm or problem else _("Connect a model")
    if st.button(label, key=f"{key}_connect", icon=":material/cable:"):
        _open_dialog("connect", city)


def destination(llm: Llm) -> str:
    """Visitors learn that their text leaves the server, but not the endpoint."""
    values = {"model": llm.model.name.removeprefix(LOCAL_PREFIX).rpartition("/")[2], "host": llm.model.destination}
    if not llm.model.destination:
        return _("{model} runs on the same computer as Ballotcast, so the text goes nowhere else.", **values)
    if is_organizer():
        return _("The text is sent to {host}, which runs {model}.", **values)
    return _("The text is sent to an outside service, chosen by the organizers, which runs {model}.", **values)


def short_destination(llm: Llm) -> str:
    if not llm.model.destination:
        return _("this computer") if is_organizer() else _("this server")
    return llm.model.destination if is_organizer() else _("an outside service")


def _in_use(private: bool = False) -> tuple[Llm | None, str]:
    """The model, or why the one that is set cannot be used."""
    try:
        choice = current_llm()
        if choice is None:
            return None, ""
        allowance = None if is_organizer() else Allowance(visitor())
        return Llm(open_model(choice), private=private, allowance=allowance, prices=choice.prices), ""
    except UserError as error:
        return None, str(error)


def _warnings() -> None:
    llm, problem = _in_use()
    if llm and llm.model.caution:
        st.warning(escape(llm.model.caution), icon=":material/warning:")
    if problem and is_organizer():
        st.warning(escape(problem), icon=":material/warning:")


def _open_dialog(view: str, city: City | None) -> None:
    abandon_test()
    st.session_state[_VIEW] = view
    st.dialog(_("Language model"), width="medium", on_dismiss=abandon_test)(_dialog)(city)


def _dialog(city: City | None) -> None:
    begin()  # A dialog's reruns skip streamlit_app.py.
    if not is_organizer():
        return
    with errors_as_messages():
        llm = current()
        if llm and st.session_state.get(_VIEW) == "check":
            _check_view(llm, city)
        else:
            _connect_view(llm)


def _connect_view(llm: Llm | None) -> None:
    if llm:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(escape(destination(llm)))
            st.button(_("Quick check"), key="llm_to_check", on_click=st.session_state.update, args=({_VIEW: "check"},))
    elif problem := _in_use()[1]:
        st.warning(escape(problem), icon=":material/warning:")
    if connect_form():
        st.session_state[_VIEW] = "check"
        st.rerun(scope="fragment")


def _check_view(llm: Llm, city: City | None) -> None:
    from pages.shared.quick_check import quick_check  # Only now is SciPy needed.

    with st.container(horizontal=True, vertical_alignment="center"):
        st.success(escape(_("In use. {destination}", destination=destination(llm))), icon=":material/check_circle:")
        if st.button(_("Done"), key="llm_done"):
            st.rerun()
    _warnings()
    quick_check(llm, city)

"""Choosing the language model, and using it within a visitor's caps."""

import streamlit as st

from core.errors import UserError
from core.i18n import _, number
from core.llm.allowance import Allowance
from core.llm.models import DEFAULT_MODEL, LOCAL_MODELS, LlmChoice, is_downloaded, list_models, open_model
from core.llm.runner import Llm
from core.workspace.llm_choice import choose_llm, current_llm, key_for
from pages.shared.access import is_organizer, visitor
from pages.shared.text import escape


def current(*, private: bool = False) -> Llm | None:
    """The model in use, or None. Visitors' calls count against their caps."""
    choice = current_llm()
    allowance = None if is_organizer() else Allowance(visitor())
    return Llm(open_model(choice), private=private, allowance=allowance) if choice else None


def require(key: str, *, private: bool = False) -> Llm | None:
    """As `current`, and says where text goes. Without a model, an organizer can set one up on the spot."""
    llm = current(private=private)
    if llm:
        st.caption(escape(destination(llm)))
        if llm.model.caution:
            st.warning(escape(llm.model.caution), icon=":material/warning:")
    elif is_organizer():
        set_up(key)
    else:
        st.caption(_("The organizers have not set up a language model."))
    return llm


def destination(llm: Llm) -> str:
    """Visitors learn that their text leaves the server, but not the endpoint."""
    values = {"model": llm.model.name.removeprefix("local:").rpartition("/")[2], "host": llm.model.destination}
    if not llm.model.destination:
        return _("{model} runs on the same computer as Ballotcast, so the text goes nowhere else.", **values)
    if is_organizer():
        return _("The text is sent to {host}, which runs {model}.", **values)
    return _("The text is sent to an outside service, chosen by the organizers, which runs {model}.", **values)


def set_up(key: str) -> None:
    """For organizers only."""
    here, endpoint = st.tabs([_("On this computer, no key"), _("OpenAI, Ollama or another endpoint")])
    with here:
        labels = {model.name: _offer(model.id, model.megabytes, model.name, model.too_small) for model in LOCAL_MODELS}
        name = st.radio(_("Model"), list(labels), format_func=labels.__getitem__, key=f"{key}_local")
        if st.button(_("Use this model"), key=f"{key}_use_local"):
            _choose(LlmChoice(name))
    with endpoint:
        url = st.text_input(_("Endpoint (empty for OpenAI)"), placeholder="http://localhost:11434/v1", key=f"{key}_url")
        url = url.strip()
        # A field for each endpoint, so that a key typed for one is never sent to the next.
        typed = st.text_input(_("API key, if it needs one"), type="password", key=f"{key}_key_{url}").strip()
        st.caption(_("The key is kept in memory until the app stops. OPENAI_API_KEY makes it last."))
        offered = f"{key}_models_{url}"
        if st.button(_("List its models"), key=f"{key}_list"):
            st.session_state[offered] = _listed(url, typed or key_for(url))
        names = st.session_state.get(offered) or ([] if url else [DEFAULT_MODEL])
        name = st.selectbox(_("Model name"), names, accept_new_options=True, key=f"{offered}_{len(names)}")
        if st.button(_("Use this endpoint"), key=f"{key}_use_endpoint", disabled=not name):
            _choose(LlmChoice(str(name), url, typed))


def _offer(model_id: str, megabytes: int, name: str, too_small: bool) -> str:
    size = _("already here") if is_downloaded(name) else _("a download of {size} MB", size=number(megabytes))
    return escape(f"{model_id.rpartition('/')[2]}: {size}" + (", " + _("too small to trust") if too_small else ""))


def _listed(url: str, key: str) -> list[str]:
    try:
        return list_models(url, key)
    except UserError as error:
        st.error(escape(error))
        return []


def _choose(choice: LlmChoice) -> None:
    try:
        choose_llm(choice)
    except UserError as error:
        st.error(escape(error))
    else:
        st.rerun()

"""The form that connects a language model. It stands in a dialog, for organizers."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.errors import UserError
from core.i18n import _, number
from core.jobs import Job
from core.llm.models import DEFAULT_MODEL, LOCAL_MODELS, LOCAL_PREFIX, LlmChoice, is_downloaded, list_models
from core.llm.providers import OPENAI, OTHER, PROVIDERS, Provider, full_address, provider_at, recommended
from core.llm.weights import LocalModel
from core.settings import settings
from core.workspace.llm_choice import chosen_llm, connect_llm, key_for
from pages.shared.jobs import POLL_SECONDS, show_progress
from pages.shared.text import escape

_EMBEDDED = "embedded"
_TEST = "llm_test"  # In the session: the job that tests a choice.

# The choice to test, if the button was just pressed, and the place above that button, which a phone has in view.
Asked = tuple[LlmChoice | None, DeltaGenerator]


def connect_form() -> bool:
    """Whether a model has just passed its test call, and was saved."""
    saved = _saved()
    providers = {provider.name: provider for provider in PROVIDERS}
    labels = {name: name for name in providers} | {OTHER.name: _("Other"), _EMBEDDED: _("Inside Ballotcast")}
    first = _EMBEDDED if saved.name.startswith(LOCAL_PREFIX) else provider_at(saved.base_url).name
    picked = st.pills(
        _("Provider"), list(labels), default=first, required=True, format_func=labels.__getitem__, key="llm_provider"
    )
    if picked != first:
        saved = LlmChoice("", providers[picked].address if picked in providers else "")
    choice, status = _endpoint_form(providers[picked], saved) if picked in providers else _embedded_form(saved)
    if choice:
        abandon_test()
        st.session_state[_TEST] = Job(partial(connect_llm, choice))
    return _test_passed(status)


def abandon_test() -> None:
    if job := st.session_state.pop(_TEST, None):
        job.cancel()


def _saved() -> LlmChoice:
    """What the form starts from, even if it cannot be used as it is."""
    if chosen := chosen_llm():
        return LlmChoice(chosen.name, chosen.base_url, prices=chosen.prices)
    return LlmChoice(settings().llm, settings().openai_base_url)


def _endpoint_form(provider: Provider, saved: LlmChoice) -> Asked:
    # Each provider has fields of its own, so that a key typed for one is never sent to the next.
    key = f"llm_{provider.name.replace(' ', '_')}"
    with st.form(key, border=False):
        start = saved.base_url or provider.address
        address = st.text_input(_("Address"), start, placeholder="http://localhost:8080/v1", key=f"{key}_address")
        address = address.strip()
        api_key = st.text_input(
            _("API key") if provider.needs_key else _("API key, if it needs one"),
            type="password",
            autocomplete="off",
            placeholder=_("Leave empty to keep the present key") if start and key_for(start) else None,
            help=_("The key is kept in memory until the app stops. OPENAI_API_KEY makes it last."),
            key=f"{key}_key",
        ).strip()
        if provider.lists_models and st.form_submit_button(_("List its models")) and _has_address(address):
            _list_models(provider, address, api_key, key)
        name = _model_field(provider, saved, key)
        prices = _price_fields(saved, key)
        status = st.container()
        pressed = st.form_submit_button(_("Test and use"), type="primary")
    with status:
        if not (pressed and _has_address(address)):
            return None, status
        if not name:
            st.error(_("Choose a model, or type its name."))
            return None, status
    return LlmChoice(name, full_address(address), api_key, prices), status


def _has_address(address: str) -> bool:
    if not address:
        st.error(_("Enter the endpoint's address."))
    return bool(address)


def _list_models(provider: Provider, address: str, api_key: str, key: str) -> None:
    try:
        with st.spinner(_("Asking for its models…")):
            names = list_models(address, api_key or key_for(address))
    except UserError as error:
        st.error(escape(error))
        return
    if not names:
        st.warning(_("The server lists no chat model. Install or load one there, or type its name."))
    st.session_state[f"{key}_listed"] = names
    if st.session_state.get(f"{key}_model") not in names:
        st.session_state[f"{key}_model"] = recommended(provider, names)


def _model_field(provider: Provider, saved: LlmChoice, key: str) -> str:
    if not provider.lists_models:
        return st.text_input(_("Name of the deployment"), saved.name, key=f"{key}_model").strip()
    listed = st.session_state.get(f"{key}_listed", [])
    best = recommended(provider, listed)
    st.session_state.setdefault(f"{key}_model", saved.name or (DEFAULT_MODEL if provider is OPENAI else None))
    present = st.session_state[f"{key}_model"]
    names = listed if present is None or present in listed else [present, *listed]
    hint = _("List its models, or type a name")
    name = st.selectbox(_("Model"), names, None, accept_new_options=True, placeholder=hint, key=f"{key}_model")
    if best:
        st.caption(escape(_("Recommended: {model}. The quick check will show how it does in your city.", model=best)))
    else:
        st.caption(_("Choose a large, recent model. One under three billion parameters gives little more than noise."))
    return (name or "").strip()


def _price_fields(saved: LlmChoice, key: str) -> tuple[float, float] | None:
    read, written = saved.prices or (None, None)
    with (
        st.expander(_("Prices, so that you see what a run will cost"), bool(saved.prices)),
        st.container(horizontal=True),
    ):
        read = st.number_input(_("Per million tokens in"), 0.0, value=read, key=f"{key}_input_price")
        written = st.number_input(_("Per million tokens out"), 0.0, value=written, key=f"{key}_output_price")
    return None if read is None or written is None else (read, written)


def _embedded_form(saved: LlmChoice) -> Asked:
    st.write(
        _(
            "These need no key, and the text stays here, but they are slow. The tiny ones only show the mechanics: "
            "their forecasts are noise. For forecasts to rely on, choose a provider above."
        )
    )
    models = {model.name: model for model in reversed(LOCAL_MODELS)}
    name = st.radio(
        _("Model"),
        list(models),
        list(models).index(saved.name) if saved.name in models else 0,
        format_func=lambda name: escape(name.rpartition("/")[2]),
        captions=[_size_and_trust(model) for model in models.values()],
        key="llm_embedded",
    )
    status = st.container()
    pressed = st.button(_("Test and use"), type="primary", key="llm_use_embedded")
    return LlmChoice(name) if pressed else None, status


def _size_and_trust(model: LocalModel) -> str:
    size = (
        _("Already here.") if is_downloaded(model.name) else _("A download of {size} MB.", size=number(model.megabytes))
    )
    trust = _("Only shows the mechanics.") if model.too_small else _("The best of these. Run the quick check first.")
    return f"{size} {trust}"


def _test_passed(status: DeltaGenerator) -> bool:
    """While the test runs, the dialog alone runs again and again: a rerun of the whole page would close it."""
    job = st.session_state.get(_TEST)
    if job is None:
        return False
    if job.running:
        with status:
            show_progress(job, _("Making a test call…"))
        st.button(_("Cancel"), key="llm_test_cancel", on_click=abandon_test)
        job.wait(POLL_SECONDS)
        st.rerun(scope="fragment")
    del st.session_state[_TEST]
    if job.error:
        status.error(escape(_("Not connected. {cause}", cause=job.error)))
    return not job.error

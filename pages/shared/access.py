"""Signing in, and what the server knows of who is asking."""

import streamlit as st

from core import access
from core.errors import UserError
from core.i18n import _
from core.settings import settings
from pages.shared.text import escape

_SIGNED_IN = "signed_in"  # Session state lives on the server, and no widget has this key.


def identify() -> None:
    """Find out who is at the browser. Call it on every run, before anything that depends on who asks."""


def is_organizer() -> bool:
    own_computer = access.is_own_computer(_address(), st.context.headers.to_dict(), st.get_option("server.port"))
    return own_computer or st.session_state.get(_SIGNED_IN) is True or access.is_listed(st.user.to_dict())


def visitor() -> str:
    """What tells visitors apart for their caps. The server takes it from a trusted proxy's X-Forwarded-For."""
    return _address() or "loopback"


def sign_in() -> None:
    given = settings()
    st.title(_("For organizers"))
    if given.organizer_password.get_secret_value():
        with st.form("sign_in", width=420):
            guess = st.text_input(_("Organizers' password"), type="password", autocomplete="current-password")
            if st.form_submit_button(_("Sign in"), type="primary"):
                _try(guess)
    if given.organizer_emails and st.user.get("is_logged_in"):
        st.warning(_("This account is not on the list of organizers."))
    elif given.organizer_emails:
        st.button(_("Sign in with your work account"), on_click=st.login)
    elif not given.organizer_password.get_secret_value():
        st.info(
            _("This page opens only on the computer that runs Ballotcast, until BALLOTCAST_ORGANIZER_PASSWORD is set.")
        )
    st.page_link("pages/draft/page.py", label=_("Draft a proposal"), icon=":material/edit_note:")


def sign_out_button() -> None:
    if st.user.get("is_logged_in"):
        st.button(_("Sign out"), on_click=st.logout)
    elif st.session_state.get(_SIGNED_IN):
        st.button(_("Sign out"), on_click=st.session_state.clear)


def _address() -> str | None:
    address = st.context.ip_address
    return address if isinstance(address, str) else None


def _try(guess: str) -> None:
    try:
        access.check_password(guess, visitor())
    except UserError as error:
        st.error(escape(error))
    else:
        st.session_state[_SIGNED_IN] = True
        st.rerun()

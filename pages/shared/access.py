"""Signing in, and what the server knows of who is asking."""

import secrets
import time
from dataclasses import dataclass, field

import streamlit as st

from core import access
from core.errors import UserError
from core.i18n import _
from core.settings import settings
from pages.shared.text import escape

_VISIT = "access_visit"  # Session state lives on the server, and no widget has this key.
_ANSWER_SECONDS = 10
# Local storage and not a cookie: a cookie goes to every port of a host, and Community Cloud's proxy drops it.
_SCRIPT = """
export default async function ({ data, setTriggerValue }) {
  let id = "", token = "";
  try {
    if (data.store) localStorage.setItem("ballotcast_token", data.store);
    if (!localStorage.getItem("ballotcast_browser")) localStorage.setItem("ballotcast_browser", data.id);
    id = localStorage.getItem("ballotcast_browser");
    token = localStorage.getItem("ballotcast_token") ?? "";
  } catch {}  // The browser forbids storage, so a sign-in lasts for this visit.
  if (!data.ask) return;
  try {
    if (data.local) {
      const reply = await fetch(data.local, { signal: AbortSignal.timeout(5000) });
      if (reply.ok) token = await reply.text();
    }
  } catch {}  // Another computer, reaching the app through a tunnel.
  setTriggerValue("answer", `${id} ${token}`);
}
"""


@dataclass
class _Visit:
    browser: str = field(default_factory=secrets.token_urlsafe)  # Kept by the browser from its first visit.
    token: str = ""
    waited: bool = False
    answered: bool = False


def identify() -> None:
    """Find out who is at the browser. Call it on every run, before anything that depends on who asks."""
    if access.uses_code():
        access.print_code()
    if not (url := st.context.url):
        return
    visit = _visit()
    local = access.local_token_url(url, st.get_option("server.port"))
    store = visit.token if access.is_signed_in(visit.token) else ""
    question = {"ask": not visit.answered, "id": visit.browser, "store": store, "local": local}
    st.html("<style>.st-key-browser { display: none; }</style>")
    browser = st.components.v2.component("browser", js=_SCRIPT)
    browser(key="browser", data=question, on_answer_change=_note_answer)
    deadline = time.monotonic() + _ANSWER_SECONDS
    # The answer starts a new run, which ends this one at its next look at the session.
    while not _visit().answered and not visit.waited and time.monotonic() < deadline:
        time.sleep(0.02)
    visit.waited = True


def is_organizer() -> bool:
    return access.is_organizer(_visit().token, st.user.to_dict())


def visitor() -> str:
    """What tells visitors apart for their caps: the address, or the browser where a proxy hides all addresses."""
    address = st.context.ip_address
    return address if isinstance(address, str) else f"browser {_visit().browser}"


def sign_in() -> None:
    st.title(_("For organizers"))
    if access.uses_code():
        st.write(_("To sign in, enter the organizers' code. It is shown in the terminal where Ballotcast was started."))
        _secret_form(_("Organizers' code"), "one-time-code")
    elif settings().organizer_password.get_secret_value():
        _secret_form(_("Organizers' password"), "current-password")
    if settings().organizer_emails and st.user.get("is_logged_in"):
        st.warning(_("This account is not on the list of organizers."))
    elif settings().organizer_emails:
        st.button(_("Sign in with your work account"), on_click=st.login)
    st.page_link("pages/draft/page.py", label=_("Draft a proposal"), icon=":material/edit_note:")


def sign_out_button() -> None:
    if st.user.get("is_logged_in") or access.is_signed_in(_visit().token):
        st.button(_("Sign out"), on_click=_sign_out)


def _visit() -> _Visit:
    visit: _Visit = st.session_state.setdefault(_VISIT, _Visit())
    return visit


def _note_answer() -> None:
    visit = _visit()
    if not visit.answered:
        browser, _space, visit.token = str(st.session_state["browser"]["answer"])[:200].partition(" ")
        visit.browser, visit.answered = browser or visit.browser, True


def _secret_form(label: str, autocomplete: str) -> None:
    with st.form("sign_in", width=420):
        guess = st.text_input(label, type="password", autocomplete=autocomplete)
        if not st.form_submit_button(_("Sign in"), type="primary"):
            return
        try:
            token = access.sign_in(guess, visitor())
        except UserError as error:
            st.error(escape(error))
            return
    _visit().token = token
    st.rerun()


def _sign_out() -> None:
    """Nothing that the organizer had open stays in the visit."""
    visit, language = _visit(), st.session_state.get("language")
    access.sign_out(visit.token)
    st.session_state.clear()
    st.session_state.update({_VISIT: _Visit(visit.browser, answered=True), "language": language})
    if st.user.get("is_logged_in"):
        st.logout()

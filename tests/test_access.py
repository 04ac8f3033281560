from collections import deque
from types import SimpleNamespace

import pytest
import requests
from streamlit.testing.v1 import AppTest

from core import access
from core.errors import UserError

PAGE = "http://localhost:8501"


@pytest.fixture(autouse=True)
def local_user(monkeypatch):
    """In place of the shared fixture: here nobody is taken for the local user."""
    monkeypatch.setattr(access, "_wrong_guesses", deque())


def local_token():
    return requests.get(access.local_token_url(PAGE, 8501), headers={"Origin": PAGE}).text


def test_a_client_that_shows_nothing_is_a_visitor():
    assert not any(access.is_organizer(token, {}) for token in ("", "None", "żeton"))
    script = "import streamlit as st; from pages.shared.access import *; identify(); st.text(is_organizer())"
    assert AppTest.from_string(script, default_timeout=60).run().text[0].value == "False"


def test_the_apps_own_page_gets_the_local_token():
    assert access.is_organizer(local_token(), {})


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"Origin": "null"},
        {"Origin": "https://budget.example.org:8501"},
        {"Origin": "http://localhost:8080"},
        {"Origin": "http://localhost:port"},
        {"Origin": PAGE, "Host": "budget.example.org"},
    ],
)
def test_no_other_page_gets_it(headers):
    reply = requests.get(access.local_token_url(PAGE, 8501), headers=headers)
    assert reply.status_code == 403 and local_token() not in reply.text


def test_a_remote_page_is_not_sent_to_look_for_it():
    assert access.local_token_url("https://budget.example.org/settings", 8501) == ""


@pytest.mark.parametrize("name", ["HOSTED", "ORGANIZER_PASSWORD", "ORGANIZER_EMAILS"])
def test_a_hosted_app_has_no_local_user(monkeypatch, name):
    token = local_token()
    monkeypatch.setenv(f"BALLOTCAST_{name}", "1")
    assert not access.is_organizer(token, {}) and not access.local_token_url(PAGE, 8501)


@pytest.mark.parametrize("name", ["ORGANIZER_PASSWORD", "ORGANIZER_EMAILS"])
def test_the_code_counts_until_there_is_another_way_in(monkeypatch, name):
    token = access.sign_in(access._code.lower().replace("-", " "), "a")
    assert access.is_organizer(token, {})
    monkeypatch.setenv(f"BALLOTCAST_{name}", "1")
    assert not access.is_organizer(token, {})
    for guess in (access._code, ""):
        with pytest.raises(UserError, match="not the"):
            access.sign_in(guess, "a")


def test_a_sign_in_ends_on_signing_out_or_with_a_new_password(monkeypatch, home):
    monkeypatch.setenv("BALLOTCAST_ORGANIZER_PASSWORD", "sésame")
    first, second = access.sign_in("sésame", "a"), access.sign_in("sésame", "b")
    assert not any(second.encode() in path.read_bytes() for path in home.rglob("*") if path.is_file())
    access.sign_out(first)
    assert not access.is_organizer(first, {}) and access.is_organizer(second, {})
    monkeypatch.setenv("BALLOTCAST_ORGANIZER_PASSWORD", "another")
    assert not access.is_organizer(second, {})


def test_an_account_must_be_listed_and_verified(monkeypatch):
    user = {"is_logged_in": True, "email": "Ana@example.org", "email_verified": True}
    assert not access.is_organizer("", user)
    monkeypatch.setenv("BALLOTCAST_ORGANIZER_EMAILS", "bo@example.org, ana@example.org")
    assert access.is_organizer("", user)
    assert not access.is_organizer("", user | {"email_verified": False})


def test_wrong_guesses_are_slowed(monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setattr(access, "time", clock)
    monkeypatch.setenv("BALLOTCAST_ORGANIZER_PASSWORD", "sésame")
    for guess in ("", "x"):
        with pytest.raises(UserError, match="not the"):
            access.sign_in(guess, "a")
    with pytest.raises(UserError, match="Try again in 2 s"):
        access.sign_in("sésame", "a")
    assert access.sign_in("sésame", "b")
    for visitor in range(28):
        with pytest.raises(UserError, match="not the"):
            access.sign_in("x", str(visitor))
    with pytest.raises(UserError, match="Try again in 60 s"):
        access.sign_in("x", "new")
    clock.monotonic = lambda: 61
    assert access.sign_in("sésame", "a")

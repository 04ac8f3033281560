import pytest

from core import access, site
from core.errors import UserError
from core.llm.models import LlmChoice

DIRECT = {"Host": "localhost:8501", "Origin": "http://localhost:8501"}


@pytest.mark.parametrize(
    ("address", "headers", "trusted"),
    [
        (None, {}, True),
        ("192.0.2.7", {}, False),
        (None, {"X-Forwarded-For": "127.0.0.1"}, False),
        (None, {"Forwarded": "for=192.0.2.7"}, False),
        (None, {"Host": "budget.example.org"}, False),
        (None, {"Origin": "https://budget.example.org"}, False),
        (None, {"Origin": "http://localhost:8080"}, False),
        (None, {"Host": "localhost:port"}, False),
    ],
)
def test_only_a_direct_visit_from_this_computer_is_trusted(address, headers, trusted):
    assert access.is_own_computer(address, DIRECT | headers, 8501) == trusted


@pytest.mark.parametrize("name", ["HOSTED", "ORGANIZER_PASSWORD", "ORGANIZER_EMAILS"])
def test_a_hosted_app_trusts_no_address(monkeypatch, name):
    monkeypatch.setenv(f"BALLOTCAST_{name}", "1")
    assert not access.is_own_computer(None, DIRECT, 8501)


def test_an_account_must_be_listed_and_verified(monkeypatch):
    user = {"is_logged_in": True, "email": "Ana@example.org", "email_verified": True}
    assert not access.is_listed(user)
    monkeypatch.setenv("BALLOTCAST_ORGANIZER_EMAILS", "bo@example.org, ana@example.org")
    assert access.is_listed(user)
    assert not access.is_listed(user | {"email_verified": False})


def test_wrong_guesses_are_slowed(monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(access, "time", type("Clock", (), {"monotonic": lambda: clock[0]}))
    monkeypatch.setattr(access, "_wrong_guesses", type(access._wrong_guesses)())
    with pytest.raises(UserError, match="not the"):
        access.check_password("", "a")  # No password is set, so not even an empty one matches.
    monkeypatch.setenv("BALLOTCAST_ORGANIZER_PASSWORD", "sésame")
    with pytest.raises(UserError, match="not the"):
        access.check_password("x", "a")
    with pytest.raises(UserError, match="Try again in 2 s"):
        access.check_password("sésame", "a")
    access.check_password("sésame", "b")
    for visitor in range(28):
        with pytest.raises(UserError, match="not the"):
            access.check_password("x", str(visitor))
    with pytest.raises(UserError, match="Try again in 60 s"):
        access.check_password("x", "new")
    clock[0] = 61
    access.check_password("sésame", "a")


def test_a_key_goes_only_to_its_own_endpoint_and_never_to_the_disk(monkeypatch, home):
    monkeypatch.setenv("OPENAI_API_KEY", "from-environment")
    assert site.current_llm().api_key == "from-environment"
    for url, typed, sent in (
        ("http://127.0.0.1:1/v1", "", ""),
        ("http://127.0.0.1:2/v1", "typed", "typed"),
        ("http://127.0.0.1:3/v1", "", ""),
    ):
        site.choose_llm(LlmChoice("model", url, typed))
        assert site.current_llm().api_key == sent
        assert not any("typed" in path.read_text() for path in home.rglob("*.json"))


def test_the_form_link_must_be_a_web_address():
    with pytest.raises(UserError, match="https://"):
        site.save_site(site.Site(form_url="javascript:alert(1)"))

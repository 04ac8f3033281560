import pytest

from core.errors import UserError
from core.llm.models import LlmChoice
from core.workspace import llm_choice
from core.workspace.llm_choice import connect_llm, current_llm, disconnect_llm, key_for
from tests.llm_servers import ScriptedServer, failure


@pytest.fixture
def server(scripted_server, monkeypatch):
    monkeypatch.setattr(llm_choice, "_keys", {})
    scripted_server.reply = lambda body: '{"total": 5}'
    return scripted_server


def test_a_choice_is_saved_only_after_a_real_call_and_never_with_its_key(server, home):
    good = LlmChoice("good", server.url, "secret", (1.0, 4.0))
    connect_llm(good)
    assert server.headers[0]["authorization"] == "Bearer secret"
    server.reply = lambda body: failure(401)
    for bad, cause in (
        (LlmChoice("good", server.url, "wrong"), "refused the API key"),
        (LlmChoice("good", "http://127.0.0.1:8000v1"), "address like"),
    ):
        with pytest.raises(UserError, match=cause):
            connect_llm(bad)
        assert current_llm() == good
    assert not any(b"secret" in file.read_bytes() for file in home.rglob("*") if file.is_file())
    disconnect_llm()
    assert current_llm() is None and not key_for(server.url)


def test_a_key_that_a_restart_lost_is_asked_for(server):
    connect_llm(LlmChoice("good", server.url, "secret"))
    llm_choice._keys.clear()
    with pytest.raises(UserError, match="enter it again"):
        current_llm()


def test_a_key_goes_only_to_its_own_endpoint(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "from-environment")
    monkeypatch.setenv("OPENAI_BASE_URL", server.url + "/")
    connect_llm(LlmChoice("model", server.url))
    with ScriptedServer() as other:
        other.reply = server.reply
        connect_llm(LlmChoice("model", other.url))
        other.shutdown()
    assert [one.headers[0].get("authorization") for one in (server, other)] == ["Bearer from-environment", None]

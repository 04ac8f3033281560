"""The connect dialog and the quick check, against a stand-in on this machine."""

import json
import threading

import pytest
from playwright.sync_api import expect

from core.sources.demo import demo_campaigns
from core.workspace.records import LLM, ChosenLlm


@pytest.fixture
def endpoint(scripted_server):
    """It wants the key "right", and ranks the demo town's last cycle well."""
    last = demo_campaigns()[-1].projects
    real = dict(zip(last["title"], last["votes"], strict=True))
    scripted_server.key = "right"
    scripted_server.open = threading.Event()
    scripted_server.open.set()

    def reply(body):
        fields = body["response_format"]["json_schema"]["schema"]["properties"]
        if "votes" not in fields:
            return json.dumps(dict.fromkeys(fields, 5))
        scripted_server.open.wait(120)
        title = json.loads(body["messages"][0]["content"].splitlines()[-2])[0]
        return json.dumps({"reasoning": "Neighbours will like it.", "votes": round(0.9 * real.get(title, 370))})

    scripted_server.reply = reply
    yield scripted_server
    scripted_server.open.set()


def open_dialog(page, label):
    page.get_by_role("button", name=label).first.click()
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_role("button", name="Test and use")).to_be_visible()
    return dialog


def pick_provider(dialog, name):
    """For a moment, the fields of the last provider stand beside the new ones."""
    dialog.get_by_text(name, exact=True).click()
    expect(dialog.locator(f".st-key-llm_{name}_address")).to_be_visible()
    expect(dialog.get_by_role("button", name="Test and use")).to_have_count(1)
    expect(dialog.get_by_label("Address")).to_have_count(1)


def test_connecting_checking_and_leading(serve, page, endpoint):
    page.goto(serve())
    dialog = open_dialog(page, "Connect a model")
    pick_provider(dialog, "Mistral")
    expect(dialog.get_by_label("Address")).to_have_value("https://api.mistral.ai/v1")
    dialog.get_by_text("Inside Ballotcast").click()
    expect(dialog.get_by_role("radio", name="Qwen3-4B")).to_be_checked()
    pick_provider(dialog, "Other")
    expect(dialog.get_by_label("Address")).to_have_value("")
    dialog.get_by_label("Address").fill(endpoint.url)
    key = dialog.get_by_role("textbox", name="API key")
    key.click()
    page.keyboard.type("wrong")
    page.keyboard.press("Tab")
    dialog.get_by_role("button", name="List its models").click()
    expect(dialog).to_contain_text("refused the API key")
    key.fill("right")
    dialog.get_by_role("button", name="List its models").click()
    expect(dialog).to_contain_text("Recommended: another")
    dialog.get_by_text("Prices, so that").click()
    dialog.get_by_label("Per million tokens in").fill("2")
    dialog.get_by_label("Per million tokens out").fill("8")
    dialog.get_by_role("button", name="Test and use").click()
    expect(dialog).to_contain_text("100 calls")
    expect(dialog).to_contain_text("Price: about")
    assert len(endpoint.bodies) == 1

    endpoint.open.clear()
    dialog.get_by_role("button", name="Run the quick check").click()
    expect(dialog).to_contain_text("0 / 40")
    expect(dialog.get_by_role("button", name="Cancel")).to_be_in_viewport()
    dialog.get_by_role("button", name="Cancel").click()
    expect(dialog).to_contain_text("Cancelled")
    endpoint.open.set()
    dialog.get_by_role("button", name="Run the quick check").click()
    expect(dialog).to_contain_text("now leads the forecast of drafts")
    assert len(endpoint.bodies) == 1 + 100
    dialog.get_by_role("button", name="Done").click()
    expect(dialog).to_be_hidden()
    expect(page.locator(".st-key-forecast")).to_contain_text("On 40 past projects")


def test_a_bad_address_a_failed_test_and_a_restart_can_all_be_mended(serve, restart, new_page, endpoint):
    LLM.save(ChosenLlm("scripted", "http://127.0.0.1:8000v1"))
    page, url = new_page(viewport={"width": 375, "height": 800}), serve()
    page.goto(f"{url}/settings")
    expect(page.get_by_text("must be an address like")).to_be_visible()
    dialog = open_dialog(page, "Change")
    dialog.get_by_label("Address").fill(endpoint.url)
    dialog.get_by_role("button", name="Test and use").click()
    expect(dialog).to_contain_text("Not connected. The model's server refused the API key")
    error, button = dialog.get_by_text("Not connected"), dialog.get_by_role("button", name="Test and use")
    assert error.bounding_box()["y"] < button.bounding_box()["y"]
    assert LLM.all()[0].base_url.endswith("8000v1")
    dialog.get_by_role("textbox", name="API key").fill("right")
    dialog.get_by_role("button", name="Test and use").click()
    expect(dialog).to_contain_text("In use.")
    dialog.get_by_role("combobox", name="City").click()
    page.keyboard.type("Brindle")
    page.get_by_role("option", name="Brindlemouth").click()
    expect(dialog).to_contain_text("100 calls")

    restart(url)
    page.goto(f"{url}/settings")
    expect(page.get_by_text("Please enter it again")).to_be_visible()
    dialog = open_dialog(page, "Change")
    expect(dialog.get_by_label("Address")).to_have_value(endpoint.url)
    dialog.get_by_role("textbox", name="API key").fill("right")
    dialog.get_by_role("button", name="Test and use").click()
    dialog.get_by_role("button", name="Done").click()
    expect(page.get_by_text("Please enter it again")).to_be_hidden()
    page.get_by_role("button", name="Stop using it").click()
    expect(page.get_by_text("No language model is connected")).to_be_visible()

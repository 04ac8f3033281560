import re
import subprocess
import sys
from pathlib import Path

import pytest

from core.settings import Settings

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *(ROOT / "docs").glob("*.md")]


@pytest.fixture
def run_python(any_encoder, tmp_path):
    (tmp_path / "ballotcast").symlink_to(ROOT)

    def run(code):
        printed = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
        assert printed.returncode == 0, printed.stderr
        return printed.stdout

    return run


@pytest.mark.parametrize("version", ["today", "1.0.0"])
def test_the_python_examples_run_and_save_nothing(run_python, home, version):
    code = "\n".join(re.findall(r"```python\n(.*?)```", (ROOT / "docs/python-api.md").read_text(), re.DOTALL))
    printed = run_python(code if version == "today" else (ROOT / f"tests/fixtures/examples-{version}.txt").read_text())
    assert all(part in printed for part in ("funded_probability", "A pond", "Placing(", "knn", "diversity"))
    assert list(home.glob("workspace/*/*")) == []


def test_the_api_loads_lazily_and_documents_its_parameters(run_python):
    code = """
import inspect, sys, ballotcast
assert "numpy" not in sys.modules
for name in ballotcast.__all__:
    thing = getattr(ballotcast, name)
    text = (inspect.getdoc(thing) or "") + (inspect.getdoc(thing.__init__) or "")
    parameters = [] if name == "UserError" else inspect.signature(thing).parameters
    if missing := [parameter for parameter in parameters if f"{parameter}:" not in text]:
        print(name, *missing)
"""
    assert run_python(code) == ""


def test_links_lead_somewhere():
    for page in PAGES:
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / file if file else page
            assert target.exists(), (page.name, file)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings], (
                    page.name,
                    anchor,
                )


def test_every_setting_is_documented():
    docs = "".join(page.read_text() for page in PAGES)
    assert [name for name in Settings.model_fields if name.upper() not in docs] == []

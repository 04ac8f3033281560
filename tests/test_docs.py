import re
import subprocess
import sys
from pathlib import Path

from core.settings import Settings

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *(ROOT / "docs").glob("*.md")]


def test_the_python_examples_run(encoder, tmp_path):
    (tmp_path / "ballotcast").symlink_to(ROOT)
    code = "\n".join(re.findall(r"```python\n(.*?)```", (ROOT / "docs/python-api.md").read_text(), re.DOTALL))
    printed = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert printed.returncode == 0, printed.stderr
    assert all(part in printed.stdout for part in ("funded_probability", "A pond", "Placing(", "knn", "diversity"))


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

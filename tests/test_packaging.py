import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

from core.settings import ROOT

SETUPTOOLS = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]


def test_every_package_is_listed_for_the_wheel():
    folders = {path.parent.relative_to(ROOT) for path in (ROOT / "core").rglob("*.py")}
    assert set(SETUPTOOLS["packages"]) == {"ballotcast", *(".".join(["ballotcast", *one.parts]) for one in folders)}


def test_every_library_that_is_imported_is_required():
    imported = set()
    for path in [*(ROOT / "core").rglob("*.py"), *(ROOT / "pages").rglob("*.py")]:
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    required = set(re.findall(r"^[\w-]+", (ROOT / "requirements.txt").read_text(), re.MULTILINE))
    distributions = packages_distributions()
    undeclared = [
        name
        for name in imported - sys.stdlib_module_names - {"core", "pages"}
        if required.isdisjoint(one.lower().replace("_", "-") for one in distributions.get(name, [name]))
    ]
    assert not undeclared

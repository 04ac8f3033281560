"""Installs Ballotcast into .venv if need be, then starts it.

python start.py           opens the app
python start.py test      runs the tests
python start.py --help    lists the other commands
"""

import hashlib
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
TORCH_CPU_BUILDS = "https://download.pytorch.org/whl/cpu"


def install(extras: str) -> None:
    requirements = (ROOT / "requirements.txt").read_text(encoding="utf-8")
    wanted = hashlib.sha256(requirements.encode() + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = VENV / f"installed{extras}"
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print("Installing into .venv. The first time takes a few minutes.", file=sys.stderr)
    venv.create(VENV, with_pip=True)
    if sys.platform == "linux" and not shutil.which("nvidia-smi"):
        # On Linux the usual build of torch brings several gigabytes of CUDA.
        torch = next(line for line in requirements.splitlines() if line.startswith("torch=="))
        pip("--no-deps", "--retries", "1", "--index-url", TORCH_CPU_BUILDS, f"{torch}+cpu")
    pip("--editable", f"{ROOT}{extras}")
    stamp.write_text(wanted)


def pip(*arguments: str) -> None:
    if subprocess.call([PYTHON, "-m", "pip", "install", "--quiet", *arguments], stdout=sys.stderr):
        sys.exit("The installation failed: pip's message above says why.")


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Ballotcast needs Python 3.11 or later.")
    if arguments[:1] == ["test"]:
        install("[dev]")
        return subprocess.call([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT)
    install("")
    return subprocess.call([PYTHON, "-P", "-m", "ballotcast.core.cli", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)

"""Installs Ballotcast into .venv if need be, then starts it.

python start.py           opens the app
python start.py test      runs the tests
python start.py --help    lists the other commands
"""

import hashlib
import platform
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
TORCH_CPU_BUILDS = "https://download.pytorch.org/whl/cpu"
NEWEST_KNOWN_PYTHON = (3, 14)
OTHER_PYTHON = "Install Python 3.13 from python.org, delete the folder .venv if there is one, and run this with it."
ELSEWHERE = "run Ballotcast in Docker or on another computer (see docs/deployment.md)."


def platform_problem() -> str:
    """Why PyTorch or ONNX Runtime cannot be installed here, and what to do. Empty if they can."""
    if sys.version_info < (3, 11):  # noqa: UP036
        return f"Ballotcast needs Python 3.11 or later. {OTHER_PYTHON}"
    if sys.maxsize < 2**32:
        return f"Ballotcast needs a 64-bit Python. {OTHER_PYTHON}"
    if sysconfig.get_platform() == "win-arm64":
        return "PyPI has no PyTorch for Windows on Arm. Install the x64 Python from python.org, and run this with it."
    if sys.platform == "darwin" and platform.machine() != "arm64":
        return (
            "PyTorch is no longer made for Intel Macs. If this Mac has an Apple chip, install Python from python.org, "
            f"and run this with it. Otherwise, {ELSEWHERE}"
        )
    if sys.platform == "darwin" and int(platform.mac_ver()[0].partition(".")[0]) < 13:
        return f"Ballotcast needs macOS 13 or later. Update it, or {ELSEWHERE}"
    return ""


def install(extras: str) -> None:
    requirements = (ROOT / "requirements.txt").read_text(encoding="utf-8")
    wanted = hashlib.sha256(f"{ROOT}{requirements}".encode() + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = VENV / f"installed{extras}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    say("Step 1 of 3: preparing the folder .venv. The first installation takes a few minutes.")
    create_environment()
    if sys.version_info[:2] > NEWEST_KNOWN_PYTHON and not pip("--no-deps", "--only-binary=:all:", "onnxruntime"):
        sys.exit(f"ONNX Runtime could not be had for Python {platform.python_version()}, which is new. {OTHER_PYTHON}")
    say("Step 2 of 3: installing PyTorch.")
    install_torch([line for line in requirements.splitlines() if line.startswith("torch")])
    say("Step 3 of 3: installing the other libraries. Unpacking them at the end takes a minute or two.")
    pip_or_exit("--editable", f"{ROOT}{extras}")
    for name in ("installed", stamp.name):
        (VENV / name).write_text(wanted)


def create_environment() -> None:
    """One that works is left alone, since the app may be running from it."""
    if PYTHON.exists() and subprocess.run([PYTHON, "-m", "pip", "--version"], capture_output=True).returncode == 0:
        return
    try:
        venv.create(VENV, clear=True, symlinks=sys.platform != "win32", with_pip=True)
    except OSError as error:
        sys.exit(f"Cannot create {VENV}: {error.strerror}. Move Ballotcast to a folder that you can write to.")
    except subprocess.CalledProcessError:
        sys.exit("This Python cannot install packages. On Debian or Ubuntu, install python3-venv and run this again.")


def install_torch(requirements: list[str]) -> None:
    # On Linux the usual build brings several gigabytes of CUDA, which only an NVIDIA card can use.
    if sys.platform == "linux" and not shutil.which("nvidia-smi"):
        if pip("--no-deps", "--retries", "1", "--index-url", TORCH_CPU_BUILDS, *requirements):
            return
        say(
            f"The small build of PyTorch could not be had from {TORCH_CPU_BUILDS}, so the usual one is taken. "
            "It works as well, but needs about 6 GB. To avoid that, press Ctrl+C and have that address allowed."
        )
    pip_or_exit(*requirements)


def pip(*arguments: str) -> bool:
    return subprocess.call([PYTHON, "-m", "pip", "install", *arguments], stdout=sys.stderr) == 0


def pip_or_exit(*arguments: str) -> None:
    if not pip(*arguments):
        sys.exit(
            "\nThe installation stopped. Check the internet connection and the free disk space, and run this again: "
            "it goes on from here. Behind a proxy, set HTTPS_PROXY.\n"
            f"If pip found no matching version although it is online, this Python is not supported. {OTHER_PYTHON}"
        )


def say(message: str) -> None:
    print(f"\n{message}", file=sys.stderr, flush=True)


def main(arguments: list[str]) -> int:
    if problem := platform_problem():
        sys.exit(problem)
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

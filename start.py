"""Set up a private environment in .venv, once, and open the dashboard. With --test, run the tests instead.

Other arguments go to `latent-causation` or to pytest.
"""

import os
import platform
import re
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
NEEDED = (3, 15)
NEEDED_NAME = ".".join(map(str, NEEDED))
# What pip says, and what that means. The first that matches counts: without a network, pip finds no version either.
CAUSES = {
    "No space left|Errno 28": "The disk is full. The set-up needs about 1.5 GB.",
    "Permission denied|Access is denied|Read-only": "This folder cannot be written. Move it to one of your own.",
    "CERTIFICATE_VERIFY_FAILED|ProxyError": (
        "A proxy or a firewall stands in the way. Try another network, or ask your IT staff."
    ),
    "NewConnectionError|name resolution|timed out|Connection (reset|broken|refused)": (
        "The packages could not be downloaded. Check the internet connection."
    ),
    "No matching distribution|ResolutionImpossible|Failed (building|to build)|requires a different Python|"
    "metadata-generation-failed": (
        f"A package is not available for Python {platform.python_version()} on {platform.system()} "
        f"{platform.machine()}. Install a 64-bit Python {NEEDED_NAME}, and start again with that Python."
    ),
}


def explained(output: str) -> str:
    return next((cause for pattern, cause in CAUSES.items() if re.search(pattern, output)), "")


def obstacle() -> str:
    """Why this Python cannot run the dashboard, if so."""
    if (platform.system(), platform.machine()) == ("Darwin", "x86_64"):
        return (
            "Latent Causation does not run on a Mac with an Intel processor, because Numba, which it needs, no longer "
            "does. On a Mac with Apple silicon, use a Python that is built for it, and not Rosetta."
        )
    if sys.version_info < NEEDED:
        command = f"py -{NEEDED_NAME}" if os.name == "nt" else f"python{NEEDED_NAME}"
        return (
            f"Latent Causation needs Python {NEEDED_NAME} or later, and this is {platform.python_version()}. "
            f"Install it from python.org, then run: {command} start.py"
        )
    return ""


def is_current() -> bool:
    """Whether the environment was made by this Python's release, and still has its interpreter."""
    settings = ENVIRONMENT / "pyvenv.cfg"
    release = r"^version(_info)? *= *{}\.{}\b".format(*sys.version_info)
    return PYTHON.exists() and settings.exists() and bool(re.search(release, settings.read_text("utf-8"), re.M))


def install(extras: str) -> None:
    wanted = (ROOT / "requirements.txt").read_bytes() + (ROOT / "pyproject.toml").read_bytes()
    installed = ENVIRONMENT / f"installed{extras}"
    if is_current() and installed.exists() and installed.read_bytes() == wanted:
        return
    print("Setting up. This takes a minute or two, and only happens once.", flush=True)
    if not is_current():
        try:
            venv.create(ENVIRONMENT, clear=True, with_pip=True, symlinks=os.name != "nt")
        except (OSError, subprocess.CalledProcessError, SystemExit) as error:
            shutil.rmtree(ENVIRONMENT, ignore_errors=True)
            missing = "This Python cannot make an environment. On Debian or Ubuntu, install the package python3-venv."
            sys.exit(f"The set-up failed. {explained(str(error)) or missing}")
    # Most of the libraries' modules are never imported, so compiling them all would be a wait in vain.
    flags = ["--quiet", "--prefer-binary", "--compile" if sys.dont_write_bytecode else "--no-compile", "--editable"]
    command = [str(PYTHON), "-m", "pip", "install", *flags, f".{extras}"]
    pip = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, errors="replace", check=False)
    if pip.returncode:
        last_lines = "\n".join(pip.stderr.strip().splitlines()[-8:])
        cause = explained(pip.stderr) or "Its last words are above. If it fails again, delete the folder .venv."
        sys.exit(f"{last_lines}\n\nThe set-up failed. {cause}")
    # If this fails, the program compiles what it needs later.
    prepare = [str(PYTHON), "-c", "from lc_app.server.hooks import prepare; prepare()"]
    subprocess.run(prepare, cwd=ROOT, capture_output=True, check=False)
    installed.write_bytes(wanted)


def main(arguments: "list[str]") -> int:
    if obstacle():
        sys.exit(obstacle())
    if arguments[:1] == ["--test"]:
        install("[test]")
        return subprocess.call([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT)
    install("")
    return subprocess.call([PYTHON, "-m", "lc_app", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)

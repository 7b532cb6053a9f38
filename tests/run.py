"""Run every test on a fresh machine: python3 tests/run.py [pytest's arguments]."""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PYTHON = ROOT / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
TWO_AT_ONCE = ("--numprocesses", "2", "--dist", "loadfile")


def find_browser():
    return next(filter(None, map(shutil.which, BROWSERS)), None)


def succeeds(*command):
    return subprocess.run(command, cwd=ROOT).returncode == 0


def install_with_apt():
    if not shutil.which("apt-get") or not (os.geteuid() == 0 or shutil.which("sudo")):
        return False
    apt = ["apt-get", "-qq"] if os.geteuid() == 0 else ["sudo", "-n", "apt-get", "-qq"]
    return succeeds(*apt, "update") and succeeds(*apt, "install", "-y", "chromium")


def main():
    if not PYTHON.exists():
        venv.create(ROOT / ".venv", with_pip=True)
    if not succeeds(PYTHON, "-m", "pip", "install", "--quiet", "--editable", ".[test]"):
        return "The packages could not be installed."
    ready = find_browser() or (install_with_apt() and find_browser())
    if not (ready or succeeds(PYTHON, "-m", "playwright", "install", "chromium")):
        return "No browser could be installed. Put Chromium on PATH."
    return not succeeds(PYTHON, "-m", "pytest", *TWO_AT_ONCE, *sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())

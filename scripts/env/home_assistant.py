# SPDX-License-Identifier: Apache-2.0
"""Home Assistant, for the tests of discovery. It needs a newer Python than the project does."""

from pathlib import Path

from scripts.env import cache, conda, say, venv

PYTHON = "python=3.13"
PINS = venv.REQUIREMENTS / "home-assistant" / "pins.txt"


def require() -> Path:
    """Install it. Returns its interpreter."""
    return cache.install("home-assistant", PYTHON + PINS.read_text(), _install) / "bin" / "python"


def _install(prefix: Path) -> None:
    say(f"Installing Home Assistant in {prefix}")
    conda.create("install Python for Home Assistant", prefix, PYTHON)
    python = prefix / "bin" / "python"
    cache.step("install pip for Home Assistant", [python, "-I", "-m", "ensurepip"])
    options = ["--no-compile", "--no-deps", f"--requirement={PINS}"]
    cache.step("install Home Assistant", [python, "-I", "-m", "pip", "install", *options])

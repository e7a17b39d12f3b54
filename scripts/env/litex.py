# SPDX-License-Identifier: Apache-2.0
"""LiteX, and Yosys and nextpnr for the ECP5, in a Python environment of their own."""

import os
import sys
from pathlib import Path

from scripts.env import cache, debian, say, venv

PINS = venv.REQUIREMENTS / "fpga" / "pins.txt"


def require() -> dict[str, str]:
    """Install them. Returns an environment with their python and yowasp-* first on PATH."""
    home = cache.install("litex", PINS.read_text(), _install)
    path = f"{home / 'bin'}{os.pathsep}{os.environ['PATH']}"
    # The tools are WebAssembly, and each is compiled into this folder when it first runs.
    return dict(os.environ, PATH=path, YOWASP_CACHE_DIR=str(home / "compiled"))


def _install(home: Path) -> None:
    say(f"Installing LiteX, Yosys and nextpnr in {home}")
    debian.require("python3-venv")
    cache.step("create a Python environment", [Path(sys.executable).resolve(), "-m", "venv", home])
    pip: list[str | Path] = [home / "bin" / "python", "-I", "-m", "pip", "install"]
    options = ["--no-compile", "--no-deps", "--use-pep517", f"--requirement={PINS}"]
    cache.step("install LiteX", [*pip, *options])
